package am

import (
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

func (e *Env) outlineOf(app *traces.App) model.Outline {
	outline := model.Outline{Deadline: sim.EndOfTime, Estimate: sim.Time(app.EstimateMs)}
	if app.DeadlineMs != nil {
		outline.Deadline = sim.Time(*app.DeadlineMs)
	}
	outline.Stages = func() []model.StageOutline { return e.stagesOf(app) }
	return outline
}

func (e *Env) stagesOf(app *traces.App) (stages []model.StageOutline) {
	index := map[string]int{}
	for i := range app.Tasks {
		row := &app.Tasks[i]
		if _, known := index[row.Stage]; !known {
			index[row.Stage] = len(stages)
			stages = append(stages, model.StageOutline{Name: row.Stage, After: row.After})
		}
		stage := &stages[index[row.Stage]]
		stage.Tasks += int(row.Count)
		stage.Size = stage.Size.Max(e.Size(row))
	}
	if _, hasMaps := index["map"]; hasMaps && app.Type == traces.MapReduce {
		if reduce, hasReduces := index["reduce"]; hasReduces {
			stages[reduce].After = []string{"map"} // which a trace need not say
		}
	}
	return stages
}
