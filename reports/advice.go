package reports

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// Advice says what came of each change that was tried; and of the best, what improves, who pays, and what to paste.
func Advice(a *results.Advice) *Page {
	s := a.Before.Summaries[0]
	p := &Page{Title: runTitle(s)}
	Begin(p, a.Basis)
	p.Findings(drift(a)...)
	p.Findings(outcome(s)...)
	addAdvice(p, a)
	return p
}

const triedSection = "Tried"

func drift(a *results.Advice) []page.Note {
	if !a.Drifted {
		return nil
	}
	return []page.Note{{Tone: page.Bad, Text: "The configuration or yarnsim has changed since that result was written. All figures here are of today's."}}
}

func noHelp(a *results.Advice) string {
	if a.Tried == 0 {
		return "There is nothing to try: no setting is behind the time that was lost."
	}
	return fmt.Sprintf("None of the %s that were tried helps.", human.Plural(a.Tried, "change"))
}

func addAdvice(p *Page, a *results.Advice) {
	switch {
	case len(a.Trials) == 0:
		p.Textf("%s", noHelp(a))
	case a.Trials[0].Helps:
		addTrials(p, a)
		addBest(p, a, &a.Trials[0])
		addRunnersUp(p, a)
	default:
		addTrials(p, a)
		p.Textf("None of these helps.")
	}
	addUnsafe(p, a.Unsafe)
	addWithout(p, a.Without, a.Before.Summaries[0])
}

func addUnsafe(p *Page, changes []results.Change) {
	var items []string
	for _, change := range changes {
		items = append(items, inWords([]results.Change{change}))
	}
	if len(items) > 0 {
		p.Heading("Left out, since AMs would then take all the room in a burst of applications")
		p.List(items...)
	}
}

func addWithout(p *Page, without *results.Without, s *results.Summary) {
	if without == nil {
		return
	}
	instead := "where it does not now"
	if now := shortMoment(without.App.Finished, s); without.App.Completed() && now == shortMoment(without.Finish, s) {
		instead = "as it does now"
	} else if without.App.Completed() {
		instead = "and not at " + now
	}
	p.Textf("Without %s, which held %s of the room that it lacked, %s would have finished at %s, %s. To run that, add %s",
		label(without.Holder.App), human.Percent(without.Holder.Share), label(without.App), moment(without.Finish, s), instead, without.Flags)
}

func addTrials(p *Page, a *results.Advice) {
	shown := []metric{incompleteApps, meanDuration, slowStart}
	t := page.Table{Columns: []page.Column{{Name: "setting"}, {Name: "value"}, page.Col("incomplete", page.Number)}}
	for _, m := range shown[1:] {
		t.Columns = append(t.Columns, page.Col(m.name, m.unit))
	}
	if len(a.Before.Summaries[0].Targets) > 0 {
		t.Columns = append(t.Columns, page.Column{Name: "targets"})
	}
	t.Columns = append(t.Columns, page.Column{Name: "effect"})
	add := func(setting, value string, runs *results.Runs, verdict page.Note) {
		row := []any{setting, value}
		for _, m := range shown {
			row = append(row, m.unit.Cell(runs.Estimate(m.of).Interval()))
		}
		if len(runs.Summaries[0].Targets) > 0 {
			row = append(row, targetsNote(&a.Before, runs))
		}
		t.Add(append(row, verdict)...)
	}
	add("as it is", "", &a.Before, page.Note{})
	for i := range a.Trials {
		trial := &a.Trials[i]
		for j, change := range distinct(trial.Changes) {
			setting, value := shortSetting(change.Setting), shortValue(change.From)+" → "+shortValue(change.To)
			if change.Scope != "" {
				value += ", for some"
			}
			if j == 0 {
				add(setting, value, &trial.After, effectNote(a, trial))
			} else {
				t.Add(append([]any{"  with " + setting, value}, slices.Repeat([]any{""}, len(t.Columns)-2)...)...)
			}
		}
	}
	if a.Focus != "" {
		t.Columns[len(t.Columns)-1].Name = "effect on " + a.Focus
	}
	p.Heading(triedSection)
	p.Table(t)
	p.Textf("These are the best values of %s.%s", human.Plural(a.Tried, "trial"), droppedSentence(a.Dropped))
	if seeds := len(a.Before.Summaries); seeds > 1 {
		p.Textf("%s The effect is on the mean duration of those that complete either way.", Intervals(seeds, false))
	} else {
		p.Textf("The effect is on the mean duration of those that complete either way. The figures are of one seed; --seeds 5 adds intervals.")
	}
}

