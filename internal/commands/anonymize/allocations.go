package anonymize

import (
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// element copies an element of the Fair scheduler's file, with the attributes and children that are read.
func (r *renamer) element(e *model.Element) *model.Element {
	const ruleWords = "parent specified user primaryGroup secondaryGroupExistingQueue nestedUserQueue default reject"
	kind := fairconf.Kind(e.Name)
	renamed := &model.Element{Name: kind, Attributes: map[string]string{}}
	for name, value := range e.Attributes {
		switch {
		case name == "name" && kind == "user":
			renamed.Attributes[name] = r.name(value)
		case name == "name" && kind == "queue", name == "queue" && kind == "rule":
			renamed.Attributes[name] = r.queue(value)
		case name == "name" && kind == "rule", name == "create", name == "type":
			renamed.Attributes[name] = r.words("<"+kind+">", value, ruleWords)
		}
	}
	for _, child := range e.Children {
		path := kind + "/" + child.Name
		entry, _ := catalog.Lookup(path)
		switch {
		case fairconf.HoldsElements(child.Name):
			renamed.Children = append(renamed.Children, r.element(child))
		case path == "queue/reservation": // it has no value
			renamed.Children = append(renamed.Children, &model.Element{Name: child.Name})
		case fairconf.IsElement(kind, child.Name) && entry.Status != catalog.Ignored && entry.Status != catalog.NoEffect:
			renamed.Children = append(renamed.Children, &model.Element{Name: child.Name, Text: r.value("fair-scheduler.xml."+child.Name, child.Text, entry)})
		default:
			r.dropped[path] = true
		}
	}
	if kind == "queuePlacementPolicy" && len(renamed.Children) == 0 && (e.Text != "" || len(e.Children) > 0) {
		renamed.Text = " " // Hadoop refuses one that is quite empty
	}
	return renamed
}
