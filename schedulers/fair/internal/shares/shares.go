// Package shares divides an amount of one resource by weight, within minima and maxima. It finds
// the amount per unit of weight by the same bounded search as Hadoop's ComputeFairShares, so that
// it rounds as Hadoop does: the shares may add up to slightly more than the whole.
package shares

import (
	"cmp"
	"slices"
)

// Unlimited is a maximum that holds nothing back, and is small enough to add up.
const Unlimited = 1 << 40

const searchSteps = 25

// A Claim is Count equal claimants. Divide sets Share to what each of them gets.
type Claim struct {
	Weight   float32
	Min, Max int64
	Count    int64
	Share    int64
}

// Tally holds claims that differ only in weight, one for each weight, so that a backlog of like claimants costs no more than one.
type Tally []Claim

// Add counts claimants of a weight, or takes them off.
func (t *Tally) Add(weight float32, count int64) {
	i, found := slices.BinarySearchFunc(*t, weight, func(c Claim, w float32) int { return cmp.Compare(c.Weight, w) })
	if !found {
		*t = slices.Insert(*t, i, Claim{Weight: weight, Max: Unlimited})
	}
	if (*t)[i].Count += count; (*t)[i].Count == 0 {
		*t = slices.Delete(*t, i, i+1)
	}
}

// A Rate is an amount per unit of weight.
type Rate float64

// For returns the share of a weight that has neither minimum nor maximum.
func (r Rate) For(weight float32) int64 {
	return int64(min(float64(weight)*float64(r), Unlimited))
}

// Divide shares out total among the claims, and returns the rate at which it did.
func Divide(total int64, claims []Claim) Rate {
	var wanted int64
	for i := range claims {
		c := &claims[i]
		c.Min, c.Max = min(c.Min, Unlimited), min(c.Max, Unlimited)
		switch {
		case c.Max <= 0:
			c.Share = 0
		case c.Weight <= 0:
			c.Share = max(c.Min, 0)
			total -= c.Share * c.Count
		default:
			wanted += c.Max * c.Count
		}
	}
	total = min(max(total, 0), wanted)

	low, high := Rate(0), Rate(1)
	for handOut(claims, high) < total {
		high *= 2
	}
	for range searchSteps {
		middle := (low + high) / 2
		given := handOut(claims, middle)
		if given == total {
			return middle
		} else if given < total {
			low = middle
		} else {
			high = middle
		}
	}
	handOut(claims, high)
	return high
}

// handOut sets the shares that depend on weight, at a given rate, and returns their sum.
func handOut(claims []Claim, rate Rate) int64 {
	var sum int64
	for i := range claims {
		if c := &claims[i]; c.Max > 0 && c.Weight > 0 {
			c.Share = min(max(rate.For(c.Weight), c.Min), c.Max)
			sum += c.Share * c.Count
		}
	}
	return sum
}
