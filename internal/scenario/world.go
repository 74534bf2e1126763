// Package scenario plays one run. It makes the ResourceManager, the NodeManagers and the ApplicationMasters, and is
// everyone who acts on them: the users, their workflows, the scripted events, the random faults and the autoscaler.
package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/external"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/federation"
	"yarnsim/model/nm"
	"yarnsim/model/rm"
	"yarnsim/schedulers"
	"yarnsim/sim"
	"yarnsim/traces"
)

const (
	// stallLimit is how long a run goes on with nothing achieved and nothing promised before it is called stuck.
	stallLimit = sim.Hour
	// stepsBetweenLooks is how many events run between two looks at the context and the progress hook.
	stepsBetweenLooks = 1 << 14
)

// Hooks let a caller watch a run. All are optional.
type Hooks struct {
	// Progress is called now and then with the simulated time and the number of applications that have ended.
	Progress func(now sim.Time, ended int)
	// Transition is called at every step of every state machine.
	Transition func(now sim.Time, transition sim.Transition)
}

// A world is the actors of one run.
type world struct {
	scenario     *config.Scenario
	workload     *traces.Workload
	observer     model.Observer
	clock        *sim.Clock
	settings     *model.Settings
	policy       schedulers.Factory
	managers     []*rm.ResourceManager  // one for each sub-cluster; managers.go finds the right one
	federation   *federation.Federation // nil without one
	ownSettings  []*model.Settings      // of each sub-cluster
	nodeManagers *nm.NodeManagers
	masters      *am.Env
	accounts     *model.Accounts
	steps        int64 // the events that have run
	users        users
	bookings     bookings
	script       script
	cloud        cloud
	warnings     []model.Finding
}

// Simulate plays a workload in a scenario, and tells the observer what happens.
func Simulate(ctx context.Context, scenario *config.Scenario, workload *traces.Workload, observer model.Observer, hooks Hooks) (outcome model.Outcome, err error) {
	w := &world{scenario: scenario, workload: workload, observer: observer, clock: sim.NewClock(), settings: model.NewSettings(scenario.Hadoop.Site)}
	if hooks.Transition != nil {
		w.clock.Trace = func(t sim.Transition) { hooks.Transition(w.clock.Now(), t) }
	}
	var stopPolicy func(failed bool) error
	if w.policy, stopPolicy, err = external.Lookup(ctx, scenario.Scheduler); err != nil {
		return outcome, err
	}
	defer func() { err = cmp.Or(err, stopPolicy(err != nil)) }()
	defer func() {
		if cause := recover(); cause != nil {
			err = w.broken(cause)
		}
	}()
	w.users.world = w
	w.bookings.world = w
	w.script.world = w
	w.cloud.world = w
	services := &sim.Service{Name: "cluster", Children: []*sim.Service{
		{Name: "ResourceManager", OnInit: w.connect, OnStop: w.disconnect},
		{Name: "NodeManagers", OnStart: w.startNodes},
		{Name: "users", OnInit: w.users.init, OnStart: w.users.start, OnStop: w.users.stop},
		{Name: "bookings", OnStart: w.bookings.start, OnStop: w.bookings.stop},
		{Name: "events", OnInit: w.script.init, OnStart: w.script.start, OnStop: w.script.stop},
		{Name: "cloud", OnInit: w.cloud.init, OnStart: w.cloud.start, OnStop: w.cloud.stop},
	}}
	if err = services.Init(); err != nil {
		return outcome, err
	}
	if err = services.Start(); err != nil {
		return outcome, err
	}
	if outcome.Stuck, err = w.play(ctx, hooks); err != nil {
		return outcome, err
	}
	w.warnings = append(w.warnings, w.nodeManagers.Warnings()...)
	if cause := w.clock.CircleCause(); outcome.Stuck && w.clock.InCircles() && cause != "" {
		w.warnings = append(w.warnings, model.Finding{Message: fmt.Sprintf("the run goes round in circles: for %d hours no work has been done for good, and %s", sim.CircleHours, cause)})
	} else if outcome.Stuck && w.clock.InCircles() {
		w.warnings = append(w.warnings, model.Finding{Message: fmt.Sprintf("preemption goes round in circles: for %d hours containers "+
			"have been preempted and no task has finished; let it wait longer before a kill, or take less in a round", sim.CircleHours)})
	}
	if err = w.script.checkFaultsLasted(); err != nil {
		return outcome, err
	}
	services.Stop()
	outcome.End = w.clock.Now()
	outcome.NodeUse = w.nodeManagers.Finish()
	outcome.Uses = w.masters.Uses()
	outcome.Statements = w.accounts.Statements()
	outcome.Reservations = w.bookings.answered
	outcome.Steps = w.steps
	outcome.MemoryOnly = true
	warnings := slices.Clone(w.settings.Warnings())
	for _, settings := range w.ownSettings {
		warnings = append(warnings, settings.Warnings()...)
	}
	for _, manager := range w.managers {
		outcome.Partitions = append(outcome.Partitions, manager.Partitions()...)
		outcome.MemoryOnly = outcome.MemoryOnly && manager.MemoryOnly()
		warnings = append(warnings, manager.Warnings()...)
	}
	for _, warning := range append(warnings, w.warnings...) {
		if !slices.Contains(outcome.Warnings, warning.Error()) {
			outcome.Warnings = append(outcome.Warnings, warning.Error())
		}
	}
	return outcome, nil
}

