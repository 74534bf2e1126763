package commands

import (
	"context"

	"yarnsim/internal/experiments"
)

// openEachTrace opens each of the paths as a workload of its own.
func (s *Setup) openEachTrace(ctx context.Context, w Watcher) ([]experiments.Trace, error) {
	if err := s.checkEachTrace(); err != nil {
		return nil, err
	}
	var all []experiments.Trace
	seen := map[string]string{}
	for _, path := range s.Trace.Paths {
		own := *s
		own.Trace.Paths = []string{path}
		opened, err := own.OpenTrace(ctx, w)
		if err != nil {
			return nil, err
		}
		digest := opened.Workload.Digest()
		if first, isRepeated := seen[digest]; isRepeated { // it would narrow the intervals for nothing
			return nil, Usagef("--each-trace is given the same workload twice, as %s and as %s", first, path)
		}
		seen[digest] = path
		all = append(all, experiments.Trace{Workload: opened.Workload, Inputs: own.provenance(opened), Warnings: opened.Warnings})
	}
	s.Inputs.WhatIf = nil // each trace has taken them over
	return all, nil
}

func (s *Setup) checkEachTrace() error {
	if len(s.Trace.Paths) < 2 {
		return Usagef("--each-trace needs two traces or more; a folder is one trace, so name its files, as in traces/*.parquet")
	}
	if s.Days > 0 {
		return Usagef("--each-trace draws no days, so a target cannot have odds; it must be met on every trace")
	}
	return nil
}
