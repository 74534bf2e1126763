package reservation

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/sim"
)

func (p *Plan) quota(fraction float32) resource {
	return p.Calculator.Scale(p.Capacity, float64(fraction))
}

// withinQuota lowers what is free to what a user may still book at a time.
func (p *Plan) withinQuota(free profile, user string, from, to sim.Time) profile {
	if !p.HasQuotas {
		return free
	}
	left, _ := merge(minus, constant(from, p.quota(p.Instantaneous)), p.loadOf(user).within(from, to), from, to)
	free, _ = merge(p.least(), free, left, from, to)
	return free
}

// admit checks what an agent has placed. Every type must fit, whichever the calculator counts.
func (p *Plan) admit(a *Allocation, free profile) error {
	if _, fits := merge(takeOut, free, a.within(a.Arrival, a.Deadline), a.Arrival, a.Deadline); !fits {
		return errNoRoom
	}
	if !p.HasQuotas {
		return nil
	}
	from, to := a.Arrival-p.Window, a.Deadline+p.Window
	booked, _ := merge(plus, p.loadOf(a.User).within(from, to), a.within(from, to), always, forever)
	if len(booked) == 0 {
		return nil
	}
	limit := constant(booked[0].time-p.Window, p.quota(p.Average))
	if _, fits := merge(takeOut, limit, movingAverage(booked, p.Window), from, to); !fits {
		return fmt.Errorf("user %s would have more than %s booked on average over %s: see %s",
			a.User, InWords(p.quota(p.Average)), human.Duration(p.Window), p.AverageKey)
	}
	return nil
}

// movingAverage returns a running total of the amounts, less the same total one window earlier. Like Hadoop's it is
// exact only at some points, and counts memory and vcores alone.
func movingAverage(booked profile, window sim.Time) profile {
	var totals profile
	var memory, vcores int64
	last := point{time: booked[0].time}
	sample := func(next point) {
		memory += last.amount.Memory * int64(next.time-last.time)
		vcores += last.amount.VCores * int64(next.time-last.time)
		totals = totals.put(point{time: next.time, amount: resource{Memory: perWindow(memory, window), VCores: perWindow(vcores, window)}})
		last = next
	}
	for _, next := range booked {
		for !next.closes && last.time+window <= next.time {
			sample(point{time: last.time + window, amount: last.amount})
		}
		sample(next)
	}
	earlier := totals.shifted(window)
	if end := len(totals) - 1; totals[end].time == forever {
		// In Hadoop the end of time overflows here, so the grand total comes first. That matters only if a
		// repeating booking has made the total overflow too.
		earlier = slices.Concat(earlier[end:], earlier[:end])
	}
	average, _ := merge(minus, totals, earlier, always, forever)
	return average
}

// perWindow rounds and narrows as Java does.
func perWindow(total int64, window sim.Time) int64 {
	return int64(int32(int64(math.Floor(float64(total)/float64(window) + 0.5))))
}
