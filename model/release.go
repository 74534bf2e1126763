package model

import "slices"

// A Release is a Hadoop version such as {2, 7, 3}. The zero value means the current one, 3.4.1.
type Release [3]int

// A Behaviour is something that some of Hadoop's releases do and others do not. A rule that
// differs between releases asks [Release.Has], and never compares versions.
type Behaviour uint8

// The behaviours.
const (
	// FairChecksPolicies refuses fifo as the default policy, and a queue whose policy its parent's does not allow.
	FairChecksPolicies Behaviour = iota
	// FairStartsMonitors starts the scheduling monitors, and so fails on those of the Capacity scheduler.
	FairStartsMonitors
	// FairRefusesParentAMShare refuses maxAMShare on a parent queue.
	FairRefusesParentAMShare
	// FairChecksWholeResources refuses a resource with other words around its amounts.
	FairChecksWholeResources
	// FairEndsRulesByCreate lets the attribute create decide whether a placement rule can be the last.
	FairEndsRulesByCreate
	// CapacityChecksLabelShares refuses shares of a node label that do not add up.
	CapacityChecksLabelShares
	// CapacityChecksStates refuses a queue that is RUNNING under a parent that is STOPPED.
	CapacityChecksStates
	// CapacityOrdersParents reads the ordering policy of a parent queue, and refuses one that is for leaves.
	CapacityOrdersParents
)

// A span is the releases from one up to, and without, another. It has no end if that is zero.
type span struct{ from, before Release }

// releasesWith is the one table of what differs between releases.
var releasesWith = [...][]span{
	FairChecksPolicies:        {{from: Release{2, 8, 0}}},
	FairStartsMonitors:        {{from: Release{3, 1, 0}}},
	FairRefusesParentAMShare:  {{from: Release{3, 2, 3}, before: Release{3, 3, 0}}, {from: Release{3, 3, 1}}},
	FairChecksWholeResources:  {{from: Release{3, 3, 0}}},
	FairEndsRulesByCreate:     {{from: Release{3, 3, 0}}},
	CapacityChecksLabelShares: {{from: Release{2, 7, 0}}},
	CapacityChecksStates:      {{from: Release{2, 9, 0}}},
	CapacityOrdersParents:     {{from: Release{2, 9, 0}}},
}

// Since returns the first release that behaves so.
func (b Behaviour) Since() Release { return releasesWith[b][0].from }

// Has reports whether the release behaves so.
func (r Release) Has(behaviour Behaviour) bool {
	if r == (Release{}) {
		r = Release{3, 4, 1}
	}
	return slices.ContainsFunc(releasesWith[behaviour], r.isIn)
}

func (r Release) isIn(s span) bool {
	return !r.isBefore(s.from) && (s.before == Release{} || r.isBefore(s.before))
}

func (r Release) isBefore(o Release) bool { return slices.Compare(r[:], o[:]) < 0 }
