package forecast

import (
	"cmp"
	"context"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

// This file gives runs their shapes, by playing them under their own frameworks on today's cluster.

// A replay plays some runs together.
type replay struct {
	scenario   config.Scenario
	runs       []*run
	apps       []traces.App // of the runs, in order of submission
	hasCompany bool
}

// findShapes gives at least one to each run that is in use.
func (s *study) findShapes(ctx context.Context) error {
	scenario, err := s.resolve(calm(s.Inputs))
	if err != nil {
		return err
	}
	if err := addShapes(ctx, withinBudget(s.replaysInCompany(scenario))); err != nil {
		return err
	}
	alone := s.runsToPlayAlone()
	replays, err := replaysAlone(calm(s.Inputs), alone)
	if err != nil {
		return err
	}
	err = addShapes(ctx, withinBudget(replays))
	for _, r := range alone {
		if r.shapes == nil {
			r.shapes = []*shape{flatShape(r)}
		}
	}
	return err
}

// withinBudget returns the first replays, as many as take a few seconds.
func withinBudget(replays []replay) []replay {
	const mostGrants, tasksForOneGrant = 700_000, 10
	var cost int64
	for i, r := range replays {
		for _, app := range r.apps {
			if app.Type == traces.Spark || app.Type == traces.Tez {
				cost += app.TaskCount() / tasksForOneGrant
			} else {
				cost += app.TaskCount()
			}
		}
		if cost > mostGrants {
			return replays[:i]
		}
	}
	return replays
}

// runsToPlayAlone are the examples for the live applications and the expected runs that have no shape yet, the most telling first.
func (s *study) runsToPlayAlone() (runs []*run) {
	listed := map[*run]bool{}
	add := func(r *run) {
		if !listed[r] {
			listed[r], runs = true, append(runs, r)
		}
	}
	addExpected := func(fits func(arrival) bool) {
		for _, f := range s.futures {
			for _, r := range f.cast[len(s.subjects):] {
				if r.like.shapes == nil && fits(r.like) {
					add(r.like.run)
				}
			}
		}
	}
	addExpected(s.outlook.isAskedAbout)
	for nth, more := 0, true; more; nth++ {
		more = false
		for _, subject := range s.subjects {
			if nth < len(subject.examples) {
				add(subject.examples[nth])
				more = true
			}
		}
	}
	addExpected(func(arrival) bool { return true })
	return runs
}

// calm returns the inputs without anything that is to happen from now on.
func calm(in config.Inputs) config.Inputs {
	in.Events, in.Timeline, in.Faults, in.Until = "", nil, nil, 0
	return in
}

// replaysInCompany play the stretch of the history that each shift lays over the present, from some hours before.
func (s *study) replaysInCompany(scenario *config.Resolved) (replays []replay) {
	seeds := 1
	if s.isSmall {
		seeds = 10
	}
	const leadMs, tailMs = 6 * 60 * minuteMs, dayMs / 2
	fromMs := s.Present.NowMs
	for _, subject := range s.subjects {
		fromMs = max(min(fromMs, subject.StartedMs-graceMs), s.Present.NowMs-leadMs)
	}
	for _, shift := range s.outlook.shifts {
		from, to := fromMs-shift, s.Present.NowMs+s.HorizonMs-shift
		r := replay{scenario: scenario.Scenario, hasCompany: true}
		for _, earlier := range s.outlook.between(from-longestMs, to) {
			if earlier.submitMs() > from || earlier.endMs() > from {
				r.runs = append(r.runs, earlier)
				r.apps = append(r.apps, earlier.unlinked(earlier.submitMs()-r.runs[0].submitMs()))
			}
		}
		if r.runs == nil {
			continue
		}
		r.scenario.Until, r.scenario.Nudge = sim.Time(to+tailMs-r.runs[0].submitMs()), true
		replays = append(replays, r)
	}
	for i := 0; len(replays) > 0 && len(replays) < seeds; i++ {
		again := replays[i]
		again.scenario.Seed++
		replays = append(replays, again)
	}
	return replays
}

// replaysAlone play one run after the other, with no queues or labels in their way.
func replaysAlone(in config.Inputs, runs []*run) (replays []replay, err error) {
	const mostInOne = 100
	in.Scheduler, in.OneScheduler, in.Targets = "fifo", false, nil
	scenario, err := in.Resolve(nil)
	if err != nil {
		return nil, err
	}
	scenario.Scaling = nil
	for i := range scenario.Nodes {
		scenario.Nodes[i].Label = ""
	}
	for some := range slices.Chunk(runs, mostInOne) {
		r := replay{scenario: scenario.Scenario, runs: some}
		for i, each := range some {
			// Any that overlap still show what they want, by their requests.
			r.apps = append(r.apps, anywhere(each.unlinked(int64(i)*dayMs)))
		}
		replays = append(replays, r)
	}
	return replays, nil
}

// unlinked returns the application at another time, and without its workflow or booking.
func (r *run) unlinked(submitMs int64) traces.App {
	app := r.Shifted(submitMs - r.SubmitMs)
	app.AfterApps, app.ParentApp, app.Reservation, app.Admitted = nil, "", nil, r.Recorded != nil
	if r.HasTotalsOnly() && r.Type != traces.Service {
		// Its tasks are as long as its whole run, so that one container too few would double that.
		even := flatShape(r)
		app.Type, app.Conf = traces.Malleable, map[string]string{string(traces.AMLaunch): "0"}
		app.Tasks = traces.PhaseRows(inContainers(even.phases, cmp.Or(even.task, usualTask), 1), traces.Tasks{})
	}
	return app
}

// anywhere returns an application without what ties it to some nodes.
func anywhere(app traces.App) traces.App {
	app.AMLabel, app.AMResources = "", nil
	app.Tasks = slices.Clone(app.Tasks)
	for i := range app.Tasks {
		row := &app.Tasks[i]
		row.Label, row.Hosts, row.Resources, row.Placement, row.Execution = "", nil, nil, nil, traces.Guaranteed
	}
	return app
}

// addShapes plays the replays, and gives each run a shape for each of them that it gets through.
func addShapes(ctx context.Context, replays []replay) error {
	shapes := make([][]*shape, len(replays))
	err := inParallel(ctx, len(replays), func(i int) (err error) {
		shapes[i], err = replays[i].play(ctx)
		return err
	})
	for _, found := range slices.Concat(shapes...) {
		found.shapes = append(found.shapes, found)
	}
	return err
}

func (r replay) play(ctx context.Context) (shapes []*shape, err error) {
	r.scenario.ShortestHolding = sim.Second
	count := len(r.runs)
	seen := &sightings{reports: make([]model.AppReport, count), masters: make([]model.Resource, count), uses: make([]map[model.Resource]sizeUse, count)}
	outcome, err := yarnsim.Simulate(ctx, &r.scenario, &traces.Workload{Apps: r.apps}, seen, yarnsim.Hooks{})
	if err != nil {
		return nil, err
	}
	for i, each := range r.runs {
		report := &seen.reports[i]
		if report.AMAllocated == sim.Never || report.State != results.Finished && report.State != results.Killed {
			continue
		}
		found := &shape{run: each, master: sizeOf(seen.masters[i]), task: seen.usualTask(i), hadCompany: r.hasCompany}
		found.phases = phasesOf(&outcome.Statements[i], report, seen.sizesInTurn(i))
		if ran := each.Recorded; each.launches && ran != nil && ran.StartMs != nil && ran.FinishMs != nil {
			// A trace has a launcher without its wait for the others.
			found.phases = append(found.phases, phase{ms: max(1, float64(*ran.FinishMs-*ran.StartMs)-lengthMs(found.phases))})
		}
		shapes = append(shapes, found)
	}
	return shapes, nil
}
