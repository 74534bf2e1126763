package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// Comparison sets scenarios side by side, and says who gains and who loses against the first.
func Comparison(c *results.Comparison) *Page {
	p := comparisonHead(c)
	addSideBySide(p, c)
	addGains(p, c, losersInText)
	addUpgrades(p, c)
	if t := comparedCauses(c); len(t.Rows) > 0 {
		p.Heading("Why work waited")
		p.Table(t)
		if c.Traces != nil {
			p.Textf("These are of %s.", c.Traces[0])
		}
	}
	addComparedAssumptions(p, c)
	return p
}

// ComparisonHTML returns the report of a comparison: one file that needs no network.
func ComparisonHTML(c *results.Comparison) ([]byte, error) { return mailed.comparison(c).HTML() }

// WholeComparison is the page of that report with all its applications, for a server to send.
func WholeComparison(c *results.Comparison) *Page { return served.comparison(c) }

func (most bounds) comparison(c *results.Comparison) *Page {
	p := comparisonHead(c)
	addGains(p, c, most.losers/max(1, len(c.Runs)-1))
	addSideBySide(p, c)
	addUpgrades(p, c)
	if c.Runs[0].IsOverDays() {
		p.Textf("The views below are of day %d.", c.Runs[0].Summaries[0].Day)
	} else if c.Traces != nil {
		p.Textf("The views below are of %s.", c.Traces[0])
	}
	p.Append(most.explorer(c.Runs))
	p.Heading("Inputs")
	p.List(c.Attributed(func(s *results.Summary) []string {
		return append([]string{runTitle(s) + asRelease(s.Basis)}, inputLines(s)...)
	})...)
	var commands []string
	for _, runs := range c.Runs {
		s := runs.Summaries[0]
		if !slices.Contains(commands, s.Inputs.Command) && s.Inputs.Command != "" {
			commands = append(commands, s.Inputs.Command)
		}
	}
	if len(commands) > 0 {
		p.Textf("To make it again, with yarnsim %s:", c.Runs[0].Summaries[0].Version)
	}
	for _, command := range commands {
		p.Code(command)
	}
	addComparedAssumptions(p, c)
	return p
}

const sideBySideSection = "Side by side"

func comparisonHead(c *results.Comparison) *Page {
	base := &c.Runs[0]
	p := &Page{Title: "Comparison of " + human.List(runNames(c)), Subtitle: human.Plural(base.Summaries[0].Totals.Apps, "application")}
	if len(c.Runs) > 4 {
		p.Title = "Comparison of " + human.Plural(len(c.Runs), "scenario")
	}
	if base.IsOverDays() {
		p.Subtitle = human.Plural(len(base.Summaries), "drawn day")
	} else if c.Traces != nil {
		p.Subtitle = human.Plural(len(c.Traces), "trace")
	}
	cluster := base.Summaries[0].Cluster
	if !slices.ContainsFunc(c.ByTrace(), func(s *results.Summary) bool { return s.Cluster.MemoryMB != cluster.MemoryMB }) {
		p.Subtitle += fmt.Sprintf(" on %s (%s)", human.Plural(cluster.Nodes, "node"), human.Memory(cluster.MemoryMB))
	}
	if c.SpansReleases() {
		p.Subtitle += releasesCompared(c)
	}
	Begin(p, c.Basis)
	p.Findings(comparisonFindings(c)...)
	addGate(p, c)
	return p
}

func hasGangs(c *results.Comparison) bool {
	return slices.ContainsFunc(c.ByTrace(), func(s *results.Summary) bool { return s.Totals.HasGangs() })
}

