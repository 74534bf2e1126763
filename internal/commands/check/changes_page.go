package check

import (
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
)

// none stands for a figure that a queue does not have.
const none = "none"

// addChanges adds a table of the changes for each partition that has any.
func (r *Report) addChanges(p *page.Page) {
	if len(r.Changes) == 0 {
		p.Textf("No queue's guarantee, maximum, limit for one user or number of AMs changes.")
	}
	var places []string
	tables := map[string]*page.Table{}
	for _, change := range r.Changes {
		place := change.heading()
		if tables[place] == nil {
			places = append(places, place)
			tables[place] = &page.Table{Columns: []page.Column{page.Col("queue", page.Words), page.Col("what", page.Words),
				page.Col("before", page.Memory), page.Col("after", page.Memory), page.Col("difference", page.Memory)}}
		}
		r.addChange(tables[place], change)
	}
	for _, place := range places {
		p.Heading("Gains and losses" + place)
		p.Table(*tables[place])
	}
	if !slices.Equal(r.countedBefore, r.counted()) {
		p.Textf("The scheduler counted %s before, and counts %s now. A difference is only of what both count.", human.List(r.countedBefore), human.List(r.counted()))
	}
	if r.previousMemoryMB > 0 {
		p.Textf("Both sides are worked out on the nodes of the new configuration. The previous one describes others, with %s in all.", human.Memory(r.previousMemoryMB))
	}
}

// addChange adds a row for each figure that changes. A queue that comes or goes shows all that it has.
func (r *Report) addChange(table *page.Table, change Change) {
	name, whole := change.Path, change.Kind != changed
	if whole {
		name += " (" + change.Kind + ")"
	}
	before, after, difference := change.Before.orNone(), change.After.orNone(), change.Difference
	add := func(what string, before, after, difference Amounts) {
		if !difference.isZero() || whole && difference != nil {
			table.Add(name, what, before.String(), after.String(), difference.signed())
		}
	}
	add("guarantee", before.Guarantee, after.Guarantee, difference.Guarantee)
	add("maximum", before.Maximum, after.Maximum, difference.Maximum)
	add("one user", before.UserMaximum, after.UserMaximum, difference.UserMaximum)
	if ams := difference.ams(); ams != 0 || whole && difference.AMs != nil {
		table.Add(name, r.amsTitle(), countText(before.AMs), countText(after.AMs), plus(ams)+human.Count(ams))
	}
}

// signed words a difference, without the resources that stay as they are.
func (a Amounts) signed() string {
	var parts []string
	for _, name := range a.names() {
		if a[name] > 0 {
			parts = append(parts, "+"+amountText(name, a[name]))
		} else if a[name] < 0 {
			parts = append(parts, "-"+amountText(name, -a[name]))
		}
	}
	if parts == nil {
		return "0"
	}
	return strings.Join(parts, ", ")
}

func plus(n int) string {
	if n > 0 {
		return "+"
	}
	return ""
}

func countText(n *int) string {
	if n == nil {
		return none
	}
	return human.Count(*n)
}

// counted names the resources that the scheduler counts.
func (r *Report) counted() []string {
	if r.memoryOnly {
		return []string{"memory"}
	}
	return append([]string{"memory", "vcores"}, slices.Sorted(slices.Values(r.types))...)
}
