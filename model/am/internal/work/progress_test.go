package work

import (
	"maps"
	"testing"

	"yarnsim/sim"
	"yarnsim/traces"
)

func TestAStageIsDueItsDelayAfterItsLastParentFirstFinishes(t *testing.T) {
	clock := sim.NewClock()
	progress := NewProgress(clock, 0, Stages(&traces.App{Tasks: []traces.Tasks{
		{Stage: "left", Count: 1},
		{Stage: "right", Count: 1},
		{Stage: "join", Count: 1, After: []string{"left", "right"}, DelayMs: 50},
	}}))
	dueAt := map[int]sim.Time{}
	progress.Run(func(stage int) { dueAt[stage] = clock.Now() })
	clock.At(100, 0, 0, func() { progress.Finish(0) })
	clock.At(200, 0, 0, func() { progress.Finish(0) })
	clock.At(300, 0, 0, func() { progress.Finish(1) })
	for clock.Step(1000) {
	}
	if want := (map[int]sim.Time{0: 0, 1: 0, 2: 350}); !maps.Equal(dueAt, want) {
		t.Errorf("the stages were due at %v, want %v", dueAt, want)
	}
	if !progress.Finished(0) || progress.Finished(2) || progress.Done() {
		t.Error("only the parents should have finished")
	}
}
