package nm

import (
	"cmp"

	"yarnsim/model"
)

// This file is Hadoop's CGroupElasticMemoryController and its DefaultOOMHandler. A container may
// use more than its size for as long as all together fit the node.

const (
	elasticKey  = "yarn.nodemanager.elastic-memory-control.enabled"
	enforcedKey = "yarn.nodemanager.resource.memory.enforced"
)

// readElasticControl also returns whether containers are freed from their own limits.
func readElasticControl(settings *model.Settings, checksMemory bool) (elastic, bursts bool) {
	if !settings.Bool(elasticKey, false) {
		return false, false
	}
	if !checksMemory {
		settings.Refuse(elasticKey, "needs yarn.nodemanager.pmem-check-enabled or vmem-check-enabled, or no NodeManager starts")
	}
	if !settings.Has(enforcedKey) {
		settings.Warn(enforcedKey, "is true by default, which holds each container to its size; set it to false to let them burst")
	}
	return true, !settings.Bool(enforcedKey, true)
}

// memoryInUse takes a process whose peak is unknown to fill its container.
func (c *container) memoryInUse() int64 { return cmp.Or(int64(c.token.Peak.MB), c.token.Size.Memory) }

// outOfMemory is the kernel's look at a node on which a process has been launched.
type outOfMemory struct{ node *node }

func (e outOfMemory) Fire() {
	for victim := e.node.memoryVictim(); victim != nil; victim = e.node.memoryVictim() {
		victim.token.Blame(model.FaultMemory)
		victim.stop(model.ExitExceededMemory)
	}
}

// expendability is highest for opportunistic containers, and within each type for those that are over their size.
func (c *container) expendability() (rank int) {
	if c.token.Opportunistic {
		rank = 2
	}
	if c.memoryInUse() > c.token.Size.Memory {
		rank++
	}
	return rank
}

// memoryVictim returns the youngest of the most expendable containers, if the node is out of memory.
func (n *node) memoryVictim() (victim *container) {
	var used int64
	for c := n.running.first; c != nil; c = c.next {
		if c.state != containerRunning {
			continue
		}
		used += c.memoryInUse()
		if victim == nil || c.expendability() >= victim.expendability() {
			victim = c
		}
	}
	if used <= n.spec.Capacity.Memory || victim.expendability() == 0 {
		return nil
	}
	return victim
}
