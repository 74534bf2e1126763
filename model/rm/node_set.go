package rm

import (
	"math/bits"

	"yarnsim/model"
)

// A nodeSet has a bit for each node. The zero value is empty.
type nodeSet []uint64

func (s *nodeSet) add(id model.NodeID) {
	*s = grown(*s, int(id/64))
	(*s)[id/64] |= 1 << (id % 64)
}

func (s nodeSet) has(id model.NodeID) bool { return int(id/64) < len(s) && s[id/64]&(1<<(id%64)) != 0 }

func (s nodeSet) remove(id model.NodeID) {
	if s.has(id) {
		s[id/64] &^= 1 << (id % 64)
	}
}

// all yields the nodes in order of id.
func (s nodeSet) all(yield func(model.NodeID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(model.NodeID(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
