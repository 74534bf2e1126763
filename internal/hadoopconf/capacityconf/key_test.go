package capacityconf

import (
	"testing"

	"yarnsim/model"
)

// CapacitySchedulerConfiguration.getQueuePrefix and getNodeLabelPrefix, and AutoCreatedQueueTemplate.
func TestKeySplitsWhereHadoopJoins(t *testing.T) {
	for name, want := range map[string]Key{
		"root.queues":            {Queue: "root", Setting: "queues"},
		"root.a.b.capacity":      {Queue: "root.a.b", Setting: "capacity"},
		"root.priority.capacity": {Queue: "root.priority", Setting: "capacity"},

		"root.a.accessible-node-labels":              {Queue: "root.a", Setting: "accessible-node-labels"},
		"root.a.accessible-node-labels.gpu.capacity": {Queue: "root.a", Label: "gpu", Setting: "capacity"},
		"root.a.accessible-node-labels.x.y.capacity": {Queue: "root.a", Label: "x", Setting: "y.capacity"},

		"root.a.user-settings.ann.lee.weight":                  {Queue: "root.a", Setting: "user-settings.ann.lee.weight"},
		"root.a.ordering-policy.fair.enable-size-based-weight": {Queue: "root.a", Setting: "ordering-policy.fair.enable-size-based-weight"},
		"root.a.auto-queue-creation-v2.max-queues":             {Queue: "root.a", Setting: "auto-queue-creation-v2.max-queues"},

		"root.*.auto-queue-creation-v2.leaf-template.capacity":           {Queue: "root.*", Template: LeafTemplate, Setting: "capacity"},
		"root.a.leaf-queue-template.accessible-node-labels.gpu.capacity": {Queue: "root.a", Template: managedTemplate, Label: "gpu", Setting: "capacity"},
		"root.a." + parentTemplate + "." + ChildTemplate + ".priority":   {Queue: "root.a", Template: parentTemplate + "." + ChildTemplate, Setting: "priority"},
	} {
		if got, ok := ParseKey(Prefix + name); !ok || got != want || got.String() != Prefix+name {
			t.Errorf("%s is %#v, want %#v", name, got, want)
		}
	}
	for _, name := range []string{"root.a.capacity", Prefix + "maximum-applications", Prefix + "rooted.capacity", UserParallelKey("root")} {
		if got, ok := ParseKey(name); ok {
			t.Errorf("%s is no queue's key, but gives %#v", name, got)
		}
	}
}

func FuzzKeyJoinsAgain(f *testing.F) {
	f.Add("a.leaf-queue-template.accessible-node-labels.gpu.capacity")
	f.Add("accessible-node-labels..leaf-queue-template.")
	f.Fuzz(func(t *testing.T, rest string) {
		name := QueueKey("root", rest)
		if key, ok := ParseKey(name); !ok || key.String() != name {
			t.Errorf("%q is split into %#v", name, key)
		}
	})
}

// CapacitySchedulerConfiguration.getQueues.
func TestOnlyACommaPartsTheNamesOfQueues(t *testing.T) {
	p := model.Properties{RootQueuesKey: {Value: "a,\n  b\nc,,a"}, QueueKey("root.a", "queues"): {Value: " x "}}
	kinds := Declared(p)
	for _, path := range []string{"root", "root.a", "root.a.x", "root.b\nc"} {
		if _, declared := kinds[path]; !declared || len(kinds) != 4 {
			t.Errorf("want four queues with %q among them, got %v", path, kinds)
		}
	}
}
