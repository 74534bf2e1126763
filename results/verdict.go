package results

import (
	"math"

	"yarnsim/internal/text/human"
)

// A Verdict is what a target made of a result.
type Verdict struct {
	Target string `json:"target"`
	Met    bool   `json:"met"`
	// CannotTell says that it is met under one of the two workloads that fit the totals, and missed under the other. Met is then false.
	CannotTell bool    `json:"cannot_tell,omitempty"`
	Measure    Measure `json:"measure"`
	// Value is the statistic over the applications that have a figure, or nil if none has.
	// Like Limit it is in milliseconds, except for the slowdowns.
	Value *float64 `json:"value"`
	Limit float64  `json:"limit"`
	Apps  int      `json:"apps"`
	// Incomplete counts those among them that failed or never finished. Any such misses the target.
	Incomplete int `json:"incomplete"`
	// Lost counts, in a comparison, the applications of any scope that complete under the first scenario
	// and not under this one. Any such misses the target too.
	Lost int `json:"lost,omitempty"`
	// EstimatedShare is that of the run's Basis, so that a verdict is never quoted without it.
	EstimatedShare float64 `json:"estimated_share,omitempty"`
	// OnDays is the share of days on which the target asks to be met, or 0. Day is the drawn day that this verdict is of, if any.
	// A day may have no application for a target, and then counts neither way.
	OnDays float64 `json:"on_share_of_days,omitempty"`
	Day    int     `json:"day,omitempty"`
	// Odds is set in the Overall verdict of several days.
	Odds *Odds `json:"odds,omitempty"`
	// Smoothest and Burstiest are set if both workloads that fit the totals were run. Value and Incomplete are then the worse of theirs.
	Smoothest *Reading `json:"smoothest,omitempty"`
	Burstiest *Reading `json:"burstiest,omitempty"`
}

// A Reading is what a target made of one of the two workloads that fit the totals. Its fields are as in a Verdict.
type Reading struct {
	Met        bool     `json:"met"`
	Value      *float64 `json:"value"`
	Incomplete int      `json:"incomplete"`
}

// A Ruling is a verdict in a word. The worse is the greater.
type Ruling int

// The rulings.
const (
	Met Ruling = iota
	CannotTell
	Missed
)

// String returns the word as tables have it.
func (r Ruling) String() string { return [...]string{"met", "cannot tell", "MISSED"}[r] }

// WorstRuling returns the worst ruling on any of the items, or Met if there are none.
func WorstRuling[T any](items []T, of func(T) Ruling) (worst Ruling) {
	for _, item := range items {
		worst = max(worst, of(item))
	}
	return worst
}

// Ruling returns the verdict in a word.
func (v Verdict) Ruling() Ruling { return RulingOf(v.Met, v.CannotTell) }

// RulingOf returns the ruling that the keys met and cannot_tell of an answer stand for.
func RulingOf(met, cannotTell bool) Ruling {
	switch {
	case met:
		return Met
	case cannotTell:
		return CannotTell
	default:
		return Missed
	}
}

// between judges by both workloads that fit the totals: a target is met only if it is under both, and missed likewise.
func (v *Verdict) between(smoothest, burstiest Reading) {
	v.Smoothest, v.Burstiest = &smoothest, &burstiest
	v.Met = smoothest.Met && burstiest.Met
	v.CannotTell = smoothest.Met != burstiest.Met
	v.Incomplete = max(smoothest.Incomplete, burstiest.Incomplete)
	v.Value = smoothest.Value
	if burstiest.figure() > smoothest.figure() {
		v.Value = burstiest.Value
	}
}

// figure is below all others if there is none.
func (r Reading) figure() float64 {
	if r.Value == nil {
		return math.Inf(-1)
	}
	return *r.Value
}

// lose takes in the applications that a scenario of a comparison does not complete. Those that only the burstiest workload loses leave a doubt.
func (v *Verdict) lose(lost, lostInBursts int) {
	switch {
	case lost > 0:
		v.Lost, v.Met, v.CannotTell = lost, false, false
	case lostInBursts > 0 && v.Smoothest != nil && v.Burstiest != nil:
		burstiest := *v.Burstiest
		burstiest.Met = false
		v.between(*v.Smoothest, burstiest)
		v.Lost = lostInBursts
	}
}

// Figure returns the value with its unit, or the range of the two workloads that fit the totals. It is "" if there is no value.
func (v Verdict) Figure() string {
	if v.Value == nil {
		return ""
	}
	most := v.Measure.Format(*v.Value)
	if !v.hasTwoValues() {
		return most
	}
	return human.Range(v.Measure.Format(min(*v.Smoothest.Value, *v.Burstiest.Value)), most)
}

func (v Verdict) hasTwoValues() bool {
	return v.Smoothest != nil && v.Burstiest != nil && v.Smoothest.Value != nil && v.Burstiest.Value != nil
}

// Detail says what was measured, such as "4m12s over 96 applications".
func (v Verdict) Detail() string {
	text := "no figure for " + human.Plural(v.Apps, "application")
	if v.Value != nil {
		text = v.Figure() + " over " + human.Plural(v.Apps, "application")
	}
	if v.Incomplete > 0 {
		text += ", of which " + human.Count(v.Incomplete) + " failed or never finished"
	}
	switch {
	case v.Odds != nil:
		text += " on day " + human.Count(v.Day) + "; " + v.Odds.String()
	case v.OnDays > 0:
		text += ", in this one run"
	}
	return text
}

// Word is "met" or "MISSED", with the doubt that goes with it, or "cannot tell".
func (v Verdict) Word() string {
	word := v.Ruling().String()
	if v.EstimatedShare > 0 && !v.CannotTell {
		word += " on " + human.Percent(v.EstimatedShare) + " estimated work"
	}
	return word
}

// TargetTexts returns the targets that the run was judged by.
func (s *Summary) TargetTexts() (texts []string) {
	for _, verdict := range s.Targets {
		texts = append(texts, verdict.Target)
	}
	return texts
}
