package odds

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

const (
	targetsSection = "Targets"
	mostQueues     = 40
)

// Page returns the answer in brief. Only its HTML has the charts.
func (a *Answer) Page() *reports.Page {
	first := a.runs.Summaries[0]
	p := &page.Page{Title: human.Scheduler(first.Scheduler) + " on " + human.Plural(a.Days, "drawn day")}
	reports.Begin(p, a.Basis)
	p.Findings(a.findings()...)
	a.addQueues(p)
	a.addTargets(p)
	p.Textf("To explain the worst day, run it with '--day %d --out DIR' in place of any --days.", a.worstDay())
	reports.AddAssumptions(p, a.Assumptions)
	return p
}

func (a *Answer) findings() (notes []page.Note) {
	stuck := slices.DeleteFunc(slices.Clone(a.Rows), func(row runs.Row) bool { return !row.Stuck })
	if len(stuck) > 0 {
		notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("The run is stuck on %s, such as day %d.", human.Plural(len(stuck), "day"), stuck[0].Day)})
	}
	for _, t := range a.Targets {
		if t.Odds == nil { // there is one day
			continue
		}
		text := fmt.Sprintf("'%s' is %s, so its odds are %s (%s).", t.Target, t.Odds, human.Percent(t.Odds.Share), t.Odds.Range())
		if !t.Met {
			text += fmt.Sprintf(" It must be met on %s.", human.Count(t.Odds.Needed))
		}
		notes = append(notes, page.Note{Text: text, Tone: reports.RulingNote(t.Ruling()).Tone, Link: page.Link{Section: targetsSection}})
	}
	return notes
}

func (s *Spread) cells() (median, most any) {
	if s == nil {
		return nil, nil
	}
	return s.Median, s.Most
}

func (a *Answer) addQueues(p *page.Page) {
	t := page.Table{Columns: []page.Column{{Name: "queue"}, page.Col("apps", page.Count), page.Col("incomplete at worst", page.Count),
		page.Col("start p95", page.Duration), page.Col("at worst", page.Duration), page.Col("duration p95", page.Duration), page.Col("at worst", page.Duration)}}
	leaves, whole := a.Queues[:len(a.Queues)-1], a.Queues[len(a.Queues)-1]
	whole.Queue = "all"
	for _, q := range append(slices.Clone(leaves[:min(len(leaves), mostQueues)]), whole) {
		start, worstStart := q.StartP95.cells()
		duration, worstDuration := q.DurationP95.cells()
		t.Add(q.Queue, q.Apps.Median, q.Incomplete.Most, start, worstStart, duration, worstDuration)
	}
	p.Heading("The median day, and the worst for each figure")
	p.Table(t)
	if len(leaves) > mostQueues {
		p.Textf("These are %d of %s queues; --json has them all.", mostQueues, human.Count(len(leaves)))
	}
}

func (a *Answer) addTargets(p *page.Page) {
	if len(a.Targets) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{{Name: "target"}, {Name: "verdict"},
		page.Col("best day", page.Number), page.Col("median", page.Number), page.Col("deciding", page.Number), page.Col("worst", page.Number)}}
	var charts []page.Chart
	for i, target := range a.Targets {
		word := page.Note{Text: target.Word(), Tone: reports.RulingNote(target.Ruling()).Tone}
		if s, format := target.Spread, target.Measure.Format; s == nil {
			t.Add(target.Target, word, nil, nil, nil, nil)
		} else {
			t.Add(target.Target, word, format(s.Least), format(s.Median), cmp.Or(target.Figure(), "-"), format(s.Most))
			charts = append(charts, chartOf(a.runs.Verdicts()[i]))
		}
	}
	p.Heading(targetsSection)
	p.Table(t)
	p.Charts(charts...)
}

// chartOf draws a target's figure from the best day to the worst, against its limit.
func chartOf(verdicts []results.Verdict) page.Lines {
	ranked, _ := results.Ranked(verdicts)
	days := page.Series{Name: "measured", Style: page.Marked}
	for i, v := range ranked {
		value := math.NaN()
		if v.Value != nil {
			value = *v.Value
		}
		days.X, days.Y = append(days.X, float64(i+1)/float64(len(ranked)+1)), append(days.Y, value)
	}
	first := ranked[0]
	return page.Lines{Title: first.Target, X: page.Axis{Name: "share of days", Unit: page.Percent}, Y: page.Axis{Unit: runs.UnitOf(first.Measure)},
		Series: []page.Series{days, runs.LimitLine(0, 1, first.Limit)}}
}

// worstDay is that of the first target that is ever missed, or else the one with the most incomplete or the slowest applications.
func (a *Answer) worstDay() int {
	if at := slices.IndexFunc(a.Targets, func(t Target) bool { return len(t.MissedOn) > 0 }); at >= 0 {
		return a.Targets[at].MissedOn[0]
	}
	return slices.MaxFunc(a.runs.Summaries, func(x, y *results.Summary) int {
		return cmp.Or(cmp.Compare(x.Totals.Incomplete(), y.Totals.Incomplete()), cmp.Compare(x.Totals.Duration.Mean, y.Totals.Duration.Mean))
	}).Day
}
