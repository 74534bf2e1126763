package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

var (
	costMetric      = metric{"cost", page.Number, func(s *results.Summary) float64 { return cmp.Or(s.Cluster.Cost, math.NaN()) }, -1}
	nodeHoursMetric = metric{"node-hours", page.Number, func(s *results.Summary) float64 { return s.Cluster.NodeHours }, -1}
)

// GainsSection is the heading of Gains.
const GainsSection = "Who gains and who loses"

// costFindings say what each scenario costs against the first: in money or in node-hours, and in the time of those who lose.
func costFindings(c *results.Comparison) (notes []page.Note) {
	base := &c.Runs[0]
	for i := range c.Runs[1:] {
		other := &c.Runs[i+1]
		if !sharesApps(base.Result, other.Result) {
			continue
		}
		text := fmt.Sprintf("Against %s, %s %s. %s", base.Name, other.Name, costs(base, other), payer(base, other))
		notes = append(notes, page.Note{Text: text, Link: page.Link{Section: GainsSection}})
	}
	return notes
}

func sharesApps(a, b *results.Result) bool {
	ids := map[string]bool{}
	for i := range a.Apps {
		ids[a.Apps[i].ID] = true
	}
	return slices.ContainsFunc(b.Apps, func(app results.App) bool { return ids[app.ID] })
}

func costs(base, other *results.Runs) string {
	m, noun := costMetric, "costs %s"
	if base.Summaries[0].Cluster.Cost == 0 || other.Summaries[0].Cluster.Cost == 0 {
		m, noun = nodeHoursMetric, "costs %s node-hours"
	}
	was, is := base.Estimate(m.of), other.Estimate(m.of)
	text := fmt.Sprintf(noun, human.Number(is.Mean))
	switch {
	case !completeAlike(base, other) && human.Number(was.Mean) == human.Number(is.Mean):
		return text + " too, but for other work"
	case !completeAlike(base, other):
		return text + " and not " + human.Number(was.Mean) + ", but for other work"
	case m.differs(base, other):
		return fmt.Sprintf("%s and not %s (%s)", text, human.Number(was.Mean), change(was.Mean, is.Mean))
	default:
		return text + ", which is no different"
	}
}

// payer names the widest group that loses by a change.
func payer(before, after *results.Runs) string {
	for _, by := range groupings(before) {
		if _, lose := affected(before, after, by); len(lose) > 0 {
			return fmt.Sprintf("The %s %s pays most in time: %s.", by.kind, lose[0].Name, shiftNote(lose[0]).Text)
		}
	}
	return "Nobody is slower."
}
