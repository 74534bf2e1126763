// Package sweep runs a grid of scenarios, here or as a Spark job, and goes on where an interrupted one stopped.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A Sweep is every combination of the axes' values, each run under Seeds seeds or on its Days.
// Until it ends, Out also holds the runs that are done.
type Sweep struct {
	experiments.Setup
	Axes []Axis
	// Spark, if set, runs the sweep. Otherwise this machine's cores do.
	Spark    *Spark
	Progress func(done float64, runs int)
}

// An Answer is a sweep's runs, in the order of the grid and then of the seeds.
type Answer struct {
	results.Basis
	Keys    []string   `json:"keys"`
	Targets []string   `json:"targets"`
	Rows    []runs.Row `json:"rows"`
	Seeds   int        `json:"seeds"`          // the runs of each combination
	Days    int        `json:"days,omitempty"` // the same, if those are drawn days
	// Best has the settings of the best combination, unless every one failed to run.
	Best        []string `json:"best,omitempty"`
	Assumptions []string `json:"assumptions"`
	// Resumed counts the runs that an interrupted sweep had done.
	Resumed int `json:"-"`
	axes    []Axis
}

func (a *Answer) table() *runs.Table {
	return &runs.Table{Keys: a.Keys, Targets: a.Targets, Rows: a.Rows}
}

func (a *Answer) checkDays() error {
	if a.Days == 0 {
		return nil
	}
	for _, point := range a.points() {
		if err := results.CheckDays(point.Verdicts()); err != nil {
			return err
		}
	}
	return nil
}

// A task is a job that has yet to be run, and its place in the table.
type task struct {
	row      int
	key      string
	job      job
	workload func() (*traces.Workload, error)
}

// An engine runs tasks as they come, and hands each one's row to done.
type engine func(ctx context.Context, tasks func(yield func(task) bool), done func(task, runs.Row) error) error

// Run runs the sweep. A run that fails is a row with an error, and does not stop the others.
func (s Sweep) Run(ctx context.Context) (*Answer, error) {
	if s.Days != nil && s.Spark != nil {
		return nil, errors.New("drawn days run only on this machine; leave out --engine spark")
	}
	s.Seeds = cmp.Or(len(s.Days), max(s.Seeds, 1))
	points, err := grid(s.Axes, s.Seeds)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Targets: s.Inputs.Targets, Rows: make([]runs.Row, len(points)*s.Seeds), Seeds: s.Seeds, Days: len(s.Days), Assumptions: []string{}, axes: s.Axes}
	for _, axis := range s.Axes {
		answer.Keys = append(answer.Keys, axis.Key)
	}
	// If the inputs do not resolve, each run says so, unless what is varied mends them.
	if base, err := s.Inputs.Resolve(s.Workload); err == nil {
		answer.Assumptions = s.sharedAssumptions(ctx, base, points[0], points[len(points)-1])
		s.pinCluster(base, answer.Keys)
	}
	_, err = s.prepare(ctx, points[0], func() (*traces.Workload, error) { return s.Workload, nil })
	if _, isSlip := errors.AsType[config.OverrideError](err); isSlip {
		return nil, err
	}
	journal, err := openJournal(s.Out)
	if err != nil {
		return nil, err
	}
	defer journal.close()
	if err := s.runAll(ctx, points, answer, journal); err != nil {
		return answer, err
	}
	if err := answer.checkDays(); err != nil {
		return nil, err
	}
	answer.Basis = s.basis(answer.table().Warnings())
	answer.Hadoop = config.ChosenRelease{}
	if releases := answer.table().Releases(); len(releases) == 1 {
		answer.Hadoop = releases[0]
	}
	if ranked := answer.ranked(); len(ranked) > 0 {
		answer.Best = ranked[0][0].Settings
	}
	if s.Out == "" {
		return answer, nil
	}
	dir, err := outdir.Begin(s.Out)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	if err := answer.table().Write(dir, s.Tables, answer.report(s.Command), answer); err != nil {
		return nil, err
	}
	return answer, journal.remove()
}

// basis has what the axes' what-ifs matched among the changes to the trace, since that is no warning.
func (s *Sweep) basis(lines []string) results.Basis {
	basis := s.Basis(slices.DeleteFunc(slices.Clone(lines), shape.IsOfWhatIf))
	basis.LeftOut = append(basis.LeftOut, slices.DeleteFunc(lines, func(line string) bool { return !shape.IsOfWhatIf(line) })...)
	return basis
}

// pinCluster keeps an assumed cluster from following the load or the size of a node.
func (s *Sweep) pinCluster(base *config.Resolved, keys []string) {
	given := slices.ContainsFunc(keys, func(key string) bool { return key == "nodes" || key == "cluster" })
	if !given {
		s.Inputs = s.Inputs.OnClusterOf(base)
	}
}

