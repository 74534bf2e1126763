package model

import "yarnsim/sim"

// A Stage is the time in which the tasks of one stage worked, over all the application's attempts.
type Stage struct {
	Name     string
	From, To sim.Time
	// Tasks counts each try that began.
	Tasks int64

	latest *Container // in which a task began
}

// Stage returns the record of a stage, for the Work of its tasks.
func (a *Account) Stage(name string) *Stage {
	if a == nil {
		return nil
	}
	if last := len(a.stages) - 1; last >= 0 && a.stages[last].Name == name { // as it mostly is
		return a.stages[last]
	}
	stage := a.stagesByName[name]
	if stage == nil {
		if a.stagesByName == nil {
			a.stagesByName = map[string]*Stage{}
		}
		stage = &Stage{Name: name}
		a.stagesByName[name] = stage
		a.stages = append(a.stages, stage)
	}
	return stage
}

// NoteStageBegan is called when its process begins the work of a task.
func (c *Container) NoteStageBegan(stage *Stage, now sim.Time) {
	if stage.Tasks == 0 {
		stage.From = now
	}
	stage.Tasks++
	stage.To = now
	stage.latest = c
	c.activity.stage = stage
}

// NoteTaskEnded does nothing for a nil *Stage.
func (s *Stage) NoteTaskEnded(now sim.Time) {
	if s != nil {
		s.To = now
	}
}

func (a *Account) closeStages() (stages []Stage) {
	for _, stage := range a.stages {
		if stage.Tasks == 0 {
			continue
		}
		if running := &stage.latest.activity; running.tasks > 0 && running.stage == stage {
			stage.To = a.now()
		}
		stage.latest = nil
		stages = append(stages, *stage)
	}
	return stages
}
