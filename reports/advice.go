package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// Advice says what came of each change that was tried; and of the best, what improves, who pays, and what to paste.
func Advice(a *results.Advice) *Page {
	s := a.Before.Summaries[0]
	p := &Page{Title: runTitle(s)}
	Begin(p, a.Basis)
	if a.Drifted {
		p.Findings(page.Note{Tone: page.Bad, Text: "The configuration or yarnsim has changed since that result was written. All figures here are of today's."})
	}
	p.Findings(outcome(s)...)
	if len(a.Trials) == 0 {
		p.Textf("There is nothing to try: no setting is behind the longest waits.")
		return p
	}
	addTrials(p, a)
	if best := &a.Trials[0]; best.Helps {
		addBest(p, a, best)
		addRunnersUp(p, a)
	} else {
		p.Textf("None of these helps.")
	}
	return p
}

func addTrials(p *Page, a *results.Advice) {
	shown := []metric{incompleteApps, meanDuration, slowStart}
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
	t.Columns = append(t.Columns, page.Column{Name: "effect"})
	if a.Focus != "" {
		t.Columns[len(t.Columns)-1].Name = "effect on " + a.Focus
	}
	p.Heading("Tried")
	p.Table(t)
	p.List(refused...)
	if seeds := len(a.Before.Summaries); seeds > 1 {
		p.Textf("Means of %d seeds, with 95%% intervals. The effect is on the mean duration of those that complete either way.", seeds)
	} else {
		p.Textf("The effect is on the mean duration of those that complete either way. Each ran once, so a small one may be chance: --seeds 5 tells.")
	}
}

func addBest(p *Page, a *results.Advice, best *results.Trial) {
	p.Heading("Best of these")
	p.Textf("Change %s from %s to %s.%s", best.Setting, best.From, best.To, remaining(a, best))
	gains, losses := shiftTable(), shiftTable()
	if a.Focus != "" {
		addShifts(&gains, byApp, []results.Shift{best.Effect})
	}
	var moreGain, moreLose []string
	for _, by := range groupings(a.Before.Result) {
		gain, lose := affected(&a.Before, &best.After, by)
		if by.kind != byApp.kind {
			moreGain = append(moreGain, addGainers(&gains, by, gain)...)
		}
		moreLose = append(moreLose, addLosers(&losses, by, lose, losersInText)...)
	}
	if len(gains.Rows) > 0 {
		p.Heading("What improves")
		p.Table(gains)
		addUnlisted(p, "gains", moreGain)
	}
	p.Heading("Who pays")
	p.Table(losses)
	addUnlisted(p, "losses", moreLose)
	if len(losses.Rows) == 0 {
		p.Textf("Nobody: no queue, user or application is noticeably slower.")
	}
	if best.XML != "" {
		p.Heading("To paste into " + best.File + ", in place of any value that it has")
		p.Code(best.XML)
	}
	p.Heading("To run it, add")
	p.Code(best.Flags)
}

// addRunnersUp gives the best value of each other setting that helps, since the best of all may be ruled out.
func addRunnersUp(p *Page, a *results.Advice) {
	var lines []string
	seen := []string{a.Trials[0].Setting}
	for i := range a.Trials {
		trial := &a.Trials[i]
		if !trial.Helps || slices.Contains(seen, trial.Setting) {
			continue
		}
		seen = append(seen, trial.Setting)
		lines = append(lines, fmt.Sprintf("%s from %s to %s. %s%s", trial.Setting, trial.From, trial.To, payer(a, trial), remaining(a, trial)))
	}
	if len(lines) > 0 {
		p.Heading("These help too (--json has their XML)")
		p.List(lines...)
	}
}

// payer names the widest group that loses by a change.
func payer(a *results.Advice, trial *results.Trial) string {
	for _, by := range groupings(a.Before.Result) {
		if _, lose := affected(&a.Before, &trial.After, by); len(lose) > 0 {
			return fmt.Sprintf("The %s %s pays most: %s.", by.kind, lose[0].Name, shiftNote(lose[0]).Text)
		}
	}
	return "Nobody pays."
}

// remaining keeps a change that only helps from passing for one that cures.
func remaining(a *results.Advice, trial *results.Trial) string {
	var text string
	if at := slices.IndexFunc(trial.After.Summaries, isStuck); at >= 0 {
		return fmt.Sprintf(" The run is still stuck, with %s unfinished.", human.Plural(trial.After.Summaries[at].Totals.Unfinished, "application"))
	} else if slices.ContainsFunc(a.Before.Summaries, isStuck) {
		text = " The run is no longer stuck."
	}
	switch before, after := a.Before.TargetsMet(), trial.After.TargetsMet(); {
	case !after && before:
		text += " A target is then missed."
	case !after:
		text += " A target is still missed."
	case !before:
		text += " Every target is met."
	}
	return text
}

func isStuck(s *results.Summary) bool { return s.Stuck }

// shortSetting keeps a table narrow enough for a terminal.
func shortSetting(setting string) string {
	return strings.TrimPrefix(setting, capacityconf.Prefix)
}
