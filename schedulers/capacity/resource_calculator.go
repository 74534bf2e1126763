package capacity

// Most of the scheduler's comparisons are of shares of the whole cluster. These methods save naming it each time.
// The arithmetic itself is in the package calc.

func (cs *scheduler) less(a, b resource) bool {
	if cs.Dominant {
		return cs.lessByDominantShare(a, b)
	}
	return a.Memory < b.Memory
}

func (cs *scheduler) lessByDominantShare(a, b resource) bool { return cs.Less(cs.cluster.Total, a, b) }

func (cs *scheduler) positive(r resource) bool { return cs.less(resource{}, r) }

// min returns one whole operand, the first if they tie.
func (cs *scheduler) min(a, b resource) resource {
	if cs.less(b, a) {
		return b
	}
	return a
}

// max returns one whole operand, the first if they tie.
func (cs *scheduler) max(a, b resource) resource {
	if cs.less(a, b) {
		return b
	}
	return a
}
