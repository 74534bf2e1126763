package calibrate

import (
	"context"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

const (
	// leastGain is the share of the loss that an inferred latency must remove.
	leastGain       = 0.05
	smallTraceTasks = 100_000
	// mostTrials counts the trace as it is, the measured latencies, no launch at all, and the inferred launches.
	mostTrials = 4
)

// A trial is some latencies and how they fared.
type trial struct {
	latencies []Latency
	losses    []float64 // by seed, as are the medians
	medians   []float64
	replay    Replay
	use       *QueueUse
	summary   results.Summary
}

func (t trial) loss() float64 { return stat.Mean(t.losses, nil) }

// beats reports whether t is better than other by more than chance. On a busy cluster a heartbeat can
// change who starts first, so a change that means nothing often looks a little better.
func (t trial) beats(other trial) bool {
	needed := leastGain * other.loss()
	if seeds := float64(len(t.losses)); seeds > 1 {
		standardError := math.Sqrt((stat.Variance(t.losses, nil) + stat.Variance(other.losses, nil)) / seeds)
		needed = max(needed, 2*standardError)
	}
	return other.loss()-t.loss() > needed
}

// A replayer runs one workload with one set of latencies after another.
type replayer struct {
	workload       *traces.Workload
	inputs         config.Inputs
	seeds          int
	progress       func(float64)
	tried, planned int
	readings       []Reading
	someQueues     bool
}

func newReplayer(w *traces.Workload, in config.Inputs, options Options) *replayer {
	r := &replayer{workload: w, inputs: in, seeds: options.Seeds, progress: options.Progress, planned: mostTrials,
		readings: options.Readings, someQueues: options.SomeQueues}
	if options.NoFit {
		r.planned = 1
	}
	if r.seeds <= 0 {
		var tasks int64
		for i := range w.Apps {
			tasks += 1 + w.Apps[i].TaskCount()
		}
		r.seeds = 1
		if tasks < smallTraceTasks {
			r.seeds = 5
		}
	}
	return r
}

// run returns a result for each seed. The observer, which may be nil, follows the first.
func (r *replayer) run(ctx context.Context, latencies []Latency, observer model.Observer) ([]results.Runs, error) {
	in := r.inputs
	for _, latency := range latencies {
		in = in.With(latency.Setting, strconv.FormatInt(latency.Ms, 10))
	}
	// The runner's own repeats keep no applications, so each seed is a variant.
	var variants []experiments.Variant
	for range r.seeds {
		variants = append(variants, experiments.Variant{Inputs: in, Options: yarnsim.Options{Once: true}})
		in.Seed++
		in.Nudge = true
	}
	variants[0].Options.Observer = observer
	runner := experiments.Runner{Workload: r.workload}
	if r.progress != nil {
		runner.Progress = func(done float64, runs int) { r.progress((float64(r.tried) + done/float64(runs)) / float64(r.planned)) }
	}
	runs, err := runner.RunAll(ctx, variants)
	r.tried++
	return runs, err
}

func (r *replayer) try(ctx context.Context, latencies []Latency) (trial, error) {
	sampler := newSampler(r.workload, r.readings)
	runs, err := r.run(ctx, latencies, sampler)
	if err != nil {
		return trial{}, err
	}
	t := trial{latencies: latencies, summary: runs[0].Result.Summary}
	if len(r.readings) > 0 {
		t.use = compareUse(sampler, r.readings, &t.summary, r.someQueues)
	}
	for seed, run := range runs {
		replay := compare(r.workload, run.Result)
		if seed == 0 {
			t.replay = replay
		}
		t.losses = append(t.losses, replay.loss())
		t.medians = append(t.medians, replay.Error.MedianDuration)
	}
	return t, nil
}
