package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/rightsize"
	"yarnsim/reports"
	"yarnsim/results"
)

// Usage makes the bill of a result folder, or of a trace, which it runs first.
// Of a Setup that names a result it reads only that path and Out.
func Usage(ctx context.Context, s Setup, billing results.Billing, w Watcher) (*Answer, error) {
	output, err := beginUsageOutput(s.Out, "usage.csv")
	if err != nil {
		return nil, err
	}
	defer output.discard()
	result, err := s.readOrRun(ctx, w)
	if err != nil {
		return nil, err
	}
	bill, err := result.Bill(billing)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Page: reports.Bill(bill, &result.Summary), Data: bill, Warnings: bill.Warnings}
	return answer, output.commit(reports.BillReport(bill, &result.Summary), bill, func(path string) error { return writeBill(path, bill) })
}

// storedResult returns the result folder that stands in the trace's place, or "".
func (s Setup) storedResult() (string, error) {
	switch paths := s.Trace.Paths; {
	case !slices.ContainsFunc(paths, IsResult):
		return "", nil
	case len(paths) > 1:
		return "", Usagef("usage takes one result folder, or traces")
	default:
		return paths[0], nil
	}
}

func (s Setup) readOrRun(ctx context.Context, w Watcher) (*results.Result, error) {
	dir, err := s.storedResult()
	if err != nil {
		return nil, err
	} else if dir != "" {
		return results.ReadWithCharges(dir)
	}
	s.Inputs.OneScheduler = true
	s.Inputs.Targets = nil // a bill judges none
	trace, err := s.OpenTrace(ctx, w)
	if err != nil {
		return nil, err
	}
	if endMs := trace.Workload.MeasureToMs; endMs > 0 { // so that the bills of two weeks add up to that of both
		s.Inputs.Until = min(cmp.Or(s.Inputs.Until, config.Span(endMs)), config.Span(endMs))
		trace.Workload.MeasureToMs = 0
	}
	defer w.EndProgress()
	options := yarnsim.Options{Inputs: s.provenance(trace), Warnings: trace.Warnings, Once: true}
	runner := experiments.Runner{Workload: trace.Workload, Progress: runsProgress(w)}
	runs, err := runner.RunAll(ctx, []experiments.Variant{{Inputs: s.Inputs, Options: options}})
	if err != nil {
		return nil, err
	}
	return runs[0].Result, nil
}

// RightSize proposes smaller containers for the recurring jobs of a result folder or a trace, and replays them.
// Of a Setup that names a result it reads only that path, Out, Seeds, and the targets, which join the result's own.
func RightSize(ctx context.Context, s Setup, q rightsize.Question, w Watcher) (*Answer, error) {
	output, err := beginUsageOutput(s.Out, "sizes.csv")
	if err != nil {
		return nil, err
	}
	defer output.discard()
	q.Setup, err = s.openOrReopen(ctx, w)
	if err != nil {
		return nil, err
	}
	q.Progress = searchProgress(w)
	defer w.EndProgress()
	found, err := q.Try(ctx)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(found.Ruling(), found.Basis)}
	return answer, output.commit(found.Report(), found, func(path string) error { return writeProposals(path, found.Proposals) })
}

// openOrReopen is open for a Setup that may name a result, whose trace and scenario it then takes.
func (s Setup) openOrReopen(ctx context.Context, w Watcher) (experiments.Setup, error) {
	dir, err := s.storedResult()
	if err != nil {
		return experiments.Setup{}, err
	} else if dir == "" {
		s.Inputs.OneScheduler = true
		return s.open(ctx, w)
	}
	stored, err := results.Read(dir)
	if err != nil {
		return experiments.Setup{}, err
	}
	if from := stored.Summary.Inputs.QueuesFrom; from != "" {
		return experiments.Setup{}, fmt.Errorf("this run's queues were converted from the %s scheduler's, so it cannot be replayed; name its trace instead", from)
	}
	runner, err := runnerOf(ctx, &stored.Summary, w)
	in := stored.Summary.InputsAgain()
	in.Targets = slices.Concat(in.Targets, s.Inputs.Targets)
	return experiments.Setup{Workload: runner.Workload, Inputs: in, Seeds: s.Seeds}, err
}