// connect makes the actors, and gives each its channels to the others.
func (w *world) connect() error {
	s := w.scenario
	topology := model.NewTopology(s.Nodes)
	everyHeartbeat := w.skipsNothing() || w.hasCosts()
	w.nodeManagers = nm.New(w.clock, w.settings, everyHeartbeat)
	w.nodeManagers.CountFrom(sim.Time(w.workload.MeasureFromMs))
	w.accounts = model.NewAccounts(w.clock, len(w.workload.Apps), w.workload.OriginMs)
	w.accounts.ShortestHolding = cmp.Or(s.ShortestHolding, w.accounts.ShortestHolding)
	if observer, listens := w.observer.(model.DemandObserver); listens && observer.FollowsDemands() {
		w.accounts.Demands = observer
	}
	w.masters = &am.Env{Clock: w.clock, Config: &s.Hadoop, Settings: w.settings, Topology: topology,
		Nodes: w.nodeManagers, Observer: w.observer, Seed: s.Seed, EveryHeartbeat: everyHeartbeat,
		Accounts: w.accounts, TaskCores: s.TaskCores, TaskCoresAssumed: s.TaskCoresAssumed}
	if err := w.addManagers(); err != nil {
		return err
	}
	return w.masters.Load(w.workload)
}

func (w *world) addManagers() error {
	if len(w.scenario.SubClusters) > 0 {
		return w.federate()
	}
	manager, err := w.addManager(w.newCluster(&w.scenario.Hadoop, w.settings), w.observer)
	if err != nil {
		return err
	}
	w.masters.RM, w.masters.Clients = manager.Masters, manager.Clients
	return nil
}

func (w *world) newCluster(hadoop *model.Config, settings *model.Settings) *schedulers.Cluster {
	return &schedulers.Cluster{Clock: w.clock, Config: hadoop, Settings: settings, Topology: w.masters.Topology, Seed: w.scenario.Seed,
		Accounts: w.accounts, OriginMs: w.workload.OriginMs, EveryHeartbeat: w.skipsNothing()}
}

// addManager makes a ResourceManager with its services. A federation calls it for each sub-cluster.
func (w *world) addManager(cluster *schedulers.Cluster, observer model.Observer) (*rm.ResourceManager, error) {
	manager, err := rm.New(cluster, w.policy, w.nodeManagers, observer)
	if err != nil {
		return nil, err
	}
	manager.Foresee(w.workload)
	w.managers = append(w.managers, manager)
	return manager, nil
}

// disconnect has the applications reported that the end of the run cuts short.
func (w *world) disconnect() {
	for _, manager := range w.managers {
		manager.Stop()
	}
	if w.federation != nil {
		w.federation.Stop()
	}
	w.masters.Stop()
}

// startNodes registers every node, and spreads their heartbeats over one interval.
func (w *world) startNodes() error {
	w.nodeManagers.Expect(w.masters.LaunchContexts, w.scenario.Seed)
	interval, phases := w.nodeManagers.Interval(), sim.Stream(w.scenario.Seed, "heartbeat phases")
	for _, manager := range w.managers {
		manager.Admin.RefreshNodes(w.scenario.Hosts, false, 0)
	}
	for i, spec := range w.scenario.Nodes {
		phase := sim.Time(i) * interval / sim.Time(len(w.scenario.Nodes))
		if w.scenario.Nudge {
			phase = sim.Time(phases.Int64N(int64(interval)))
		}
		w.script.addNode(spec, phase)
	}
	return nil
}

// play runs the clock until every counted application is over, the time is up, or nothing more can happen.
func (w *world) play(ctx context.Context, hooks Hooks) (stuck bool, err error) {
	end := sim.Time(human.MaxTime)
	if w.scenario.Until > 0 {
		end = w.scenario.Until
	}
	auditor := newAuditor(w)
	for w.steps = 1; ; w.steps++ {
		until := end
		if w.users.allEnded() || w.clock.InCircles() {
			until = w.clock.Now()
		} else if since, stalled := w.clock.StalledSince(); stalled {
			until = min(until, max(since+stallLimit, w.clock.Now()))
		}
		if !w.clock.Step(until) {
			if until == end && w.scenario.Until == 0 {
				return false, errors.New("the run goes on for more than 100 years, which is the limit; check the units of the trace's times, or give --until")
			}
			w.clock.SkipTo(until)
			return until < end && !w.users.allEnded(), auditor.check(true)
		}
		for _, manager := range w.managers {
			manager.Settle()
		}
		if auditor.on {
			if err := auditor.check(false); err != nil {
				return false, err
			}
		}
		if w.steps%stepsBetweenLooks == 0 {
			if hooks.Progress != nil {
				hooks.Progress(w.clock.Now(), w.users.ended)
			}
			if err := ctx.Err(); err != nil {
				return false, err
			}
		}
	}
}

// broken turns a panic into the run's error. A panic with an error is a deliberate stop, as by a policy that has lost its process.
func (w *world) broken(cause any) error {
	switch cause := cause.(type) {
	case runtime.Error:
		return fmt.Errorf("a bug stopped the run at %d ms, with seed %d%s: %w\n%s", w.clock.Now(), w.scenario.Seed, w.suspect(), cause, debug.Stack())
	case error:
		return fmt.Errorf("the run stopped at %d ms: %w", w.clock.Now(), cause)
	default:
		return fmt.Errorf("a bug stopped the run at %d ms, with seed %d: %v", w.clock.Now(), w.scenario.Seed, cause)
	}
}
