package commands

import (
	"context"
	"fmt"
	"os"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/traces/shape"
	"yarnsim/traces/source"
)

// A Setup is what a command that simulates starts from.
type Setup struct {
	Trace Trace
	// Inputs and Command are quoted in the outputs, so their secrets must be hidden: see Inputs.WithoutSiteSecrets.
	Inputs config.Inputs
	// Command is a command line that gives the same answer.
	Command string
	// Seeds is how many runs judge each case, where a command has several cases.
	Seeds int
	// Days, if set, is how many drawn days judge each case instead.
	Days          int
	daysByDefault bool
	// EachTrace has Compare run each of the trace's paths on its own, in place of seeds or days.
	EachTrace bool

	Out    string // the folder to write, if any
	Tables string // the format of that folder's tables: "parquet", also if empty, or "csv"
}

// OpenTrace is for a command that runs the trace. It invents no cluster for a folder that has recorded the real one.
// Nor does it take that from there, since a result names files from which it can be run again.
// It hands the scenario's what-ifs over to the trace, before those of the flags.
func (s *Setup) OpenTrace(ctx context.Context, w Watcher) (*source.Opened, error) {
	s.Trace.WhatIf, s.Inputs.WhatIf = slices.Concat(s.Inputs.WhatIf, s.Trace.WhatIf), nil
	hasNodes := namesNodes(s.Inputs) || s.Inputs.NodeMemory > 0
	if folders := collectedFolders(s.Trace.Paths); len(folders) > 0 && !hasNodes {
		return nil, Usagef("name the cluster to run %s on. For the one that it has recorded, first run\n  %s\nand then add --scenario trace-cluster/scenario.yaml",
			folders[0], human.Command(slices.Concat([]string{"yarnsim", "import"}, folders, []string{"-o", "trace.parquet"})))
	}
	return s.Trace.open(ctx, w)
}

func namesNodes(in config.Inputs) bool {
	return in.Cluster != "" || in.NodeGroups != nil || in.Nodes != 0
}

// daysOf returns nil unless days are asked for.
func (s *Setup) daysOf(opened *source.Opened) []shape.Day {
	if s.Days == 0 {
		return nil
	}
	if s.daysByDefault { // so that no day of the history is passed over
		return opened.History.Draw(min(MaxDays, max(s.Days, opened.History.Days())))
	}
	return opened.History.Draw(s.Days)
}

// provenance is what a result keeps of how it was made. Paths stay as they were given.
func (s *Setup) provenance(opened *source.Opened) results.Inputs {
	directory, _ := os.Getwd() // without one, paths are taken from wherever the result is read
	trace := opened.Spec
	trace.Paths = s.Trace.Paths
	return results.Inputs{Command: s.Command, Directory: directory, Trace: trace, Scenario: s.Inputs}
}

// A Trace names a workload, and says how to cut and scale it.
type Trace struct {
	source.Spec
	// Expected says that the user has described a run, so that to name no path may be an oversight.
	Expected bool
}

func (t Trace) open(ctx context.Context, w Watcher) (*source.Opened, error) {
	if at := slices.IndexFunc(t.Paths, IsResult); at >= 0 {
		return nil, Usagef("%s holds a result, not a trace; explain, report and compare read those", t.Paths[at])
	}
	for _, path := range t.Paths {
		if err := results.RefuseAnswer(path); err != nil {
			return nil, err
		}
	}
	if at := slices.IndexFunc(t.Paths, livecluster.IsAddress); at >= 0 {
		return nil, fmt.Errorf("%s is an address, not a trace; 'yarnsim import ADDRESS -o trace.parquet' makes one of it", t.Paths[at])
	}
	if t.Load == 1 {
		t.Load = 0 // which is how a result stores it
	}
	if err := t.check(); err != nil {
		return nil, err
	}
	opened, err := openWorkload(ctx, t.Spec, w)
	if err == nil && len(t.Paths) == 0 && t.Expected {
		opened.Warnings = append(opened.Warnings, "no trace is named, so the workload is the built-in example")
	}
	return opened, err
}

func (t Trace) check() error {
	if err := t.Check(); err != nil {
		return UsageError{err}
	}
	return nil
}

func openWorkload(ctx context.Context, spec source.Spec, w Watcher) (*source.Opened, error) {
	defer w.EndProgress()
	return spec.Open(ctx, readingProgress(w))
}

// IsResult reports whether a path is the folder of a run or of a comparison.
func IsResult(path string) bool { return results.IsFolder(path) || results.IsComparison(path) }

func needsTarget(in config.Inputs) error {
	if len(in.Targets) == 0 {
		return Usagef("--target is missing; say what must hold, such as --target 'p95(start) < 60s'")
	}
	return nil
}

func needsConf(in config.Inputs) error {
	if in.Conf == "" {
		return Usagef("--conf is missing; name the folder that holds the cluster's XML")
	}
	return nil
}
