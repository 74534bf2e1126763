package capacity

import "yarnsim/schedulers"

// isPassedOver reports whether the application's next request gets the node that this one has refused.
// That is so for an update, since its locality may not be relaxed.
func (r *request) isPassedOver(why reason) bool {
	return r.Updates != nil && !why.isProposal() && why != nodeBlacklisted && why != awaitsOwnPartition
}

func (cs *scheduler) containerShrunk(c *schedulers.Container, by resource) {
	a := cs.appOf(c.Attempt)
	cs.nodeFreed(c.Node, c)
	a.leaf.ordering.entityRequiresReordering(a)
	a.leaf.allocateResource(a, c.Node.Partition, by.Times(-1))
}
