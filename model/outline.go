package model

import "yarnsim/sim"

// An Outline is what a user can say of an application before it runs, and YARN has no field for. It is there for
// policies of research, and gives away no task's duration.
type Outline struct {
	Deadline sim.Time // when it should have finished, or sim.EndOfTime
	Estimate sim.Time // how long it is expected to run once it has its room, or 0
	// Stages lists them in the order of the trace. It makes the list anew each time.
	Stages func() []StageOutline
}

// A StageOutline is the tasks that share a stage's name.
type StageOutline struct {
	Name  string
	After []string // the stages that it waits for
	Tasks int
	Size  Resource // of the largest task, or for Spark of its executor, before rounding
}
