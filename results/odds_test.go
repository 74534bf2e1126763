package results

import (
	"math"
	"testing"

	"yarnsim/sim"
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
	if !v.Met || v.Day != 4 || *v.Odds != (Odds{Days: 4, Met: 3, Needed: 3, Share: 0.6, Low: 0.19412, High: 0.993691}) {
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

// runsOf has one application, which takes so many seconds under each seed or on each day.
func runsOf(overDays bool, seconds ...float64) (r Runs) {
	for i, duration := range seconds {
		s := &Summary{}
		switch {
		case i == 0:
			r.Result = &Result{Apps: []App{{ID: "a", Queue: "root.q", State: Finished, Finished: sim.Time(1000 * duration)}}}
		case overDays:
			s.Day = i
			r.LaterApps = append(r.LaterApps, []AppTime{{ID: "a", Queue: "root.q", Duration: 1000 * duration}})
		default:
			r.Repeats = append(r.Repeats, []float64{1000 * duration})
		}
		r.Summaries = append(r.Summaries, s)
	}
	return r
}

func TestAGateFailsWhatIsWorseBeyondChance(t *testing.T) {
	for name, c := range map[string]struct {
		after                    []float64
		overDays, listed, passes bool
	}{
		"within the share":          {[]float64{109, 218, 436}, false, false, true},
		"over it under every seed":  {[]float64{140, 250, 470}, false, true, false},
		"far over it under one":     {[]float64{100, 200, 900}, false, true, true},
		"far over it on one day":    {[]float64{100, 200, 900}, true, true, false},
		"a little over it on a day": {[]float64{120, 200, 400}, true, false, true},
		"one does not complete":     {[]float64{100, 200, math.NaN()}, false, true, false},
	} {
		comparison := Comparison{Runs: []Runs{runsOf(c.overDays, 100, 200, 400), runsOf(c.overDays, c.after...)}}
		err := comparison.HoldQueues(0.1)
		if g := comparison.Gate; err != nil || g.Passed != c.passes || (len(g.Setbacks) > 0) != c.listed {
			t.Errorf("%s: got %+v, %v", name, g, err)
		}
	}
}

func TestAGateSeesWhatThePairsOfCountedApplicationsDoNot(t *testing.T) {
	bursty := func(meanMs float64) *Figures {
		q := QueueSummary{Queue: "root.q", Leaf: true}
		q.Duration = Distribution{Count: 1, Mean: meanMs}
		return &Figures{Queues: []QueueSummary{q}}
	}
	for name, change := range map[string]func(before, after *Runs){
		"a burst is slower": func(before, after *Runs) {
			before.Summaries[0].Burstiest, after.Summaries[0].Burstiest = bursty(100_000), bursty(120_000)
		},
		"a service from before the window fails": func(before, after *Runs) {
			for runs, state := range map[*Runs]string{before: "RUNNING", after: Failed} {
				runs.Result.Summary.MeasureFrom = 1
				runs.Result.Apps = append(runs.Result.Apps, App{ID: "s", Queue: "root.s", State: state, WarmUp: true})
			}
		},
	} {
		c := Comparison{Runs: []Runs{runsOf(false, 100), runsOf(false, 100)}}
		change(&c.Runs[0], &c.Runs[1])
		if err := c.HoldQueues(0.1); err != nil || c.Gate.Passed {
			t.Errorf("%s: got %+v, %v", name, c.Gate, err)
		}
	}
	apart := Comparison{Runs: []Runs{runsOf(false, 100), runsOf(false, 100)}}
	apart.Runs[1].Result.Apps[0].ID = "other"
	if apart.HoldQueues(0.1) == nil {
		t.Error("a gate judges runs that share nothing")
	}
}
