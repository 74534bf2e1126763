package inspect

import (
	"fmt"
	"slices"
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
)

// mostGroups keeps a table to a screenful.
const mostGroups = 20

// Page words the summary.
func (s Summary) Page() *page.Page {
	p := &page.Page{Title: fmt.Sprintf("%s with %s, from %s in %s",
		human.Plural(s.Apps, "application"), human.Plural(s.Tasks, "task"), human.Plural(s.Users, "user"), human.Plural(len(s.Queues), "queue"))}
	p.List(s.facts()...)

	spreads := page.Table{Columns: []page.Column{{}, page.Col("p50", page.Number), page.Col("p90", page.Number), page.Col("p99", page.Number), page.Col("max", page.Number)}}
	add := func(name string, unit page.Unit, of Spread) {
		spreads.Add(name, unit.Format(of.P50), unit.Format(of.P90), unit.Format(of.P99), unit.Format(of.Max))
	}
	add("tasks per application", page.Count, s.TasksPerApp)
	add("critical path", page.Duration, s.CriticalPathMs)
	add("task time", page.Duration, s.TaskMs)
	add("task memory", page.Memory, s.TaskMemoryMB)
	p.Table(spreads)
	addGroups(p, "queue", s.Queues)
	addGroups(p, "type", s.Types)
	return p
}

func (s Summary) facts() []string {
	moment := func(ms int64) string {
		if s.Origin.IsZero() {
			return human.Duration(ms)
		}
		return time.UnixMilli(s.Origin.UnixMilli() + ms).UTC().Format(time.RFC3339)
	}
	facts := []string{
		fmt.Sprintf("Submitted from %s to %s: %s", moment(s.FirstSubmitMs), moment(s.LastSubmitMs), sparkline(s.Arrivals[:])),
		fmt.Sprintf("If nothing waits, %s of memory are in use on average.", human.Memory(s.MeanMemoryMB)),
	}
	facts = append(facts, s.useFacts()...)
	for _, fact := range []struct {
		n    int
		what string
	}{
		{s.WarmUp, "Outside the window, taking room but not counted"}, {s.Linked, "Following or launched by another"}, {s.Deadlines, "With a deadline"},
		{s.Recorded, "With a recorded finish"}, {s.Estimated, "With estimated tasks"},
	} {
		if fact.n > 0 {
			facts = append(facts, fmt.Sprintf("%s: %s.", fact.what, human.Plural(fact.n, "application")))
		}
	}
	return facts
}

func sparkline(counts []int) string {
	bars, most := []rune("_▁▂▃▄▅▆▇█"), max(1, slices.Max(counts))
	line := make([]rune, len(counts))
	for i, count := range counts {
		line[i] = bars[(count*(len(bars)-1)+most-1)/most]
	}
	return string(line)
}

func addGroups(p *page.Page, kind string, groups []Group) {
	t := page.Table{Columns: []page.Column{
		page.Col(kind, page.Words), page.Col("apps", page.Count), page.Col("tasks", page.Count), page.Col("share of memory", page.Percent),
	}}
	for _, g := range groups[:min(len(groups), mostGroups)] {
		t.Add(g.Name, g.Apps, g.Tasks, g.MemoryShare)
	}
	p.Table(t)
	if more := len(groups) - mostGroups; more > 0 {
		p.Textf("And %s; --json lists all.", human.Plural(more, "more "+kind))
	}
}
