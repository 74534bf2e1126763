package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/internal/text/human"
)

// This file makes one verdict of a target's verdicts under several seeds, or on several drawn days.

// Odds are how a target fared on the drawn days that have an application for it.
type Odds struct {
	Days int `json:"days"`
	Met  int `json:"days_met"`
	// Needed is on how many of them it must be met.
	Needed int `json:"days_needed"`
	// Share is Met over one more than Days. A limit that k of n days keep is kept by a new day that often, and not k times in n.
	Share float64 `json:"share"`
	// Low and High are Clopper and Pearson's 95% interval, since other days would have given another count.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func oddsOf(met, days, needed int) *Odds {
	o := &Odds{Days: days, Met: met, Needed: needed, Share: ratio(float64(met), float64(days+1)), High: 1}
	if met > 0 {
		o.Low = tidy(distuv.Beta{Alpha: float64(met), Beta: float64(days - met + 1)}.Quantile(0.025))
	}
	if met < days {
		o.High = tidy(distuv.Beta{Alpha: float64(met + 1), Beta: float64(days - met)}.Quantile(0.975))
	}
	return o
}

// Range returns the interval in words.
func (o *Odds) Range() string { return human.Range(human.Percent(o.Low), human.Percent(o.High)) }

func (o *Odds) String() string {
	return fmt.Sprintf("met on %s of %s", human.Count(o.Met), human.Plural(o.Days, "day"))
}

// rounding keeps a product that is whole from passing for a hair more.
const rounding = 1e-9

// DaysNeeded returns on how many of some days a target must be met, for a share of days. Without a share that is all.
func DaysNeeded(share float64, days int) int {
	if share == 0 {
		return days
	}
	return min(days, int(math.Ceil(share*float64(days+1)-rounding)))
}

// LeastDays returns how many days it takes to show odds of a share.
func LeastDays(share float64) int {
	if share == 1 {
		return 1
	}
	return max(1, int(math.Ceil(share/(1-share)-rounding)))
}

// Ranked returns a target's verdicts from the best to the worst, without the days that have no application for it,
// and how many of them must be met.
func Ranked(verdicts []Verdict) (ranked []Verdict, needed int) {
	ranked = slices.DeleteFunc(slices.Clone(verdicts), func(v Verdict) bool { return v.Apps == 0 })
	slices.SortStableFunc(ranked, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Ruling(), b.Ruling()), cmp.Compare(min(1, a.Incomplete), min(1, b.Incomplete)),
			cmp.Compare(Reading{Value: a.Value}.figure(), Reading{Value: b.Value}.figure()))
	})
	if len(ranked) == 0 || ranked[0].Day == 0 || isOneDay(ranked) {
		return ranked, len(ranked)
	}
	return ranked, DaysNeeded(ranked[0].OnDays, len(ranked))
}

// Binding returns those of a target's verdicts that must be met, from the best to the worst.
func Binding(verdicts []Verdict) []Verdict {
	ranked, needed := Ranked(verdicts)
	return ranked[:needed]
}

// isOneDay reports whether several verdicts are of the same day, under several seeds.
func isOneDay(verdicts []Verdict) bool {
	return len(verdicts) > 1 && verdicts[0].Day == verdicts[1].Day
}

// Overall returns the verdict that decides: the worst of those that must be met. Over days it has the Odds.
func Overall(verdicts []Verdict) Verdict {
	ranked, needed := Ranked(verdicts)
	if len(ranked) == 0 {
		return verdicts[0]
	}
	deciding := ranked[needed-1]
	if deciding.Day > 0 && !isOneDay(verdicts) {
		met := len(slices.DeleteFunc(slices.Clone(ranked), func(v Verdict) bool { return !v.Met }))
		deciding.Odds = oddsOf(met, len(ranked), needed)
	}
	return deciding
}

// ByTarget returns the verdicts of each target, from those of each run.
func ByTarget[T any](runs []T, verdictsOf func(T) []Verdict) (byTarget [][]Verdict) {
	for _, run := range runs {
		for i, verdict := range verdictsOf(run) {
			if i == len(byTarget) {
				byTarget = append(byTarget, nil)
			}
			byTarget[i] = append(byTarget[i], verdict)
		}
	}
	return byTarget
}

// OverallRuling returns the worst ruling on any target.
func OverallRuling(byTarget [][]Verdict) Ruling {
	return WorstRuling(byTarget, func(verdicts []Verdict) Ruling { return Overall(verdicts).Ruling() })
}

// CheckDays refuses a target that has applications on too few of the drawn days for its odds.
func CheckDays(byTarget [][]Verdict) error {
	for _, verdicts := range byTarget {
		ranked, _ := Ranked(verdicts)
		switch first := verdicts[0]; {
		case len(ranked) == 0:
			return fmt.Errorf("target %q matches no application on any drawn day; what outlasts a day is counted only on the day that it began", first.Target)
		case len(ranked) < LeastDays(first.OnDays):
			return fmt.Errorf("target %q has applications on only %d of %s, and such odds take %d; raise --days",
				first.Target, len(ranked), human.Plural(len(verdicts), "drawn day"), LeastDays(first.OnDays))
		}
	}
	return nil
}
