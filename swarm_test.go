package yarnsim_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/sim"
	"yarnsim/traces"
)

var (
	swarmSeeds = flag.String("swarm", "1-300", "the seeds that TestSwarm plays, as FIRST-LAST")
	swarmKeep  = flag.String("swarm-keep", "", "a folder in which TestSwarm leaves each failing case, for yarnsim run")
)

const (
	// endless is far longer than any case needs, even to be called stuck.
	endless = 12 * sim.Hour
	// Every so many seeds, the result's files are compared too.
	seedsBetweenFolders = 20
)

// TestSwarm plays tiny random cases with every kind of fault, and holds each to what must be true of any run.
//
//	go test . -run Swarm -swarm 1-20000 -swarm-keep failures
//	yarnsim run failures/17/trace.csv --scenario failures/17/scenario.yaml --log-events events.csv
func TestSwarm(t *testing.T) {
	first, last := swarmRange(t)
	const shards = 4
	for shard := range uint64(shards) {
		t.Run(fmt.Sprint("shard ", shard), func(t *testing.T) {
			t.Parallel()
			scratch := t.TempDir()
			for seed := first + shard; seed <= last; seed += shards {
				dir := filepath.Join(cmp.Or(*swarmKeep, scratch), fmt.Sprint(seed))
				if err := drawCase(seed).tryAndRemove(t.Context(), seed, dir); err != nil {
					t.Errorf("seed %d: %v", seed, err)
				}
			}
		})
	}
}

func swarmRange(t *testing.T) (first, last uint64) {
	if _, err := fmt.Sscanf(*swarmSeeds, "%d-%d", &first, &last); err != nil {
		t.Fatalf("-swarm must be FIRST-LAST: %v", err)
	}
	return first, last
}

// tryAndRemove leaves the folder of a case that fails.
func (c *swarmCase) tryAndRemove(ctx context.Context, seed uint64, dir string) error {
	if err := c.try(ctx, seed, dir); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// load writes the case into a folder, and reads it as a user's.
func (c *swarmCase) load(dir string) (*config.Resolved, *traces.Workload, error) {
	if err := c.write(dir); err != nil {
		return nil, nil, err
	}
	workload, _, err := traces.ReadFile(filepath.Join(dir, "trace.csv"))
	if err != nil {
		return nil, nil, err
	}
	inputs, err := config.ReadScenario(filepath.Join(dir, "scenario.yaml"))
	if err != nil {
		return nil, nil, err
	}
	resolved, err := inputs.Resolve(workload)
	if err != nil {
		return nil, nil, err
	}
	resolved.Until = endless
	return resolved, workload, nil
}

func (c *swarmCase) try(ctx context.Context, seed uint64, dir string) error {
	resolved, workload, err := c.load(dir)
	if err != nil {
		return err
	}
	withPool, err := tez.WithSessionPool(workload, resolved.Hadoop.Site)
	if err != nil {
		return err
	}
	run, err := witnessRun(ctx, resolved.Scenario, withPool)
	if err != nil {
		return err
	}
	if err := errors.Join(run.checkEnd(), run.checkWaits(), run.checkSpans(), run.checkUse(), run.checkTasks()); err != nil {
		return err
	}
	if err := run.checkRepeats(ctx, resolved.Scenario); err != nil || seed%seedsBetweenFolders != 0 {
		return err
	}
	return compareFolders(ctx, *resolved, workload, dir)
}

// A witness keeps what an observer is told, as values.
type witness struct {
	workload    *traces.Workload
	spread      bool // see isSpread
	outcome     model.Outcome
	told        []any // all comparable
	held        map[[3]int32]bool
	strays      int // containers that ended twice, or were never granted
	queues      map[model.QueueID]string
	usage       map[string][]timed[model.Usage]
	apps        []model.AppReport
	blameless   int           // containers that were lost, and name no fault
	outlived    []model.AppID // of the containers that the run's end found held
	lastRelease map[model.AppID]sim.Time
	ended       []model.ContainerReport
	corrections []model.ContainerReport // to those, for containers that have changed
	moved       []string                // the applications that an event tries to move
}

type timed[T any] struct {
	at    sim.Time
	value T
}

func witnessRun(ctx context.Context, scenario config.Scenario, workload *traces.Workload) (w *witness, err error) {
	w = &witness{workload: workload, held: map[[3]int32]bool{}, queues: map[model.QueueID]string{}, usage: map[string][]timed[model.Usage]{},
		lastRelease: map[model.AppID]sim.Time{}, spread: isSpread(&scenario), moved: movedApps(&scenario)}
	w.outcome, err = yarnsim.Simulate(ctx, &scenario, workload, w, yarnsim.Hooks{})
	w.tellStatements()
	return w, err
}

func (w *witness) NodeChanged(now sim.Time, node *model.NodeReport) {
	w.told = append(w.told, timed[model.NodeReport]{now, *node})
}

func (w *witness) QueueDefined(now sim.Time, queue *model.QueueReport) {
	w.told, w.queues[queue.ID] = append(w.told, timed[model.QueueReport]{now, *queue}), queue.Path
}

func (w *witness) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	sample := timed[model.Usage]{now, *usage}
	w.told, w.usage[w.queues[queue]] = append(w.told, queue, sample), append(w.usage[w.queues[queue]], sample)
	w.notePlanUsage(now, w.queues[queue])
}

