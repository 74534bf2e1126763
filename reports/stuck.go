package reports

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

// How many rows of alike applications a stuck run lists, and how many of a row's it names.
const (
	stuckRows  = 20
	stuckNamed = 2
)

const stuckSection = "Who holds what"

// addStuck says who holds what, and who waits for it.
func addStuck(p *Page, r *results.Result) {
	if !r.Summary.Stuck {
		return
	}
	var holders, waiters []*results.App
	var unsubmitted int
	for i := range r.Apps { // those outside the window too, since they may hold what others need
		a := &r.Apps[i]
		if a.Left != nil && !a.Left.Held.IsZero() {
			holders = append(holders, a)
		}
		if a.OpenWait() != nil {
			waiters = append(waiters, a)
		} else if !a.Ended() && a.Submitted < 0 && !a.WarmUp {
			unsubmitted++
		}
	}
	addHolders(p, holders, r.Summary.Resources)
	addWaiters(p, waiters, r.Summary.CountedResources())
	addStuckLaunchers(p, r)
	if unsubmitted > 0 {
		p.Textf("%s of their workflows will never be submitted.", human.Plural(unsubmitted, "application"))
	}
}

func addHolders(p *Page, holders []*results.App, types []string) {
	if len(holders) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{{Name: "application"}, {Name: "queue"}, {Name: "user"}, {Name: "each holds"}, {Name: "in"}}}
	cells := func(a *results.App) [4]string {
		return [4]string{a.Queue, a.User, size(a.Left.Held, types), holding(a.Left)}
	}
	groups, rest := alike(holders, cells)
	for _, group := range groups {
		row := cells(group[0])
		t.Add(someOf(group), row[0], row[1], row[2], row[3])
	}
	p.Heading(stuckSection)
	p.Table(t)
	addRest(p, rest)
}

func holding(left *results.Left) string {
	if left.Tasks == 0 {
		return "its AM alone"
	}
	return "its AM and " + human.Plural(left.Tasks, "container")
}

func addWaiters(p *Page, waiters []*results.App, types []string) {
	if len(waiters) == 0 {
		return
	}
	type reason struct {
		model.Refusal
		need model.Resource
	}
	groups, rest := alike(waiters, func(a *results.App) reason { return reason{a.OpenWait().Refusal, a.OpenWait().Need} })
	var lines []string
	for _, group := range groups {
		wait, verb, subject := group[0].OpenWait(), "waits", "it"
		if len(group) > 1 {
			verb, subject = "wait", "each"
		}
		lines = append(lines, fmt.Sprintf("%s %s for ever for %s%s.", someOf(group), verb, waitedFor(wait.Cause.String(), wait.Queue), deciding(wait, types, subject)))
	}
	p.Heading("Who waits for it")
	p.List(lines...)
	addRest(p, rest)
}

// alike returns the first stuckRows groups of applications with the same key, and how many are in none of them.
func alike[K comparable](apps []*results.App, key func(*results.App) K) (groups [][]*results.App, rest int) {
	index := map[K]int{}
	for _, a := range apps {
		if at, known := index[key(a)]; known {
			groups[at] = append(groups[at], a)
		} else if len(groups) < stuckRows {
			index[key(a)], groups = len(groups), append(groups, []*results.App{a})
		} else {
			rest++
		}
	}
	return groups, rest
}

// someOf names a group as "a1, a2 and 6 more".
func someOf(group []*results.App) string {
	if len(group) == 1 {
		return label(group[0])
	}
	var names []string
	for _, a := range first(group, stuckNamed) {
		names = append(names, a.ID)
	}
	if more := len(group) - stuckNamed; more > 0 {
		names = append(names, human.Count(more)+" more")
	}
	return human.List(names)
}

// diagnosis names the deadlock in which the limit that the waits blame is not the one to change.
func diagnosis(r *results.Result) []page.Note {
	queue := r.FilledByAMs()
	if queue == "" {
		return nil
	}
	text := fmt.Sprintf("ApplicationMasters have taken the room that the tasks of %s need, and none ends before its tasks have run.", queue)
	return []page.Note{{Text: text, Tone: page.Bad}}
}
