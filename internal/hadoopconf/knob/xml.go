package knob

import (
	"html"
	"slices"
	"strings"

	"yarnsim/model"
)

// A Step is an element of the Fair scheduler's file, and its name attribute.
type Step struct{ element, name string }

// Is reports whether an element with this name attribute is the step's.
func (s Step) Is(element, name string) bool {
	return (element == s.element || element == "pool" && s.element == "queue") && strings.TrimSpace(name) == s.name
}

// Steps returns the way from the file's root to a setting's element.
func Steps(setting string) (steps []Step) {
	last := lastWord(setting)
	owner := strings.TrimSpace(strings.TrimSuffix(setting, last))
	if user, ok := strings.CutPrefix(owner, "user "); ok {
		steps = append(steps, Step{"user", user})
	} else if owner != "" {
		for name := range strings.SplitSeq(owner, ".") {
			steps = append(steps, Step{"queue", name})
		}
	}
	return append(steps, Step{element: last})
}

func child(parent *model.Element, s Step) *model.Element {
	if parent == nil {
		return nil
	}
	for _, c := range slices.Backward(parent.Children) {
		if s.Is(c.Name, c.Attributes["name"]) {
			return c
		}
	}
	return nil
}

// XML returns the lines that give a setting a value, and the file that they belong in.
func XML(setting, value string) (file, text string) {
	escape := html.EscapeString // its five entities are XML's too
	if isProperty(setting) {
		file = "yarn-site.xml"
		if strings.HasPrefix(setting, capacityPrefix) {
			file = "capacity-scheduler.xml"
		}
		return file, "<property>\n  <name>" + escape(setting) + "</name>\n  <value>" + escape(value) + "</value>\n</property>\n"
	}
	steps := Steps(setting)
	if len(steps) > 2 && steps[0] == (Step{"queue", "root"}) {
		steps = steps[1:] // a second element for root would be refused beside other queues
	}
	return "fair-scheduler.xml", Nest(steps, value)
}

// Nest returns the steps' elements, each inside the one before, with the value in the last.
func Nest(steps []Step, value string) (text string) {
	escape := html.EscapeString
	for depth, s := range slices.Backward(steps) {
		indent := strings.Repeat("  ", depth)
		if text == "" {
			text = indent + "<" + s.element + ">" + escape(value) + "</" + s.element + ">\n"
		} else {
			text = indent + "<" + s.element + ` name="` + escape(s.name) + "\">\n" + text + indent + "</" + s.element + ">\n"
		}
	}
	return text
}
