package capacity

import "yarnsim/schedulers"

// upToDateUserLimit returns the limit for active users as it would be computed now. Asking changes no decision.
// Whatever computeUserLimit reads must move the revision when it changes, or the two heartbeat modes will differ.
func (m *usersManager) upToDateUserLimit(p *queuePartition) resource {
	if p.users.upToDate.version != m.revision || m.leaf.cs.cluster.EveryHeartbeat {
		p.users.upToDate = cachedLimit{m.computeUserLimit(p, forActiveUsers), m.revision}
	}
	return p.users.upToDate.limit
}

// An overLimitMark is the state of a leaf in which every application that asked was over its user's limit.
// That stays so until a limit or a user's usage changes, or another application asks.
type overLimitMark struct {
	revision, joined uint64
	mode             schedulingMode // each has its own limit
}

func (l *leafQueue) overLimitMark(mode schedulingMode) overLimitMark {
	return overLimitMark{l.users.revision, l.ordering.joined, mode}
}

// appsToOffer lists in order the applications that an offer must visit. In a leaf that is at its limit,
// even those that ask for nothing have a say. They may also have a stale headroom, which the visit renews.
func (l *leafQueue) appsToOffer(o *offer, p *queuePartition, atLimit bool) []*app {
	switch {
	case atLimit, len(l.stale.own) > 0:
		return l.ordering.all
	case p.users.allOverSeen == l.overLimitMark(o.mode):
		return nil
	}
	return l.ordering.asking
}

// noUserRefused reports that a whole leaf holds no more than any one of its users may.
func (cs *scheduler) noUserRefused(record *schedulers.Queue) bool {
	l := &cs.queues.of(record).leaf
	if len(l.Weights) > 0 {
		return false
	}
	for _, p := range l.partitions {
		if cs.less(l.users.upToDateUserLimit(p), cs.firmlyHeld(p.used, p.reserved)) {
			return false
		}
	}
	return true
}
