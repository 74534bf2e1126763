// Package calibrate replays history under the settings of its time, says how far the simulation is from
// what was recorded, and gives each framework the latencies that the records show.
//
// It does not search for the latencies that make the error least, since those would stand in for whatever
// else is wrong. A latency is measured by the history, or inferred from a delay that all applications share.
package calibrate

import (
	"context"
	"errors"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/files/outdir"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

// Options says how to calibrate. The zero value fits.
type Options struct {
	// NoFit only measures the error.
	NoFit bool
	// Seeds is how many runs judge each choice of latencies, all but the first with nudged heartbeats
	// and arrivals. 0 means five for a small trace, where chance matters most, and else one.
	Seeds int
	// Readings, if any, are the queues' recorded use, to set the run beside.
	Readings []Reading
	// NeedsReadings makes it an error, and not a warning, if none of them is of the workload's time.
	NeedsReadings bool
	// SomeQueues says that the workload has been cut to some queues, so the others' readings do not count.
	SomeQueues bool
	// Warnings are those from reading the workload. The answer begins with them.
	Warnings []string
	// Out, if set, is the folder to write.
	Out string
	// Progress, if set, is told the share of the work that is done, at most.
	Progress func(share float64)
}

// A Calibration is the latencies and the error that remains.
type Calibration struct {
	results.Basis
	// Latencies holds those that were given or fitted. The others keep each framework's default.
	Latencies []Latency `json:"latencies"`
	// Measured sums up the latencies that the applications carry from their own history.
	Measured []Measured `json:"measured_latencies"`
	// Before is the error without the fitted latencies; the rest is with them.
	Before Error `json:"before"`
	Replay
	// Use is nil without readings.
	Use *QueueUse `json:"queue_use,omitempty"`
	// SeedMedians is the median error in duration under each seed. Replay is the first.
	SeedMedians []float64 `json:"median_duration_error_by_seed"`
	// Diagnosis says what a large error points to. It is empty if the replay is close.
	Diagnosis   string   `json:"diagnosis,omitempty"`
	Assumptions []string `json:"assumptions"`
}

// Run calibrates on a workload with recorded times. A latency that the inputs set is kept as it is.
func Run(ctx context.Context, w *traces.Workload, in config.Inputs, options Options) (*Calibration, error) {
	if options.Out == "" {
		return fit(ctx, w, in, options)
	}
	dir, err := outdir.Begin(options.Out)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	c, err := fit(ctx, w, in, options)
	if err != nil {
		return nil, err
	}
	return c, c.write(dir)
}

func fit(ctx context.Context, w *traces.Workload, in config.Inputs, options Options) (*Calibration, error) {
	if !slices.ContainsFunc(w.Apps, func(app traces.App) bool { return isCompared(w, &app) }) {
		return nil, errors.New("no application of the trace has a recorded finish to compare with; import it from a cluster's history, or add a recorded_finish_ms column")
	}
	scenario, err := in.Resolve(w)
	if err != nil {
		return nil, err
	}
	options.Readings, err = readingsDuring(w, options.Readings)
	if err != nil && options.NeedsReadings {
		return nil, err
	} else if err != nil {
		options.Warnings = append(slices.Clip(options.Warnings), err.Error())
	}
	given := model.NewSettings(scenario.Hadoop.Site)
	replayer := newReplayer(w, in, options)
	before, err := replayer.try(ctx, nil)
	if err != nil {
		return nil, err
	}
	measured := measure(w)
	best := before
	if !options.NoFit {
		best, err = fitLatencies(ctx, replayer, before, measured, given)
		if err != nil {
			return nil, err
		}
	}
	c := &Calibration{
		Basis:       results.BasisOf(w, options.Warnings, best.summary.Warnings),
		Latencies:   append(givenLatencies(given), best.latencies...),
		Measured:    measured,
		Before:      before.replay.Error,
		Replay:      best.replay,
		Use:         best.use,
		SeedMedians: best.medians,
		Diagnosis:   diagnose(best.replay.Error, !options.NoFit),
		Assumptions: best.summary.Assumptions,
	}
	c.Hadoop = scenario.Release
	return c, given.Err()
}

// isCompared reports whether an application counts in the errors.
func isCompared(w *traces.Workload, app *traces.App) bool {
	return reasonToLeaveOut(app) == "" && w.Counts(app)
}
