package tune

import (
	"fmt"
	"strings"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

const targetsSection = "Targets"

// Page returns the answer in brief.
func (a *Answer) Page() *reports.Page {
	p := a.opening()
	reports.Begin(p, a.Basis)
	if len(a.Changes) > 0 {
		p.Append(reports.Gains(comparison(a.Before, a.After)))
	}
	a.Apply.AddTo(p)
	if a.Nodes > 0 {
		p.Textf("The size of the cluster is not in the written conf folder, so run that with --nodes %d.", a.Nodes)
	}
	return p
}

// Report is the Page with the diff, the runs before and after, and the command that makes it.
func (a *Answer) Report(command string) *page.Page {
	p := a.Page()
	if a.Diff != "" {
		p.Heading("The diff")
		p.Code(a.Diff)
	}
	if len(a.Changes) > 0 {
		p.Append(reports.Explorer(comparison(a.Before, a.After).Runs))
	}
	runs.AddCommand(p, command)
	return p
}

func comparison(before, after *results.Runs) *results.Comparison {
	return &results.Comparison{Runs: []results.Runs{*before, *after}}
}

func targetTable(all *runs.Table, before, after *results.Runs) page.Table {
	t := page.Table{Columns: []page.Column{{Name: "target"}, page.Col("before", page.Number), {}, page.Col("after", page.Number), {}}}
	for i, figure := range all.TargetFigures() {
		was, is := runs.PointFor(before, i), runs.PointFor(after, i)
		t.Add(figure.Name, figure.Cell(was), was.Verdict(), figure.Cell(is), is.Verdict())
	}
	return t
}

func (a *Answer) opening() *page.Page {
	p := &page.Page{Title: "Tuning for " + strings.Join(a.table.Targets, " and "), Subtitle: human.Plural(a.Runs, "run")}
	verdict := a.verdict()
	verdict.Link.Section = targetsSection
	p.Findings(verdict)
	if a.Searched != a.Judged {
		p.Textf("The search saw only %s. The figures here are of %s.", a.Searched, a.Judged)
	}
	p.Table(runs.ChangeTable(a.Changes))
	p.Heading(targetsSection)
	p.Table(targetTable(&a.table, a.Before, a.After))
	runs.AddIntervals(p, runs.PointFor(a.After, 0))
	if totals := &a.After.Summaries[0].Totals; !a.Met && len(totals.Waits) > 0 {
		p.Textf("%s. 'yarnsim plan' says whether more nodes would help.", longestLoss(totals))
	}
	return p
}

func (a *Answer) unseen() string {
	if a.After.IsOverDays() {
		return "too many other days"
	}
	return "the rest of the trace"
}

func untoldNote(changes []results.Change) page.Note {
	note := page.Note{Tone: page.Doubt, Text: "Totals cannot tell whether every target is met, and no change that was tried makes it sure."}
	if len(changes) > 0 {
		note.Text += fmt.Sprintf(" Changing %s comes nearest.", human.Plural(len(changes), "value"))
	}
	return note
}

func longestLoss(totals *results.Stats) string {
	switch wait, use := totals.Waits[0], &totals.Use; {
	case wait.Forever > 0 || wait.Length >= max(use.Crowding(), use.Copying()):
		return "What waits longest now is " + strings.TrimSpace(wait.Cause+" "+wait.Setting)
	case use.Crowding() >= use.Copying():
		return "Most time is now lost to crowded cores"
	default:
		return "Most time is now lost to copying the shuffle"
	}
}

func (a *Answer) verdict() page.Note {
	values := human.Plural(len(a.Changes), "value")
	switch {
	case a.Met && len(a.Changes) == 0:
		return page.Note{Tone: page.Good, Text: "Every target is met already, so nothing is changed."}
	case a.Met:
		return page.Note{Tone: page.Good, Text: fmt.Sprintf("Change %s, and every target is met.", values)}
	case a.CannotTell:
		return untoldNote(a.Changes)
	case a.MetInSearch:
		return page.Note{Tone: page.Bad, Text: fmt.Sprintf("Changing %s met the targets in the search, but one is missed on %s.", values, a.unseen())}
	case len(a.Changes) == 0:
		return page.Note{Tone: page.Bad, Text: "No change that was tried comes nearer to the targets."}
	default:
		return page.Note{Tone: page.Bad, Text: fmt.Sprintf("No change that was tried meets every target. Changing %s comes nearest.", values)}
	}
}
