package model

import "yarnsim/sim"

// A Cause is a reason for which a request is not met. Where several hold, the lowest counts.
type Cause uint8

// The causes of waiting, in order of precedence. A lack of room comes before the limits, since raising one would then let nothing through.
const (
	NoCause Cause = iota
	RMUnavailable
	NoNodes
	ClusterFull
	NoNodeFits
	PlacementConstraint // no node with room meets the request's constraint
	RunningAppsLimit
	AMLimit
	QueueMaximum
	UserLimit
	LocalityDelay
	NodeNotOffered     // multi-node placement does not get to a node that has room
	Declined           // a policy other than Hadoop's was offered room for it, and left that free
	NodeQueue          // it has been granted, and waits on its node
	OpportunisticLimit // the allocator of opportunistic containers has no node for it, or has granted enough for one heartbeat
	Heartbeat
)

func (c Cause) String() string {
	return [...]string{"", "rm-unavailable", "no-nodes", "cluster-full", "no-node-fits", "constraint", "running-apps-limit",
		"am-limit", "queue-maximum", "user-limit", "locality-delay", "node-not-offered", "declined", "node-queue", "opportunistic-limit", "heartbeat"}[c]
}

// IsLackOfRoom reports whether the cause is that no node has room.
func (c Cause) IsLackOfRoom() bool { return c == ClusterFull || c == NoNodeFits }

// IsLimit reports whether the cause is a limit of a queue or a user.
func (c Cause) IsLimit() bool { return c >= RunningAppsLimit && c <= UserLimit }

// A Refusal says why a request is passed over, with the numbers that decide it. The zero value is no refusal.
type Refusal struct {
	Cause Cause
	// Setting would relieve it, if one would. It is a whole property name, such as
	// "yarn.scheduler.capacity.root.etl.user-limit-factor", or an element of the Fair scheduler's
	// file with its owner: "root.etl maxAMShare", "user alice maxRunningApps", "queueMaxResourcesDefault".
	Setting string
	// Queue is the path of the queue whose limit it is, if any.
	Queue string
	// Used and Limit are what is held under the limit, and the limit. For ClusterFull and NoNodeFits
	// they are the partition's use and size; for RunningAppsLimit, Memory counts applications.
	Used, Limit Resource
}

// A Wait is the time that one application spent behind one cause and setting.
type Wait struct {
	Refusal          // with the numbers of one moment of the wait
	Need    Resource // the size of the request that waited then
	Length  sim.Time // how long, in all
	Open    bool     // it was still waiting for this when the run ended; in a stuck run, for ever
}