func (w *witness) ContainerAllocated(c *model.ContainerReport) {
	w.told, w.held[[3]int32{int32(c.App), c.Attempt, c.Number}] = append(w.told, *c), true
}

func (w *witness) ContainerEnded(c *model.ContainerReport) {
	key := [3]int32{int32(c.App), c.Attempt, c.Number}
	if w.told = append(w.told, *c); !w.held[key] {
		w.strays++
	}
	if c.Exit == model.Lost && c.Fault == model.NoFault {
		w.blameless++
	}
	delete(w.held, key)
	w.ended = append(w.ended, *c)
	if c.Released == sim.Never {
		w.outlived = append(w.outlived, c.App)
	} else {
		w.lastRelease[c.App] = c.Released
	}
}

func (w *witness) AppEnded(app *model.AppReport) {
	kept := *app
	kept.Waits = slices.Clone(app.Waits)
	w.told, w.apps = append(w.told, fmt.Sprintf("%+v", kept)), append(w.apps, kept)
}

func over(app *model.AppReport) bool {
	return app.State == "FINISHED" || app.State == "FAILED" || app.State == "KILLED"
}

func (w *witness) inCircles() bool {
	return slices.ContainsFunc(w.outcome.Warnings, func(warning string) bool { return strings.Contains(warning, "in circles") })
}

// work returns what must not change if a stuck run goes on: its containers, or in circles those that succeeded.
func (w *witness) work() []any {
	var work []any
	for _, item := range w.told {
		if c, is := item.(model.ContainerReport); is && (!w.inCircles() || c.Exit == model.Succeeded && w.isDoneForGood(&c)) {
			c.Queued = 0 // it grows for as long as one is stuck on its node
			work = append(work, c)
		}
	}
	return work
}

// checkEnd holds that the run ended or is stuck for a stated reason, and that nothing has leaked.
func (w *witness) checkEnd() error {
	switch {
	case w.outcome.End >= endless:
		return errors.New("it neither ends nor is called stuck")
	case len(w.apps) != len(w.workload.Apps):
		return fmt.Errorf("%d of %d applications are reported", len(w.apps), len(w.workload.Apps))
	case len(w.held) > 0 || w.strays > 0:
		return fmt.Errorf("%d containers never end, and %d end without a grant", len(w.held), w.strays)
	case w.blameless > 0:
		return fmt.Errorf("%d containers are lost to no fault", w.blameless)
	}
	unfinished, sessionsLeft := 0, false
	for i := range w.apps {
		app := &w.apps[i]
		name := w.workload.Apps[app.ID].ID
		if over(app) {
			if slices.Contains(w.outlived, app.ID) {
				return fmt.Errorf("%s is over, and still holds a container", name)
			}
			continue
		}
		if app.Submitted == sim.Never { // a step of a workflow, after one that did not finish
			continue
		}
		if w.workload.Apps[app.ID].PooledSession { // the run does not wait for it
			sessionsLeft = true
			continue
		}
		unfinished++
		open := slices.IndexFunc(app.Waits, func(wait model.Wait) bool { return wait.Open })
		launches := slices.ContainsFunc(w.workload.Apps, func(other traces.App) bool { return other.ParentApp == name })
		switch {
		case w.inCircles(): // it may be running just now, so checkRepeats is the judge
		case open >= 0 && slices.Contains([]model.Cause{model.Heartbeat, model.LocalityDelay, model.RMUnavailable}, app.Waits[open].Cause):
			return fmt.Errorf("%s is said to be stuck on %v, which passes by itself", name, app.Waits[open].Cause)
		case open < 0 && !launches && app.Diagnostics == "":
			return fmt.Errorf("%s is left %s, and waits for nothing", name, app.State)
		}
	}
	if w.outcome.Stuck != (unfinished > 0) {
		return fmt.Errorf("stuck is %t, with %d applications unfinished", w.outcome.Stuck, unfinished)
	}
	for path, samples := range w.usage {
		if last := samples[len(samples)-1].value; !w.outcome.Stuck && !sessionsLeft && last != (model.Usage{}) {
			return fmt.Errorf("%s ends with %+v", path, last)
		}
	}
	return nil
}

