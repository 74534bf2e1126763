package model

// A TaskID names a task of an application as the trace has it. The zero value names none.
type TaskID struct {
	Stage string
	// Number counts from 0 within the stage, in the order of the rows. Every try at a task has the same.
	Number int32
}

// LaunchedTask returns the one task that the container's process was launched for, if it has been launched.
func (c *Container) LaunchedTask() TaskID {
	if !c.activity.launched {
		return TaskID{}
	}
	return c.Task
}
