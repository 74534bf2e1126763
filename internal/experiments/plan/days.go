package plan

import (
	"cmp"
	"slices"

	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/runs"
	"yarnsim/results"
	"yarnsim/traces"
	shaping "yarnsim/traces/shape"
)

// This file judges a size on drawn days without running them all: the hardest come first, and a size
// that has missed on too many of them is done with.

// screeningDays are the hardest days, by which the search finds the size to confirm.
const screeningDays = 2

// A dayOrder is what the runs so far say of the days.
type dayOrder struct {
	// spare is on how many days each target may be missed. It is nil until one point has had them all.
	spare []int
	// misses counts the runs in which each day missed a target, and rank is its place among the first point's figures.
	misses, rank map[int]int
}

// onDays adds runs like the probe to a point, until that has met the targets on at least so many days, or cannot meet them.
// Each is told of every run that worked.
func (p *planner) onDays(trying string, point runs.Point, like probe, least int, each func(*results.Result)) (runs.Point, error) {
	const mostAtOnce = 8 // whatever the cores, so that every machine makes the same runs
	for !p.isSettled(point, least) {
		left := p.hardestWithout(point)
		var probes []probe
		for _, day := range left[:min(len(left), mostAtOnce, max(screeningDays, len(point)))] {
			like.day = &day
			probes = append(probes, like)
		}
		rows, outcomes, err := p.run(trying, probes)
		if err != nil {
			return nil, err
		}
		point = append(point, rows...)
		p.noteMisses(rows)
		if at := slices.IndexFunc(outcomes, func(o experiments.Outcome) bool { return o.Err != nil }); at >= 0 && p.order.spare == nil {
			return nil, outcomes[at].Err
		}
		for _, outcome := range outcomes {
			if outcome.Err == nil && each != nil {
				each(outcome.Result)
			}
		}
	}
	if p.order.spare == nil {
		return point, p.learnDays(point)
	}
	return point, nil
}

func (p *planner) isSettled(point runs.Point, least int) bool {
	switch {
	case len(point) == len(p.Days):
		return true
	case p.order.spare == nil:
		return false
	case point.HasFailed():
		return true
	}
	for i, verdicts := range point.Verdicts() {
		missed := slices.DeleteFunc(verdicts, func(v results.Verdict) bool { return v.Ruling() != results.Missed })
		if len(missed) > p.order.spare[i] {
			return true
		}
	}
	return len(point) >= least && point.Met()
}

// hardestWithout returns the days that the point lacks, the hardest first.
func (p *planner) hardestWithout(point runs.Point) []shaping.Day {
	done := map[int]bool{}
	for _, row := range point {
		done[row.Day] = true
	}
	left := slices.DeleteFunc(slices.Clone(p.Days), func(day shaping.Day) bool { return done[day.Number] })
	slices.SortStableFunc(left, func(a, b shaping.Day) int {
		return cmp.Or(cmp.Compare(p.order.misses[b.Number], p.order.misses[a.Number]), cmp.Compare(p.order.rank[b.Number], p.order.rank[a.Number]))
	})
	return left
}

func (p *planner) noteMisses(rows []runs.Row) {
	for _, row := range rows {
		if !row.Met() {
			p.order.misses[row.Day]++
		}
	}
}

// learnDays takes a point that has every day.
func (p *planner) learnDays(point runs.Point) error {
	for _, verdicts := range point.Verdicts() {
		ranked, needed := results.Ranked(verdicts)
		p.order.spare = append(p.order.spare, len(ranked)-needed)
		for place, verdict := range ranked {
			p.order.rank[verdict.Day] = max(p.order.rank[verdict.Day], len(p.Days)-len(ranked)+place)
		}
	}
	return results.CheckDays(point.Verdicts())
}

// draw returns what makes a day's workload. That counts only what a target may be about, so a run ends as soon as the verdicts are in.
func (p *planner) draw(day shaping.Day) func(*traces.Workload) *traces.Workload {
	targets, _ := results.ParseTargets(p.Inputs.Targets) // each run reads them too, and says what is wrong
	return func(w *traces.Workload) *traces.Workload {
		w = day.Of(w)
		return shaping.CountOnly(w, func(app *traces.App) bool {
			return slices.ContainsFunc(targets, func(t results.Target) bool { return t.MayCover(w, app) })
		})
	}
}
