package nm

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// sharingStep ranks the timers of processors and links: they run before those of the work that they complete.
const sharingStep = model.ContainerExit - 1

type taskPhase uint8

const (
	waiting taskPhase = iota // for its delay, or between two phases
	fetching
	computing
)

// A task is work that shares its node's link and cores with other work. It waits, fetches and computes, in that order.
type task struct {
	id        sim.RecordID
	node      *node
	container *container
	sibling   *task // the next of its container
	done      *sim.Timer
	use       *model.Use

	phase taskPhase
	began sim.Time // its phase
	mark  float64  // for use.Leave
	delay sim.Timer

	fetch *fetch // nil if it has none

	length  sim.Time // by itself, on this node
	cores   float64  // that it wants there
	counted bool     // it knows its cores
	share   int      // its place among the processor's, while it computes
}

func (c *container) newTask(work *model.Work, handle *model.Task) *task {
	n := c.node
	id, t := n.all.tasks.Add()
	t.id, t.node, t.container, t.done, t.use = id, n, c, &handle.Done, work.Use
	if work.Fetch.MB > 0 {
		t.fetch = t.newFetch(work.Fetch)
	}
	t.length = n.lengthToRun(work)
	t.counted = work.KnowsCores
	if t.counted {
		t.cores = work.Cores / n.speed() / n.stretchBySpeed(work)
	}
	t.sibling, c.tasks = c.tasks, t
	return t
}

// taskOf returns the task of a handle, or nil if its work shares nothing or has ended.
func (c *container) taskOf(handle *model.Task) *task {
	t := c.tasks
	for t != nil && t.done != &handle.Done {
		t = t.sibling
	}
	return t
}

func (t *task) clock() *sim.Clock { return t.node.all.clock }

func (t *task) begin(delay sim.Time) {
	if delay == 0 {
		t.Fire()
		return
	}
	t.delay.Init(sharingStep, t.node.rank(delayRank), t)
	t.clock().Set(&t.delay, t.clock().Now()+delay)
}

// Fire is the end of the delay.
func (t *task) Fire() {
	if t.fetch == nil {
		t.compute()
	} else {
		t.fetch.begin()
	}
}

// work returns its length as a number that can be counted up to.
func (t *task) work() float64 {
	if t.length == model.Endless {
		return math.Inf(1)
	}
	return float64(t.length)
}

func (t *task) compute() {
	if t.counted {
		t.enter(computing)
		t.node.machine().processor.add(t)
		return
	}
	if t.length != model.Endless {
		t.clock().Set(t.done, t.clock().Now()+t.length)
	}
	t.forget()
}

// computed is called by the processor when a task that it has slowed is done.
func (t *task) computed() {
	t.clock().Set(t.done, t.clock().Now())
	t.countComputing(float64(t.length))
	t.forget()
}

// end follows the firing of the owner's timer, or gives the work up.
func (t *task) end() {
	switch t.phase {
	case waiting:
		t.clock().Cancel(&t.delay)
	case fetching:
		t.fetch.abandon()
	case computing:
		t.countComputing(t.node.machine().processor.remove(t))
	}
	t.forget()
}

// progress returns how much of its length the task has done, and how long it has waited for cores meanwhile.
func (t *task) progress() (worked, lost sim.Time) {
	if t.phase != computing {
		return 0, 0
	}
	worked = sim.Time(t.node.machine().processor.worked(t))
	return worked, t.clock().Now() - t.began - worked
}

func (t *task) forget() {
	link := &t.container.tasks
	for *link != t {
		link = &(*link).sibling
	}
	*link = t.sibling
	if t.fetch != nil {
		t.node.all.fetches.Remove(t.fetch.id)
	}
	t.node.all.tasks.Remove(t.id)
}
