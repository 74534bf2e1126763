package reports

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

const (
	// mostGainers is how many that gain are listed of each kind of group. The rest are counted.
	mostGainers = 3
	// losersInText is how many applications that lose a terminal lists. Queues and users that lose are all listed.
	losersInText = 20
)

type grouping struct {
	kind string
	of   func(*results.App) string
}

var (
	byQueue = grouping{"queue", func(a *results.App) string { return a.Queue }}
	byUser  = grouping{"user", func(a *results.App) string { return a.User }}
	byApp   = grouping{"application", label}
	byJob   = grouping{"job", func(a *results.App) string { return a.Name }}
)

// groupings leaves out users if there is but one, who would only repeat the totals. Over days, a name stands for its runs.
// Over traces, a name need not mean the same in each.
func groupings(runs *results.Runs) []grouping {
	apps, wide := runs.Result.Apps, []grouping{byQueue}
	if slices.ContainsFunc(apps, func(a results.App) bool { return a.User != apps[0].User }) {
		wide = append(wide, byUser)
	}
	switch {
	case runs.IsOverTraces():
		return wide
	case runs.IsOverDays():
		return append(wide, byJob)
	default:
		return append(wide, byApp)
	}
}

// affected returns the groups that gain and those that lose, each from the largest change down.
// A group that loses in one way is a loser, whatever it gains in another.
func affected(before, after *results.Runs, by grouping) (gain, lose []results.Shift) {
	for _, shift := range results.Shifts(before, after, by.of) {
		switch {
		case shift.Lost > 0 || shift.Gain() < 0:
			lose = append(lose, shift)
		case shift.Freed > 0 || shift.Gain() > 0:
			gain = append(gain, shift)
		}
	}
	slices.Reverse(lose)
	return gain, lose
}

// addGainers lists the first few, and returns a phrase for the rest, if there are any.
func addGainers(t *page.Table, by grouping, gain []results.Shift) []string {
	return addSome(t, by, gain, mostGainers)
}

// addLosers is addGainers for those that lose, of which only applications and jobs can be too many to list.
func addLosers(t *page.Table, by grouping, lose []results.Shift, mostApps int) []string {
	if by.kind != byApp.kind && by.kind != byJob.kind {
		return addSome(t, by, lose, len(lose))
	}
	return addSome(t, by, lose, mostApps)
}

func addSome(t *page.Table, by grouping, shifts []results.Shift, most int) []string {
	addShifts(t, by, first(shifts, most))
	if len(shifts) <= most {
		return nil
	}
	return []string{human.Plural(len(shifts)-most, "more "+by.kind)}
}

func shiftTable() page.Table {
	return page.Table{Columns: []page.Column{
		{Name: "who"}, page.Col("apps", page.Count), page.Col("mean duration before", page.Duration), page.Col("after", page.Duration), {Name: "change"},
	}}
}

func addShifts(t *page.Table, by grouping, shifts []results.Shift) {
	for _, shift := range shifts {
		t.Add(by.kind+" "+shift.Name, shift.Apps+shift.Freed+shift.Lost,
			page.Duration.Cell(shift.Before.Interval()), page.Duration.Cell(shift.After.Interval()), shiftNote(shift))
	}
}

const noDifference = "no difference"

func shiftNote(shift results.Shift) page.Note {
	var parts []string
	if shift.Freed > 0 {
		parts = append(parts, human.Count(shift.Freed)+" more complete")
	}
	if shift.Lost > 0 {
		parts = append(parts, human.Count(shift.Lost)+" no longer complete")
	}
	if shift.Gain() != 0 {
		parts = append(parts, change(shift.Before.Mean, shift.After.Mean))
	}
	tone := map[int]page.Tone{1: page.Good, -1: page.Bad}[shift.Compare(results.Shift{})]
	return page.Note{Text: cmp.Or(human.List(parts), noDifference), Tone: tone, Value: new(page.Float(shift.After.Mean/shift.Before.Mean - 1))}
}

// Gains is the part of a comparison that says who gains and who loses.
func Gains(c *results.Comparison) *Page {
	p := &Page{}
	addGains(p, c, losersInText)
	return p
}

func addGains(p *Page, c *results.Comparison, mostApps int) {
	base := &c.Runs[0]
	p.Heading(GainsSection)
	for i := range c.Runs[1:] {
		other, t := &c.Runs[i+1], shiftTable()
		var moreGain, moreLose []string
		for _, by := range groupings(base) {
			gain, lose := affected(base, other, by)
			moreGain = append(moreGain, addGainers(&t, by, gain)...)
			moreLose = append(moreLose, addLosers(&t, by, lose, mostApps)...)
		}
		if len(t.Rows) == 0 {
			p.Textf("From %s to %s, nobody gains or loses.", base.Name, other.Name)
			continue
		}
		t.Columns[2].Name, t.Columns[3].Name = "mean duration, "+base.Name, other.Name
		t.Searchable = true
		linkGroups(&t, base.Result)
		p.Table(t)
		addUnlisted(p, "gains", moreGain)
		addUnlisted(p, "losses", moreLose)
	}
}

// linkGroups has the rows of queues and applications lead to those.
func linkGroups(t *page.Table, r *results.Result) {
	links := map[any]page.Link{}
	for i := range r.Apps {
		a := &r.Apps[i]
		links[byApp.kind+" "+byApp.of(a)], links[byQueue.kind+" "+byQueue.of(a)] = page.Link{App: a.ID}, page.Link{Queue: a.Queue}
	}
	for _, row := range t.Rows {
		row[0] = page.Note{Text: fmt.Sprint(row[0]), Link: links[row[0]]}
	}
}

func addUnlisted(p *Page, changes string, groups []string) {
	if len(groups) > 0 {
		p.Textf("There are smaller %s for %s.", changes, human.List(groups))
	}
}
