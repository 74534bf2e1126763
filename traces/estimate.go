package traces

import (
	"math"
	"slices"
)

// ScaleEstimate follows a change in the length of the application's tasks, so that its user is as far off as before.
func (a *App) ScaleEstimate(factor float64) {
	if a.EstimateMs > 0 {
		a.EstimateMs = int64(max(1, min(math.Round(factor*float64(a.EstimateMs)), MaxSpanMs)))
	}
}

// WithoutEstimates returns a copy of the workload in which no application has one.
func (w *Workload) WithoutEstimates() *Workload {
	without := *w
	without.Apps = slices.Clone(w.Apps)
	for i := range without.Apps {
		without.Apps[i].EstimateMs = 0
	}
	return &without
}
