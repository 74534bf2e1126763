package reservation

import (
	"cmp"
	"slices"

	"yarnsim/sim"
)

// Replan drops bookings, the latest first, wherever more is booked within the enforcement window than the queue has.
// It returns those that it has dropped.
func (p *Plan) Replan(now sim.Time) (dropped []*Allocation) {
	for t := now; t < p.all.single.end() && t < now+p.EnforcementWindow; t += p.Step {
		excess := p.all.at(t).Minus(p.Capacity)
		if !p.Calculator.Positive(p.Capacity, excess) {
			continue
		}
		open := p.Open(t)
		slices.SortFunc(open, func(a, b *Allocation) int { return cmp.Compare(b.ID, a.ID) })
		for _, a := range open {
			if !p.Calculator.Positive(p.Capacity, excess) {
				break
			}
			p.remove(a)
			dropped = append(dropped, a)
			excess = excess.Minus(a.At(t))
		}
	}
	return dropped
}
