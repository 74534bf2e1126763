package commands

import (
	"context"
	"runtime"

	"yarnsim"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model/am/tez"
	"yarnsim/reports"
	"yarnsim/results"
	"yarnsim/sim"
)

// Run simulates a workload once, or once on each of its drawn days.
func Run(ctx context.Context, s Setup, log EventLog, w Watcher) (*Answer, error) {
	s.Inputs.OneScheduler = true
	if err := s.allowDays(); err != nil {
		return nil, err
	}
	if s.Days > 0 && log != (EventLog{}) {
		return nil, Usagef("--log-events is for one run; choose one of the days with --day")
	} else if s.Days > 0 {
		return runDays(ctx, s, w)
	}
	trace, err := s.OpenTrace(ctx, w)
	if err != nil {
		return nil, err
	}
	scenario, err := s.Inputs.Resolve(trace.Workload)
	if err != nil {
		return nil, err
	}
	options := yarnsim.Options{Out: s.Out, Tables: s.Tables, Report: reports.HTML, Inputs: s.provenance(trace), Warnings: trace.Warnings}
	// The result and the report can take the simulation's memory, which costs less than fresh memory from the system.
	options.Simulated = runtime.GC
	options.Hooks.Progress = func(now sim.Time, ended int) {
		w.Progress(float64(ended)/float64(len(trace.Workload.Apps)), "%s simulated", human.Duration(now))
	}
	defer w.EndProgress()
	logged, err := tez.WithSessionPool(trace.Workload, scenario.Hadoop.Site) // as Run will have it
	if err != nil {
		return nil, err
	}
	var result *results.Result
	err = log.around(logged, &options.Hooks, func() (err error) {
		result, err = yarnsim.Run(ctx, scenario, trace.Workload, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	summary := &result.Summary
	brief := reports.Summary(summary)
	addFirstFailure(brief, result)
	return &Answer{Page: brief, Data: summary, Warnings: summary.Warnings, Failure: failureOf(summary.Ruling(), summary.Basis)}, nil
}

// addFirstFailure adds a cause, which the summary does not hold. Without a result folder it is the only place to learn one.
func addFirstFailure(brief *page.Page, result *results.Result) {
	failed := result.Select(func(a *results.App) bool { return a.State == results.Failed })
	if len(failed) > 0 {
		brief.Heading("What failed")
		brief.List(failed[0].ID + ": " + failed[0].Diagnostics)
	}
	if len(failed) > 1 {
		brief.Textf("And %s more, which 'yarnsim explain' finds in the folder of --out.", human.Count(len(failed)-1))
	}
}
