// Package forecast runs a cluster on from the present. It draws several futures, each with one guess at the work that the
// live applications have left and at what else will come, plays them under the real scheduler, and gives the range.
package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

const (
	// longestMs is how far a forecast looks.
	longestMs = 7 * dayMs
	// DefaultHorizonMs is for how long new applications are expected, unless the question says otherwise.
	DefaultHorizonMs = 6 * 60 * minuteMs
	// LeastFutures is the fewest whose ends make a range that holds nine times in ten.
	LeastFutures = 19
)

// A Question asks what becomes of the present.
type Question struct {
	Present *Present
	// History may be nil. Warnings are those from reading it and the present.
	History  *traces.Workload
	Warnings []string
	// Inputs describe the cluster, and may have targets. The time of their events counts from the present.
	Inputs    config.Inputs
	HorizonMs int64
	// Futures is how many are played. With 0 that depends on the size of the question.
	Futures int
	// Try has it also rank what could be done now.
	Try bool
	// Progress, if set, is told how many of the runs of a step are done. Calls do not overlap.
	Progress func(done float64, runs int)
}

// A study is a question with its futures.
type study struct {
	Question
	targets   []results.Target
	subjects  []*subject
	positions map[string]int // of the subjects, by id
	outlook   *outlook
	futures   []*future
	inferred  []string // the settings that the present suggests, in words
	isSmall   bool     // so that more runs are cheap, which steadies the answer
	grain     grain
	// leastTurnoverMs is the shortest time for which a task keeps its container.
	leastTurnoverMs int64
	// everyone has an application of every queue of the futures, for the settings that are assumed.
	everyone *traces.Workload
}

// Forecast answers the question.
func (q Question) Forecast(ctx context.Context) (*Forecast, error) {
	s := &study{Question: q}
	scenario, err := s.prepare(ctx)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.play(ctx, s.grain.apply(scenario, nil), s.futures)
	if err != nil {
		return nil, err
	}
	f, err := s.summarize(scenario, outcomes)
	if err == nil && q.Try {
		f.Trials, err = s.try(ctx, scenario, outcomes)
	}
	return f, err
}

// prepare makes the futures, and returns the cluster to play them on.
func (s *study) prepare(ctx context.Context) (_ *config.Resolved, err error) {
	s.targets, err = results.ParseTargets(s.Inputs.Targets)
	if err != nil {
		return nil, err
	}
	s.Warnings = slices.Concat(s.Warnings, s.Present.Warnings)
	history := newHistory(s.Present, s.History)
	s.outlook = newOutlook(history, s.Present.NowMs, s.HorizonMs, s.targets)
	s.addSubjects(history)
	s.cast()
	scenario, err := s.resolve(s.Inputs)
	if err != nil {
		return nil, err
	}
	if s.inferred = s.inferSettings(scenario); s.inferred != nil {
		if scenario, err = s.resolve(s.Inputs); err != nil {
			return nil, err
		}
	}
	if err := s.findShapes(ctx); err != nil {
		return nil, fmt.Errorf("the history: %w", err)
	}
	if err := s.drawRemainders(ctx, peersIn(history)); err != nil {
		return nil, err
	}
	if err := s.chooseGrain(coarsest(scenario)); err != nil {
		return nil, err
	}
	s.place(scenario.Nodes)
	return scenario, inParallel(ctx, len(s.futures), s.build)
}

func (s *study) addSubjects(h *history) {
	s.positions = map[string]int{}
	for i, a := range s.Present.live {
		job := h.jobOf(&a.app)
		examples := job.examples(1000*float64(a.now.MemorySeconds), s.outlook.likeMoments(a.StartedMs)...)
		s.subjects = append(s.subjects, &subject{liveApp: a, job: job, examples: examples, log: h.logs[a.ID]})
		s.positions[a.ID] = i
	}
}

// cast chooses the applications of each future.
func (s *study) cast() {
	const smallCast, smallHeld = 300, 2000
	var containers int64
	for _, subject := range s.subjects {
		containers += subject.now.Containers
	}
	s.isSmall = containers <= smallHeld && len(castFuture(s.subjects, s.outlook, 0, 1).cast) <= smallCast
	count := cmp.Or(s.Futures, LeastFutures)
	if s.Futures == 0 && s.isSmall {
		count = 3*LeastFutures + 2
	}
	s.everyone = &traces.Workload{OriginMs: s.Present.NowMs}
	if s.History != nil {
		s.everyone.HadoopVersion = s.History.HadoopVersion
	}
	queues := map[string]bool{}
	for i := range count {
		s.futures = append(s.futures, castFuture(s.subjects, s.outlook, i, count))
		for _, r := range s.futures[i].cast {
			if app := r.submitted(); !queues[app.Queue] {
				queues[app.Queue] = true
				s.everyone.Apps = append(s.everyone.Apps, malleable(app, usualTask))
			}
		}
	}
}

func (s *study) resolve(in config.Inputs) (*config.Resolved, error) {
	in.Targets, in.OneScheduler = nil, true
	scenario, err := in.Resolve(s.everyone)
	switch {
	case err != nil:
		return nil, err
	case scenario.CountAssumed:
		return nil, errors.New("the nodes are not known; save /ws/v1/cluster/nodes beside the applications, or list them with --cluster")
	case len(scenario.SubClusters) > 0:
		return nil, errors.New("a forecast is of one ResourceManager; leave out the settings of federation")
	}
	scenario.Until = cmp.Or(scenario.Until, longestMs)
	return scenario, nil
}

func (s *study) drawRemainders(ctx context.Context, peers peers) error {
	return inParallel(ctx, len(s.subjects), func(i int) error {
		s.subjects[i].findSizes()
		s.subjects[i].draw(len(s.futures), peers, sim.Stream(uint64(s.Inputs.Seed), "remaining work", uint64(i)))
		return nil
	})
}
