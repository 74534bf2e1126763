package fairconf

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
)

// This file names, finds and changes single elements of an allocation file, which need not be a valid one.

// A Setting names an element that holds a value. Its owner is a queue's path, "user alice", or "" for the file itself.
type Setting struct{ Owner, Element string }

// ParseSetting reads "root.etl weight" or "root.etl.weight", "user alice maxRunningApps", or "queueMaxAppsDefault".
// It reports false for a name of another form. The element need not be one that Hadoop has.
func ParseSetting(name string) (Setting, bool) {
	cut := strings.LastIndexAny(name, " .")
	if cut < 0 {
		return Setting{Element: name}, true
	}
	owner := name[:cut]
	if owner != queuepath.Full(owner) && !strings.HasPrefix(owner, "user ") {
		return Setting{}, false
	}
	return Setting{Owner: owner, Element: name[cut+1:]}, true
}

func (s Setting) String() string { return strings.TrimSpace(s.Owner + " " + s.Element) }

// OwnerKind returns the kind of element that holds the setting: "allocations", "user" or "queue".
func (s Setting) OwnerKind() string {
	switch {
	case s.Owner == "":
		return "allocations"
	case strings.HasPrefix(s.Owner, "user "):
		return "user"
	}
	return "queue"
}

// CatalogName returns the name under which the catalogue lists the setting, such as queue/weight.
func (s Setting) CatalogName() string { return s.OwnerKind() + "/" + s.Element }

// Fallback returns the element at the top of the file that applies where the setting is not written, or "".
func (s Setting) Fallback() string { return fallbacks[s.CatalogName()] }

var fallbacks = map[string]string{
	"queue/fairSharePreemptionTimeout":   "defaultFairSharePreemptionTimeout",
	"queue/fairSharePreemptionThreshold": "defaultFairSharePreemptionThreshold",
	"queue/minSharePreemptionTimeout":    "defaultMinSharePreemptionTimeout",
	"queue/maxAMShare":                   "queueMaxAMShareDefault",
	"queue/maxResources":                 "queueMaxResourcesDefault",
	"queue/maxRunningApps":               "queueMaxAppsDefault",
	"queue/schedulingPolicy":             "defaultQueueSchedulingPolicy",
	"user/maxRunningApps":                "userMaxAppsDefault",
}

// formerSpellings gives today's name of the elements that Hadoop still reads under an older one.
var formerSpellings = map[string]string{
	"pool":                       "queue",
	"schedulingMode":             "schedulingPolicy",
	"defaultQueueSchedulingMode": "defaultQueueSchedulingPolicy",
}

// Kind returns today's name of an element.
func Kind(element string) string {
	if strings.EqualFold(element, "rule") {
		return "rule"
	}
	return cmp.Or(formerSpellings[element], element)
}

// HoldsElements reports whether an element holds others, and no value.
func HoldsElements(element string) bool {
	return slices.Contains([]string{"allocations", "queue", "user", "queuePlacementPolicy", "rule"}, Kind(element))
}

// IsElement reports whether Hadoop reads a value from an element inside one of the given kind.
func IsElement(ownerKind, element string) bool {
	_, known := catalog.Lookup(ownerKind + "/" + Kind(element))
	return known || ownerKind == "allocations" && element == oldTimeout
}

// A Step is one element on the way to a setting, with its name attribute if it is a queue or a user.
type Step struct{ Element, Name string }

// RootStep is the root queue, which a file may leave out.
var RootStep = Step{"queue", "root"}

// Is reports whether an element with this name attribute is the step's. Hadoop trims a queue's name, and not a user's.
func (s Step) Is(element, name string) bool {
	if Kind(element) == "queue" {
		name = strings.TrimSpace(name)
	}
	return Kind(element) == Kind(s.Element) && name == s.Name
}

func (s Step) matches(e *model.Element) bool { return s.Is(e.Name, e.Attributes["name"]) }

// Steps returns the way from the top of the file to the setting's element.
func (s Setting) Steps() []Step { return append(s.ownerSteps(), Step{Element: s.Element}) }

func (s Setting) ownerSteps() (steps []Step) {
	switch s.OwnerKind() {
	case "user":
		return []Step{{"user", strings.TrimPrefix(s.Owner, "user ")}}
	case "queue":
		for name := range strings.SplitSeq(s.Owner, ".") {
			steps = append(steps, Step{"queue", strings.TrimSpace(name)})
		}
	}
	return steps
}

