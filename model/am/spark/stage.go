package spark

import (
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

	submitted   bool // it has tasks to run or running, for the first time or because its output is missed
	runnable    bool // it is submitted, and its pending tasks have all their input
	lost        lostInputs
	readersLeft int         // children that have yet to finish
	counted     backlog     // what its profile's backlogIndex holds for it
	pinned      []*executor // those that an idleIndex has set aside until its output is read

	tasks   []task  // made at submission
	next    int     // the first of them that has never been launched
	again   []*task // to be launched again
	done    int
	running work.SortedIndex[slot] // its attempts, by executor and slot

	// These serve only speculation.
	timer        sim.Timer              // the next look for stragglers
	durations    medianIndex            // of its successes
	speculatable work.SortedIndex[task] // in the order in which they were marked
}

type task struct {
	stage                  *stage
	work                   sim.Time
	slot                   *slot // where it runs, or nil. A second attempt is that slot's twin.
	mark                   int64 // its key among the speculatable tasks, or 0
	index, tries, failures int32
}

func (s *stage) pending() int { return len(s.tasks) - s.next + len(s.again) }

// hasSlot reports whether the stage's rows let one more task run. Under static allocation, a stage whose
// tasks are wider than the rest shares their executors.
func (s *stage) hasSlot() bool {
	slots := int(s.Rows[0].Slots)
	return slots == 0 || s.running.Len() < slots*s.profile.running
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
	d.stages = make([]stage, len(plan))
	d.progress = work.NewProgress(d.clock, d.job.ID, plan)
	// The last stage has the default profile, which comes first. An imported trace ends with a row for that.
	if len(plan) > 0 {
		d.profileFor(plan[len(plan)-1].Rows)
	}
	for i := range plan {
		s := &d.stages[i]
		s.Stage = plan[i]
		s.index = i
		s.readersLeft = len(s.Children)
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
	if !s.profile.inUse {
		s.profile.use(d.initialExecutors)
		if d.allocator != nil {
			d.allocator.hurry()
		}
	}
	s.runnable = s.pending() == 0 || s.lost.count == 0
	if !s.runnable {
		d.submitLostInputs(s)
	}
	s.profile.backlog.update(s)
}

// complete ends a stage whose tasks are all done, for the first time or after a loss of output.
func (d *driver) complete(s *stage) {
	s.submitted = false
	s.runnable = false
	s.durations = medianIndex{}
	d.clock.Cancel(&s.timer)
	if d.progress.Finished(s.index) {
		d.restoreOutput(s)
	} else {
		d.progress.Finish(s.index)
		for _, i := range s.Parents {
			d.stages[i].noteReader()
		}
	}
	d.scaler.reconsiderIdle()
}
