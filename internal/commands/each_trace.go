package commands

import (
	"context"
	"path/filepath"
	"slices"

	"yarnsim/internal/experiments"
)

// openEachTrace opens each of the paths as a workload of its own.
func (s *Setup) openEachTrace(ctx context.Context, w Watcher) ([]experiments.Trace, error) {
	if err := s.checkEachTrace(); err != nil {
		return nil, err
	}
	var all []experiments.Trace
	for _, path := range s.Trace.Paths {
		own := *s
		own.Trace.Paths = []string{path}
		opened, err := own.OpenTrace(ctx, w)
		if err != nil {
			return nil, err
		}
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
	var seen []string
	for _, path := range s.Trace.Paths {
		if slices.Contains(seen, filepath.Clean(path)) { // it would narrow the intervals for nothing
			return Usagef("--each-trace is given %s twice", path)
		}
		seen = append(seen, filepath.Clean(path))
	}
	return nil
}
