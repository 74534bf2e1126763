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
	for _, target := range acrossRuns(c, targetTexts) {
		names := map[results.Ruling][]string{}
		for i := range c.Runs {
			if verdict := worstVerdict(&c.Runs[i], target); verdict != nil {
				names[verdict.Ruling()] = append(names[verdict.Ruling()], c.Runs[i].Name)
			}
		}
		ending := "."
		if met := names[results.Met]; met != nil {
			ending = ", and met under " + human.List(met) + "."
		}
		if missed := names[results.Missed]; missed != nil {
			notes = append(notes, page.Note{Text: fmt.Sprintf("The target '%s' is missed under %s", target, human.List(missed)) + ending, Tone: page.Bad})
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
	for _, s := range runs.Summaries {
		for _, verdict := range s.Targets {
			if !verdict.CannotTell {
				most = max(most, verdict.Lost)
			}
		}
	}
	return most
}

func targetTexts(s *results.Summary) (texts []string) {
	for _, verdict := range s.Targets {
		texts = append(texts, verdict.Target)
	}
	return texts
}

// worstVerdict calls a target met only if it is under every seed. It is nil if the scenario has no such target.
func worstVerdict(runs *results.Runs, target string) (worst *results.Verdict) {
	for _, s := range runs.Summaries {
		if at := slices.Index(targetTexts(s), target); at >= 0 && (worst == nil || worse(&s.Targets[at], worst)) {
			worst = &s.Targets[at]
		}
	}
	return worst
}

func worse(a, b *results.Verdict) bool {
	if a.Ruling() != b.Ruling() {
		return a.Ruling() > b.Ruling()
	}
	return a.Value != nil && b.Value != nil && *a.Value > *b.Value
}

func verdictCell(runs *results.Runs, target string) any {
	worst := worstVerdict(runs, target)
	if worst == nil {
		return nil
	}
	note := verdictWord(*worst)
	if worst.Value != nil {
		note.Text += " (" + worst.Figure() + ")"
	}
	if worst.Lost > 0 {
		note.Text += ", " + human.Count(worst.Lost) + " lost"
	}
	return note
}
