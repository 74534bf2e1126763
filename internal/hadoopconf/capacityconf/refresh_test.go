package capacityconf

import "testing"

func idle(*Queue) bool { return false }

// CapacitySchedulerConfigValidator.validateQueueHierarchy and AbstractLeafQueue.reinitialize.
func TestWhatARefreshMayChange(t *testing.T) {
	const (
		withoutB  = "root.queues=p | root.p.capacity=100 | "
		bAsParent = "root.b.queues=z | root.b.z.capacity=100 | "
		bStopped  = "root.b.state=STOPPED | "
		bManaged  = "root.b.auto-create-child-queue.enabled=true"
	)
	for _, c := range []struct{ name, before, after, key, words string }{
		{"a queue may be added", withoutB, "", "", ""},
		{"a running queue may not be removed", "", withoutB, "root.queues", "while it is RUNNING"},
		{"a stopped one may", bStopped, withoutB, "", ""},
		{"so may one that the same refresh stops", "", withoutB + bStopped, "", ""},
		{"a running leaf may not become a parent", "", bAsParent, "root.b.queues", "until it is STOPPED"},
		{"a stopped one may", bStopped, bAsParent, "", ""},
		{"a parent may not become managed", "", "root.p.auto-create-child-queue.enabled=true", "root.p.auto-create-child-queue.enabled", "cannot switch"},
		{"nor cease to be", bManaged, "", "root.b.auto-create-child-queue.enabled", "cannot switch"},
		{"a leaf's maximum allocation may rise", "root.b.maximum-allocation-mb=4096", "", "", ""},
		{"it may not fall, even through its parent", "", "root.p.maximum-allocation-vcores=2", "root.p.maximum-allocation-vcores", "cannot lower"},
	} {
		err := sized(t, nested+c.after).Succeed(sized(t, nested+c.before), idle)
		expectRefusal(t, c.name, err, c.key, c.words)
	}
	// In Hadoop a stopped queue is DRAINING, and not STOPPED, until its applications have ended.
	err := sized(t, nested+withoutB).Succeed(sized(t, nested+bStopped), func(*Queue) bool { return true })
	expectRefusal(t, "a draining queue may not be removed", err, "root.queues", "while it has applications")
}

// QueueStateHelper.reinitializeState and CapacityScheduler.reinitialize.
func TestWhatARefreshKeeps(t *testing.T) {
	old := sized(t, nested+"root.b.state=STOPPED | root.p.y.state=STOPPED")
	c := sized(t, nested+"root.p.y.state=RUNNING | resource-calculator="+DominantCalculator+" | schedule-asynchronously.enable=true")
	if err := c.Succeed(old, idle); err != nil {
		t.Fatal(err)
	}
	expect(t, "a queue without a state stays stopped", c.Find("b").Stopped, "true")
	expect(t, "a queue set to RUNNING is stopped", c.Find("y").Stopped, "false")
	expect(t, "what is read only at the start", []any{c.Dominant, int64(c.AsyncInterval)}, "[false 0]")
}

// AbstractParentQueue.reinitialize and ManagedParentQueue.reinitialize.
func TestARefreshGivesCreatedQueuesTheNewTemplate(t *testing.T) {
	old := sized(t, onDemand)
	mustCreate(t, old, "root.users.ann")
	mustCreate(t, old, "root.teams.red")
	c := sized(t, onDemand+usersV2+"template.maximum-capacity=50 | root.teams.leaf-queue-template.capacity=25")
	if err := c.Succeed(old, idle); err != nil {
		t.Fatal(err)
	}
	c.Resize(c.Root, cluster)
	expect(t, "created by weight", bounds(c.Find("ann").Share("")), "40960/40..40960/40")
	expect(t, "created by a managed parent", bounds(c.Find("red").Share("")), "10240/10..81920/80")
}
