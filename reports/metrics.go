package reports

import (
	"cmp"
	"math"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// A metric is a figure of a whole run, or NaN where a run has none.
type metric struct {
	name   string
	unit   page.Unit
	of     func(*results.Summary) float64
	better int // -1 if less is better, +1 if more is, 0 if neither
}

var (
	incompleteApps = metric{"incomplete applications", page.Number, func(s *results.Summary) float64 { return float64(s.Totals.Incomplete()) }, -1}
	meanDuration   = distributionMetric("duration", "mean")
	slowStart      = distributionMetric("start", "p95")
	meanBounded    = distributionMetric(results.BoundedSlowdown, "mean")
	meanGangWait   = distributionMetric(results.GangWait, "mean")
)

func distributionMetric(measure results.Measure, statistic string) metric {
	m := metric{name: strings.ReplaceAll(string(measure), "_", " ") + " " + statistic, unit: page.Duration, better: -1}
	if measure.IsRatio() {
		m.unit = page.Ratio
	}
	m.of = func(s *results.Summary) float64 {
		if value, has := s.Totals.Figure(measure, statistic); has {
			return value
		}
		return math.NaN()
	}
	return m
}

// metrics has the measures of the literature on parallel jobs only for gangs, or for several traces.
func metrics(c *results.Comparison) []metric {
	all := []metric{incompleteApps, missedDeadlines, lostBookings, meanDuration}
	for _, measure := range []results.Measure{results.Duration, results.Start, results.Slowdown} {
		for _, statistic := range []string{"p50", "p95", "p99"} {
			all = append(all, distributionMetric(measure, statistic))
		}
	}
	if hasGangs(c) || c.Traces != nil {
		all = append(all, meanBounded, distributionMetric(results.BoundedSlowdown, "p95"), meanGangWait, distributionMetric(results.GangWait, "p95"))
	}
	return append(all,
		metric{"last finish", page.Duration, func(s *results.Summary) float64 {
			if s.Totals.Unfinished > 0 {
				return math.NaN()
			}
			return float64(s.End - dayStart(s))
		}, -1},
		metric{"memory in use", page.Percent, func(s *results.Summary) float64 { return s.Totals.Utilisation[s.Resources[0]] }, 0},
		metric{"idle while work waited", page.Percent, func(s *results.Summary) float64 { return s.Totals.IdleWhileWaiting }, -1},
		metric{"fairness (Jain's index)", page.Number, func(s *results.Summary) float64 { return s.Totals.Fairness }, +1},
		metric{"on a preferred host", page.Percent, func(s *results.Summary) float64 {
			if share, ok := s.Totals.NodeLocal(); ok {
				return share
			}
			return math.NaN()
		}, +1},
		metric{"lost to crowding, in all", page.Duration, func(s *results.Summary) float64 {
			if s.Totals.Use.CPU == nil {
				return math.NaN()
			}
			return float64(s.Totals.Use.Crowding())
		}, -1},
		metric{"copying, in all", page.Duration, func(s *results.Summary) float64 {
			if s.Totals.Use.Shuffle == nil {
				return math.NaN()
			}
			return float64(s.Totals.Use.Copying())
		}, -1},
		metric{"work lost to preemption", page.Percent, func(s *results.Summary) float64 { return s.Totals.Exits["preempted"].Share }, -1},
		costMetric,
	)
}

// dayStart is when a drawn day begins, which has the place of any day of its history. It is 0 for another run.
func dayStart(s *results.Summary) sim.Time {
	if s.Day == 0 {
		return 0
	}
	return s.MeasureFrom
}

func estimateText(e results.Estimate, unit page.Unit) string { return unit.Estimate(e.Interval()) }

// differs reports whether a figure differs between two scenarios beyond chance, and by enough to be worth a word.
func (m metric) differs(first, second *results.Runs) bool {
	const least = 0.01
	a, b := first.Estimate(m.of).Mean, second.Estimate(m.of).Mean
	isClear := results.Difference(first.Figures(m.of), second.Figures(m.of)).IsClear()
	return isClear && m.unit.Format(a) != m.unit.Format(b) && math.Abs(a-b) >= least*max(a, b)
}

// ofCompleted reports whether the figure leaves out the applications that did not complete.
func (m metric) ofCompleted() bool { return m.unit == page.Duration || m.unit == page.Ratio }

// against writes a figure, and how it stands to the first scenario's: = where there is no difference.
func (m metric) against(first, other *results.Runs) page.Note {
	base, e := first.Estimate(m.of), other.Estimate(m.of)
	note := m.unit.Cell(e.Interval())
	switch {
	case e.N == 0 || base.N == 0:
	case !m.differs(first, other):
		note.Text += " (=)"
	default:
		note.Tone = m.toneOf(e.Mean - base.Mean)
		if m.ofCompleted() && base.Mean > 0 {
			note.Text += " (" + change(base.Mean, e.Mean) + ")"
		}
	}
	return note
}

func (m metric) toneOf(difference float64) page.Tone {
	return map[int]page.Tone{1: page.Good, -1: page.Bad}[m.better*cmp.Compare(difference, 0)]
}

func change(before, after float64) string {
	switch {
	case before == 0:
		return "from 0"
	case after >= 3*before:
		return "×" + human.Number(after/before)
	case after >= before:
		return "+" + human.Percent(after/before-1)
	default:
		return "-" + human.Percent(1-after/before)
	}
}
