package results

import (
	"testing"

	"yarnsim/sim"
)

func resultOfOne(submitted, finished sim.Time) *Result {
	app := App{ID: "job", State: Finished, Submitted: submitted, AMAllocated: submitted, Finished: finished}
	if finished == sim.Never {
		app.State = "RUNNING"
	}
	const midnight = 1_773_100_800_000
	return &Result{Summary: Summary{OriginMs: midnight}, Apps: []App{app}}
}

func verdictOnBoth(t *testing.T, text string, smoothest, burstiest *Result) Verdict {
	t.Helper()
	smoothest.SetBurstiest(burstiest)
	targets, err := ParseTargets([]string{text})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := smoothest.Judge(targets)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts[0]
}

func TestATargetIsMetOrMissedOnlyUnderBothWorkloads(t *testing.T) {
	for _, c := range []struct {
		smoothest, burstiest sim.Time
		want                 string
		worse                sim.Time
		isMissedInBursts     bool
	}{
		{10_000, 20_000, "met: 10s to 20s over 1 application", 20_000, false},
		{10_000, 10_000, "met: 10s over 1 application", 10_000, false},
		{10_000, 40_000, "cannot tell: 10s to 40s over 1 application", 40_000, true},
		{40_000, 10_000, "cannot tell: 10s to 40s over 1 application", 40_000, false},
		{40_000, 50_000, "MISSED: 40s to 50s over 1 application", 50_000, false},
		{10_000, sim.Never, "cannot tell: 10s over 1 application, of which 1 failed or never finished", 10_000, true},
	} {
		r := resultOfOne(0, c.smoothest)
		v := verdictOnBoth(t, "max(duration) < 30s", r, resultOfOne(0, c.burstiest))
		if got := v.Word() + ": " + v.Detail(); got != c.want || *v.Value != float64(c.worse) || v.Met && v.CannotTell {
			t.Errorf("got %s, with %+v; want %s", got, v, c.want)
		}
		if got := r.MissingRun(v) == r.Burstiest; got != c.isMissedInBursts {
			t.Errorf("%s: the cause is looked for in the burstiest workload: %t", c.want, got)
		}
	}
}

func TestBothWorkloadsAreJudgedByTheSameApplicationsAndDeadlines(t *testing.T) {
	// The burstiest workload submits it after the target's hours, and after the time by which it should have ended.
	v := verdictOnBoth(t, "submitted=04:00..05:00: max(finish) < 06:00", resultOfOne(4*sim.Hour, 5*sim.Hour), resultOfOne(7*sim.Hour, 8*sim.Hour))
	if !v.CannotTell || v.Figure() != "-1h to 2h" {
		t.Errorf("got %s, with %s", v.Word(), v.Detail())
	}
}

func TestWorkThatOnlyTheBurstiestWorkloadLosesLeavesADoubt(t *testing.T) {
	for _, c := range []struct {
		lost, lostInBursts int
		want               Ruling
	}{{0, 0, Met}, {0, 1, CannotTell}, {1, 0, Missed}} {
		v := verdictOnBoth(t, "max(duration) < 30s", resultOfOne(0, 10_000), resultOfOne(0, 20_000))
		v.lose(c.lost, c.lostInBursts)
		if v.Ruling() != c.want {
			t.Errorf("%+v: got %s", c, v.Ruling())
		}
	}
}
