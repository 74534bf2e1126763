package capacity

import "yarnsim/internal/hadoopconf/calc"

// This file is the Calculator's arithmetic on amounts in place. A walk needs it dozens of times, mostly for
// memory alone, and copying whole operands would cost more than all its other work.

// below reports whether a is the smaller part of the cluster.
func (s *scheduler) below(a, b *resource) bool {
	if !s.Dominant {
		return a.Memory < b.Memory
	}
	return s.belowInShares(a, b)
}

// belowInShares stays a call, which keeps the callers of below small.
//
//go:noinline
func (s *scheduler) belowInShares(a, b *resource) bool { return s.Less(s.cluster.Total, *a, *b) }

// least returns the first operand if they tie.
func (s *scheduler) least(a, b *resource) *resource {
	if s.below(b, a) {
		return b
	}
	return a
}

// fitsBeside reports whether a size and what is used fit in some room together.
func (s *scheduler) fitsBeside(size, used, room *resource) bool {
	if !s.Dominant {
		return size.Memory+used.Memory <= room.Memory
	}
	return size.Plus(*used).FitsIn(*room)
}

// allow sets a queue's limit for this walk: what it uses, and what its parent can spare.
func (s *scheduler) allow(p *part, spare *resource) {
	if !s.Dominant {
		p.limit = calc.MemoryOnly(calc.RoundDown(spare.Memory+p.used.Memory, s.step.Memory))
	} else {
		p.limit = s.RoundDown(spare.Plus(p.used), s.step)
	}
}

// divide returns a's dominant share of whole over b's.
func (s *scheduler) divide(whole, a, b *resource) float32 {
	if !s.Dominant {
		return calc.Quotient(a.Memory, b.Memory)
	}
	return s.Divide(*whole, *a, *b)
}

// subtract sets the difference in the types that count, and leaves the others as they are.
func (s *scheduler) subtract(difference, a, b *resource) {
	if difference.Memory = a.Memory - b.Memory; s.Dominant {
		*difference = a.Minus(*b)
	}
}

// ratio returns the largest quotient of a's amount over b's.
func (s *scheduler) ratio(a, b *resource) float32 {
	if !s.Dominant {
		return calc.Quotient(a.Memory, b.Memory)
	}
	return s.Ratio(*a, *b)
}
