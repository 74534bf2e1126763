package nm

import (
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
	container *container
	sibling   *task // the next of its container
	done      *sim.Timer
	use       *model.Use

	phase taskPhase
	began sim.Time // its phase
	mark  float64  // for use.Leave
	delay sim.Timer

	fetch   model.Fetch
	in, out transfer // on its own node's link, and on the sender's

	length  sim.Time // by itself, on this node
	cores   float64  // that it wants there
	counted bool     // it knows its cores
	share   int      // its place among the processor's, while it computes
}

func (c *container) newTask(work *model.Work, handle *model.Task) *task {
	n := c.node
	id, t := n.all.tasks.Add()
	t.id, t.container, t.done, t.use = id, c, &handle.Done, work.Use
	t.fetch = work.Fetch
	t.length = n.lengthToRun(work)
	t.counted = work.KnowsCores
	if t.counted {
		t.cores = work.Cores / n.speed() / n.stretchBySpeed(work)
	}
	t.sibling, c.tasks = c.tasks, t
	handle.Record = id
	return t
}

func (t *task) clock() *sim.Clock { return t.container.node.all.clock }

func (t *task) begin(delay sim.Time) {
	if delay == 0 {
		t.Fire()
		return
	}
	t.delay.Init(sharingStep, t.container.node.rank(delayRank), t)
	t.clock().Set(&t.delay, t.clock().Now()+delay)
}

// Fire is the end of the delay.
func (t *task) Fire() {
	t.use.ShuffleMB += t.fetch.MB - t.fetch.RemoteMB // what lies on its own node takes no time
	if t.fetch.RemoteMB <= 0 {
		t.compute()
		return
	}
	t.enter(fetching)
	n := t.container.node
	n.machine().in.add(&t.in, t, t.fetch.RemoteMB)
	if t.fetch.SentMB > 0 {
		n.all.nodes[t.fetch.Sender].machine().out.add(&t.out, t, t.fetch.SentMB)
	}
}

// transferEnded is called by a link. The fetch is over when neither link has more to carry.
func (t *task) transferEnded() {
	if t.in.link == nil && t.out.link == nil {
		t.countFetch(t.fetch.RemoteMB)
		t.compute()
	}
}

// compute sets the owner's timer for the earliest end. The processor takes it back if it has to slow the task.
func (t *task) compute() {
	if t.length != model.Endless {
		t.clock().Set(t.done, t.clock().Now()+t.length)
	}
	if !t.counted {
		t.forget()
		return
	}
	t.enter(computing)
	t.container.node.machine().processor.add(t)
}

// computed is called by the processor when the work is done.
func (t *task) computed() {
	if !t.done.IsSet() {
		t.clock().Set(t.done, t.clock().Now())
	}
	t.countComputing(float64(t.length))
	t.forget()
}

// abandon ends the task before its work is done.
func (t *task) abandon() {
	switch t.phase {
	case waiting:
		t.clock().Cancel(&t.delay)
	case fetching:
		left := max(t.in.remove(), t.out.remove())
		t.countFetch(float64(t.fetch.RemoteMB * (1 - left)))
	case computing:
		t.countComputing(t.container.node.machine().processor.remove(t))
	}
	t.forget()
}

// progress returns how much of its length the task has done, and how long it has waited for cores meanwhile.
func (t *task) progress() (worked, lost sim.Time) {
	if t.phase != computing {
		return 0, 0
	}
	worked = sim.Time(t.container.node.machine().processor.worked(t))
	return worked, t.clock().Now() - t.began - worked
}

func (t *task) forget() {
	link := &t.container.tasks
	for *link != t {
		link = &(*link).sibling
	}
	*link = t.sibling
	t.container.node.all.tasks.Remove(t.id)
}
