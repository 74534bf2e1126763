package results

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Runs is one scenario run under one or more seeds, on several drawn days, or on several traces.
type Runs struct {
	Name string `json:"name"`
	// Result is the whole of the first run.
	Result *Result `json:"-"`
	// Summaries has one for each seed, day or trace, starting with Result's.
	Summaries []*Summary `json:"summaries"`
	// Repeats has the Durations under each seed after the first, and LaterApps the AppTimes of each day or trace after the first.
	Repeats   [][]float64 `json:"-"`
	LaterApps [][]AppTime `json:"-"`
	// Paired is set in a comparison over traces. Its keys are those of Summary.FiguresByColumn.
	Paired map[string]PairedFigure `json:"figures,omitempty"`
}

// IsOverDays reports whether the runs are of several drawn days.
func (r *Runs) IsOverDays() bool {
	return len(r.Summaries) > 1 && r.Summaries[0].Day != r.Summaries[1].Day
}

// Verdicts returns those of each target.
func (r *Runs) Verdicts() [][]Verdict {
	return ByTarget(r.Summaries, func(s *Summary) []Verdict { return s.Targets })
}

// TargetsMet reports whether every target was met under every seed, or on enough days.
func (r *Runs) TargetsMet() bool { return r.Ruling() == Met }

// Ruling returns the worst of the targets'.
func (r *Runs) Ruling() Ruling { return OverallRuling(r.Verdicts()) }

// Figures returns a figure of each run, which is NaN where that lacks it.
func (r *Runs) Figures(figure func(*Summary) float64) []float64 {
	figures := make([]float64, len(r.Summaries))
	for i, s := range r.Summaries {
		figures[i] = figure(s)
	}
	return figures
}

// Estimate sums a figure up over the runs that have it.
func (r *Runs) Estimate(figure func(*Summary) float64) Estimate { return EstimateOf(r.Figures(figure)) }

// An Estimate is the mean of a figure over N runs. The 95% confidence interval is Mean ± Margin.
type Estimate struct {
	N      int     `json:"n"`
	Mean   float64 `json:"mean"`
	Margin float64 `json:"margin"` // 0 for a single run, which says nothing of chance
}

// EstimateOf returns the mean of the values, with Student's interval. It leaves out any NaN.
func EstimateOf(values []float64) Estimate {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	e := Estimate{N: len(values)}
	if e.N > 0 {
		e.Mean = tidy(stat.Mean(values, nil))
	}
	if e.N > 1 {
		t := distuv.StudentsT{Sigma: 1, Nu: float64(e.N - 1)}.Quantile(0.975)
		e.Margin = tidy(t * stat.StdErr(stat.StdDev(values, nil), float64(e.N)))
	}
	return e
}

// Interval returns the mean and the margin. The mean of no runs is NaN.
func (e Estimate) Interval() (mean, margin float64) {
	if e.N == 0 {
		return math.NaN(), 0
	}
	return e.Mean, e.Margin
}

// Difference estimates by how much a figure changes. Two scenarios meet the same luck under one seed, on
// one day or on one trace, so it goes by the difference within each pair. Lists of unlike length cannot be paired.
func Difference(before, after []float64) Estimate {
	if len(before) != len(after) {
		return EstimateOf(after).Minus(EstimateOf(before))
	}
	differences := make([]float64, len(before))
	for i := range before {
		differences[i] = after[i] - before[i]
	}
	return EstimateOf(differences)
}

// Minus is the difference of two figures that are not paired. It is clear only if their intervals lie apart.
func (e Estimate) Minus(other Estimate) Estimate {
	return Estimate{N: min(e.N, other.N), Mean: e.Mean - other.Mean, Margin: e.Margin + other.Margin}
}

// IsClear reports whether the interval of a difference leaves out 0.
func (e Estimate) IsClear() bool { return e.N > 0 && math.Abs(e.Mean) > e.Margin }