func addSideBySide(p *Page, c *results.Comparison) {
	base := &c.Runs[0]
	p.Heading(sideBySideSection)
	p.Table(sideBySide(c))
	if len(base.Summaries) > 1 {
		p.Textf("%s Changes are against %s, run by run; (=) is within chance, or under 1%%.", intervalsOf(base), base.Name)
	} else {
		p.Textf("Changes are against %s; (=) is under 1%%. Each ran once, so a small difference may be chance: 'compare --seeds 5' tells.", base.Name)
	}
	if slices.ContainsFunc(c.Runs, func(r results.Runs) bool { return !completeAlike(base, &r) }) {
		p.Textf("Times that cover different applications are not set against each other.")
	}
	if slices.ContainsFunc(c.Runs, func(r results.Runs) bool { return r.Summaries[0].Totals.Apps != base.Summaries[0].Totals.Apps }) {
		p.Textf("Each column is of its own applications. Gains and losses are of those that both sides have.")
	}
	if c.Traces != nil {
		addDifferences(p, c)
		addEachTrace(p, c)
	}
}

func releasesCompared(c *results.Comparison) string {
	var releases []config.ChosenRelease
	for _, s := range c.ByTrace() {
		releases = append(releases, s.Release())
	}
	return AsReleases(releases...)
}

// completeAlike reports whether two scenarios complete so nearly as many applications that their times can be compared.
func completeAlike(a, b *results.Runs) bool {
	return math.Abs(a.Estimate(incompleteApps.of).Mean-b.Estimate(incompleteApps.of).Mean) <= 0.01*float64(a.Summaries[0].Totals.Apps)
}

// haveLikeWork reports whether two scenarios have as many applications, to within 1%.
func haveLikeWork(a, b *results.Runs) bool {
	apps := func(s *results.Summary) float64 { return float64(s.Totals.Apps) }
	return math.Abs(a.Estimate(apps).Mean-b.Estimate(apps).Mean) <= 0.01*a.Estimate(apps).Mean
}

// firstFailure is a sentence with a blank before it, or "".
func firstFailure(r *results.Result) string {
	failed := r.Select(func(a *results.App) bool { return a.State == results.Failed })
	if len(failed) == 0 {
		return ""
	}
	return " The first to fail is " + failed[0].ID + ": " + strings.TrimSuffix(failed[0].Diagnostics, ".") + "."
}

func runNames(c *results.Comparison) []string {
	names := make([]string, len(c.Runs))
	for i := range c.Runs {
		names[i] = c.Runs[i].Name
	}
	return names
}

func sideBySide(c *results.Comparison) page.Table {
	t := page.Table{Columns: []page.Column{{}}}
	for _, name := range runNames(c) {
		t.Columns = append(t.Columns, page.Col(name, page.Number))
	}
	for _, m := range metrics(c) {
		base := c.Runs[0].Estimate(m.of)
		row, known := []any{m.name, m.unit.Cell(base.Interval())}, base.N
		for i := range c.Runs[1:] {
			e := c.Runs[i+1].Estimate(m.of)
			known += e.N
			if m.ofCompleted() && !completeAlike(&c.Runs[0], &c.Runs[i+1]) {
				row = append(row, m.unit.Cell(e.Interval()))
			} else {
				row = append(row, m.against(&c.Runs[0], &c.Runs[i+1]))
			}
		}
		if known > 0 {
			t.Add(row...)
		}
	}
	for _, target := range acrossRuns(c, (*results.Summary).TargetTexts) {
		row := []any{target}
		for i := range c.Runs {
			row = append(row, verdictCell(&c.Runs[i], target))
		}
		t.Add(row...)
	}
	return t
}

// comparedCauses lists the top causes in each scenario's first run.
func comparedCauses(c *results.Comparison) (t page.Table) {
	const most = 2
	for _, runs := range c.Runs {
		own := causeTable(runs.Summaries[0].Totals.Waits, most)
		t.Columns = append([]page.Column{{Name: "under"}}, own.Columns...)
		for _, row := range own.Rows {
			t.Add(append([]any{runs.Name}, row...)...)
		}
	}
	return t
}

