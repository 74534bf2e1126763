// Package yarnsim simulates an Apache Hadoop YARN cluster on a virtual clock. It is the library's front
// door: it wires a scenario and a workload into one run, which is a pure function of its inputs.
package yarnsim

import (
	"cmp"
	"context"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/secret"
	world "yarnsim/internal/scenario"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// Hooks let a caller watch a run. All are optional.
type Hooks = world.Hooks

// Options says what Run does besides simulating. The zero value keeps the result in memory.
type Options struct {
	// Out is the folder to write the result to. It must be new, empty or an earlier result.
	Out string
	// Tables is the format of the folder's tables: "parquet" (also if empty) or "csv".
	Tables string
	// Report, if set, makes the folder's report.html. It runs while the tables are written, so it must not change the result.
	Report func(*results.Result) ([]byte, error)
	// Inputs and Warnings go into the summary: where the run came from, and what reading it found.
	Inputs   results.Inputs
	Warnings []string
	Hooks    Hooks
	// Observer, if set, is told what happens in this run.
	Observer model.Observer
	// Simulated, if set, is called when the simulation is over, before its result is made.
	Simulated func()
	// Once runs the workload only as it is, although some applications have totals only. Its verdicts then ignore their peaks.
	Once bool
}

// Run simulates the workload in the scenario and judges the scenario's targets. A missed target,
// a failed application and a stuck run are results, not errors. After an error, Out is as it was.
//
// If some applications have totals only, it also runs the burstiest workload that fits those, and a target
// is met only if it is met under both. Hooks and observers follow only the workload that was given.
func Run(ctx context.Context, scenario *config.Resolved, workload *traces.Workload, options Options) (*results.Result, error) {
	if workload.Day > 0 { // each drawn day has its own heartbeats and faults
		scenario = new(*scenario)
		scenario.Seed += uint64(workload.Day)
	}
	return run(ctx, scenario, workload, options, observerFactories)
}

func run(ctx context.Context, scenario *config.Resolved, traced *traces.Workload, options Options, factories []observerFactory) (*results.Result, error) {
	targets, err := results.ParseTargets(scenario.Targets)
	if err != nil {
		return nil, err
	}
	workload, err := tez.WithSessionPool(traced, scenario.Hadoop.Site)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	recorder := results.NewRecorder(&scenario.Scenario, workload)
	var folder *results.Folder
	if options.Out != "" {
		folder, err = results.Create(options.Out, options.Tables, recorder)
		if err != nil {
			return nil, err
		}
		defer folder.Discard()
	}
	options.Hooks.Progress = stopWhenRecordingFails(recorder, stop, options.Hooks.Progress)
	others := observersOf(factories, &scenario.Scenario, workload)
	if options.Observer != nil {
		others = append(others, options.Observer)
	}
	observer, closeObservers := world.Together(recorder, others)
	outcome, err := Simulate(ctx, &scenario.Scenario, workload, observer, options.Hooks)
	closeErr := closeObservers()
	if err := cmp.Or(context.Cause(ctx), err, closeErr); err != nil {
		return nil, scenario.Release.Explain(err)
	}
	if options.Simulated != nil {
		options.Simulated()
	}

	result, err := recorder.Finish(outcome)
	if err != nil {
		return nil, err
	}
	if err := result.CheckMoves(traced); err != nil {
		return nil, err
	}
	annotate(&result.Summary, scenario, options)
	result.WarnOfFullPaths()
	if traced.HasTotalsOnly() && !options.Once {
		bursty, err := runBurstiest(ctx, scenario, traced, options.Tables, folder)
		if err != nil {
			return nil, err
		}
		result.SetBurstiest(bursty)
	}
	result.Summary.Targets, err = result.Judge(targets)
	if err != nil {
		return nil, err
	}
	if folder == nil {
		return result, nil
	}
	err = folder.Write(result, options.Report)
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	return result, folder.Commit()
}

// runBurstiest writes its result inside the folder, if there is one.
func runBurstiest(ctx context.Context, scenario *config.Resolved, workload *traces.Workload, tables string, folder *results.Folder) (*results.Result, error) {
	options := Options{Tables: tables, Warnings: []string{"this is the burstiest workload that fits the totals of a trace; the folder above has the smoothest"}}
	if folder != nil {
		options.Out = folder.BurstiestPath()
	}
	scenario = new(*scenario)
	scenario.Targets = nil // they are judged on both runs together
	return run(ctx, scenario, shape.Burstiest(workload), options, nil)
}

// Simulate plays a workload in a scenario, and tells the observer what happens. Unlike Run it adds no applications,
// and so has no pool of Tez sessions.
func Simulate(ctx context.Context, scenario *config.Scenario, workload *traces.Workload, observer model.Observer, hooks Hooks) (model.Outcome, error) {
	return world.Simulate(ctx, scenario, workload, observer, hooks)
}

type observerFactory func(*config.Scenario, *traces.Workload) model.Observer

var observerFactories []observerFactory

// RegisterObserver has every Run, and so every command, tell one more observer what happens. Call it before any
// run starts. The factory is called for each run, and runs may go side by side; it returns nil to pass one by.
// An observer that is an io.Closer is closed at the end of its run, whose error that of Close then is.
func RegisterObserver(factory func(*config.Scenario, *traces.Workload) model.Observer) {
	observerFactories = append(observerFactories, factory)
}

func observersOf(factories []observerFactory, scenario *config.Scenario, workload *traces.Workload) (observers []model.Observer) {
	for _, factory := range factories {
		if observer := factory(scenario, workload); observer != nil {
			observers = append(observers, observer)
		}
	}
	return observers
}

// stopWhenRecordingFails ends a long run soon after the disk fills.
func stopWhenRecordingFails(recorder *results.Recorder, stop func(error), progress func(sim.Time, int)) func(sim.Time, int) {
	return func(now sim.Time, ended int) {
		if err := recorder.Err(); err != nil {
			stop(err)
		}
		if progress != nil {
			progress(now, ended)
		}
	}
}

func annotate(summary *results.Summary, scenario *config.Resolved, options Options) {
	summary.Inputs = options.Inputs
	summary.Cluster.Autoscaled = scenario.Scaling != nil
	summary.Inputs.Scenario.Scheduler = secret.Scheduler(options.Inputs.Scenario.Scheduler)
	summary.Hadoop = scenario.Release
	summary.Preemption = scenario.Preempts()
	summary.Assumptions = append(summary.Assumptions, scenario.Assumptions...)
	warnings := slices.Clone(options.Warnings)
	for _, finding := range scenario.Warnings {
		warnings = append(warnings, finding.Error())
	}
	summary.Warn(warnings)
}
