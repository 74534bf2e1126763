package results

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

func TestBoundedSlowdownDividesByTenSecondsOrMore(t *testing.T) {
	for _, c := range []struct {
		duration, path sim.Time
		want           float64
	}{{90_000, 30_000, 3}, {25_000, 100, 2.5}, {25_000, 0, 2.5}, {6000, 1000, 1}} {
		a := &App{State: Finished, Submitted: 500, Finished: 500 + c.duration, CriticalPath: c.path}
		if got, has := BoundedSlowdown.Of(a); !has || got != c.want {
			t.Errorf("%v for a critical path of %v gives %v, want %v", c.duration, c.path, got, c.want)
		}
	}
}

func TestAGangWaitsUntilItIsFirstWhole(t *testing.T) {
	traced := &traces.App{Tasks: []traces.Tasks{{Count: 2}}}
	stages := []model.Stage{{From: 7000}, {From: 4000}}
	for name, c := range map[string]struct {
		app    App
		traced *traces.App
		stages []model.Stage
		want   Distribution
	}{
		"finished":         {App{Type: traces.Gang, State: Finished}, traced, stages, Distribution{Count: 1, Max: 3000}},
		"failed later":     {App{Type: traces.Gang, State: Failed}, traced, stages, Distribution{Count: 1, Max: 3000}},
		"cancelled before": {App{Type: traces.Gang, State: Killed, Cancelled: true}, traced, nil, Distribution{Count: 1, Max: 8000}},
		"deadlocked":       {App{Type: traces.Gang, State: "RUNNING"}, traced, nil, Distribution{Missing: 1}},
		"without tasks":    {App{Type: traces.Gang, State: Finished}, &traces.App{}, nil, Distribution{}},
		"of another type":  {App{Type: traces.Generic, State: Failed}, traced, stages, Distribution{}},
	} {
		a := &c.app
		a.Submitted, a.Finished = 1000, 9000
		a.GangWait = gangWaitOf(a, c.traced, c.stages)
		if got := GangWait.Over([]*App{a}); got.Count != c.want.Count || got.Missing != c.want.Missing || got.Max != c.want.Max {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