// checkWaits holds the sum of each application's causes to the time for which its queue had something
// pending, which is counted elsewhere. The two are equal while it has the queue to itself.
func (w *witness) checkWaits() error {
	hasPool := slices.ContainsFunc(w.workload.Apps, func(app traces.App) bool { return app.PooledSession })
	for i := range w.apps {
		app := &w.apps[i]
		var all, outage sim.Time
		for _, wait := range app.Waits {
			if all += wait.Length; wait.Cause == model.RMUnavailable || wait.Cause == model.OpportunisticLimit || wait.Cause == model.NodeQueue {
				outage += wait.Length
			}
			if queued := w.queuedTime(app.ID); wait.Cause == model.NodeQueue && wait.Length > queued && !hasPool { // a query runs in its session's containers
				return fmt.Errorf("%s waited %d ms for the queues of nodes, and its containers were there for %d", w.workload.Apps[app.ID].ID, wait.Length, queued)
			}
		}
		if app.Queue == "" {
			continue
		}
		from, to := w.life(app)
		if over(app) {
			to = app.Finished
		}
		if hasPool { // a query waits outside YARN and in several queues, and a session that fails is opened again later
			if all > to-from {
				return fmt.Errorf("the causes of %s add up to %d ms of its %d", w.workload.Apps[app.ID].ID, all, to-from)
			}
			continue
		}
		alone := !slices.ContainsFunc(w.apps, func(other model.AppReport) bool {
			start, end := w.life(&other)
			return other.ID != app.ID && planOrLeaf(other.Queue) == planOrLeaf(app.Queue) && start <= to && from <= end
		})
		pending := w.pendingTime(planOrLeaf(app.Queue), from, to)
		if slices.Contains(w.moved, w.workload.Apps[app.ID].ID) { // it may have waited in any queue
			for queue := range w.usage {
				pending += w.pendingTime(queue, from, to)
			}
		}
		alone = alone && len(w.moved) == 0
		if all-outage > pending || alone && !w.spread && all < pending || all < app.AMAllocated-app.Submitted || all > to-from {
			return fmt.Errorf("the causes of %s add up to %d ms; its queue had requests pending for %d ms of its %d (alone: %t)",
				w.workload.Apps[app.ID].ID, all, pending, to-from, alone)
		}
	}
	return nil
}

// isDoneForGood is false for the members of a gang, which its next attempt runs again.
func (w *witness) isDoneForGood(c *model.ContainerReport) bool {
	return c.IsAM || w.workload.Apps[c.App].Type != traces.Gang
}

func (w *witness) queuedTime(app model.AppID) (total sim.Time) {
	for _, c := range w.ended {
		if c.App == app {
			total += c.Queued
		}
	}
	return total
}

func (w *witness) life(app *model.AppReport) (from, to sim.Time) {
	if !over(app) {
		return app.Submitted, w.outcome.End
	}
	return app.Submitted, max(app.Finished, w.lastRelease[app.ID])
}

func (w *witness) pendingTime(queue string, from, to sim.Time) (total sim.Time) {
	samples := w.usage[queue]
	for i, sample := range samples {
		end := to
		if i+1 < len(samples) {
			end = min(end, samples[i+1].at)
		}
		if !sample.value.Pending.IsZero() {
			total += max(0, end-max(from, sample.at))
		}
	}
	return total
}

// checkRepeats plays the case again, then with every heartbeat, and if it is stuck with more patience.
func (w *witness) checkRepeats(ctx context.Context, scenario config.Scenario) error {
	scenario.CheckInvariants = false
	again, err := witnessRun(ctx, scenario, w.workload)
	if err = cmp.Or(err, firstOdd(w.told, again.told)); err != nil {
		return fmt.Errorf("a second run differs: %w", err)
	}
	if w.outcome.Stuck {
		patient := scenario
		patient.Until += w.outcome.End
		patient.Events = append(slices.Clip(scenario.Events), config.Event{At: w.outcome.End + sim.Minute, Action: "node-slow", Target: "n1", Value: "1"})
		longer, err := witnessRun(ctx, patient, w.workload)
		if err = cmp.Or(err, firstOdd(w.work(), longer.work())); err != nil {
			return fmt.Errorf("it is called stuck, and goes on: %w", err)
		}
	}
	scenario.EveryHeartbeat = true
	every, err := witnessRun(ctx, scenario, w.workload)
	if err = cmp.Or(err, firstOdd(w.told, every.told)); err != nil {
		return fmt.Errorf("running every heartbeat differs: %w", err)
	}
	return nil
}

func firstOdd(a, b []any) error {
	a, b = append(slices.Clip(a), "the end"), append(slices.Clip(b), "the end")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Errorf("\n%+v, and then\n%+v", a[i], b[i])
		}
	}
	return nil
}

// compareFolders holds every file of a result to be the same in a second run, and every table with every heartbeat.
func compareFolders(ctx context.Context, scenario config.Resolved, workload *traces.Workload, dir string) error {
	for _, out := range []string{"first", "second", "every"} {
		scenario.EveryHeartbeat = out == "every"
		if _, err := yarnsim.Run(ctx, &scenario, workload, yarnsim.Options{Out: filepath.Join(dir, out), Tables: "csv"}); err != nil {
			return err
		}
		files, err := os.ReadDir(filepath.Join(dir, "first"))
		for _, file := range files {
			want, err1 := os.ReadFile(filepath.Join(dir, "first", file.Name()))
			got, err2 := os.ReadFile(filepath.Join(dir, out, file.Name()))
			if err = errors.Join(err, err1, err2); !slices.Equal(got, want) {
				return fmt.Errorf("%s differs between the first run and the one in %q", file.Name(), out)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
