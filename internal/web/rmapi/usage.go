package rmapi

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A usage is what is held and lacking at one moment.
type usage struct {
	allocated, ofAMs model.Resource
	containers       int64
	model.Demand
}

func (u *usage) hold(c *container) {
	u.allocated = u.allocated.Plus(c.size)
	u.containers++
	if c.isAM {
		u.ofAMs = u.ofAMs.Plus(c.size)
	}
}

func (u *usage) add(other *usage) {
	u.allocated = u.allocated.Plus(other.allocated)
	u.ofAMs = u.ofAMs.Plus(other.ofAMs)
	u.containers += other.containers
	u.Pending = u.Pending.Plus(other.Pending)
	u.PendingContainers += other.PendingContainers
	u.Reserved = u.Reserved.Plus(other.Reserved)
	u.ReservedContainers += other.ReservedContainers
}

// used is what the Capacity Scheduler charges to a queue or a user, which includes what is reserved.
func (u *usage) used() model.Resource { return u.allocated.Plus(u.Reserved) }

// usages has one for each partition.
type usages []usage

func (us usages) add(others usages) {
	for p := range others {
		us[p].add(&others[p])
	}
}

func (us usages) sum() *usage {
	sum := &usage{}
	for p := range us {
		sum.add(&us[p])
	}
	return sum
}

// resourceTime is an amount of each resource type, times milliseconds.
type resourceTime [2 + model.MaxCustomTypes]int64

func (t *resourceTime) hold(size model.Resource, length sim.Time) {
	for i := range t {
		t[i] += size.Amount(i) * int64(length)
	}
}

func (t *resourceTime) seconds(resourceType int) int64 { return t[resourceType] / int64(sim.Second) }

// work is what has added up by some moment. Like the result's tables, it leaves out opportunistic containers.
type work struct {
	allocated, released     int64
	byLocality              [model.OffSwitch + 1]int64
	preempted, preemptedAMs int64
	preemptedSize           model.Resource
	heldMs, preemptedMs     resourceTime
}

// count adds a container that has been allocated by now.
func (w *work) count(c *container, now sim.Time) {
	if c.opportunistic {
		return
	}
	w.allocated++
	w.byLocality[c.locality]++
	if !hasCome(c.released, now) {
		w.heldMs.hold(c.size, now-c.allocated)
		return
	}
	w.released++
	w.heldMs.hold(c.size, c.released-c.allocated)
	if c.exit != model.Preempted {
		return
	}
	w.preempted++
	w.preemptedSize = w.preemptedSize.Plus(c.size)
	w.preemptedMs.hold(c.size, c.released-c.allocated)
	if c.isAM {
		w.preemptedAMs++
	}
}

// add sums what a queue's metrics show.
func (w *work) add(other *work) {
	w.allocated += other.allocated
	w.released += other.released
	for level, containers := range other.byLocality {
		w.byLocality[level] += containers
	}
	w.preempted += other.preempted
	w.preemptedSize = w.preemptedSize.Plus(other.preemptedSize)
	for i, ms := range other.preemptedMs {
		w.preemptedMs[i] += ms
	}
}
