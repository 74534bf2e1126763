package generic

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A stage is the rows that share a name. It is asked for once the stages before it are done.
type stage struct {
	rows      []*row
	first     int   // its first row with tasks left, which orders stages that become ready together
	left      int64 // tasks
	blockers  int   // earlier stages with tasks left
	followers []*stage
	resumed   bool // an earlier attempt began it, and left containers
}

// plan sorts the rows into groups and stages, and finds the stages that can begin.
func (a *attempt) plan() []row {
	type groupKey struct {
		stage, label string
		size         model.Resource
		execution    traces.Execution
		placement    string
	}
	env, tasks := a.master.Env, a.master.Job.App.Tasks
	rows, groups, byName := make([]row, len(tasks)), map[groupKey]*group{}, map[string]*stage{}
	var stages []*stage
	for i := range tasks {
		r := &rows[i]
		r.Tasks, r.index = &tasks[i], i
		key := groupKey{r.Stage, r.Label, a.sizeOf(r.Tasks), r.Execution, r.PlacementKey()}
		r.group = groups[key]
		if r.group == nil {
			r.group = &group{ask: model.Ask{Priority: int32(len(a.groups) + 1), ExecutionType: am.ExecutionOf(r.Tasks), Size: key.size, Label: key.label, Stage: r.Stage}}
			r.group.ask.Scheduling = a.master.SchedulingRequest(r.Tasks)
			groups[key], a.groups = r.group, append(a.groups, r.group)
		}
		if r.Count == a.done[i] {
			continue
		}
		r.stage = byName[r.Stage]
		if r.stage == nil {
			r.stage = &stage{first: i}
			byName[r.Stage], stages = r.stage, append(stages, r.stage)
		}
		r.hosts, r.racks = env.Places(r.Tasks)
		r.stage.rows, r.stage.left = append(r.stage.rows, r), r.stage.left+int64(r.Count-a.done[i])
	}
	a.open = len(stages)
	for _, s := range stages {
		for _, name := range s.rows[0].After {
			if earlier := byName[name]; earlier != nil {
				earlier.followers, s.blockers = append(earlier.followers, s), s.blockers+1
			}
		}
		if s.blockers == 0 {
			a.ready = append(a.ready, s)
		}
	}
	return rows
}

func (a *attempt) stageDone(s *stage) {
	a.open--
	for _, next := range s.followers {
		next.blockers--
		if next.blockers == 0 {
			a.ready = append(a.ready, next)
		}
	}
}

// advance asks for the stages that have become ready, and finishes when none is left.
func (a *attempt) advance() {
	m := a.master
	if len(a.ready) > 1 {
		slices.SortFunc(a.ready, func(x, y *stage) int { return cmp.Compare(x.first, y.first) })
	}
	for _, s := range a.ready {
		if delay := sim.Time(s.rows[0].DelayMs); delay > 0 && !s.resumed {
			m.Post(delay, stageDueEvent{a, s})
		} else {
			a.begin(s)
		}
	}
	a.ready = a.ready[:0]
	if a.open == 0 {
		m.Finish(model.FinalSucceeded, "")
	}
}

// A stageDueEvent is the end of the delay before a stage.
type stageDueEvent struct {
	attempt *attempt
	stage   *stage
}

func (e stageDueEvent) Fire() { e.attempt.begin(e.stage) }

func (a *attempt) begin(s *stage) {
	for _, r := range s.rows {
		a.ask(r, r.Count-a.done[r.index]-r.kept)
	}
}
