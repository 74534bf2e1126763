package reports

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// targetFindings says, of each target that any scenario missed, which did.
func targetFindings(c *results.Comparison) (notes []page.Note) {
	for _, target := range acrossRuns(c, (*results.Summary).TargetTexts) {
		names := map[results.Ruling][]string{}
		for i := range c.Runs {
			if verdict := overallVerdict(&c.Runs[i], target); verdict != nil {
				names[verdict.Ruling()] = append(names[verdict.Ruling()], c.Runs[i].Name)
			}
		}
		ending := "."
		if met := names[results.Met]; met != nil {
			ending = ", and met under " + human.List(met) + "."
		}
		if missed := names[results.Missed]; missed != nil {
			note := page.Note{Text: fmt.Sprintf("The target '%s' is missed under %s", target, human.List(missed)) + ending, Tone: page.Bad}
			if len(names[results.Met]) == len(c.Runs)-1 && missed[0] == c.Runs[0].Name { // every change mends it
				note.Tone = page.Good
			}
			notes = append(notes, note)
		}
		if untold := names[results.CannotTell]; untold != nil {
			notes = append(notes, page.Note{Text: fmt.Sprintf("Totals cannot tell whether the target '%s' is met under %s.", target, human.List(untold)), Tone: page.Doubt})
		}
	}
	for _, runs := range c.Runs {
		if lost := mostLost(runs); lost > 0 {
			notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("%s misses every target, since it does not complete %s that %s does.",
				runs.Name, human.Plural(lost, "application"), c.Runs[0].Name)})
		}
	}
	return notes
}

func mostLost(runs results.Runs) (most int) {
	for _, verdicts := range runs.Verdicts() {
		for _, verdict := range results.Binding(verdicts) {
			if !verdict.CannotTell {
				most = max(most, verdict.Lost)
			}
		}
	}
	return most
}

// overallVerdict is nil if the scenario has no such target.
func overallVerdict(runs *results.Runs, target string) *results.Verdict {
	at := slices.Index(runs.Summaries[0].TargetTexts(), target)
	if at < 0 {
		return nil
	}
	return new(results.Overall(runs.Verdicts()[at]))
}

func verdictCell(runs *results.Runs, target string) any {
	verdict := overallVerdict(runs, target)
	if verdict == nil {
		return nil
	}
	note := verdictWord(*verdict)
	if verdict.Value != nil {
		note.Text += " (" + verdict.Figure() + ")"
	}
	if verdict.Odds != nil {
		note.Text += fmt.Sprintf(", %d of %d days", verdict.Odds.Met, verdict.Odds.Days)
	}
	if verdict.Lost > 0 {
		note.Text += ", " + human.Count(verdict.Lost) + " lost"
	}
	return note
}