func comparisonFindings(c *results.Comparison) []page.Note {
	notes := gateFindings(c)
	fewest := math.Inf(1)
	for i := range c.Runs {
		runs := &c.Runs[i]
		fewest = min(fewest, runs.Estimate(incompleteApps.of).Mean)
		if at := slices.IndexFunc(runs.Summaries, isStuck); at >= 0 {
			notes = append(notes, page.Note{Text: "Under " + runs.Name + ", the run is stuck. " + runs.Summaries[at].StuckReason, Tone: page.Bad})
		} else if n := int(slices.Max(runs.Figures(incompleteApps.of))); n > 0 {
			notes = append(notes, page.Note{Text: fmt.Sprintf("Under %s, %s did not complete, and the durations leave them out.", runs.Name, human.Plural(n, "application")) +
				firstFailure(runs.Result), Tone: page.Bad})
		}
		if phrases, tone := promiseShifts(&c.Runs[0], runs); len(phrases) > 0 {
			notes = append(notes, page.Note{Text: fmt.Sprintf("Against %s, %s has %s.", c.Runs[0].Name, runs.Name, human.List(phrases)), Tone: tone})
		}
	}
	notes = slices.Concat(notes, targetFindings(c), bookingFindings(c))
	// One that completes less has not won by being quick with the rest.
	eligible := slices.DeleteFunc(slices.Clone(c.Runs), func(r results.Runs) bool { return r.Estimate(incompleteApps.of).Mean > fewest })
	switch {
	case slices.ContainsFunc(c.Runs, func(r results.Runs) bool { return !haveLikeWork(&c.Runs[0], &r) }): // so none has won by its mix
	case len(eligible) == 1:
		notes = append(notes, page.Note{Text: eligible[0].Name + " completes the most applications.", Tone: page.Good})
	default:
		notes = append(notes, winner(eligible, meanDuration, "mean duration")...)
		notes = append(notes, winner(eligible, slowStart, "start at the 95th percentile")...)
		notes = append(notes, winner(eligible, distributionMetric(results.Slowdown, "p95"), "slowdown at the 95th percentile")...)
	}
	notes = append(leadingTo(sideBySideSection, notes), costFindings(c)...)
	for _, note := range c.Notes {
		notes = append(notes, page.Note{Text: note})
	}
	return notes
}

// winner names those that are best by a metric of which less is better, and those that cannot be told from them.
func winner(runs []results.Runs, m metric, words string) []page.Note {
	slices.SortStableFunc(runs, func(a, b results.Runs) int { return cmp.Compare(a.Estimate(m.of).Mean, b.Estimate(m.of).Mean) })
	best := runs[0].Estimate(m.of)
	if best.N == 0 {
		return nil
	}
	var level, behind []string
	for i := range runs {
		if e := runs[i].Estimate(m.of); !m.differs(&runs[0], &runs[i]) {
			level = append(level, runs[i].Name)
		} else {
			behind = append(behind, estimateText(e, m.unit)+" for "+runs[i].Name)
		}
	}
	if len(behind) == 0 {
		return []page.Note{{Text: fmt.Sprintf("There is no difference in %s between %s.", words, human.List(level))}}
	}
	return []page.Note{{Tone: page.Good, Text: fmt.Sprintf("The lowest %s is under %s: %s, against %s.", words, human.List(level), estimateText(best, m.unit), human.List(behind))}}
}

// acrossRuns returns each distinct line that the scenarios' summaries have, in order.
func acrossRuns(c *results.Comparison, lines func(*results.Summary) []string) (all []string) {
	for _, runs := range c.Runs {
		for _, line := range lines(runs.Summaries[0]) {
			if !slices.Contains(all, line) {
				all = append(all, line)
			}
		}
	}
	return all
}

// addComparedAssumptions keeps to the first of several traces, since the others would repeat each line with other numbers.
func addComparedAssumptions(p *Page, c *results.Comparison) {
	firstPaths := c.Runs[0].Summaries[0].Inputs.Trace.Paths
	assumptions := c.Attributed(func(s *results.Summary) []string {
		if c.Traces != nil && !slices.Equal(s.Inputs.Trace.Paths, firstPaths) {
			return nil
		}
		return s.Assumptions
	})
	AddAssumptions(p, assumptions)
	if c.Traces != nil && len(assumptions) > 0 {
		p.Textf("These are of %s; --json has those of each trace.", c.Traces[0])
	}
}
