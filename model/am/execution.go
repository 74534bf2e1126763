package am

import (
	"strconv"

	"yarnsim/model"
	"yarnsim/traces"
)

// OpportunisticMapsKey says how many of every hundred maps a MapReduce job asks for as opportunistic.
const OpportunisticMapsKey = "mapreduce.job.num-opportunistic-maps-percent"

// ExecutionOf returns the type of container that a row asks for.
func ExecutionOf(row *traces.Tasks) model.ExecutionType {
	if row.Execution == traces.Opportunistic || row.Execution == traces.Promoted {
		return model.Opportunistic
	}
	return model.Guaranteed
}

// warnOfUnusedExecutionTypes tells of the first application that wants opportunistic containers and will get none, for each reason.
func (e *Env) warnOfUnusedExecutionTypes(workload *traces.Workload) {
	var asks, cannotAsk *traces.App
	sitePercent := e.Settings.Int(OpportunisticMapsKey, 0)
	for i := range workload.Apps {
		app := &workload.Apps[i]
		wants, unable := app.Type == traces.MapReduce && opportunisticPercent(app, sitePercent) > 0, false
		for k := range app.Tasks {
			if row := &app.Tasks[k]; row.Execution != traces.Guaranteed {
				wants, unable = true, unable || !canAskFor(app, row)
			}
		}
		if wants && asks == nil {
			asks = app
		}
		if unable && cannotAsk == nil {
			cannotAsk = app
		}
	}
	switch {
	case asks != nil && !model.AllocatesOpportunistic(e.Settings):
		e.Settings.Warn(model.OpportunisticKey, "is false, so application %q, and any other that asks for opportunistic containers, gets guaranteed ones", asks.ID)
	case cannotAsk != nil:
		e.Settings.Warn("execution_type", "counts only for the app_type generic, and as opportunistic for maps; "+
			"other tasks, such as some of application %q, get guaranteed containers", cannotAsk.ID)
	}
}

func opportunisticPercent(app *traces.App, ofSite int64) int64 {
	if own, err := strconv.ParseInt(app.Conf[OpportunisticMapsKey], 10, 64); err == nil {
		return own
	}
	return ofSite
}

func canAskFor(app *traces.App, row *traces.Tasks) bool {
	if app.Type == traces.MapReduce {
		return row.Stage != "reduce" && row.Execution == traces.Opportunistic
	}
	return app.Type == traces.Generic
}
