package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

// An experiment runs each seed's workload on two sides, and compares figures pair by pair.
type experiment struct {
	title    string
	names    [2]string
	sides    [2]config.Inputs
	workload func(seed uint64) (*traces.Workload, error)
	figures  []figure
}

type figure struct {
	name  string
	of    func([]job) float64
	claim direction // in which the second side is said to differ
}

type direction float64

const lower, unclaimed, higher direction = -1, 0, 1

// A job is what became of an application in one run.
type job struct {
	*traces.App
	finished    bool
	seconds     float64 // from submission to finish
	local, maps int     // containers on a preferred host, and those that had one
	killed      int     // tasks that its ApplicationMaster gave up
}

// A watch is the observer that fills the jobs in.
type watch struct {
	model.NopObserver
	jobs []job
}

func (w *watch) ContainerEnded(c *model.ContainerReport) {
	j := &w.jobs[c.App]
	if c.Exit == model.Killed && !c.IsAM {
		j.killed++
	}
	if c.Exit == model.Succeeded && c.Locality != model.NoPreference {
		j.maps++
		if c.Locality == model.NodeLocal {
			j.local++
		}
	}
}

func (w *watch) AppEnded(app *model.AppReport) {
	j := &w.jobs[app.ID]
	// One that did not finish spoils every mean that it is part of, rather than drop out of it.
	j.finished, j.seconds = app.State == results.Finished, math.NaN()
	if j.finished {
		j.seconds = float64(app.Finished-app.Submitted) / 1000
	}
}

func (e *experiment) play(ctx context.Context, side int, seed uint64) ([]job, error) {
	workload, err := e.workload(seed)
	if err != nil {
		return nil, err
	}
	inputs := e.sides[side]
	inputs.Seed, inputs.Nudge = config.Count(seed), true
	scenario, err := inputs.Resolve(workload)
	if err != nil {
		return nil, err
	}
	w := &watch{jobs: make([]job, len(workload.Apps))}
	for i := range w.jobs {
		w.jobs[i].App = &workload.Apps[i]
	}
	_, err = yarnsim.Simulate(ctx, &scenario.Scenario, workload, w, yarnsim.Hooks{})
	return w.jobs, err
}

func (e *experiment) run(ctx context.Context, out io.Writer, seeds int) error {
	runs := make([][2][]job, seeds)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range 2 * seeds {
		group.Go(func() (err error) {
			runs[i/2][i%2], err = e.play(ctx, i%2, uint64(i/2))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\nMeans of %d seeds, with 95%% intervals.\n\n", e.title, seeds)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\t%s\t%s\tdifference\tclaim\n", e.names[0], e.names[1])
	for _, f := range e.figures {
		var before, after, differences []float64
		for _, pair := range runs {
			a, b := f.of(pair[0]), f.of(pair[1])
			before, after, differences = append(before, a), append(after, b), append(differences, b-a)
		}
		difference := results.EstimateOf(differences)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", f.name, show(results.EstimateOf(before)), show(results.EstimateOf(after)), show(difference), f.claim.judge(difference))
	}
	fmt.Fprintln(table)
	return table.Flush()
}

func show(e results.Estimate) string {
	decimals := 1
	if math.Abs(e.Mean) < 10 {
		decimals = 2
	}
	return fmt.Sprintf("%.*f ±%.*f", decimals, e.Mean, decimals, e.Margin)
}

// judge goes by whether the interval of the difference leaves out 0.
func (d direction) judge(difference results.Estimate) string {
	claim := map[direction]string{lower: "lower", higher: "higher"}[d]
	switch towards := difference.Mean * float64(d); {
	case d == unclaimed:
		return "-"
	case towards > difference.Margin:
		return claim + ": holds"
	case -towards > difference.Margin:
		return claim + ": does not hold"
	default:
		return claim + ": not shown"
	}
}

// mean returns the mean of a figure over some of the jobs.
func mean(which func(*job) bool, of func(*job) float64) func([]job) float64 {
	return func(jobs []job) float64 {
		var sum, n float64
		for i := range jobs {
			if which(&jobs[i]) {
				sum, n = sum+of(&jobs[i]), n+1
			}
		}
		return sum / n
	}
}

func isSmall(j *job) bool     { return j.TaskCount() <= 10 }
func isLarge(j *job) bool     { return !isSmall(j) }
func duration(j *job) float64 { return j.seconds }