// targetsNote adds what was measured for the first target that is missed as things are.
func targetsNote(before, runs *results.Runs) page.Note {
	note := RulingNote(runs.Ruling())
	at := slices.IndexFunc(before.Summaries[0].Targets, func(v results.Verdict) bool { return !v.Met })
	if at < 0 {
		return note
	}
	if verdict := runs.Summaries[0].Targets[at]; verdict.Value != nil && verdict.Incomplete == 0 {
		note.Text += " (" + verdict.Figure() + ")"
	}
	return note
}

func droppedSentence(dropped int) string {
	if dropped == 0 {
		return ""
	}
	return fmt.Sprintf(" Of those, %s could not win and did not run to the end.", human.Count(dropped))
}

func addBest(p *Page, a *results.Advice, best *results.Trial) {
	p.Heading("Best of these")
	p.Textf("Change %s.%s", inWords(best.Changes), remaining(a, best))
	gains, losses := shiftTable(), shiftTable()
	if a.Focus != "" {
		addShifts(&gains, byApp, []results.Shift{best.Effect})
	}
	var moreGain, moreLose []string
	for _, by := range groupings(&a.Before) {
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
	addPastes(p, best.Changes)
	if cluster := a.Before.Summaries[0].Inputs.Scenario.Cluster; best.Setting == results.NodesSetting && cluster != "" {
		p.Textf("To run it, list %s nodes in %s.", best.To, cluster)
		return
	}
	p.Heading("To run it, add")
	p.Code(best.Flags)
}

// addRunnersUp gives the best value of each other setting that helps, since the best of all may be ruled out.
func addRunnersUp(p *Page, a *results.Advice) {
	var lines []string
	for i := 1; i < len(a.Trials) && a.Trials[i].Helps; i++ {
		trial := &a.Trials[i]
		lines = append(lines, fmt.Sprintf("%s. %s%s", inWords(trial.Changes), payer(&a.Before, &trial.After), remaining(a, trial)))
	}
	if len(lines) > 0 {
		p.Heading("These help too (--json has their XML)")
		p.List(lines...)
	}
}

// remaining keeps a change that only helps from passing for one that cures.
func remaining(a *results.Advice, trial *results.Trial) string {
	var text string
	if at := slices.IndexFunc(trial.After.Summaries, isStuck); at >= 0 {
		return fmt.Sprintf(" The run is still stuck, with %s unfinished.", human.Plural(trial.After.Summaries[at].Totals.Unfinished, "application"))
	} else if slices.ContainsFunc(a.Before.Summaries, isStuck) {
		text = " The run is no longer stuck."
	}
	text += costSentence(&a.Before, &trial.After)
	if left := trial.After.Summaries[0].Totals.Incomplete(); left > 0 {
		text += " It leaves " + human.Plural(left, "application") + " incomplete."
	}
	switch before, after := a.Before.TargetsMet(), trial.After.TargetsMet(); {
	case trial.After.Ruling() == results.CannotTell:
		text += " Totals cannot tell whether every target is then met."
	case !after && before:
		text += " A target is then missed."
	case !after:
		text += " A target is still missed."
	case !before:
		text += " Every target is met."
	}
	if phrases, _ := promiseShifts(&a.Before, &trial.After); len(phrases) > 0 {
		text += " That gets " + human.List(phrases) + "."
	}
	return text
}

// costSentence says where a change pays for more nodes or fewer, as under an autoscaler.
func costSentence(before, after *results.Runs) string {
	const notable = 0.03
	was, is := &before.Summaries[0].Cluster, &after.Summaries[0].Cluster
	isFixed := !before.Summaries[0].IsAutoscaled() && was.Nodes == is.Nodes // so only the length of the run differs
	switch {
	case isFixed || math.Abs(is.NodeHours-was.NodeHours) <= notable*was.NodeHours:
		return ""
	case was.Cost > 0:
		return fmt.Sprintf(" The cost goes from %s to %s.", human.Number(was.Cost), human.Number(is.Cost))
	default:
		return fmt.Sprintf(" The node-hours go from %s to %s.", human.Number(was.NodeHours), human.Number(is.NodeHours))
	}
}

func isStuck(s *results.Summary) bool { return s.Stuck }
