package results

import (
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// gangWaitOf returns an application's GangWait. The tasks of a gang begin only once all its members are launched,
// so it was whole when its first stage began.
func gangWaitOf(a *App, traced *traces.App, stages []model.Stage) sim.Time {
	if a.Type != traces.Gang || len(traced.Tasks) == 0 || a.Submitted == sim.Never {
		return sim.Never
	}
	if len(stages) == 0 && a.Cancelled {
		return a.Finished - a.Submitted
	}
	if len(stages) == 0 {
		return sim.Never
	}
	whole := stages[0].From
	for _, stage := range stages {
		whole = min(whole, stage.From)
	}
	return whole - a.Submitted
}

// HasGangs reports whether the measure GangWait applies to any of the applications.
func (s *AppStats) HasGangs() bool { return s.GangWait.Count+s.GangWait.Missing > 0 }
