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

// leastDifference is the share by which costs or durations must differ to count.
const leastDifference = 0.01

// A standing is what ranks a point. Less is better, and the first difference decides.
type standing struct {
	// missed counts the verdicts that are not met, and surelyMissed leaves out those that cannot be told.
	missed, surelyMissed, incomplete float64
	// excess is how far it is over the limits that it misses, each as a share of that limit.
	excess float64
	// These count only if it meets every target. A load is borne and not chosen, so lightness is the load's negative.
	lightness, cost, memory, vcores float64
	duration                        float64
}

func (a *Answer) standingOf(point runs.Point) standing {
	s := standing{incomplete: mean(point, "incomplete"), duration: mean(point, "duration_mean_ms")}
	for _, verdicts := range point.Verdicts() {
		for _, verdict := range results.Binding(verdicts) {
			if !verdict.Met {
				s.missed++
				s.excess += excessOf(verdict)
			}
			if verdict.Ruling() == results.Missed {
				s.surelyMissed++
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
		return []float64{s.surelyMissed, s.missed, s.incomplete, s.excess, s.lightness, s.cost, s.memory, s.vcores, s.duration}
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

type rankedPoint struct {
	runs.Point
	standing
}

// ranking returns the points that ran, the best first. Costs that are as good as the least count as the same.
func (a *Answer) ranking() (ranking []rankedPoint) {
	for _, point := range slices.DeleteFunc(a.points(), runs.Point.HasFailed) {
		ranking = append(ranking, rankedPoint{point, a.standingOf(point)})
	}
	byStanding := func(x, y rankedPoint) int { return x.compare(y.standing) }
	if len(ranking) > 0 {
		least := slices.MinFunc(ranking, byStanding).cost
		for i := range ranking {
			if ranking[i].cost <= least*(1+leastDifference) {
				ranking[i].cost = least
			}
		}
	}
	slices.SortStableFunc(ranking, byStanding)
	return ranking
}

func (a *Answer) ranked() (points []runs.Point) {
	for _, ranked := range a.ranking() {
		points = append(points, ranked.Point)
	}
	return points
}

// bestFinding names the best combination, and says by what it is the best.
func (a *Answer) bestFinding() []page.Note {
	ranking := a.ranking()
	if len(ranking) < 2 {
		return nil
	}
	note := page.Note{Link: page.Link{Section: pointsSection}}
	if ranking[0].missed == 0 {
		note.Tone = page.Good
	}
	note.Text = fmt.Sprintf("The best combination is %s: %s.%s", a.describe(ranking[0].Point, -1, -1), a.whyBest(ranking), asGood(ranking))
	return []page.Note{note}
}

func (a *Answer) whyBest(ranking []rankedPoint) string {
	best := ranking[0]
	differs := func(of func(standing) float64) bool {
		return slices.ContainsFunc(ranking, func(p rankedPoint) bool {
			return p.missed == best.missed && p.lightness == best.lightness && of(p.standing) != of(best.standing)
		})
	}
	var among string
	switch {
	case best.Ruling() == results.CannotTell:
		return "totals cannot tell whether it meets the targets, and at worst it misses them by the least"
	case best.missed > 0:
		return "it misses the targets by the least"
	case best.lightness != 0:
		among = "of those that meet every target at the highest load, "
	case len(a.Targets) > 0:
		among = "of those that meet every target, "
	case differs(func(s standing) float64 { return s.incomplete }):
		among = "of those that complete the most applications, "
	}
	switch {
	case differs(func(s standing) float64 { return s.cost }):
		return among + "it has the lowest cost, " + human.Number(mean(best.Point, "cost"))
	case differs(func(s standing) float64 { return s.memory + s.vcores }):
		return among + "it has the smallest cluster, " + human.Memory(best.memory) + " and " + human.Plural(int64(best.vcores), "vcore")
	default:
		return among + "it has the lowest mean duration, " + page.Duration.Estimate(best.Estimate("duration_mean_ms").Interval())
	}
}

// asGood keeps a tie from passing for a win. It is a sentence with a blank before it, or "".
func asGood(ranked []rankedPoint) string {
	count := 0
	for _, point := range ranked[1:] {
		own, level := point.standing, ranked[0].standing
		isClose := own.duration <= level.duration*(1+leastDifference) || !ranked[0].Differs(point.Point, "duration_mean_ms")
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
