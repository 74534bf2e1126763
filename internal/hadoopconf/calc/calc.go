// Package calc is the arithmetic of the Capacity scheduler's two resource calculators.
//
// A limit often turns on the last bit of a float32, so each method rounds where Hadoop's does.
package calc

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
)

type resource = model.Resource

// A Calculator compares resources by memory alone or, if Dominant, by their largest share of a whole.
type Calculator struct {
	Dominant bool
	Types    int // how many resource types the run has, memory and vcores included
}

// Less reports whether a is the smaller part of whole.
func (c Calculator) Less(whole, a, b resource) bool {
	if !c.Dominant {
		return a.Memory < b.Memory
	}
	return c.compareShares(whole, a, b) < 0
}

// Positive reports whether r is more than nothing. Its dominant share decides, whatever the sign of the others.
func (c Calculator) Positive(whole, r resource) bool { return c.Less(whole, resource{}, r) }

// Min returns one whole operand, the first if they tie. It does not work type by type.
func (c Calculator) Min(whole, a, b resource) resource {
	if c.Less(whole, b, a) {
		return b
	}
	return a
}

// Max returns one whole operand, the first if they tie.
func (c Calculator) Max(whole, a, b resource) resource {
	if c.Less(whole, a, b) {
		return b
	}
	return a
}

// compareShares compares the largest shares, then the next. Types that whole lacks do not count.
func (c Calculator) compareShares(whole, a, b resource) int {
	if c.Types == 2 && whole.Memory != 0 && whole.VCores != 0 {
		// Over a common denominator, shares are whole numbers.
		am, av := a.Memory*whole.VCores, a.VCores*whole.Memory
		bm, bv := b.Memory*whole.VCores, b.VCores*whole.Memory
		if order := cmp.Compare(max(am, av), max(bm, bv)); order != 0 {
			return order
		}
		return cmp.Compare(min(am, av), min(bm, bv))
	}
	if whole.IsZero() {
		switch under, over := a.FitsIn(b), b.FitsIn(a); {
		case under == over:
			return 0
		case under:
			return -1
		}
		return 1
	}
	var left, right [2 + model.MaxCustomTypes]float64
	n := 0
	for i := range c.Types {
		if size := float64(whole.Amount(i)); size != 0 {
			left[n], right[n] = -float64(a.Amount(i))/size, -float64(b.Amount(i))/size
			n++
		}
	}
	slices.Sort(left[:n])
	slices.Sort(right[:n])
	return slices.Compare(right[:n], left[:n])
}

// Fits reports whether r fits in room, in the types that count.
func (c Calculator) Fits(r, room resource) bool {
	if !c.Dominant {
		return r.Memory <= room.Memory
	}
	return r.FitsIn(room)
}

// Count returns how many times size fits in room.
func (c Calculator) Count(room, size resource) int64 {
	count := int64(math.MaxInt32)
	for i := range c.counted() {
		if amount := size.Amount(i); amount != 0 {
			count = min(count, room.Amount(i)/amount)
		}
	}
	return count
}

// AnyPositive reports whether r is above zero in some type that counts.
func (c Calculator) AnyPositive(r resource) bool { return !c.Fits(r, resource{}) }

// AllPositive reports whether r is above zero in every type that counts.
func (c Calculator) AllPositive(r resource) bool {
	for i := range c.counted() {
		if r.Amount(i) <= 0 {
			return false
		}
	}
	return true
}

// Divide returns a's dominant share of whole over b's.
func (c Calculator) Divide(whole, a, b resource) float32 {
	if !c.Dominant {
		return quotient(a.Memory, b.Memory)
	}
	var above, below float64
	for i := range c.Types {
		if size := float64(whole.Amount(i)); size != 0 {
			above = max(above, float64(a.Amount(i))/size)
			below = max(below, float64(b.Amount(i))/size)
		}
	}
	return float32(above / below)
}

// Ratio returns the largest quotient of a's amount over b's.
func (c Calculator) Ratio(a, b resource) float32 {
	if !c.Dominant {
		return quotient(a.Memory, b.Memory)
	}
	var ratio float32
	for i := range c.Types {
		ratio = max(ratio, quotient(a.Amount(i), b.Amount(i)))
	}
	return ratio
}

