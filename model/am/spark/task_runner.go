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
	copying    bool
	outcome    outcome
	fetch      fetchFailure
	work       sim.Time // at the usual speed
	lasts      sim.Time // with its luck
	expected   sim.Time // and with its node's speed, but by itself; 0 until it computes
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
	if p.everDone && !s.speculative {
		d.app.Account.Lose(p.work())
	}
	if fails {
		s.outcome = threw
	}
	s.lasts = lasts
	if p.row.ShuffleMB == 0 {
		s.compute()
		return
	}
	s.copying = true
	fetch := d.outputs.locate(stage, p.row.ShuffleMB, e.container.Node)
	e.container.Shell.RunTask(model.Work{Fetch: fetch, Use: d.framework.env.UseOf(e.container.ID.App)}, &s.running)
}

// copied fails the attempt if any of its input was lost while it fetched.
func (s *slot) copied() {
	s.copying = false
	s.fetch = s.executor.driver.outputs.fetch(s.task.set.stage, int(s.task.number))
	if s.fetch.stage != nil {
		s.failToFetch()
	} else {
		s.compute()
	}
}

func (s *slot) compute() {
	shell, work := s.executor.container.Shell, s.ownWork()
	s.expected = shell.Estimate(work)
	shell.RunTask(work, &s.running)
}

// ownWork returns what the attempt does once it has its input. The warm-up is a wait, and what is computed again takes its own cores.
func (s *slot) ownWork() model.Work {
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
	work.Length, work.Fetch = s.lasts, model.Fetch{}
	work.VCores = env.UncountedVCores(row, max(1, int32(e.profile.size.VCores)/int32(len(e.slots))))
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
	if s.copying {
		s.copied()
		return
	}
	if s.outcome == succeeded {
		for _, b := range s.recomputed {
			d.cache(b, e)
		}
		d.cache(block{t.set.stage, t.partition()}, e)
	}
	d.scheduler.statusUpdate(s, s.outcome)
	d.settle()
}