// sharedAssumptions returns those of the inputs that still hold at some points of the sweep.
func (s *Sweep) sharedAssumptions(ctx context.Context, base *config.Resolved, points ...[]string) []string {
	shared := append([]string{}, base.Assumptions...)
	for _, point := range points {
		j, err := s.prepare(ctx, point, func() (*traces.Workload, error) { return s.Workload, nil })
		if err == nil {
			shared = slices.DeleteFunc(shared, func(line string) bool { return !slices.Contains(j.Scenario.Assumptions, line) })
		}
	}
	return shared
}

func (s *Sweep) runAll(ctx context.Context, points [][]string, answer *Answer, journal *journal) error {
	var mutex sync.Mutex
	finished := 0
	keep := func(at int, row runs.Row) {
		mutex.Lock()
		defer mutex.Unlock()
		row.Settings = shown(points[at/s.Seeds])
		if s.Days == nil {
			row.Seed = uint64(runs.Nudged(s.Inputs, at%s.Seeds).Seed)
		}
		answer.Rows[at] = row
		finished++
		if s.Progress != nil {
			s.Progress(float64(finished), len(answer.Rows))
		}
	}
	tasks := func(yield func(task) bool) {
		for t, err := range s.tasks(ctx, points) {
			if row, done := journal.rows[t.key]; err != nil {
				keep(t.row, runs.Row{Error: err.Error()})
			} else if done {
				answer.Resumed++
				keep(t.row, row)
			} else if !yield(t) {
				return
			}
		}
	}
	run := engine(s.runHere)
	if s.Spark != nil {
		run = s.Spark.engine(s.Workload)
	}
	err := run(ctx, tasks, func(t task, row runs.Row) error {
		keep(t.row, row)
		return journal.add(t.key, row)
	})
	return cmp.Or(context.Cause(ctx), err)
}

// tasks yields the runs one change of the workload after another, so that few versions of the trace are held at a time.
func (s *Sweep) tasks(ctx context.Context, points [][]string) func(yield func(task, error) bool) {
	var changes []change
	pointsOf := map[change][]int{}
	for p, point := range points {
		c := s.changeAt(point)
		if pointsOf[c] == nil {
			changes = append(changes, c)
		}
		pointsOf[c] = append(pointsOf[c], p)
	}
	return func(yield func(task, error) bool) {
		digest := digestOf(s.Workload)
		for _, c := range changes {
			workload := sync.OnceValues(func() (*traces.Workload, error) { return c.of(s.Workload) })
			for _, p := range pointsOf[c] {
				base, err := s.prepare(ctx, points[p], workload)
				base.Change = c
				for repeat := range s.Seeds {
					t := task{row: p*s.Seeds + repeat, job: s.repeated(base, repeat), workload: workload}
					if err == nil {
						t.key, err = t.job.key(digest)
					}
					if ctx.Err() != nil || !yield(t, err) {
						return
					}
				}
			}
		}
	}
}

func (s *Sweep) changeAt(point []string) change {
	c := change{Load: 1}
	for i, axis := range s.Axes {
		switch {
		case axis.Key == loadKey:
			c.Load = runs.Number(point[i])
		case axis.Key == whatIfKey && point[i] != noWhatIf:
			c.WhatIf = point[i]
		}
	}
	return c
}

func (s *Sweep) repeated(j job, repeat int) job {
	switch {
	case s.Days != nil:
		j.Day = s.Days[repeat].Number
	case repeat > 0 && j.Scenario != nil:
		j.Scenario = new(*j.Scenario)
		j.Scenario.Seed, j.Scenario.Nudge = j.Scenario.Seed+uint64(repeat), true
	}
	return j
}

func (s *Sweep) prepare(ctx context.Context, point []string, workload func() (*traces.Workload, error)) (j job, err error) {
	variant := experiments.Variant{Inputs: s.Inputs}
	for i, axis := range s.Axes {
		variant.Inputs, err = axis.set(variant.Inputs, point[i])
		if err != nil {
			return j, err
		}
	}
	w, err := workload()
	if err != nil {
		return j, err
	}
	j.Warnings = w.LeftOut[len(s.Workload.LeftOut):]
	if slices.ContainsFunc(s.Axes, func(a Axis) bool { return a.Key == "scheduler" }) {
		if _, err := (experiments.Runner{Workload: w}).BorrowQueues(ctx, &variant); err != nil {
			return j, err
		}
	}
	j.Scenario, err = variant.Inputs.Resolve(w)
	if err == nil && variant.Adjust != nil {
		err = variant.Adjust(j.Scenario)
	}
	if variant.Workload != nil {
		for i := range variant.Workload.Apps {
			j.Queues = append(j.Queues, variant.Workload.Apps[i].Queue)
		}
	}
	return j, err
}

func (s *Sweep) runHere(ctx context.Context, tasks func(yield func(task) bool), done func(task, runs.Row) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for t := range tasks {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			workload, _ := t.workload() // prepare has had it without an error
			row := t.job.run(ctx, workload, s.History)
			if ctx.Err() != nil {
				return nil // it was cut short, which is no result
			}
			return done(t, row)
		})
	}
	return group.Wait()
}
