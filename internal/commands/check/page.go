package check

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
)

// Page words a report that has no error, without its warnings.
func (r *Report) Page() *page.Page {
	verdict := "starts on this configuration"
	if r.refresh {
		verdict = "takes this configuration, as a refresh and at a restart"
	}
	p := &page.Page{Title: fmt.Sprintf("The %s %s, with %s.", human.Scheduler(r.Scheduler), verdict, human.Plural(len(r.Warnings), "warning"))}
	var partitions []string
	for _, queue := range r.Queues {
		if !slices.Contains(partitions, queue.place()) {
			partitions = append(partitions, queue.place())
		}
	}
	for _, partition := range partitions {
		p.Heading("Queues" + partition)
		p.Table(r.queueTable(partition))
	}
	if r.memoryOnly {
		p.Textf("Only memory counts: this scheduler ignores vcores.")
	}
	if len(r.Assumptions) > 0 {
		p.Heading("Assumed")
		p.List(r.Assumptions...)
	}
	return p
}

func (r *Report) queueTable(partition string) page.Table {
	table := page.Table{Columns: []page.Column{page.Col("queue", page.Words), page.Col("guarantee", page.Memory), page.Col("maximum", page.Memory),
		page.Col("one user", page.Memory), page.Col("AMs of "+human.Memory(r.AMMemoryMB), page.Count)}}
	for _, queue := range r.Queues {
		switch {
		case queue.place() != partition:
		case queue.Leaf:
			table.Add(queue.Path, r.text(queue.Guarantee), r.text(queue.Maximum), r.text(queue.UserMaximum), *queue.AMs)
		default:
			table.Add(queue.Path, r.text(queue.Guarantee), r.text(queue.Maximum), "", "")
		}
	}
	return table
}

func (r *Report) text(amounts Amounts) string {
	parts := []string{human.Memory(amounts["memory_mb"])}
	if !r.memoryOnly {
		parts = append(parts, human.Plural(amounts["vcores"], "vcore"))
		for _, name := range r.types {
			parts = append(parts, human.Count(amounts["resource."+name])+" "+name)
		}
	}
	return strings.Join(parts, ", ")
}
