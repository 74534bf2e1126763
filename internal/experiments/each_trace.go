package experiments

import (
	"context"
	"fmt"
	"strings"

	"yarnsim/results"
	"yarnsim/traces"
)

// A Trace is one of several workloads on which each scenario of a comparison runs.
type Trace struct {
	Workload *traces.Workload
	// Inputs and Warnings are as in yarnsim.Options.
	Inputs   results.Inputs
	Warnings []string
}

// contendersOnEachTrace makes the contest's variants anew for each trace, since what is assumed, borrowed
// and placed follows the workload.
func (r Runner) contendersOnEachTrace(ctx context.Context, contest Contest, c *results.Comparison) ([]Variant, error) {
	var variants []Variant
	for _, trace := range r.Traces {
		r.Workload, contest.Options.Inputs, contest.Options.Warnings = trace.Workload, trace.Inputs, trace.Warnings
		own, err := r.contenders(ctx, contest, c)
		if err != nil {
			return nil, onTrace(trace.Inputs, err)
		}
		if variants == nil {
			variants = own
		}
		for i := range own {
			variants[i].byTrace = append(variants[i].byTrace, own[i])
		}
	}
	return variants, nil
}

func onTrace(in results.Inputs, err error) error {
	return fmt.Errorf("on %s: %w", strings.Join(in.Trace.Paths, " "), err)
}
