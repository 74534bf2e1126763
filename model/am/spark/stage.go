package spark

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A stage is a set of tasks, and the driver's record of them.
type stage struct {
	work.Stage
	index    int
	profile  *profile // nil for the driver's own stage
	shuffles bool     // later stages fetch its output

	submitted   bool      // it has tasks to run or running, for the first time or because its output is missed
	readersLeft int       // children that have yet to finish
	timer       sim.Timer // the next look for stragglers

	tasks   []task  // made at submission
	next    int     // the first of them that has never been launched
	again   []*task // to be launched again
	done    int
	running int // attempts

	durations    []sim.Time // of its successes, sorted; kept only for speculation
	speculatable []*task
}

type task struct {
	stage                  *stage
	work                   sim.Time
	index, tries, failures int32
	copies                 int8 // attempts that are running
	done                   bool
}

func (s *stage) pending() int { return len(s.tasks) - s.next + len(s.again) }

// hasSlot reports whether the stage's rows let one more task run. Under static allocation, a stage whose
// tasks are wider than the rest shares their executors.
func (s *stage) hasSlot() bool {
	slots := int(s.Rows[0].Slots)
	return slots == 0 || s.running < slots*s.profile.running
}

// isRead reports whether every stage that needs this one's output has had it.
func (s *stage) isRead() bool { return s.readersLeft == 0 }

// nextTask takes a pending task. Like Spark it takes the one queued last for a retry first.
func (s *stage) nextTask() *task {
	if last := len(s.again) - 1; last >= 0 {
		t := s.again[last]
		s.again = s.again[:last]
		return t
	}
	s.next++
	return &s.tasks[s.next-1]
}

func (d *driver) planStages(plan []work.Stage) {
	d.stages, d.progress = make([]stage, len(plan)), work.NewProgress(d.clock, d.job.ID, plan)
	// The last stage has the default profile, which comes first. An imported trace ends with a row for that.
	if len(plan) > 0 {
		d.profileFor(plan[len(plan)-1].Rows)
	}
	for i := range plan {
		s := &d.stages[i]
		s.Stage, s.index, s.readersLeft = plan[i], i, len(plan[i].Children)
		d.initTimer(&s.timer, func() { d.checkStragglers(s) })
		if s.Name == sparkconf.DriverStage {
			for _, row := range s.Rows {
				plan[i].Delay += sim.Time(row.DurationMs) * sim.Time(row.Count)
			}
			continue
		}
		s.profile = d.profileFor(s.Rows)
		s.shuffles = len(s.Children) > 0 && !strings.HasPrefix(s.Name, sparkconf.ResultPrefix)
	}
	d.sizeProfiles()
}

// begin is called when the program has come to a stage.
func (d *driver) begin(s *stage) {
	if s.profile == nil {
		d.complete(s)
		return
	}
	s.tasks = make([]task, 0, s.Tasks)
	for _, row := range s.Rows {
		for range row.Count {
			s.tasks = append(s.tasks, task{stage: s, work: sim.Time(row.DurationMs), index: int32(len(s.tasks))})
		}
	}
	d.scaler.initializing = false
	d.submit(s)
}

// submit makes a stage runnable or, if its pending tasks miss some input, submits the stages that
// must make that again (DAGScheduler.submitStage). Tasks that already run have fetched theirs.
func (d *driver) submit(s *stage) {
	s.submitted = true
	if s.profile.use(d.initialExecutors) && d.allocator != nil {
		d.allocator.hurry()
	}
	hasInput := true
	for _, i := range s.Parents {
		if parent := &d.stages[i]; s.pending() > 0 && parent.shuffles && parent.done < parent.Tasks {
			hasInput = false
			if !parent.submitted {
				d.submit(parent)
			}
		}
	}
	d.setRunnable(s, hasInput)
}

func (d *driver) setRunnable(s *stage, runnable bool) {
	at, listed := slices.BinarySearchFunc(d.runnable, s, func(a, b *stage) int { return cmp.Compare(a.index, b.index) })
	if runnable && !listed {
		d.runnable = slices.Insert(d.runnable, at, s)
	} else if listed && !runnable {
		d.runnable = slices.Delete(d.runnable, at, at+1)
	}
}

func (d *driver) complete(s *stage) {
	s.submitted, s.durations = false, nil
	d.clock.Cancel(&s.timer)
	d.setRunnable(s, false)
	if d.progress.Finish(s.index) {
		for _, i := range s.Parents {
			d.stages[i].readersLeft--
		}
	}
	for _, i := range s.Children {
		if child := &d.stages[i]; child.submitted {
			d.submit(child)
		}
	}
	d.scaler.reconsiderIdle()
}
