package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// How much of the late workflows a page shows.
const (
	summaryWorkflows   = 5
	explainedWorkflows = 5
	reportPaths        = 50
	reportWorkflows    = 2_000
	pathNames          = 6
	pathRows           = 30
)

// workflowNotes are a run's findings about its workflows.
func workflowNotes(s *results.Summary) (notes []page.Note) {
	w := &s.Workflows
	if w.Late > 0 && w.Late != s.Totals.Late { // else the note on late applications has said it
		notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("%s of %s with a deadline missed it.", human.Count(w.Late), human.Plural(w.WithDeadline, "workflow"))})
	} else if w.Late == 0 && w.WithDeadline > 0 && s.Totals.Unfinished == 0 {
		notes = append(notes, page.Note{Text: human.Plural(w.WithDeadline, "workflow") + " with a deadline met it."})
	}
	if w.NeverSubmitted > 0 {
		notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("Workflows left %s never submitted.", human.Plural(w.NeverSubmitted, "application"))})
	}
	return notes
}

// addLateWorkflows gives a line to each of the latest workflows.
func addLateWorkflows(p *Page, s *results.Summary) {
	if s.Workflows.Late > 0 {
		p.Heading("Late workflows")
		addLateTable(p, first(s.Workflows.Latest, summaryWorkflows), s.Workflows.Late)
	}
}

func addLateTable(p *Page, shown []results.LateWorkflow, all int) {
	t := page.Table{Searchable: len(shown) > pathRows, Columns: []page.Column{
		{Name: "application"}, page.Col("late by", page.Duration), {Name: "critical path"}, page.Col("waited", page.Duration), {Name: "mostly for"},
	}}
	for _, flow := range shown {
		var lateness any = page.Note{Text: "incomplete", Tone: page.Bad}
		if flow.Lateness != nil {
			lateness = *flow.Lateness
		}
		var cause string
		if len(flow.Waits) > 0 {
			cause = flow.Waits[0].Cause
		}
		t.Add(page.Note{Text: flow.App, Link: page.Link{App: flow.App}}, lateness, chain(flow.Path), waited(&results.AppStats{Waits: flow.Waits}), cause)
	}
	p.Table(t)
	if more := all - len(shown); more > 0 {
		p.Textf("And %s more. 'yarnsim explain' gives the path of any application.", human.Count(more))
	}
}

// chain writes a path as "a > b > c", without the middle of a long one.
func chain(ids []string) string {
	if skipped := len(ids) - pathNames; skipped > 1 {
		ids = slices.Concat(ids[:pathNames/2], []string{"(" + human.Count(skipped) + " more)"}, ids[len(ids)-pathNames/2:])
	}
	return strings.Join(ids, " > ")
}

// addCriticalPaths spells out the paths of the latest workflows, and gives a line to some more.
func addCriticalPaths(p *Page, r *results.Result, paths, lines int) {
	workflows := r.Workflows()
	late := workflows.Late()
	for i, flow := range first(late, paths) {
		a := workflows.App(flow.App)
		if flow.Lateness == nil {
			p.Heading("Why " + label(a) + " did not complete by its deadline")
		} else {
			p.Heading("Why " + label(a) + " was " + human.Duration(*flow.Lateness) + " late")
		}
		addPath(p, r, workflows.CriticalPath(a))
		if i >= explainedWorkflows {
			continue // each search for holders reads the whole result
		}
		if why := headlineOf(r, a, results.Always, "").why; why != p.Subtitle {
			p.Textf("%s", why)
		}
	}
	if len(late) > paths {
		p.Heading("Other late workflows")
		addLateTable(p, first(late[paths:], lines), len(late)-paths)
	}
}

func addPath(p *Page, r *results.Result, path []*results.App) {
	s := &r.Summary
	var ids []string
	for _, a := range path {
		ids = append(ids, a.ID)
	}
	p.Textf("The critical path is %s.", chain(ids))
	t := page.Table{Columns: []page.Column{
		{Name: "application"}, {Name: "queue"}, {Name: "submitted"}, {Name: "ended"}, page.Col("lost", page.Duration), {Name: "mostly to"},
	}}
	for _, a := range longestSteps(path) {
		t.Add(appCell(a), a.Queue, momentOr(a.Submitted, s, "never"), momentOr(a.Finished, s, "never"), lostCell(s, a, results.Always), mainLoss(a, results.Always))
	}
	p.Table(t)
	if len(path) > pathRows {
		p.Textf("These are the %d of its %s applications that waited longest.", pathRows, human.Count(len(path)))
	}
	p.List(pathFailures(path, s)...)
}

// longestSteps cuts a long path down to the applications that waited longest, in their order.
func longestSteps(path []*results.App) []*results.App {
	shown := first(byWait(slices.Clone(path)), pathRows)
	return slices.DeleteFunc(slices.Clone(path), func(a *results.App) bool { return !slices.Contains(shown, a) })
}

func momentOr(at sim.Time, s *results.Summary, otherwise string) string {
	if at == sim.Never {
		return otherwise
	}
	return moment(at, s)
}

func pathFailures(path []*results.App, s *results.Summary) (items []string) {
	for _, a := range path {
		if a.Ended() && a.State != results.Finished {
			items = append(items, label(a)+" "+ending(a, s))
		}
	}
	return first(items, explainedApps)
}

// addStuckLaunchers says which launchers keep what they hold for children that cannot finish.
func addStuckLaunchers(p *Page, r *results.Result) {
	workflows := r.Workflows()
	var items []string
	for i := range r.Apps {
		a := &r.Apps[i]
		if children := workflows.Awaited(a); len(children) > 0 && a.Left != nil && !a.Left.Held.IsZero() {
			item := fmt.Sprintf("%s keeps %s until its child %s ends", label(a), size(a.Left.Held, r.Summary.Resources), label(children[0]))
			if wait := children[0].OpenWait(); wait != nil {
				item += ", which waits for " + waitedFor(wait.Cause.String(), wait.Queue)
			}
			items = append(items, item+".")
		}
	}
	if len(items) > 0 {
		p.Heading("Launchers that wait for their children")
		p.List(first(items, stuckRows)...)
		addRest(p, len(items)-stuckRows)
		p.Textf("In a queue of their own, with a maximum, the launchers would leave room for their children.")
	}
}
