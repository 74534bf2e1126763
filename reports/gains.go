package reports

import (
	"cmp"
	"slices"

	"yarnsim/internal/human"
	"yarnsim/internal/page"
	"yarnsim/results"
)

// mostAffected is how many winners, and how many losers, are listed of each kind of group.
const mostAffected = 3

type grouping struct {
	kind string
	of   func(*results.App) string
}

var (
	byQueue = grouping{"queue", func(a *results.App) string { return a.Queue }}
	byUser  = grouping{"user", func(a *results.App) string { return a.User }}
	byApp   = grouping{"application", label}
)

// groupings leaves out users if there is but one, who would only repeat the totals.
func groupings(r *results.Result) []grouping {
	if slices.ContainsFunc(r.Apps, func(a results.App) bool { return a.User != r.Apps[0].User }) {
		return []grouping{byQueue, byUser, byApp}
	}
	return []grouping{byQueue, byApp}
}

// affected returns the groups that gain most and those that lose most, each from the largest change down.
func affected(before, after *results.Runs, by grouping) (gain, lose []results.Shift) {
	for _, shift := range results.Shifts(before, after, by.of) {
		if news := shift.Compare(results.Shift{}); news > 0 {
			gain = append(gain, shift)
		} else if news < 0 {
			lose = append(lose, shift)
		}
	}
	slices.Reverse(lose)
	return first(gain, mostAffected), first(lose, mostAffected)
}

func shiftTable() page.Table {
	return page.Table{Columns: []page.Column{
		{Name: "who"}, page.Col("apps", page.Count), page.Col("mean duration before", page.Number), page.Col("after", page.Number), {Name: "change"},
	}}
}

func addShifts(t *page.Table, by grouping, shifts []results.Shift) {
	for _, shift := range shifts {
		t.Add(by.kind+" "+shift.Name, shift.Apps+shift.Freed+shift.Lost,
			estimateText(shift.Before, page.Duration), estimateText(shift.After, page.Duration), shiftNote(shift))
	}
}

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
	return page.Note{Text: cmp.Or(list(parts), "no difference"), Tone: tone}
}

// Gains is the part of a comparison that says who gains and who loses.
func Gains(c *results.Comparison) *Page {
	p := &Page{}
	addGains(p, c)
	return p
}

func addGains(p *Page, c *results.Comparison) {
	base := &c.Runs[0]
	p.Heading("Who gains and who loses")
	for i := range c.Runs[1:] {
		other, t := &c.Runs[i+1], shiftTable()
		for _, by := range groupings(base.Result) {
			gain, lose := affected(base, other, by)
			addShifts(&t, by, append(gain, lose...))
		}
		if len(t.Rows) == 0 {
			p.Textf("From %s to %s, nobody gains or loses.", base.Name, other.Name)
			continue
		}
		t.Columns[2].Name, t.Columns[3].Name = "mean duration, "+base.Name, other.Name
		p.Table(t)
	}
}
