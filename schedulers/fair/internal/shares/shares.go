// Package shares divides an amount of one resource by weight, within minima and maxima. It finds
// the amount per unit of weight by the same bounded search as Hadoop's ComputeFairShares, so that
// it rounds as Hadoop does: the shares may add up to slightly more than the whole.
package shares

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

// Divide shares out total among the claims.
func Divide(total int64, claims []Claim) {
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

	low, high := 0.0, 1.0
	for handOut(claims, high) < total {
		high *= 2
	}
	for range searchSteps {
		middle := (low + high) / 2
		given := handOut(claims, middle)
		if given == total {
			return
		} else if given < total {
			low = middle
		} else {
			high = middle
		}
	}
	handOut(claims, high)
}

// handOut sets the shares that depend on weight, at a given amount per unit of it, and returns their sum.
func handOut(claims []Claim, perWeight float64) int64 {
	var sum int64
	for i := range claims {
		if c := &claims[i]; c.Max > 0 && c.Weight > 0 {
			byWeight := int64(min(float64(c.Weight)*perWeight, Unlimited))
			c.Share = min(max(byWeight, c.Min), c.Max)
			sum += c.Share * c.Count
		}
	}
	return sum
}
