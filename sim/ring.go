package sim

import "math/bits"

// A ring is a circular set of slots that finds the next occupied one quickly.
type ring struct {
	words []uint64
	size  int
}

func newRing(size int) ring { return ring{make([]uint64, (size+63)/64), size} }

func (r ring) set(slot int)   { r.words[slot>>6] |= 1 << (slot & 63) }
func (r ring) clear(slot int) { r.words[slot>>6] &^= 1 << (slot & 63) }

// distance returns how far after the given slot the next occupied one lies: from 1 to the ring's
// size, which is the slot itself. Some slot must be occupied.
func (r ring) distance(slot int) int {
	word := slot >> 6
	if later := r.words[word] >> (slot & 63) >> 1; later != 0 {
		return 1 + bits.TrailingZeros64(later)
	}
	for lap := 0; ; {
		word++
		if word == len(r.words) {
			word, lap = 0, r.size
		}
		if r.words[word] != 0 {
			return lap + word<<6 + bits.TrailingZeros64(r.words[word]) - slot
		}
	}
}
