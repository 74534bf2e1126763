package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

// How many of each thing an explanation lists.
const (
	explainedCauses = 5
	explainedApps   = 5
)

// Explain ranks what cost the most across a run. Of a stuck run it says who holds what, and who waits for it.
func Explain(r *results.Result) *Page {
	s := &r.Summary
	p := runPage(s)
	p.Findings(append(outcome(s), diagnosis(r)...)...)
	addStuck(p, r)
	addFailures(p, r)
	addLosses(p, s)
	addRealUseByApp(p, r, explainedApps)
	addCriticalPaths(p, r, explainedWorkflows, stuckRows)
	if len(s.Totals.Waits) == 0 {
		p.Textf("No application waited.")
		return p
	}
	if items := costliest(r, explainedCauses); len(items) > 0 {
		p.Heading("What cost the most")
		p.List(items...)
	}
	if idle := idleSentence(s); idle != "" {
		p.Textf("%s", idle)
	}
	p.Heading("Who waited longest")
	p.Table(appTable(s, first(longestWaiters(r), explainedApps)))
	return p
}

// costliest has a few sentences for each of the top causes, with the numbers of its worst case.
func costliest(r *results.Result, most int) []string {
	s := &r.Summary
	var items []string
	if sums := byCause(s.Totals.Waits); sums != "" && !s.Stuck {
		items = append(items, sums)
	}
	filled := r.FilledByAMs() != ""
	for i, total := range first(s.Totals.Waits, most) {
		what := fmt.Sprintf("%s (%s)", waitedFor(total.Cause, total.Queue), total.Cause)
		switch {
		case total.Forever > 0 && filled: // the diagnosis has the better advice
		case total.Forever > 0:
			items = append(items, fmt.Sprintf("%s will wait for ever for %s.%s", human.Plural(total.Forever, "application"), what, advice(total.Cause, total.Setting, s)))
		case i == 0 || total.Share >= 0.01:
			items = append(items, fmt.Sprintf("%s of all waiting was for %s%s%s", human.Percent(total.Share), what, evidence(r, total), advice(total.Cause, total.Setting, s)))
		}
	}
	return items
}

// evidence ends a sentence about a cause with its size, and adds the numbers of its worst case.
func evidence(r *results.Result, total results.WaitTotal) string {
	sum := fmt.Sprintf(": %s over %s.", human.Duration(total.Length), human.Plural(total.Apps, "application"))
	app, wait := worstCase(r.Select(nil), total)
	if app == nil || total.Cause == model.Heartbeat.String() {
		return sum
	}
	worst := "waited " + human.Duration(wait.Length) + deciding(wait, r.Summary.Resources, "it")
	if total.Apps == 1 {
		return fmt.Sprintf(". Only %s %s.", label(app), worst)
	}
	return fmt.Sprintf("%s The worst hit, %s, %s.", sum, label(app), worst)
}

// byCause sums each cause over its settings, if one has several: a limit may cost little in each queue, and much in all.
func byCause(waits []results.WaitTotal) string {
	sums := causeShares(waits)
	if len(sums) == len(waits) {
		return ""
	}
	var parts []string
	for _, sum := range sums {
		if sum.Share >= 0.01 {
			parts = append(parts, human.Percent(sum.Share)+" "+sum.Cause)
		}
	}
	return "Over all queues, waiting was " + human.List(parts) + "."
}

// causeShares returns only the cause and share of each cause, the largest first.
func causeShares(waits []results.WaitTotal) (sums []results.WaitTotal) {
	for _, wait := range waits {
		if at := slices.IndexFunc(sums, func(sum results.WaitTotal) bool { return sum.Cause == wait.Cause }); at >= 0 {
			sums[at].Share += wait.Share
		} else {
			sums = append(sums, results.WaitTotal{Cause: wait.Cause, Share: wait.Share})
		}
	}
	slices.SortStableFunc(sums, func(a, b results.WaitTotal) int { return cmp.Compare(b.Share, a.Share) })
	return sums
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
	if s.Stuck || limited < 0.1 || s.Totals.IdleWhileWaiting < 0.05 {
		return ""
	}
	return fmt.Sprintf("Over the whole run, %s of the cluster's memory stood idle while work waited.", human.Percent(s.Totals.IdleWhileWaiting))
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

func addRest(p *Page, more int) {
	if more > 0 {
		p.Textf("And %s more, in the apps table.", human.Count(more))
	}
}

// addFailures gives the diagnostics of the applications that failed or were killed: of many, one for each queue.
func addFailures(p *Page, r *results.Result) {
	failed := r.Select(func(a *results.App) bool { return a.Ended() && !a.Completed() })
	var items []string
	shown := map[[2]string]bool{}
	for _, a := range failed {
		if kind := [2]string{a.State, a.SubmittedQueue}; len(failed) <= explainedApps || !shown[kind] && len(items) < explainedApps {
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
