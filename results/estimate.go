package results

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Runs is one scenario run under one or more seeds.
type Runs struct {
	Name string `json:"name"`
	// Result is the whole of the first run.
	Result *Result `json:"-"`
	// Summaries has one for each seed, starting with Result's.
	Summaries []*Summary `json:"summaries"`
	// Repeats has the Durations of each run after the first.
	Repeats [][]float64 `json:"-"`
}

// TargetsMet reports whether every target was met under every seed.
func (r *Runs) TargetsMet() bool { return r.Ruling() == Met }

// Ruling returns the worst of any target under any seed.
func (r *Runs) Ruling() Ruling { return WorstRuling(r.Summaries, (*Summary).Ruling) }

// Estimate sums a figure up over the seeds. A run that lacks the figure gives NaN, and is left out.
func (r *Runs) Estimate(figure func(*Summary) float64) Estimate {
	var values []float64
	for _, s := range r.Summaries {
		if value := figure(s); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return EstimateOf(values)
}

// An Estimate is the mean of a figure over N runs. The 95% confidence interval is Mean ± Margin.
type Estimate struct {
	N      int     `json:"n"`
	Mean   float64 `json:"mean"`
	Margin float64 `json:"margin"` // 0 for a single run, which says nothing of chance
}

// EstimateOf returns the mean of the values, with Student's interval.
func EstimateOf(values []float64) Estimate {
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

// Differs reports whether the two intervals lie apart. A difference inside them is no difference.
func (e Estimate) Differs(other Estimate) bool {
	return e.N > 0 && other.N > 0 && math.Abs(e.Mean-other.Mean) > e.Margin+other.Margin
}
