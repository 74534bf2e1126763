package spark

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A driver runs the application's program: it submits stages and gives their tasks to executors.
// Every event ends with advance, which does whatever has become possible.
type driver struct {
	*settings
	framework *framework
	clock     *sim.Clock
	job       *am.Job
	allocator *allocator // nil while no AM is registered

	stages    []stage
	progress  *work.Progress // begun once the program runs
	profiles  []*profile
	executors am.ByContainer[executor]
	// nodeOutputs are the tasks whose output a node's shuffle service keeps.
	nodeOutputs map[model.NodeID][]*task

	submitted  sim.Time
	gate       sim.Timer // ends the wait for the first executors
	registered int       // executors, ever
	over       bool
	failure    string // why the program failed, if it did
	scaler     scaler
}

func newDriver(f *framework, job *am.Job, s *settings, submitted sim.Time) *driver {
	d := &driver{settings: s, framework: f, clock: f.env.Clock, job: job, submitted: submitted}
	d.planStages(work.Stages(job.App))
	d.initTimer(&d.gate, d.startProgram)
	d.scaler.init(d)
	return d
}

// initTimer prepares a timer for an event of the driver's.
func (d *driver) initTimer(t *sim.Timer, event func()) {
	work.InitTimer(t, d.job.ID, sim.Func(func() {
		event()
		d.advance()
	}))
}

// attach lets the driver go on, now that an AM is registered.
func (d *driver) attach(a *allocator) {
	d.allocator = a
	if d.over {
		a.conclude(d.failure)
		return
	}
	now := d.clock.Now()
	if len(d.profiles) > 0 && !d.profiles[0].inUse {
		d.profiles[0].use(d.initialExecutors)
	}
	switch {
	case d.progress.Begun() || d.gateExecutors == 0 || len(d.profiles) == 0:
		d.startProgram()
	case d.clusterMode:
		d.clock.Set(&d.gate, now+d.gateTimeout)
	default: // a client has been counting since it submitted
		d.clock.Set(&d.gate, max(now, d.submitted+d.gateTimeout))
	}
	d.advance()
}

// detach is called when the AM has ended, and its executors with it.
func (d *driver) detach() {
	d.allocator = nil
	for _, p := range d.profiles {
		for _, e := range slices.Backward(slices.Collect(p.executors.All())) {
			d.lose(e, false)
		}
	}
	d.stopTimers()
}

func (d *driver) stopTimers() {
	d.clock.Cancel(&d.gate)
	d.clock.Cancel(&d.scaler.timer)
	d.progress.Pause()
	for i := range d.stages {
		d.clock.Cancel(&d.stages[i].timer)
	}
}

func (d *driver) startProgram() {
	d.clock.Cancel(&d.gate)
	d.progress.Run(func(stage int) {
		d.begin(&d.stages[stage])
		d.advance()
	})
}

func (d *driver) advance() {
	switch {
	case d.over || d.allocator == nil:
	case d.failure != "" || d.progress.Done():
		d.stop()
	default:
		d.dispatch()
		d.scaler.review()
	}
}

// stop ends the SparkContext, which tells its executors to exit.
func (d *driver) stop() {
	d.over = true
	d.stopTimers()
	for _, p := range d.profiles {
		p.target = 0
		for e := range p.executors.All() {
			e.shutDown()
		}
		p.executors = work.SortedIndex[executor]{}
	}
	d.allocator.conclude(d.failure)
}

// dispatch fills free slots, stage by stage in order of priority (FIFOSchedulingAlgorithm).
func (d *driver) dispatch() {
	for s := nextToOffer(d.profiles, -1); s != nil; s = nextToOffer(d.profiles, s.index) {
		p := s.profile
		for s.pending() > 0 && p.offers.Len() > 0 && s.hasSlot() {
			d.launch(s.nextTask(), p.takeSlot(p.offers.First()))
		}
		d.launchCopies(s)
		p.backlog.update(s)
	}
}

func (d *driver) launch(t *task, slot *slot) {
	s, e := t.stage, slot.executor
	lasts, fails := d.framework.luck.Draw(t.work, e.container.ID.AttemptID, s.index, int(t.index), int(t.tries))
	t.tries++
	slot.occupy(t)
	slot.fails = fails
	e.container.Shell.RunTask(model.Work{Length: lasts}, &slot.timer)
	if d.speculation != nil {
		d.checkStragglersSoon(s)
	}
}

// taskEnded is the end of the attempt in a slot.
func (d *driver) taskEnded(slot *slot) {
	t, fails := slot.task, slot.fails
	slot.vacate()
	if fails {
		d.retry(t, true)
		return
	}
	s := t.stage
	s.done++
	d.clock.Achieve()
	d.allocator.failuresInARow = 0
	d.keepOutput(t, slot.executor)
	if d.speculation != nil {
		d.noteSuccess(t, d.clock.Now()-slot.started)
	}
	if s.done == s.Tasks {
		d.complete(s)
	}
}

// retry queues a task again, unless a copy of it still runs (TaskSetManager.handleFailedTask).
func (d *driver) retry(t *task, counts bool) {
	s := t.stage
	if counts {
		t.failures++
		if int(t.failures) >= d.maxTaskFailures && d.failure == "" {
			d.failure = fmt.Sprintf("task %d of stage %s failed %d times (spark.task.maxFailures)", t.index, s.Name, t.failures)
		}
	}
	if t.slot == nil {
		s.withdrawCopy(t)
		s.again = append(s.again, t)
		d.submit(s)
	}
}
