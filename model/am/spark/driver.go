package spark

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A driver runs the application's program. Its parts are Spark's, and each has a file under Spark's name.
// They call each other where Spark's send messages, and every event ends with settle, which delivers
// those that must wait for the others.
type driver struct {
	*settings
	framework *framework
	clock     *sim.Clock
	app       *am.Job
	allocator clusterManager // nil while no AM is registered
	profiles  []*profile

	program   program
	dag       dagScheduler
	outputs   mapOutputTracker
	scheduler taskScheduler
	backend   backend
	manager   allocationManager
	health    healthTracker

	submitted sim.Time
	gate      sim.Timer // ends the wait for the first executors
	// fruitlessDeaths counts the executors that have died by their own fault since a partition was last done for the first time.
	fruitlessDeaths int
	over            bool
	failure         string // why the program failed, if it did
}

// A clusterManager is the AM, as the driver sees it.
type clusterManager interface {
	requestTotalExecutors(changed bool)
	killExecutor(e *executor)
	// askLossReason has the executor removed once that is known.
	askLossReason(e *executor)
	conclude(failure string)
}

func newDriver(f *framework, app *am.Job, s *settings, submitted sim.Time) *driver {
	d := &driver{settings: s, framework: f, clock: f.env.Clock, app: app, submitted: submitted}
	d.program.init(d, work.Stages(app.App))
	d.dag.init(d)
	d.outputs.init(d)
	d.scheduler.init(d)
	d.backend.init(d)
	d.manager.init(d)
	d.health.init(d)
	d.initTimer(&d.gate, message, d.program.start)
	return d
}

// A turn orders a driver's events within a millisecond. All come before the heartbeats of the AMs.
type turn uint64

const (
	message turn = iota // anything but a periodic tick
	resubmitTick
	speculationTick
	speculationOffers // once every set has been looked at
	reviveTick
	idleTimeoutTick
	managerTick
	turns
)

func (d *driver) rank(t turn) uint64 { return uint64(d.app.ID)*uint64(turns) + uint64(t) }

// initTimer prepares a timer for an event of the driver's.
func (d *driver) initTimer(timer *sim.Timer, t turn, event func()) {
	timer.Init(model.MasterStep-1, d.rank(t), sim.Func(func() {
		event()
		d.settle()
	}))
}

// tickAt sets a timer for the first of its ticks from a time on, unless it is set for that or an earlier one.
func (d *driver) tickAt(timer *sim.Timer, from, period sim.Time) {
	next := d.clock.NextTick(timer, from, period)
	if !timer.IsSet() || next < timer.Time() {
		d.clock.Set(timer, next)
	}
}

// attach lets the driver go on, now that an AM is registered.
func (d *driver) attach(a clusterManager) {
	d.allocator = a
	if d.over {
		a.conclude(d.failure)
		return
	}
	d.manager.reset()
	now := d.clock.Now()
	switch {
	case d.program.started:
		d.program.resume()
		d.dag.resubmitFailedStages()
	case d.gateExecutors == 0 || len(d.profiles) == 0:
		d.program.start()
	case d.clusterMode:
		d.clock.Set(&d.gate, now+d.gateTimeout)
	default: // a client has been counting since it submitted
		d.clock.Set(&d.gate, max(now, d.submitted+d.gateTimeout))
	}
	d.settle()
}

// detach is called when the AM has ended, and its executors with it.
func (d *driver) detach() {
	d.allocator = nil
	for _, e := range slices.Collect(d.backend.executors.All()) {
		d.backend.removeExecutor(e, lostBlamelessly)
	}
	d.stopTimers()
}

func (d *driver) stopTimers() {
	d.clock.Cancel(&d.gate)
	d.clock.Cancel(&d.manager.timer)
	d.clock.Cancel(&d.backend.reviveTimer)
	d.clock.Cancel(&d.backend.copiesTimer)
	d.program.pause()
	d.dag.pause()
	d.scheduler.pause()
}

// fail ends the program at the end of this event. The first cause counts.
func (d *driver) fail(why string) {
	if d.failure == "" {
		d.failure = why
	}
}

// settle does whatever an event has made possible.
func (d *driver) settle() {
	if d.over || d.allocator == nil {
		return
	}
	d.backend.deliverMessages()
	if d.failure != "" || d.program.done() {
		d.stop()
		return
	}
	d.backend.planRevival()
	d.manager.planTick()
	d.app.Account.SetPace(d.pace())
}

// stop ends the SparkContext, which tells its executors to exit.
func (d *driver) stop() {
	d.over = true
	d.app.Account.SetPace(model.Pace{Unhurried: true})
	d.stopTimers()
	for e := range d.backend.executors.All() {
		e.shutDown()
	}
	d.backend.executors = work.SortedIndex[executor]{}
	for _, p := range d.profiles {
		p.target = 0
	}
	d.allocator.conclude(d.failure)
}
