package trial

import (
	"testing"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

func TestATrialIsDroppedOnceItCannotWin(t *testing.T) {
	s := &search{start: &state{runs: results.Runs{Result: &results.Result{Apps: []results.App{{ID: "a"}, {ID: "b", Submitted: sim.Minute}}}}}}
	minuteEach := score{time: results.Estimate{N: 1, Mean: float64(sim.Minute)}}

	w := s.newWatch(minuteEach)
	w.AppEnded(&model.AppReport{ID: 0, State: results.Finished, Finished: 30 * sim.Second})
	if w.IsHopeless(150 * sim.Second) {
		t.Error("it is dropped while it may still be as quick")
	}
	if !w.IsHopeless(3 * sim.Minute) {
		t.Error("it goes on after taking 150 s, against 120")
	}

	failing := minuteEach
	failing.incomplete = 1
	w = s.newWatch(failing)
	w.AppEnded(&model.AppReport{ID: 0, State: results.Failed})
	if w.IsHopeless(sim.Hour) {
		t.Error("it is dropped for its time, though the other has a failure")
	}
	w.AppEnded(&model.AppReport{ID: 1, State: results.Failed})
	if !w.IsHopeless(0) {
		t.Error("it goes on with more failures than the other")
	}
}