// follow returns all the elements that some steps lead to, in the order of the file. A queue may be declared more than once.
func follow(file *model.Element, steps []Step) []*model.Element {
	if len(steps) > 1 && steps[0] == RootStep && steps[1].Element == "queue" && !slices.ContainsFunc(file.Children, RootStep.matches) {
		steps = steps[1:]
	}
	found := []*model.Element{file}
	for _, step := range steps {
		var next []*model.Element
		for _, parent := range found {
			for _, child := range parent.Children {
				if step.matches(child) {
					next = append(next, child)
				}
			}
		}
		found = next
	}
	return found
}

// Text returns the setting's value as the file has it, or "". Of several, the last is in force.
func (s Setting) Text(file *model.Element) string {
	found := follow(file, s.Steps())
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1].Text
}

// Values returns the values that a file has, by the names of their settings. Of the placement policy it gives
// the names of the rules. The file may be nil.
func Values(file *model.Element) map[string]string {
	values := map[string]string{}
	var visit func(parent *model.Element, owner string)
	visit = func(parent *model.Element, owner string) {
		for _, child := range parent.Children {
			switch kind, name := Kind(child.Name), child.Attributes["name"]; {
			case parent == file && RootStep.matches(child):
				visit(child, RootStep.Name)
			case kind == "queue":
				visit(child, cmp.Or(owner, RootStep.Name)+"."+strings.TrimSpace(name))
			case kind == "user":
				visit(child, "user "+name)
			case kind == "queuePlacementPolicy":
				var rules []string
				for _, rule := range child.Children {
					rules = append(rules, rule.Attributes["name"])
				}
				values[kind] = strings.Join(rules, ", ")
			case !HoldsElements(kind) && IsElement(Setting{Owner: owner}.OwnerKind(), kind):
				values[Setting{owner, kind}.String()] = strings.TrimSpace(child.Text)
			}
		}
	}
	if file != nil {
		visit(file, "")
	}
	return values
}

// Set gives the setting a value, or takes it out of the file for "". It adds an owner that is missing,
// and reports whether that was a queue below the root.
func (s Setting) Set(file *model.Element, value string, at model.Source) (addedQueue bool) {
	steps := s.ownerSteps()
	owners := follow(file, steps)
	if len(owners) == 0 {
		owners = append(owners, addOwner(file, steps, at))
		addedQueue = len(steps) > 1
	}
	for _, owner := range owners {
		owner.Children = slices.DeleteFunc(owner.Children, Step{Element: s.Element}.matches)
	}
	if value != "" {
		Add(owners[len(owners)-1], Step{Element: s.Element}, at).Text = value
	}
	return addedQueue
}

// addOwner adds the last of some steps, and those before it that are missing.
func addOwner(file *model.Element, steps []Step, at model.Source) *model.Element {
	above, last := steps[:len(steps)-1], steps[len(steps)-1]
	switch parents := follow(file, above); {
	case len(above) == 0 && last == RootStep:
		return wrapInRoot(file)
	case len(parents) > 0:
		return Add(parents[len(parents)-1], last, at)
	case len(above) == 1: // the file leaves the root out
		return Add(file, last, at)
	}
	return Add(addOwner(file, above, at), last, at)
}

// wrapInRoot moves the queues into an element for root, which Hadoop takes only as the one queue at the top.
func wrapInRoot(file *model.Element) *model.Element {
	children := file.Children
	file.Children = nil
	root := Add(file, RootStep, file.Source)
	for _, child := range children {
		if isQueue(child) {
			root.Children = append(root.Children, child)
		} else {
			file.Children = append(file.Children, child)
		}
	}
	return root
}

// Add puts a new element at the end of another, and returns it.
func Add(parent *model.Element, step Step, at model.Source) *model.Element {
	child := &model.Element{Name: step.Element, Source: at}
	if step.Name != "" {
		child.Attributes = map[string]string{"name": step.Name}
	}
	parent.Children = append(parent.Children, child)
	return child
}

// Paths returns the queues that a file declares or that its rules name. Unlike Read it refuses nothing.
func Paths(file *model.Element) (paths []string) {
	var visit func(parent *model.Element, path string)
	visit = func(parent *model.Element, path string) {
		for _, child := range parent.Children {
			switch kind := Kind(child.Name); {
			case kind == "queuePlacementPolicy" || kind == "rule":
				if target := child.Attributes["queue"]; target != "" {
					paths = append(paths, queuepath.Full(target))
				}
				visit(child, path)
			case parent == file && RootStep.matches(child):
				visit(child, path)
			case kind == "queue":
				childPath := path + "." + strings.TrimSpace(child.Attributes["name"])
				paths = append(paths, childPath)
				visit(child, childPath)
			}
		}
	}
	visit(file, "root")
	return paths
}
