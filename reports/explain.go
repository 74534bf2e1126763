package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/internal/page"
	"yarnsim/model"
	"yarnsim/results"
)

// How many of each thing an explanation lists.
const (
	explainedCauses = 5
	explainedApps   = 5
	stuckRows       = 20
)

// Explain ranks what cost the most across a run. Of a stuck run it says who holds what, and who waits for it.
func Explain(r *results.Result) *Page {
	s := &r.Summary
	p := &Page{Title: runTitle(s)}
	p.Findings(outcome(s)...)
	addStuck(p, r)
	addFailures(p, r)
	addCriticalPaths(p, r, explainedWorkflows, stuckRows)
	if len(s.Totals.Waits) == 0 {
		p.Textf("No application waited.")
		return p
	}
	p.Heading("What cost the most")
	p.List(costliest(r, explainedCauses)...)
	if idle := idleSentence(s); idle != "" {
		p.Textf("%s", idle)
	}
	p.Heading("Who waited longest")
	p.Table(appTable(s, first(longestWaiters(r), explainedApps)))
	return p
}

// costliest has a few sentences for each of the top causes, with the numbers of its worst case.
func costliest(r *results.Result, most int) []string {
	var items []string
	for i, total := range first(r.Summary.Totals.Waits, most) {
		if i > 0 && total.Share < 0.01 && total.Forever == 0 {
			break
		}
		item := fmt.Sprintf("%s of all waiting was for %s (%s): %s over %s.", human.Percent(total.Share),
			waitedFor(total.Cause, total.Queue), total.Cause, human.Duration(total.Length), human.Plural(total.Apps, "application"))
		if total.Forever > 0 {
			item = fmt.Sprintf("%s will wait for ever for %s (%s).", human.Plural(total.Forever, "application"), waitedFor(total.Cause, total.Queue), total.Cause)
		}
		if app, wait := worstCase(r.Select(nil), total); app != nil && deciding(wait, r.Summary.Resources) != "" {
			item += fmt.Sprintf(" For one, %s %s.", label(app), waitSentence(wait, &r.Summary))
		}
		items = append(items, item+advice(total.Cause, total.Setting))
	}
	return items
}

func worstCase(apps []*results.App, total results.WaitTotal) (app *results.App, worst *model.Wait) {
	for _, a := range apps {
		for i := range a.Waits {
			wait := &a.Waits[i]
			same := wait.Cause.String() == total.Cause && wait.Setting == total.Setting && (total.Queue == "" || wait.Queue == total.Queue)
			if same && (total.Forever == 0 || wait.Open) && (worst == nil || wait.Length > worst.Length) {
				app, worst = a, wait
			}
		}
	}
	return app, worst
}

// idleSentence answers "why is my job waiting while the cluster is idle?", if that is what happened.
func idleSentence(s *results.Summary) string {
	var limited float64
	for _, total := range s.Totals.Waits {
		if total.Cause != model.Heartbeat.String() && total.Cause != model.ClusterFull.String() {
			limited += total.Share
		}
	}
	if limited < 0.1 || s.Totals.IdleWhileWaiting < 0.05 {
		return ""
	}
	return fmt.Sprintf("%s of the cluster's memory, over the whole run, stood idle while work waited.", human.Percent(s.Totals.IdleWhileWaiting))
}

// longestWaiters returns the applications, those that never ended first, then by how long they waited.
func longestWaiters(r *results.Result) []*results.App { return byWait(r.Select(nil)) }

func byWait(apps []*results.App) []*results.App {
	slices.SortStableFunc(apps, func(a, b *results.App) int {
		if a.Ended() != b.Ended() {
			if a.Ended() {
				return 1
			}
			return -1
		}
		return cmp.Compare(b.Waited(), a.Waited())
	})
	return apps
}

func measured(m results.Measure, a *results.App) any {
	if value, ok := m.Of(a); ok {
		return value
	}
	return nil
}

func waitCell(s *results.Summary, a *results.App) any {
	if s.Stuck && a.OpenWait() != nil {
		return page.Note{Text: "for ever", Tone: page.Bad}
	}
	return a.Waited()
}

func appTable(s *results.Summary, apps []*results.App) page.Table {
	t := page.Table{Columns: []page.Column{
		{Name: "application"}, {Name: "queue"}, {Name: "user"},
		page.Col("duration", page.Duration), page.Col("waited", page.Duration), {Name: "mostly for"},
	}}
	for _, a := range apps {
		t.Add(label(a), a.Queue, a.User, measured(results.Duration, a), waitCell(s, a), mainCause(a).String())
	}
	return t
}

// addStuck says who holds what, and who waits for it.
func addStuck(p *Page, r *results.Result) {
	if !r.Summary.Stuck {
		return
	}
	types := r.Summary.Resources
	holders := page.Table{Columns: []page.Column{{Name: "application"}, {Name: "queue"}, {Name: "user"}, {Name: "holds"}, {Name: "in"}}}
	var waiters []string
	var unsubmitted int
	for i := range r.Apps { // the warm-up too, since it may hold what others need
		a := &r.Apps[i]
		if a.Left != nil && !a.Left.Held.IsZero() {
			holders.Add(label(a), a.Queue, a.User, size(a.Left.Held, types), holding(a.Left))
		}
		if wait := a.OpenWait(); wait != nil {
			waiters = append(waiters, label(a)+" "+waitSentence(wait, &r.Summary)+".")
		} else if !a.Ended() && a.Submitted < 0 {
			unsubmitted++
		}
	}
	if more := len(holders.Rows) - stuckRows; len(holders.Rows) > 0 {
		holders.Rows = first(holders.Rows, stuckRows)
		p.Heading("Who holds what")
		p.Table(holders)
		addRest(p, more)
	}
	if len(waiters) > 0 {
		p.Heading("Who waits for it")
		p.List(first(waiters, stuckRows)...)
		addRest(p, len(waiters)-stuckRows)
	}
	addStuckLaunchers(p, r)
	if unsubmitted > 0 {
		p.Textf("%s of their workflows will never be submitted.", human.Plural(unsubmitted, "application"))
	}
}

func holding(left *results.Left) string {
	if left.Tasks == 0 {
		return "its AM alone"
	}
	return "its AM and " + human.Plural(left.Tasks, "container")
}

func addRest(p *Page, more int) {
	if more > 0 {
		p.Textf("And %s more, in the apps table.", human.Count(more))
	}
}

// addFailures gives the diagnostics of some applications that failed or were killed, one for each queue.
func addFailures(p *Page, r *results.Result) {
	failed := r.Select(func(a *results.App) bool { return a.Ended() && !a.Completed() })
	var items []string
	shown := map[[2]string]bool{}
	for _, a := range failed {
		if kind := [2]string{a.State, a.SubmittedQueue}; !shown[kind] && len(items) < explainedApps {
			shown[kind] = true
			items = append(items, label(a)+" "+ending(a))
		}
	}
	if len(items) > 0 {
		p.Heading("What failed")
		p.List(items...)
		addRest(p, len(failed)-len(items))
	}
}

// ending says how an application that did not finish came to its end.
func ending(a *results.App) string {
	verb := "failed"
	if a.Cancelled {
		verb = "was cancelled by its owner"
	} else if a.State == results.Killed {
		verb = "was killed"
	}
	text := verb + " at " + human.Duration(a.Finished)
	if why := strings.TrimRight(a.Diagnostics, ". \n"); why != "" {
		text += ": " + why
	}
	return text + "."
}
