// Package calibrate replays history under the settings of its time, says how far the simulation is from
// what was recorded, and fits the few latencies that all applications share.
package calibrate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"yarnsim/config"
	"yarnsim/internal/experiments"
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
	// Warnings are those from reading the workload. The answer begins with them.
	Warnings []string
	// Out, if set, is the folder to write.
	Out string
	// Progress, if set, is told the share of the work that is done, at most.
	Progress func(share float64)
}

// A Calibration is the fitted latencies and the error that remains.
type Calibration struct {
	results.Basis
	// Latencies holds those that were given or fitted. The others keep each framework's default.
	Latencies []Latency `json:"latencies"`
	// Before is the error without the fitted latencies; the rest is with them.
	Before Error `json:"before"`
	Replay
	// SeedMedians is the median error in duration under each seed. Replay is the first.
	SeedMedians []float64 `json:"median_duration_error_by_seed"`
	Assumptions []string  `json:"assumptions"`
}

// A Latency is a setting and its value.
type Latency struct {
	Setting string `json:"setting"`
	Ms      int64  `json:"ms"`
	Fitted  bool   `json:"fitted"` // or else given by the user
}

// A knob is a latency and the values that are tried for it.
type knob struct {
	setting, meaning string
	values           []int64
}

// knobs is in the order of the search. Start and duration cannot tell the AM's launch from its finish,
// so the launch, which varies most between clusters, goes first.
var knobs = []knob{
	{"yarnsim.am.launch-ms", "from the AM's allocation until it registers", []int64{1000, 2000, 3000, 4000, 5000, 6500, 8000, 10_000, 13_000, 17_000, 25_000}},
	{"yarnsim.container.launch-ms", "from an AM's receiving a container until its work begins", []int64{0, 250, 500, 1000, 2000, 3500, 6000}},
	{"yarnsim.am.finish-ms", "from the end of the work until the AM unregisters", []int64{0, 250, 500, 1000, 2000, 4000}},
	{"yarnsim.am.exit-ms", "from then until the AM's container is free", []int64{250, 1000, 3000, 6000, 10_000}},
	{"yarnsim.am.heartbeat-ms", "between an AM's heartbeats, except MapReduce's", []int64{250, 1000, 3000}},
}

const (
	passes = 2
	// leastGain is the share of the loss that a value must remove.
	leastGain       = 0.05
	smallTraceTasks = 100_000
)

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
	if !slices.ContainsFunc(w.Apps, func(app traces.App) bool { return reasonToLeaveOut(&app) == "" && w.Counts(&app) }) {
		return nil, errors.New("no application of the trace has a recorded finish to compare with; import it from a cluster's history, or add a recorded_finish_ms column")
	}
	scenario, err := in.Resolve(w)
	if err != nil {
		return nil, err
	}
	given := model.NewSettings(scenario.Hadoop.Site)
	free := slices.DeleteFunc(slices.Clone(knobs), func(k knob) bool { return options.NoFit || given.Has(k.setting) })
	s := newSearch(w, in, options, free)
	before, err := s.try(ctx, []choice{{}})
	if err != nil {
		return nil, err
	}
	best, err := s.descend(ctx, before[0], free)
	if err != nil {
		return nil, err
	}
	c := &Calibration{Latencies: []Latency{}, Before: before[0].replay.Error, Replay: best.replay, SeedMedians: best.medians,
		Assumptions: best.summary.Assumptions, Basis: results.BasisOf(w, options.Warnings, best.summary.Warnings)}
	for _, k := range knobs {
		if ms, fitted := best.choice[k.setting]; fitted || given.Has(k.setting) {
			c.Latencies = append(c.Latencies, Latency{k.setting, given.Int(k.setting, ms), fitted})
		}
	}
	return c, given.Err()
}

// A choice is values for some latencies, by setting.
type choice map[string]int64

// A trial is a choice and how it fared.
type trial struct {
	choice  choice
	losses  []float64 // by seed, as are the medians
	medians []float64
	replay  Replay
	summary results.Summary
}

func (t trial) loss() float64 { return stat.Mean(t.losses, nil) }

// beats reports whether t is better than other by more than chance. On a busy cluster a heartbeat can
// change who starts first, so the best of many tries always looks a little better than it is.
func (t trial) beats(other trial) bool {
	needed := leastGain * other.loss()
	if seeds := float64(len(t.losses)); seeds > 1 {
		standardError := math.Sqrt((stat.Variance(t.losses, nil) + stat.Variance(other.losses, nil)) / seeds)
		needed = max(needed, 2*standardError)
	}
	return other.loss()-t.loss() > needed
}

type search struct {
	workload       *traces.Workload
	inputs         config.Inputs
	seeds          int
	progress       func(float64)
	tried, planned int
}

func newSearch(w *traces.Workload, in config.Inputs, options Options, free []knob) *search {
	s := &search{workload: w, inputs: in, seeds: options.Seeds, progress: options.Progress, planned: 1}
	for _, k := range free {
		s.planned += passes * len(k.values)
	}
	if s.seeds <= 0 {
		var tasks int64
		for i := range w.Apps {
			tasks += 1 + w.Apps[i].TaskCount()
		}
		s.seeds = 1
		if tasks < smallTraceTasks {
			s.seeds = 5
		}
	}
	return s
}

// descend improves one latency at a time, until none gains enough.
func (s *search) descend(ctx context.Context, best trial, free []knob) (trial, error) {
	settled := 0 // how many knobs in a row have been tried with the others as they are now
	for step := 0; step < passes*len(free) && settled < len(free); step++ {
		k := free[step%len(free)]
		choices := make([]choice, len(k.values))
		for i, ms := range k.values {
			choices[i] = maps.Clone(best.choice)
			choices[i][k.setting] = ms
		}
		trials, err := s.try(ctx, choices)
		if err != nil {
			return best, err
		}
		settled++
		if least := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(a.loss(), b.loss()) }); least.beats(best) {
			best, settled = least, 1
		}
	}
	return best, nil
}

// try runs each choice under each seed.
func (s *search) try(ctx context.Context, choices []choice) ([]trial, error) {
	var variants []experiments.Variant
	for _, c := range choices {
		in := s.inputs
		for setting, ms := range c {
			in = in.With(setting, strconv.FormatInt(ms, 10))
		}
		// The runner's own repeats keep no applications, so each seed is a variant.
		for range s.seeds {
			variants = append(variants, experiments.Variant{Inputs: in})
			in.Seed++
			in.Nudge = true
		}
	}
	runner := experiments.Runner{Workload: s.workload}
	if s.progress != nil {
		runner.Progress = func(done float64, _ int) { s.progress((float64(s.tried) + done/float64(s.seeds)) / float64(s.planned)) }
	}
	runs, err := runner.RunAll(ctx, variants)
	if err != nil {
		return nil, err
	}
	s.tried += len(choices)
	trials := make([]trial, len(choices))
	for i, run := range runs {
		t, replay := &trials[i/s.seeds], compare(s.workload, run.Result)
		if i%s.seeds == 0 {
			*t = trial{choice: choices[i/s.seeds], replay: replay, summary: run.Result.Summary}
		}
		t.losses = append(t.losses, replay.loss())
		t.medians = append(t.medians, replay.Error.MedianDuration)
	}
	return trials, nil
}
