package spark

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

// networkTimeout is how long the driver waits for a silent executor (spark.network.timeout).
const networkTimeout = 120 * sim.Second

// A profile is one shape of executor (a ResourceProfile), and the executors of that shape.
type profile struct {
	size   model.Resource
	label  string
	peakMB int32
	slots  int

	inUse     bool
	target    int                        // how many executors the driver wants
	toAdd     int                        // the next step of dynamic allocation
	executors work.SortedIndex[executor] // starting or running, in order of arrival
	running   int                        // those that have registered
	offers    work.SortedIndex[executor] // those with a free slot, in turn
	busy      int                        // slots
	backlog   backlogIndex
	idle      idleIndex // empty under static allocation
}

// use gives a profile its first target.
func (p *profile) use(initial int) {
	p.inUse = true
	p.target = initial
	p.toAdd = 1
}

// profileFor returns the profile that fits all rows of a stage. Only dynamic allocation can have several.
func (d *driver) profileFor(rows []*traces.Tasks) *profile {
	var wanted profile
	for _, row := range rows {
		wanted.size = wanted.size.Max(d.framework.env.Size(row))
		wanted.peakMB = max(wanted.peakMB, row.PeakMemoryMB)
	}
	wanted.label = cmp.Or(d.label, rows[0].Label, d.framework.defaults.executorLabel)
	wanted.slots = int(rows[0].Slots)
	for _, p := range d.profiles {
		if d.dynamic == nil || p.size == wanted.size && p.label == wanted.label && p.slots == wanted.slots {
			p.size = p.size.Max(wanted.size)
			p.peakMB = max(p.peakMB, wanted.peakMB)
			if p.slots > 0 && (wanted.slots == 0 || wanted.slots > p.slots) {
				p.slots = wanted.slots // a stage with fewer keeps to those by itself
			}
			return p
		}
	}
	d.profiles = append(d.profiles, &wanted)
	return &wanted
}

// sizeProfiles applies the properties, which size only the default profile, and counts the slots.
func (d *driver) sizeProfiles() {
	gpu := slices.Index(d.framework.env.Config.ResourceTypes, sparkconf.GPU)
	for i, p := range d.profiles {
		if i == 0 {
			p.size = d.resize(p.size)
		}
		if p.slots > 0 { // its rows say
			p.slots = min(p.slots, int(p.size.VCores))
			continue
		}
		var gpus int64
		if gpu >= 0 {
			gpus = p.size.Amount(2 + gpu)
		}
		p.slots = max(1, d.slots(p.size.VCores, gpus))
	}
}

// takeSlot takes a slot of an executor on offer, which then goes to the end of the offers and leaves its
// turn to the first. Spark also spreads tasks over its executors, though in a random order.
func (p *profile) takeSlot(e *executor) *slot {
	first := p.offers.First()
	p.offers.Remove(first.turn)
	if first != e {
		first.turn = e.turn
		p.offers.Put(first.turn, first)
	}
	p.idle.remove(e)
	last := len(e.free) - 1
	taken := e.free[last]
	e.free = e.free[:last]
	e.turn = 0
	if len(e.free) > 0 {
		e.turn = p.offers.Append(e)
	}
	return taken
}

type executorState uint8

const (
	starting executorState = iota
	running
	silent // its process is dead, and the driver does not know yet
	gone
)

// An executor is the process in a container, and the driver's record of it.
type executor struct {
	driver    *driver
	profile   *profile
	container *model.Container
	state     executorState
	timer     sim.Timer // its registration; once silent, the driver's patience
	number    int64     // its key among its profile's executors
	turn      int64     // its key among the offers, or 0
	idleTurn  int64     // its key among the idle executors that wait

	slots       []slot // made when it registers
	free        []*slot
	idleSince   sim.Time
	outputs     []*task // whose shuffle output dies with it
	outputsRead int     // so many of the first of those are known to have been read
}

// A slot runs one attempt at a task.
type slot struct {
	executor *executor
	key      int64 // orders slots by their executor's arrival, and then within it
	task     *task // nil if it is free
	twin     *slot // runs the task's other attempt, if it has two
	started  sim.Time
	fails    bool
	timer    sim.Timer
}

