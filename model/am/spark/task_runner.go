package spark

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A slot runs one attempt at a time.
type slot struct {
	attempt // its task is nil while the slot is free
	running model.Task
}

// An attempt is one run of a task.
type attempt struct {
	task        *task
	executor    *executor
	number      int64 // in order of launch, from 1
	started     sim.Time
	speculative bool

	arrived    bool // its executor was alive to begin it
	outcome    outcome
	fetch      fetchFailure
	work       sim.Time // at the usual speed
	expected   sim.Time // with its luck and its node's speed, but by itself
	recomputed []block
}

// run begins the attempt in a slot. The task reads all its input first, and computes again what is not cached.
func (s *slot) run() {
	e, t := s.executor, s.task
	d, stage, p := e.driver, t.set.stage, t.partition()
	if e.dead {
		return
	}
	s.arrived = true
	if stage.readsCache {
		s.recomputed = appendMissingBlocks(nil, stage, int(t.number), d.newWalk())
	}
	s.fetch = d.outputs.fetch(stage, int(t.number))
	for _, b := range s.recomputed {
		if s.fetch.stage == nil {
			s.fetch = d.outputs.fetch(b.stage, int(b.partition.number))
		}
	}
	if s.fetch.stage != nil {
		s.failToFetch()
		return
	}
	s.work = e.warmUpLeft() + workOf(s.recomputed) + p.work()
	lasts, fails := d.framework.luck.Draw(s.work, e.container.ID.AttemptID, stage.index, int(t.number), int(p.tries))
	p.tries++
	if fails {
		s.outcome = threw
	}
	work := s.workLasting(lasts)
	s.expected = e.container.Shell.Estimate(work)
	e.container.Shell.RunTask(work, &s.running)
}

// workLasting returns what the attempt hands its node. The warm-up is a wait, and what is computed again takes its own cores.
func (s *slot) workLasting(lasts sim.Time) model.Work {
	e, row := s.executor, s.task.partition().row
	env := e.driver.framework.env
	work := env.Work(e.container.ID.App, row)
	if work.KnowsCores && work.Length != s.work {
		cpu := float64(work.Cores * float64(work.Length))
		for _, b := range s.recomputed {
			cores, _ := env.Cores(b.partition.row)
			cpu += float64(cores * float64(b.partition.work()))
		}
		work.Cores = cpu / float64(s.work)
	}
	work.Length = lasts
	work.VCores = int32(max(1, int(e.profile.size.VCores)/len(e.slots)))
	if row.ShuffleMB > 0 {
		work.Fetch = e.driver.outputs.locate(s.task.set.stage, row.ShuffleMB, e.container.Node)
	}
	return work
}

// warmUpLeft returns how long a task that begins now waits for the classes that the executor's first task has it load.
func (e *executor) warmUpLeft() sim.Time {
	now := e.driver.clock.Now()
	if e.warmAt == 0 {
		e.warmAt = now + e.driver.warmUp
	}
	return max(0, e.warmAt-now)
}

// failToFetch fails at once if the driver knows that the output is lost, and else when the retries have run out.
func (s *slot) failToFetch() {
	d := s.executor.driver
	takes := sim.Time(1)
	if s.fetch.holder != nil {
		takes = max(takes, d.shuffle.fetchTimeout)
	}
	s.outcome = fetchFailed
	d.clock.Set(&s.running.Done, d.clock.Now()+takes)
}

// taskEnd is a slot as its timer sees it.
type taskEnd slot

func (end *taskEnd) Fire() {
	s := (*slot)(end)
	e, t := s.executor, s.task
	d := e.driver
	if s.outcome == succeeded {
		for _, b := range s.recomputed {
			d.cache(b, e)
		}
		d.cache(block{t.set.stage, t.partition()}, e)
	}
	d.scheduler.statusUpdate(s, s.outcome)
	d.settle()
}
