package model

// This file is what the actors share about opportunistic containers.

// The settings that more than one actor reads or names.
const (
	OpportunisticKey   = "yarn.resourcemanager.opportunistic-container-allocation.enabled"
	DistributedKey     = "yarn.nodemanager.distributed-scheduling.enabled"
	NodeQueueLengthKey = "yarn.nodemanager.opportunistic-containers-max-queue-length"
	NodeQueuePolicyKey = "yarn.nodemanager.opportunistic-containers-queue-policy"
)

// ExitKilledByNode is the status of an opportunistic container that its node has killed or turned away.
const ExitKilledByNode ExitStatus = -108

// AllocatesOpportunistic reports whether the ResourceManager hands out opportunistic containers.
func AllocatesOpportunistic(settings *Settings) bool { return settings.Bool(OpportunisticKey, false) }

// NodesQueue reports whether a NodeManager may keep a container waiting. Otherwise it starts each at once.
func NodesQueue(settings *Settings) bool {
	return AllocatesOpportunistic(settings) || settings.Int(NodeQueueLengthKey, 0) > 0 || NodesQueueByResources(settings)
}

// NodesQueueByResources reports whether a node takes only the opportunistic containers that it has room for.
func NodesQueueByResources(settings *Settings) bool {
	policy := settings.String(NodeQueuePolicyKey, "BY_QUEUE_LEN")
	if policy != "BY_QUEUE_LEN" && policy != "BY_RESOURCES" {
		settings.Refuse(NodeQueuePolicyKey, "must be BY_QUEUE_LEN or BY_RESOURCES, not %.40q", policy)
	}
	return policy == "BY_RESOURCES"
}

// Room returns what the container takes of its node and its queue, in the scheduler's books.
func (c *Container) Room() Resource {
	if c.Opportunistic {
		return Resource{}
	}
	return c.Size
}

// A NodeLoad is a heartbeat's word on the node's queue: Hadoop's OpportunisticContainersStatus.
type NodeLoad struct {
	Queued, QueueCapacity int
	Allocated             Resource // to all its containers, whether they run or wait
}

// A QueueWatcher is a ResourceTracker that hears at once when a container begins or ceases to wait in its
// node's queue. Hadoop's protocol has no such call, and no decision depends on it.
type QueueWatcher interface {
	ContainerQueued(c *Container, queued bool)
}

// Room is the same as that of a Container.
func (c *ContainerReport) Room() Resource {
	if c.Opportunistic {
		return Resource{}
	}
	return c.Size
}
