package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
)

// Page words a report of a configuration that loads, without its warnings.
func (r *Report) Page() *page.Page {
	verdict := "starts on this configuration"
	switch {
	case len(r.Errors) > 0:
		verdict = "takes this configuration at a restart, but not as a refresh"
	case r.Changes != nil:
		verdict = "takes this configuration, as a refresh and at a restart"
	}
	p := &page.Page{Title: fmt.Sprintf("The %s %s, with %s.", human.Scheduler(r.Scheduler), verdict, human.Plural(len(r.Warnings), "warning"))}
	if r.Changes != nil {
		r.addChanges(p)
	}
	var partitions []string
	for _, queue := range r.Queues {
		if !slices.Contains(partitions, queue.heading()) {
			partitions = append(partitions, queue.heading())
		}
	}
	for _, partition := range partitions {
		p.Heading("Queues" + partition)
		p.Table(r.queueTable(partition))
	}
	if r.memoryOnly {
		p.Textf("Only memory counts: this scheduler ignores vcores.")
	}
	reports.AddAssumptions(p, r.Assumptions)
	return p
}

func (r *Report) queueTable(partition string) page.Table {
	table := page.Table{Columns: []page.Column{page.Col("queue", page.Words), page.Col("guarantee", page.Memory), page.Col("maximum", page.Memory),
		page.Col("one user", page.Memory), page.Col(r.amsTitle(), page.Count)}}
	for _, queue := range r.Queues {
		switch {
		case queue.heading() != partition:
		case queue.Leaf:
			table.Add(queue.Path, queue.Guarantee.String(), queue.Maximum.String(), queue.UserMaximum.String(), *queue.AMs)
		default:
			table.Add(queue.Path, queue.Guarantee.String(), queue.Maximum.String(), "", "")
		}
	}
	return table
}

func (r *Report) amsTitle() string { return "AMs of " + human.Memory(r.AMMemoryMB) }

// String writes the amounts as people read them.
func (a Amounts) String() string {
	if a == nil {
		return none
	}
	var parts []string
	for _, name := range a.names() {
		parts = append(parts, amountText(name, a[name]))
	}
	return strings.Join(parts, ", ")
}

// names returns memory and vcores first.
func (a Amounts) names() []string {
	rank := map[string]int{"memory_mb": -2, "vcores": -1}
	return slices.SortedFunc(maps.Keys(a), func(x, y string) int { return cmp.Or(rank[x]-rank[y], cmp.Compare(x, y)) })
}

func amountText(name string, amount int64) string {
	switch name {
	case "memory_mb":
		return human.Memory(amount)
	case "vcores":
		return human.Plural(amount, "vcore")
	default:
		return human.Count(amount) + " " + strings.TrimPrefix(name, "resource.")
	}
}
