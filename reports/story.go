package reports

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

// Story tells what became of an application, and why it waited. Of several, as those of one
// name, it takes the one that waited longest and lists the others.
func Story(r *results.Result, apps []*results.App) *Page {
	apps = slices.Clone(apps)
	slices.SortStableFunc(apps, func(a, b *results.App) int { return cmp.Compare(b.Waited(), a.Waited()) })
	a, s := apps[0], &r.Summary
	p := &Page{Title: label(a), Subtitle: fmt.Sprintf("User %s, queue %s, type %s", a.User, cmp.Or(a.Queue, "none"), a.Type)}
	Begin(p, s.Basis)
	p.List(life(a, s)...)
	if len(a.Waits) > 0 {
		p.Heading("Why it waited " + human.Duration(a.Waited()))
		p.List(waitsOf(a, s, r.FilledByAMs() != "")...)
	}
	addOwnPath(p, r, a)
	if s.Stuck && !a.Ended() {
		p.Findings(diagnosis(r)...)
		addStuck(p, r)
	}
	if len(apps) > 1 {
		p.Heading("Others that match")
		p.Table(appTable(s, first(apps[1:], stuckRows)))
		addRest(p, len(apps)-1-stuckRows)
	}
	return p
}

func life(a *results.App, s *results.Summary) []string {
	if a.Submitted == sim.Never {
		return []string{neverSubmitted(a)}
	}
	lines := []string{"It was submitted at " + moment(a.Submitted, s) + "."}
	switch {
	case a.AMAllocated == sim.Never:
		lines = append(lines, "It never started.")
	case a.Type == traces.Tez && a.Containers == 0: // not even one for an ApplicationMaster
		lines = append(lines, fmt.Sprintf("It started %s later, in a session of HiveServer2's pool, and used that session's containers.", human.Duration(a.AMAllocated-a.Submitted)))
	default:
		lines = append(lines, fmt.Sprintf("It started %s later, and was granted %s.", human.Duration(a.AMAllocated-a.Submitted), human.Plural(a.Containers, "container")))
	}
	if a.Attempts > 1 {
		lines = append(lines, "It took "+human.Plural(a.Attempts, "attempt")+".")
	}
	if a.WaitedForChildren > 0 {
		lines = append(lines, "With its own work done, it stayed "+human.Duration(a.WaitedForChildren)+" for its children.")
	}
	if a.Preempted > 0 {
		lines = append(lines, fmt.Sprintf("It lost %s to preemption.", human.Plural(a.Preempted, "container")))
	}
	switch slowdown, ok := results.Slowdown.Of(a); {
	case ok:
		lines = append(lines, fmt.Sprintf("It finished after %s: %s its critical path of %s.",
			human.Duration(a.Finished-a.Submitted), results.Slowdown.Format(slowdown), human.Duration(a.CriticalPath)))
	case a.State == results.Finished:
		lines = append(lines, "It finished after "+human.Duration(a.Finished-a.Submitted)+".")
	case a.Ended():
		lines = append(lines, "It "+ending(a))
	case s.Stuck && a.Obstacle() != "":
		lines = append(lines, "It can never finish: "+a.Obstacle()+".")
	case s.Stuck:
		lines = append(lines, "It can never finish, and stays "+a.State+".")
	default:
		lines = append(lines, fmt.Sprintf("It was %s when the run ended, at %s.", a.State, moment(s.End, s)))
	}
	if a.State == results.Finished && a.Diagnostics != "" {
		lines = append(lines, "It ended when "+a.Diagnostics+".")
	}
	lines = append(lines, useSentences(a)...)
	if late, ok := results.Lateness.Of(a); ok && late > 0 {
		lines = append(lines, "It missed its deadline by "+human.Duration(late)+".")
	} else if ok {
		lines = append(lines, "It met its deadline with "+human.Duration(-late)+" to spare.")
	}
	return lines
}

func neverSubmitted(a *results.App) string {
	switch {
	case a.Ended():
		return "It was never submitted, and " + ending(a)
	case len(a.After) > 0 || a.Parent != "":
		return "It was " + a.Diagnostics + "."
	default:
		return "The run ended before it was submitted."
	}
}

// waitsOf leaves the advice on an endless wait to the diagnosis, if there is one.
func waitsOf(a *results.App, s *results.Summary, diagnosed bool) []string {
	waits := slices.Clone(a.Waits)
	slices.SortStableFunc(waits, func(a, b model.Wait) int { return cmp.Compare(b.Length, a.Length) })
	lines := make([]string, len(waits))
	for i := range waits {
		lines[i] = "It " + waitSentence(&waits[i], s) + "."
		if !diagnosed || !waits[i].Open {
			lines[i] += advice(waits[i].Cause.String(), waits[i].Setting, s)
		}
	}
	return lines
}

// moment writes a simulated time: on the trace's calendar, if it has one.
func moment(at sim.Time, s *results.Summary) string {
	if s.OriginMs == 0 {
		return human.Duration(at)
	}
	return time.UnixMilli(s.OriginMs+int64(at)).UTC().Format(time.DateTime) + " UTC"
}
