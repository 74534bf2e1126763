package capacity

// An overLimitMark is the state of a leaf in which every application that asked was over its user's limit.
// That stays so until a limit or a user's usage changes, or another application asks.
type overLimitMark struct {
	revision, joined uint64
}

func (l *leafQueue) overLimitMark() overLimitMark {
	return overLimitMark{l.users.revision, l.ordering.joined}
}

// appsToOffer lists in order the applications that an offer must visit. In a leaf that is at its limit,
// even those that ask for nothing have a say.
func (l *leafQueue) appsToOffer(o *offer, p *queuePartition, atLimit bool) []*app {
	switch {
	case atLimit:
		return l.ordering.all
	case o.mode == respectPartitionExclusivity && p.users.allOverSeen == l.overLimitMark():
		return nil
	}
	return l.ordering.asking
}
