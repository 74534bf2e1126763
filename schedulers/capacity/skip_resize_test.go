package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

func TestAnEmptyClusterIsResizedOnceForManyNodes(t *testing.T) {
	r := newRig(t, 1, halves)
	a := r.cs.queues.byPath["root.a"].inDefault()
	add := func(id model.NodeID) {
		r.AddNode(id, model.NodeSpec{Name: string(rune('a' + id)), Capacity: gib(8)}, &sim.Pulse{})
	}
	add(1)
	expect(t, "MB guaranteed within the millisecond", a.guarantee.Memory, 4<<10)
	r.Settle()
	expect(t, "at its end", a.guarantee.Memory, 8<<10)
	add(2)
	expect(t, "when described", r.cs.describe(gib(1))[1].Guarantee.Memory, 12<<10)
	add(3)
	if _, err := r.AddApp(&schedulers.App{QueueName: "a"}); err != nil {
		t.Fatal(err)
	}
	expect(t, "when an application comes", a.guarantee.Memory, 16<<10)
	add(4)
	expect(t, "while it is there", a.guarantee.Memory, 20<<10)
}

func TestAnIdleLeafWorksOutItsLimitsOnlyWhenTheyAreNeeded(t *testing.T) {
	r := newRig(t, 2, halves)
	users := &r.cs.queues.byPath["root.a"].inDefault().users
	expect(t, "MB that a user may hold, as the idle leaf has it", users.maxLimit.Memory, 0)
	expect(t, "when described", r.cs.describe(gib(1))[1].UserMaximum.Memory, 8<<10)
	r.AddNodes(1, 8)
	r.Submit("ann", "a")
	expect(t, "when an application comes", users.maxLimit.Memory, 12<<10)
	r.AddNodes(1, 8)
	expect(t, "while it is there", users.maxLimit.Memory, 16<<10)
}
