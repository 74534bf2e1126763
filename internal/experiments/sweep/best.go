package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// A standing is what ranks a point. Less is better, and the first difference decides.
type standing struct {
	missed, incomplete float64
	// excess is how far it is over the limits that it misses, each as a share of that limit.
	excess float64
	// These count only if it meets every target. A load is borne and not chosen, so lightness is the load's negative.
	lightness, cost, memory, vcores float64
	duration                        float64
}

func (a *Answer) standingOf(point runs.Point) standing {
	s := standing{incomplete: mean(point, "incomplete"), duration: mean(point, "duration_mean_ms")}
	for _, row := range point {
		for _, verdict := range row.Targets {
			if !verdict.Met {
				s.missed++
				s.excess += excessOf(verdict)
			}
		}
	}
	if len(a.Targets) == 0 || s.missed > 0 {
		return s
	}
	if at := slices.Index(a.Keys, loadKey); at >= 0 {
		s.lightness = -runs.Number(point[0].Settings[at])
	}
	s.cost, s.memory, s.vcores = mean(point, "cost"), mean(point, "cluster_memory_mb"), mean(point, "cluster_vcores")
	return s
}

// excessOf counts in minutes where the limit is 0, as that of lateness mostly is.
func excessOf(verdict results.Verdict) float64 {
	if verdict.Value == nil {
		return math.Inf(1)
	}
	return max(0, *verdict.Value-verdict.Limit) / cmp.Or(math.Abs(verdict.Limit), float64(sim.Minute))
}

func (s standing) compare(other standing) int {
	inOrder := func(s standing) []float64 {
		return []float64{s.missed, s.incomplete, s.excess, s.lightness, s.cost, s.memory, s.vcores, s.duration}
	}
	return slices.Compare(inOrder(s), inOrder(other))
}

// mean is infinite for a figure that the point lacks.
func mean(point runs.Point, column string) float64 {
	if estimate := point.Estimate(column); estimate.N > 0 {
		return estimate.Mean
	}
	return math.Inf(1)
}

func hasFailed(point runs.Point) bool {
	return slices.ContainsFunc(point, func(row runs.Row) bool { return row.Error != "" })
}

// ranked returns the points that ran, the best first.
func (a *Answer) ranked() []runs.Point {
	points := slices.DeleteFunc(a.points(), hasFailed)
	standings := map[*runs.Row]standing{}
	for _, point := range points {
		standings[&point[0]] = a.standingOf(point)
	}
	slices.SortStableFunc(points, func(x, y runs.Point) int { return standings[&x[0]].compare(standings[&y[0]]) })
	return points
}

// bestFinding names the best combination, and says by what it is the best.
func (a *Answer) bestFinding() []page.Note {
	ranked := a.ranked()
	if len(ranked) < 2 {
		return nil
	}
	best, level := ranked[0], a.standingOf(ranked[0])
	differs := func(of func(standing) float64) bool {
		return slices.ContainsFunc(ranked, func(p runs.Point) bool {
			s := a.standingOf(p)
			return s.missed == level.missed && of(s) != of(level)
		})
	}
	duration := page.Duration.Estimate(best.Estimate("duration_mean_ms").Interval())
	note := page.Note{Tone: page.Good, Link: page.Link{Section: pointsSection}}
	why := "it has the lowest mean duration, " + duration
	switch {
	case level.missed > 0:
		note.Tone, why = "", "it misses the targets by the least"
	case differs(func(s standing) float64 { return s.cost }):
		why = fmt.Sprintf("it meets every target at the lowest cost, %s, with a mean duration of %s", human.Number(level.cost), duration)
	case differs(func(s standing) float64 { return s.memory + s.vcores }):
		why = fmt.Sprintf("it meets every target on the smallest cluster, %s and %s, with a mean duration of %s",
			human.Memory(level.memory), human.Plural(int64(level.vcores), "vcore"), duration)
	case len(a.Targets) > 0:
		why = "of those that meet every target, " + why
	case differs(func(s standing) float64 { return s.incomplete }):
		why = "of those that complete the most applications, " + why
	}
	if level.lightness != 0 {
		why += ". No combination meets them at a higher load"
	}
	note.Text = fmt.Sprintf("The best combination is %s: %s.%s", a.describe(best, -1, -1), why, a.asGood(ranked))
	return []page.Note{note}
}

// asGood keeps a tie from passing for a win. It is a sentence with a blank before it, or "".
func (a *Answer) asGood(ranked []runs.Point) string {
	const least = 0.01
	best, count := ranked[0].Estimate("duration_mean_ms"), 0
	for _, point := range ranked[1:] {
		own, level := a.standingOf(point), a.standingOf(ranked[0])
		isClose := own.duration <= level.duration*(1+least) || !best.Differs(point.Estimate("duration_mean_ms"))
		own.duration = level.duration
		if isClose && own == level {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" It cannot be told from %s.", human.Plural(count, "other"))
}
