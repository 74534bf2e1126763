package shape

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// This file finds the days of a history that are like each other. On a heavy day most things are heavy at once, so a day
// that took its parts from any days at all would be nearer to the average than real days are.

// A likeness has, for each day, the weight with which each day lends to it.
type likeness [][]float64

// likenessOf takes the work of some parts on each day, with NaN where a part has none to tell by. A day's level is the mean of
// its parts' standard scores. Days are alike as far as chance explains the difference between their levels.
func likenessOf(parts [][]float64, days int) likeness {
	sums, counts := make([]float64, days), make([]float64, days)
	for _, part := range parts {
		var known []float64
		for _, work := range part {
			if !math.IsNaN(work) {
				known = append(known, work)
			}
		}
		mean, deviation := stat.MeanStdDev(known, nil)
		for day, work := range part {
			if len(known) > 2 && deviation > 1e-9 && !math.IsNaN(work) {
				sums[day] += (work - mean) / deviation
				counts[day]++
			}
		}
	}
	like := make(likeness, days)
	for day := range like {
		for other := range days {
			apart := sums[day]/max(1, counts[day]) - sums[other]/max(1, counts[other])
			weight := math.Exp(-apart * apart * min(counts[day], counts[other]) / 2)
			like[day] = append(like[day], math.Round(weight*1e6)) // whole numbers are the same on every processor
		}
	}
	return like
}

// lender draws one of the days that can lend to a day, which must be among them.
func (l likeness) lender(day int, canLend func(day int) bool, random *rand.Rand) int {
	chosen, sum := day, 0.0
	for other, weight := range l[day] {
		if weight == 0 || !canLend(other) {
			continue
		}
		sum += weight
		if random.Float64()*sum < weight {
			chosen = other
		}
	}
	return chosen
}

// workOfJobs returns the logarithm of each job's work on each day.
func (h *History) workOfJobs() (parts [][]float64) {
	for _, j := range h.jobs {
		part := make([]float64, h.days)
		for day, runs := range j.byDay {
			part[day] = math.NaN()
			if len(runs) > 0 {
				part[day] = math.Log(workOfRuns(runs))
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// workOfBlocks returns how much of the rest each block of each day has. That is a sum of roots, which one large application does not decide.
func (h *History) workOfBlocks() (parts [][]float64) {
	blockMs := h.blockMs()
	for fromMs := int64(0); fromMs < h.lengthMs; fromMs += blockMs {
		part := make([]float64, h.days)
		for day, runs := range h.rest {
			for _, r := range between(runs, h.beginOf(day)+fromMs, h.beginOf(day)+fromMs+blockMs) {
				part[day] += math.Sqrt(r.work)
			}
			if !h.isBusy(day) {
				part[day] = math.NaN()
			}
		}
		parts = append(parts, part)
	}
	return parts
}
