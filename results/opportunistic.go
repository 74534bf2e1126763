package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// OpportunisticUse describes the containers that were opportunistic at their end. They take no room in the
// scheduler's books, so no utilisation, cost or held memory counts them.
type OpportunisticUse struct {
	Containers int64 `json:"containers"`
	Succeeded  int64 `json:"succeeded"`
	// Evicted were killed for guaranteed containers, and Dequeued because their nodes' queues were too long.
	Evicted  int64    `json:"evicted"`
	Dequeued int64    `json:"dequeued"`
	Queued   sim.Time `json:"queued_ms"` // that they waited on their nodes, in all
	// MemoryMBMs is their memory times the rest of their lives.
	MemoryMBMs int64 `json:"memory_mb_ms"`
}

// count takes a container of any type, and how long it lived outside its node's queue.
func (u *OpportunisticUse) count(c *model.ContainerReport, life int64) {
	if !c.Opportunistic {
		return
	}
	u.Containers++
	u.Queued += c.Queued
	u.MemoryMBMs += c.Size.Memory * life
	switch {
	case c.Exit == model.Succeeded:
		u.Succeeded++
	case c.Fault == model.FaultEvicted:
		u.Evicted++
	case c.Fault == model.FaultDequeued:
		u.Dequeued++
	}
}

// nodesQueue reports whether the containers table has the columns execution_type and queued_ms.
func (r *Recorder) nodesQueue() bool {
	return model.NodesQueue(model.NewSettings(r.scenario.Hadoop.Site))
}

func executionType(c *model.ContainerReport) string {
	if c.Opportunistic {
		return "opportunistic"
	}
	return "guaranteed"
}
