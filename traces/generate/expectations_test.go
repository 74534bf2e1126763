package generate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestEstimatesAndDeadlinesSpreadEvenlyUpToTheirFactors(t *testing.T) {
	o := withUse()
	o.Estimates, o.Deadlines = new(3.0), new(5.0)
	var estimates, deadlines []float64
	for _, app := range drawn(t, o).Apps {
		path := float64(app.CriticalPathMs())
		estimates = append(estimates, float64(app.EstimateMs)/path)
		deadlines = append(deadlines, float64(*app.DeadlineMs-app.SubmitMs)/path)
	}
	for most, factors := range map[float64][]float64{3: estimates, 5: deadlines} {
		least, largest, mean := slices.Min(factors), slices.Max(factors), stat.Mean(factors, nil)
		if least < 1 || least > 1.01 || math.Abs(largest-most) > 0.01 || math.Abs(mean-(1+most)/2) > 0.05 {
			t.Errorf("factors up to %v lie from %v to %v, with a mean of %v", most, least, largest, mean)
		}
	}
	if r := stat.Correlation(estimates, deadlines, nil); math.Abs(r) > 0.05 {
		t.Errorf("the two are correlated by %v", r)
	}
}

func TestEstimatesAndDeadlinesChangeNoOtherColumn(t *testing.T) {
	o := withUse()
	o.Estimates, o.Deadlines = new(3.0), new(5.0)
	w := drawn(t, o).WithoutEstimates()
	for i := range w.Apps {
		w.Apps[i].DeadlineMs = nil
	}
	if w.Digest() != drawn(t, withUse()).Digest() {
		t.Error("the workloads differ")
	}
}
