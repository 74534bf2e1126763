package nm

import (
	"cmp"
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// A machine is the parts of a node that tasks share. Its link carries as much out as in, at the same time.
type machine struct {
	processor processor
	in, out   link
}

// The ranks of a node's timers of the kind sharingStep.
const (
	processorRank = iota
	inRank
	outRank
	delayRank
	ranks
)

func (n *node) rank(of uint64) uint64 { return uint64(n.id)*ranks + of }

func (n *node) speed() float64 { return cmp.Or(n.spec.Speed, 1) }

// machine makes the node's on first use, so that a run without such tasks pays nothing for it.
func (n *node) machine() *machine {
	if n.hardware == nil {
		m := &machine{}
		m.processor.init(n)
		m.in.init(n, inRank)
		m.out.init(n, outRank)
		n.hardware = m
	}
	return n.hardware
}

// Bandwidth implements model.ContainerManager.
func (all *NodeManagers) Bandwidth(id model.NodeID) float64 { return all.nodes[id].spec.Bandwidth() }

// slack is the error of arithmetic, in milliseconds, that must not cost work one more millisecond.
const slack = 1e-6

// roundUp returns the whole milliseconds within which something ends.
func roundUp(ms float64) sim.Time {
	return sim.Time(min(math.Ceil(max(0, ms-slack)), float64(longestWork)))
}
