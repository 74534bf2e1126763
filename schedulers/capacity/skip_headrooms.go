package capacity

import (
	"slices"

	"yarnsim/sim"
)

// A pendingOnlyCount is Hadoop's count of a leaf's users who have only pending applications, which shares
// out the AM limit. Hadoop takes that count only when it recomputes a user limit that is out of date.
//
// Every heartbeat of an AM asks for its headroom, and so recomputes such a limit. An idle AM sleeps, so
// the count looks for heartbeats that were slept through before it is read, and before the truth changes.
type pendingOnlyCount struct {
	counted, actual int
	outdatedAt      sim.Moment // when the leaf's user limits were last marked as out of date
}

func (c *pendingOnlyCount) get(l *leafQueue) int {
	c.catchUp(l)
	return c.counted
}

func (c *pendingOnlyCount) recount() { c.counted = c.actual }

// update follows a user who had, and now has, only pending applications or not.
func (c *pendingOnlyCount) update(l *leafQueue, was, is bool) {
	c.catchUp(l)
	if was {
		c.actual--
	}
	if is {
		c.actual++
	}
}

// limitsGoStale notes the time, since a heartbeat refreshes only a limit that went out of date before it.
func (c *pendingOnlyCount) limitsGoStale(l *leafQueue) {
	c.outdatedAt = l.cs.cluster.Clock.Moment()
	for _, p := range l.partitions {
		if l.users.isCached(p, forActiveUsers) {
			p.users.caughtUpTo = c.outdatedAt
		}
	}
}

func (c *pendingOnlyCount) catchUp(l *leafQueue) {
	now := l.cs.cluster.Clock.Moment()
	for _, p := range l.partitions {
		if l.users.isCached(p, forActiveUsers) || p.users.caughtUpTo == now {
			continue
		}
		if l.hasAMHeartbeatAfter(c.outdatedAt, p) {
			l.users.reComputeUserLimit(p, forActiveUsers)
		} else if l.hasAMHeartbeatAfter(p.users.caughtUpTo, p) {
			c.recount() // the limit that this heartbeat computed is out of date again
		}
		p.users.caughtUpTo = now
	}
}

// hasAMHeartbeatAfter looks at the heartbeats, run or slept through, of the AMs whose headroom covers a partition.
func (l *leafQueue) hasAMHeartbeatAfter(moment sim.Moment, p *queuePartition) bool {
	beats := func(a *app) bool {
		return a.Beat != nil && moment.Before(a.Beat.Last()) && slices.Contains(a.partitions, p.partition) && a.headroomProvider().leaf == l
	}
	return slices.ContainsFunc(l.ordering.all, beats) || slices.ContainsFunc(l.stale.readers, beats)
}
