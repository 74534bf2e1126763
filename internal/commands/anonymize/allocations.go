package anonymize

import (
	"slices"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/model"
)

// element copies an element of the Fair scheduler's file, with the attributes and children that are read.
func (r *renamer) element(e *model.Element) *model.Element {
	const ruleWords = "parent specified user primaryGroup secondaryGroupExistingQueue nestedUserQueue default reject"
	kind := confedit.KindOf(e)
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
		entry, known := catalog.Lookup(path)
		switch {
		case slices.Contains([]string{"queue", "user", "queuePlacementPolicy", "rule"}, confedit.KindOf(child)):
			renamed.Children = append(renamed.Children, r.element(child))
		case path == "queue/reservation": // not modelled, but it makes the queue a parent
			renamed.Children = append(renamed.Children, &model.Element{Name: child.Name})
		case known && entry.Status != catalog.Ignored && entry.Status != catalog.NoEffect, catalog.IsFormerElement(path):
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
