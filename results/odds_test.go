package results

import (
	"math"
	"testing"
)

// daysOf has a verdict for each figure, against a limit of 100. NaN is a day without an application.
func daysOf(share float64, figures ...float64) (verdicts []Verdict) {
	for i, figure := range figures {
		v := Verdict{Target: "t", OnDays: share, Day: i + 1, Met: true, Limit: 100}
		if !math.IsNaN(figure) {
			v.Apps, v.Value, v.Met = 1, &figure, figure < 100
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func TestOddsAllowForTheDayToCome(t *testing.T) {
	for _, c := range []struct {
		share        float64
		days, needed int
	}{{0.95, 19, 19}, {0.95, 38, 38}, {0.95, 39, 38}, {0.95, 40, 39}, {0.9, 99, 90}, {0.5, 9, 5}, {1, 50, 50}, {0, 50, 50}} {
		if got := DaysNeeded(c.share, c.days); got != c.needed {
			t.Errorf("odds of %v take %d of %d days, want %d", c.share, got, c.days, c.needed)
		}
	}
}

func TestTheWorstDayThatMustBeMetDecides(t *testing.T) {
	none := math.NaN()
	v := Overall(daysOf(0.6, 300, 10, none, 90, 20))
	if !v.Met || v.Day != 4 || *v.Odds != (Odds{Days: 4, Met: 3, Needed: 3, Share: 0.6}) {
		t.Errorf("got %+v, with %+v", v, v.Odds)
	}
	if v := Overall(daysOf(0, 300, 10, 90, 20)); v.Met || v.Day != 1 {
		t.Errorf("a target without odds gives %+v", v)
	}
	seeds := daysOf(0.5, 300, 10, 10)
	for i := range seeds {
		seeds[i].Day = 7
	}
	if v := Overall(seeds); v.Met || v.Odds != nil {
		t.Errorf("seeds pass for days: %+v", v)
	}
	if CheckDays([][]Verdict{daysOf(0.75, 1, 1, none, none)}) == nil || CheckDays([][]Verdict{daysOf(0.75, 1, 1, 1, none)}) != nil {
		t.Error("odds of three in four take three days that have an application")
	}
}

func TestAGateFailsWhatIsWorseBeyondChance(t *testing.T) {
	runs := func(durations ...float64) Runs {
		r := Runs{Result: &Result{Apps: []App{{ID: "a", Queue: "root.q", State: Finished, Finished: 100_000}}}}
		for _, seconds := range durations {
			r.LaterDays = append(r.LaterDays, []AppTime{{ID: "a", Queue: "root.q", Duration: 1000 * seconds}})
		}
		r.Result.Apps[0].WarmUp = true // the first day has nothing to count
		return r
	}
	for name, c := range map[string]struct {
		after          Runs
		listed, passes bool
	}{
		"within the share":      {runs(109, 218, 436), false, true},
		"over it on every day":  {runs(140, 250, 470), true, false},
		"over it on one day":    {runs(100, 200, 900), true, true},
		"one does not complete": {runs(100, 200, math.NaN()), true, false},
	} {
		comparison := Comparison{Runs: []Runs{runs(100, 200, 400), c.after}}
		comparison.HoldQueues(0.1)
		if g := comparison.Gate; g.Passed != c.passes || (len(g.Setbacks) > 0) != c.listed {
			t.Errorf("%s: got %+v", name, g)
		}
	}
}
