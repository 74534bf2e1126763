package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/internal/page"
	"yarnsim/results"
)

// Advice says what came of each change that was tried; and of the best, what improves, who pays, and what to paste.
func Advice(a *results.Advice) *Page {
	s := a.Before.Summaries[0]
	p := &Page{Title: runTitle(s)}
	if a.Drifted {
		p.Findings(page.Note{Tone: page.Bad, Text: "The configuration or yarnsim has changed since that result was written. All figures here are of today's."})
	}
	p.Findings(outcome(s)...)
	if len(s.Totals.Waits) > 0 && a.Focus == "" {
		p.Heading("Why work waited")
		p.Table(causeTable(s.Totals.Waits, summaryCauses))
	}
	if len(a.Trials) == 0 {
		p.Textf("There is nothing to try: no setting is behind the longest waits.")
		return p
	}
	addTrials(p, a)
	if best := &a.Trials[0]; best.Helps {
		addBest(p, a, best)
	} else {
		p.Textf("None of these helps.")
	}
	return p
}

func addTrials(p *Page, a *results.Advice) {
	shown := []metric{incompleteApps, meanDuration, slowDuration, slowStart}
	t := page.Table{Columns: []page.Column{{Name: "setting"}, {Name: "value"}, page.Col("incomplete", page.Number)}}
	for _, m := range shown[1:] {
		t.Columns = append(t.Columns, page.Col(m.name, page.Number))
	}
	if len(a.Before.Summaries[0].Targets) > 0 {
		t.Columns = append(t.Columns, page.Column{Name: "targets"})
	}
	add := func(setting, value string, runs *results.Runs, verdict page.Note) {
		row := []any{setting, value}
		for _, m := range shown {
			row = append(row, estimateText(runs.Estimate(m.of), m.unit))
		}
		if len(runs.Summaries[0].Targets) > 0 {
			row = append(row, verdictNote(runs.TargetsMet()))
		}
		t.Add(append(row, verdict)...)
	}
	add("as it is", "", &a.Before, page.Note{})
	var refused []string
	for i := range a.Trials {
		if trial := &a.Trials[i]; trial.Refused != "" {
			refused = append(refused, fmt.Sprintf("%s at %s cannot run: %s", trial.Setting, trial.To, trial.Refused))
		} else {
			add(shortSetting(trial.Setting), trial.From+" → "+trial.To, &trial.After, shiftNote(trial.Effect))
		}
	}
	if t.Columns = append(t.Columns, page.Column{Name: "effect"}); a.Focus != "" {
		t.Columns[len(t.Columns)-1].Name = "effect on " + a.Focus
	}
	p.Heading("Tried")
	p.Table(t)
	p.List(refused...)
}

func addBest(p *Page, a *results.Advice, best *results.Trial) {
	p.Heading("Best of these")
	p.Textf("Change %s from %s to %s.%s", best.Setting, best.From, best.To, remaining(a, best))
	gains, losses := shiftTable(), shiftTable()
	if a.Focus != "" {
		addShifts(&gains, byApp, []results.Shift{best.Effect})
	}
	for _, by := range []grouping{byQueue, byUser, byApp} {
		gain, lose := affected(&a.Before, &best.After, by)
		if by.kind != byApp.kind {
			addShifts(&gains, by, gain)
		}
		addShifts(&losses, by, lose)
	}
	if len(gains.Rows) > 0 {
		p.Heading("What improves")
		p.Table(gains)
	}
	p.Heading("Who pays")
	if p.Table(losses); len(losses.Rows) == 0 {
		p.Textf("Nobody: no queue, user or application is noticeably slower.")
	}
	if best.XML != "" {
		p.Heading("To paste into " + best.File)
		p.Code(best.XML)
	}
	p.Heading("To run it, add")
	p.Code(best.Flags)
}

// remaining keeps a change that only helps from passing for one that cures.
func remaining(a *results.Advice, best *results.Trial) string {
	stuck := func(s *results.Summary) bool { return s.Stuck }
	switch at := slices.IndexFunc(best.After.Summaries, stuck); {
	case at >= 0:
		return fmt.Sprintf(" The run is still stuck, with %s unfinished.", human.Plural(best.After.Summaries[at].Totals.Unfinished, "application"))
	case slices.ContainsFunc(a.Before.Summaries, stuck):
		return " The run is no longer stuck."
	case !best.After.TargetsMet():
		return " A target is still missed."
	case !a.Before.TargetsMet():
		return " Every target is then met."
	default:
		return ""
	}
}

// shortSetting keeps a table narrow enough for a terminal.
func shortSetting(setting string) string {
	return strings.TrimPrefix(setting, "yarn.scheduler.capacity.")
}
