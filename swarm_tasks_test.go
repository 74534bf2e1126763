package yarnsim_test

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/traces"
)

// checkTasks holds that containers name tasks of the trace, and that those of a finished application name them all.
func (w *witness) checkTasks() error {
	ran := make([]map[model.TaskID]bool, len(w.workload.Apps))
	for i := range ran {
		ran[i] = map[model.TaskID]bool{}
	}
	for _, c := range w.ended {
		app := &w.workload.Apps[c.App]
		mayHaveOne := !c.IsAM && slices.Contains([]string{traces.Generic, traces.MapReduce, traces.Gang, traces.Service}, app.Type)
		if c.Task == (model.TaskID{}) && (!mayHaveOne || c.Exit != model.Succeeded) {
			continue
		}
		if row := rowOfTask(app, c.Task); !mayHaveOne || row == nil || row.PeakMemoryMB != c.PeakMB {
			return fmt.Errorf("a container of %s names the wrong task: %+v", app.ID, c)
		}
		if c.Exit == model.Succeeded || app.Type == traces.Gang { // a gang may finish before the RM hears of its members
			ran[c.App][c.Task] = true
		}
	}
	for _, report := range w.apps {
		app := &w.workload.Apps[report.ID]
		needsAll := app.Type == traces.Generic || app.Type == traces.Gang // the others may end a task without a container
		if got := len(ran[report.ID]); needsAll && report.State == "FINISHED" && int64(got) != app.TaskCount() {
			return fmt.Errorf("%s has finished, and %d of its %d tasks have run", app.ID, got, app.TaskCount())
		}
	}
	return nil
}

func rowOfTask(app *traces.App, task model.TaskID) *traces.Tasks {
	for i := range app.Tasks {
		row := &app.Tasks[i]
		if row.Stage != task.Stage {
			continue
		}
		if task.Number >= 0 && task.Number < row.Count {
			return row
		}
		task.Number -= row.Count
	}
	return nil
}
