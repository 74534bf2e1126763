// Package work holds what the frameworks that keep their containers have in common: an application's
// rows as a graph of stages, the luck of its tasks, and timers that run before its heartbeat.
package work

import (
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Stage is the rows of an application that share a name.
type Stage struct {
	Name              string
	Rows              []*traces.Tasks
	Tasks             int
	Delay             sim.Time // the longest of its rows'
	Parents, Children []int
	Edges             []traces.EdgeKind // how it takes its input from each of Parents
	Uncaches          []int             // the stages that Plan.Uncaches names
	Plan              traces.StagePlan  // Caches is also set if another stage reads this one by a cache edge
}

// Stages returns an application's stages in order of first appearance.
func Stages(app *traces.App) []Stage {
	var stages []Stage
	index := map[string]int{}
	for i := range app.Tasks {
		row := &app.Tasks[i]
		n, known := index[row.Stage]
		if !known {
			n = len(stages)
			index[row.Stage] = n
			stages = append(stages, Stage{Name: row.Stage, Edges: app.EdgeKinds(row)})
			if row.Plan != nil {
				stages[n].Plan = *row.Plan
			}
		}
		s := &stages[n]
		s.Rows = append(s.Rows, row)
		s.Tasks += int(row.Count)
		s.Delay = max(s.Delay, sim.Time(row.DelayMs))
	}
	for child := range stages {
		for _, name := range stages[child].Plan.Uncaches {
			stages[child].Uncaches = append(stages[child].Uncaches, index[name])
		}
		// A checked trace gives all rows of a stage the same list.
		for i, name := range stages[child].Rows[0].After {
			parent := index[name]
			stages[child].Parents = append(stages[child].Parents, parent)
			stages[parent].Children = append(stages[parent].Children, child)
			if stages[child].Edges[i] == traces.Cache {
				stages[parent].Plan.Caches = true
			}
		}
	}
	return stages
}

// InitTimer prepares a timer that runs just before the heartbeats of its millisecond. One that ranked
// with the application's heartbeat would come before or after it, depending on whether that had slept.
func InitTimer(t *sim.Timer, app model.AppID, handler sim.Handler) {
	t.Init(model.MasterStep-1, uint64(app), handler)
}

// OwnFault reports whether a container's exit counts against its application, rather than the cluster.
func OwnFault(exit model.ExitStatus) bool {
	return exit == model.ExitFailure || exit == model.ExitExceededMemory || exit == model.ExitInvalid
}

// Luck decides which attempts at a task fail or straggle.
type Luck struct {
	seed                       uint64
	failure, straggler, factor float64
}

// NewLuck reads the chances. By default all attempts go well.
func NewLuck(settings *model.Settings, seed uint64) Luck {
	within := func(key string, fallback, least, most float32) float64 {
		value := settings.Float(key, fallback)
		if value < least || value > most {
			settings.Refuse(key, "must be from %g to %g, not %g", least, most, value)
		}
		return float64(value)
	}
	return Luck{
		seed:      seed,
		failure:   within("yarnsim.task.failure-probability", 0, 0, 1),
		straggler: within("yarnsim.task.straggler-probability", 0, 0, 1),
		factor:    within("yarnsim.task.straggler-factor", 5, 1, 1000),
	}
}

// Draw returns how long an attempt at some work lasts, and whether it ends by failing part of the way.
func (l Luck) Draw(work sim.Time, attempt model.AttemptID, stage, task, try int) (lasts sim.Time, fails bool) {
	if l.failure == 0 && l.straggler == 0 {
		return work, false
	}
	random := sim.Stream(l.seed, "task luck", uint64(attempt.App), uint64(attempt.Attempt), uint64(stage), uint64(task), uint64(try))
	scale := 1.0
	if random.Float64() < l.straggler {
		scale = l.factor
	}
	fails = random.Float64() < l.failure
	if fails {
		scale *= random.Float64()
	}
	return sim.Time(float64(work) * scale), fails
}
