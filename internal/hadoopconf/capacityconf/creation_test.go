package capacityconf

import (
	"strings"
	"testing"
)

const usersV2 = "root.users.auto-queue-creation-v2."

// CapacitySchedulerQueueManager.determineMissingParents, AbstractParentQueue.addDynamicChildQueue and ManagedParentQueue.addChildQueue.
func TestWhereQueuesCanBeCreated(t *testing.T) {
	for _, c := range []struct{ name, settings, paths, words string }{ // words are of the refusal of the last path
		{"a leaf under either kind of parent", "", "root.users.ann root.teams.red", ""},
		{"a parent may be named by its short name", "", "users.ann", ""},
		{"a missing parent is created too", "", "root.users.eng.ann", ""},
		{"two levels are the most", "", "root.users.eng.etl.ann", "3 levels below root.users"},
		{"counted from the last declared queue", "", "root.users.eng.ann root.users.eng.etl.bob", "3 levels below root.users"},
		{"unless the depth is raised", usersV2 + "maximum-queue-depth=3", "root.users.eng.etl.ann", ""},
		{"a managed parent creates only leaves", "", "root.teams.red.ann", "does not create queues"},
		{"a plain parent creates none", "", "root.ann", "does not create queues"},
		{"nor does a created leaf", "", "root.users.ann root.users.ann.etl", "does not create queues"},
		{"siblings must have weights", "root.users.queues=x | root.users.x.capacity=100", "root.users.ann", "have weights"},
		{"except outside the legacy mode", "root.users.queues=x | root.users.x.capacity=50 | legacy-queue-mode.enabled=false", "root.users.ann", ""},
		{"max-queues counts declared children too", usersV2 + "max-queues=2 | root.users.queues=x | root.users.x.capacity=1w", "root.users.ann root.users.bob", "has 2 queues already"},
		{"a managed parent has its own max-queues", "root.teams.auto-create-child-queue.max-queues=1", "root.teams.red root.teams.blue", "has 1 queues already"},
		{"and may refuse to go over its capacity", "root.teams.auto-create-child-queue.fail-on-exceeding-parent-capacity=true", "root.teams.red root.teams.blue root.teams.green", "all given out"},
	} {
		config, paths := sized(t, onDemand+c.settings), strings.Fields(c.paths)
		for _, path := range paths[:len(paths)-1] {
			mustCreate(t, config, path)
		}
		_, err := create(config, paths[len(paths)-1])
		if (err == nil) != (c.words == "") || err != nil && !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.words)
		}
	}
}

// AutoCreatedQueueTemplate and AbstractLeafQueue.parseAndSetDynamicTemplates.
func TestWhichTemplateACreatedQueueFollows(t *testing.T) {
	const anyParent = "root.*.auto-queue-creation-v2."
	for _, c := range []struct{ name, settings, path, want string }{
		{"a template", usersV2 + "template.priority=1", "root.users.ann", "1"},
		{"the leaf template wins over it", usersV2 + "template.priority=1 | " + usersV2 + "leaf-template.priority=2", "root.users.ann", "2"},
		{"the parent template is not for leaves", usersV2 + "parent-template.priority=3", "root.users.ann", "0"},
		{"the queue's own key wins over all", usersV2 + "leaf-template.priority=2 | root.users.ann.priority=4", "root.users.ann", "4"},
		{"a star stands for the parent's name", anyParent + "template.priority=5", "root.users.ann", "5"},
		{"the exact path wins over it", anyParent + "template.priority=5 | " + usersV2 + "template.priority=1", "root.users.ann", "1"},
		{"but not over a leaf template", anyParent + "leaf-template.priority=5 | " + usersV2 + "template.priority=1", "root.users.ann", "5"},
		{"a template reaches one level", usersV2 + "template.priority=1", "root.users.eng.ann", "0"},
		{"a star reaches the next", "root.users.*.auto-queue-creation-v2.template.priority=6", "root.users.eng.ann", "6"},
		{"a managed parent has one template", "root.teams.leaf-queue-template.priority=7", "root.teams.red", "7"},
	} {
		expect(t, c.name, mustCreate(t, sized(t, onDemand+c.settings), c.path).Priority, c.want)
	}
}

// AbstractLeafQueue.parseAndSetDynamicTemplates, which AutoCreatedLeafQueue overrides.
func TestOnlyALeafCreatedByWeightHasNoUserOrAMLimit(t *testing.T) {
	c := sized(t, onDemand+"user-limit-factor=2 | maximum-am-resource-percent=0.3")
	ann, red := mustCreate(t, c, "root.users.ann"), mustCreate(t, c, "root.teams.red")
	expect(t, "created by weight", []float32{ann.UserLimitFactor, ann.AMShare}, "[-1 1]")
	expect(t, "created by a managed parent", []float32{red.UserLimitFactor, red.AMShare}, "[2 0.3]")
}

// AbstractParentQueue.updateClusterResource and AutoCreatedQueueDeletionPolicy.
func TestCreatedQueuesShareByWeightUntilTheyExpire(t *testing.T) {
	c := sized(t, onDemand+"root.users.bob.capacity=3w | root.users.bob.auto-queue-creation-v2.queue-auto-removal.enable=false")
	ann := mustCreate(t, c, "root.users.ann")
	expect(t, "alone", ann.Share("").Guarantee.Memory, "40960")
	bob := mustCreate(t, c, "root.users.bob")
	expect(t, "1w beside 3w", []int64{ann.Share("").Guarantee.Memory, bob.Share("").Guarantee.Memory}, "[10240 30720]")
	expect(t, "which expire", []bool{ann.Expires(), bob.Expires(), ann.Parent.Expires(), mustCreate(t, c, "root.teams.red").Expires()}, "[true false false false]")
	c.Remove(ann)
	c.Resize(bob.Parent, cluster)
	expect(t, "after the other has gone", []any{bob.Share("").Guarantee.Memory, c.Find("ann") == nil}, "[40960 true]")
}

// GuaranteedOrZeroCapacityOverTimePolicy.
func TestAManagedParentGuaranteesItsTemplateOrNothing(t *testing.T) {
	c := sized(t, onDemand)
	red, blue, green := mustCreate(t, c, "root.teams.red"), mustCreate(t, c, "root.teams.blue"), mustCreate(t, c, "root.teams.green")
	guarantees := func() []int64 {
		return []int64{red.Share("").Guarantee.Memory, blue.Share("").Guarantee.Memory, green.Share("").Guarantee.Memory}
	}
	expect(t, "the third finds nothing left", guarantees(), "[20480 20480 0]")
	expect(t, "anything moves while all are busy", c.MoveGuarantees(red.Parent, []*Queue{green, blue, red}, cluster), "false")
	c.MoveGuarantees(red.Parent, []*Queue{blue, green}, cluster)
	c.Resize(red.Parent, cluster)
	expect(t, "it takes that of an idle queue", guarantees(), "[0 20480 20480]")
}
