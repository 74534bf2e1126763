package results

import (
	"math"
	"slices"
	"strings"
)

// This file has what a comparison adds when each scenario runs on several traces, one at a time.

// Trace returns the paths of the trace of the run at a position, as they were given.
func (r *Runs) Trace(at int) string { return strings.Join(r.Summaries[at].Inputs.Trace.Paths, " ") }

// IsOverTraces reports whether the runs are of several traces.
func (r *Runs) IsOverTraces() bool { return len(r.Summaries) > 1 && r.Trace(0) != r.Trace(1) }

// IsOverWorkloads reports whether each run has applications of its own, as a drawn day or a trace does, and a seed does not.
func (r *Runs) IsOverWorkloads() bool { return r.IsOverDays() || r.IsOverTraces() }

// ByTrace returns a summary for each scenario and trace. The first of several seeds or days stands for the others.
func (c *Comparison) ByTrace() (summaries []*Summary) {
	for _, runs := range c.Runs {
		if runs.IsOverTraces() {
			summaries = append(summaries, runs.Summaries...)
		} else {
			summaries = append(summaries, runs.Summaries[0])
		}
	}
	return summaries
}

// A PairedFigure is one figure of a scenario over the traces.
type PairedFigure struct {
	// Values has one for each trace, or nil where that lacks the figure.
	Values []*float64 `json:"values"`
	Estimate
	// Difference is this scenario less the first, trace by trace. It is nil in the first, and if no trace has the figure in both.
	Difference *Estimate `json:"difference,omitempty"`
}

// pairByTrace sets Traces, and the Paired of each scenario.
func (c *Comparison) pairByTrace() {
	first := &c.Runs[0]
	c.Traces = nil
	if !first.IsOverTraces() {
		return
	}
	for at := range first.Summaries {
		c.Traces = append(c.Traces, first.Trace(at))
	}
	before := first.figuresByColumn()
	for i := range c.Runs {
		runs := &c.Runs[i]
		runs.Paired = map[string]PairedFigure{}
		for column, values := range runs.figuresByColumn() {
			figure := PairedFigure{Values: orNil(values), Estimate: EstimateOf(values)}
			if difference := Difference(before[column], values); i > 0 && difference.N > 0 {
				figure.Difference = &difference
			}
			runs.Paired[column] = figure
		}
	}
}

// figuresByColumn returns each figure that any of the runs has, with NaN for those that lack it.
func (r *Runs) figuresByColumn() map[string][]float64 {
	figures := map[string][]float64{}
	for at, s := range r.Summaries {
		for column, value := range s.FiguresByColumn() {
			if figures[column] == nil {
				figures[column] = slices.Repeat([]float64{math.NaN()}, len(r.Summaries))
			}
			figures[column][at] = value
		}
	}
	return figures
}

// orNil is for JSON, which has no NaN.
func orNil(values []float64) []*float64 {
	known := make([]*float64, len(values))
	for i := range values {
		if !math.IsNaN(values[i]) {
			known[i] = &values[i]
		}
	}
	return known
}