func (d *driver) newExecutor(p *profile, c *model.Container) *executor {
	e := &executor{driver: d, profile: p, container: c}
	d.initTimer(&e.timer, e.timerFired)
	e.number = p.executors.Append(e)
	d.executors.Set(c, e)
	c.PeakMemoryMB = p.peakMB
	return e
}

func (e *executor) Launched(*model.Container) {
	if d := e.driver; e.state == starting {
		d.clock.Set(&e.timer, d.clock.Now()+d.job.Timing.ContainerLaunch)
	}
}

func (e *executor) Exited(c *model.Container) { e.Halted(c) }

// Halted freezes the executor's tasks. The driver learns why from the AM, which it asks at once, or
// gives up on it when it has been silent for too long.
func (e *executor) Halted(*model.Container) {
	d := e.driver
	if e.state == silent || e.state == gone {
		return
	}
	e.freeze(silent)
	if e.slots != nil {
		d.clock.Set(&e.timer, d.clock.Now()+networkTimeout)
		d.allocator.hurry()
	}
}

func (e *executor) freeze(state executorState) {
	e.state = state
	e.driver.clock.Cancel(&e.timer)
	for i := range e.slots {
		e.driver.clock.Cancel(&e.slots[i].timer)
	}
	e.profile.offers.Remove(e.turn)
	e.profile.idle.remove(e)
}

func (e *executor) timerFired() {
	d := e.driver
	if e.state == starting {
		e.register()
		return
	}
	d.allocator.master.Release(e.container)
	d.lose(e, true)
	d.loseNode(e.container.Node)
}

func (e *executor) register() {
	d, p := e.driver, e.profile
	e.state = running
	e.slots = make([]slot, p.slots)
	e.free = make([]*slot, p.slots)
	for i := range e.slots {
		s := &e.slots[i]
		s.executor = e
		s.key = work.PairKey(int(e.number), i)
		e.free[i] = s
		d.initTimer(&s.timer, func() { d.taskEnded(s) })
	}
	e.turn = p.offers.Append(e)
	p.running++
	d.scaler.noteIdle(e)
	d.scaler.reconsiderIdle()
	d.registered++
	if !d.progress.Begun() && d.registered >= d.gateExecutors {
		d.startProgram()
	}
}

func (e *executor) isIdle() bool { return e.state == running && len(e.free) == len(e.slots) }

// occupy begins an attempt at a task.
func (s *slot) occupy(t *task) {
	s.task = t
	s.started = s.executor.driver.clock.Now()
	s.twin = t.slot
	if s.twin != nil {
		s.twin.twin = s
	}
	t.slot = s
	t.stage.running.Put(s.key, s)
	s.executor.profile.busy++
}

// vacate ends the attempt in a slot, and offers the slot again if its executor lives.
func (s *slot) vacate() {
	e := s.executor
	e.driver.clock.Cancel(&s.timer)
	s.task.slot = s.twin
	if s.twin != nil {
		s.twin.twin = nil
	}
	s.task.stage.running.Remove(s.key)
	s.task = nil
	e.profile.busy--
	e.free = append(e.free, s)
	if len(e.free) == 1 && e.state == running {
		e.turn = e.profile.offers.Append(e)
	}
	if e.isIdle() {
		e.driver.scaler.noteIdle(e)
	}
}

// lose forgets an executor. Its tasks run again, and so do those whose output it kept.
func (d *driver) lose(e *executor, ownFault bool) {
	p := e.profile
	e.freeze(gone)
	p.executors.Remove(e.number)
	if e.slots != nil {
		p.running--
	}
	for i := range e.slots {
		if t := e.slots[i].task; t != nil {
			e.slots[i].vacate()
			d.retry(t, ownFault)
		}
	}
	d.loseOutputs(e.outputs)
	e.outputs = nil
}

// shutDown ends an executor with its application. One that has not registered cannot be told to.
func (e *executor) shutDown() {
	if d := e.driver; e.state == running {
		e.container.Shell.ExitAt(d.clock.Now(), model.ExitSuccess)
	} else {
		d.allocator.master.Release(e.container)
	}
	e.freeze(gone)
}