// DivideUp returns r / by, rounded up; nothing if by is 0.
func (c Calculator) DivideUp(r resource, by float32) resource {
	if !c.Dominant {
		return memoryOnly(divideUp(r.Memory, by))
	}
	for i := range c.Types {
		r = r.With(i, divideUp(r.Amount(i), by))
	}
	return r
}

// PercentUp returns a percentage of r, rounded up.
func (c Calculator) PercentUp(r resource, percent float32) resource {
	if !c.Dominant {
		return memoryOnly(percentUp(r.Memory, percent))
	}
	for i := range c.Types {
		r = r.With(i, percentUp(r.Amount(i), percent))
	}
	return r
}

// RoundUp rounds r up to a multiple of unit.
func (c Calculator) RoundUp(r, unit resource) resource {
	if !c.Dominant {
		return memoryOnly(roundUp(r.Memory, unit.Memory))
	}
	for i := range c.Types {
		r = r.With(i, roundUp(r.Amount(i), unit.Amount(i)))
	}
	return r
}

// RoundDown rounds r towards zero to a multiple of unit.
func (c Calculator) RoundDown(r, unit resource) resource {
	if !c.Dominant {
		return memoryOnly(r.Memory - r.Memory%unit.Memory)
	}
	for i := range c.Types {
		if each := unit.Amount(i); each > 1 {
			r = r.With(i, r.Amount(i)/each*each)
		}
	}
	return r
}

// ScaleUp returns r * by, rounded up to a multiple of unit.
func (c Calculator) ScaleUp(r resource, by float64, unit resource) resource {
	if !c.Dominant {
		return memoryOnly(scaleUp(r.Memory, by, unit.Memory))
	}
	for i := range c.Types {
		scaled := math.Ceil(float64(float32(float64(r.Amount(i)) * by)))
		r = r.With(i, roundUp(Truncate(scaled), unit.Amount(i)))
	}
	return r
}

// ScaleEachUp returns r with each type scaled by its own factor, rounded up.
func (c Calculator) ScaleEachUp(r resource, by []float64) resource {
	if !c.Dominant {
		return c.ScaleUp(r, by[0], resource{Memory: 1})
	}
	for i := range c.Types {
		r = r.With(i, Truncate(math.Ceil(float64(r.Amount(i))*by[i])))
	}
	return r
}

// Scale returns r * by in every type, counted or not, rounded towards zero.
func (c Calculator) Scale(r resource, by float64) resource {
	r.Memory, r.VCores = scale(r.Memory, by), scale(r.VCores, by)
	for i := 2; i < c.Types; i++ {
		r = r.With(i, scale(r.Amount(i), by))
	}
	return r
}

// Remainder returns a - b, with memory and vcores held at zero. Custom types may go below it.
func Remainder(a, b resource) resource {
	a = a.Minus(b)
	a.Memory, a.VCores = max(a.Memory, 0), max(a.VCores, 0)
	return a
}

// Truncate converts as Java does, on any processor: towards zero, NaN to 0, and saturating.
// It saturates early enough for the result to be rounded and compared without overflow.
func Truncate(x float64) int64 {
	const limit = 1 << 42
	switch {
	case -limit < x && x < limit:
		return int64(x)
	case math.IsNaN(x):
		return 0
	}
	return int64(math.Copysign(limit, x))
}

func (c Calculator) counted() int {
	if c.Dominant {
		return c.Types
	}
	return 1
}

// memoryOnly returns an amount of memory as the calculator that counts nothing else does.
func memoryOnly(memory int64) resource {
	return resource{Memory: memory, VCores: min(max(memory, 0), 1)}
}

func divideUp(amount int64, by float32) int64 {
	if by == 0 {
		return 0
	}
	return Truncate(math.Ceil(float64(float32(amount) / by)))
}

func percentUp(amount int64, percent float32) int64 {
	return (scale(amount, float64(percent)) + 99) / 100
}

func scale(amount int64, by float64) int64 { return Truncate(float64(amount) * by) }

func scaleUp(amount int64, by float64, unit int64) int64 {
	return roundUp(Truncate(float64(float64(amount)*by)+0.5), unit)
}

func roundUp(amount, unit int64) int64 {
	if unit <= 1 {
		return amount
	}
	return (amount + unit - 1) / unit * unit
}

// quotient takes nothing of nothing for 0.
func quotient(a, b int64) float32 {
	if a == 0 && b == 0 {
		return 0
	}
	return float32(a) / float32(b)
}
