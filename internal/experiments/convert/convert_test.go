package convert

import (
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
)

// readCapacity converts root, and the parent root.eng with the leaf root.eng.ann, which were both created on demand.
func readCapacity(t *testing.T, settings map[string]string) *Queues {
	t.Helper()
	p := model.Properties{capacityconf.QueueKey("root", "auto-queue-creation-v2.enabled"): {Value: "true"}}
	for key, value := range settings {
		p[key] = model.Property{Value: value}
	}
	reports := []model.QueueReport{{Path: "root", Parent: -1}, {Path: "root.eng", Parent: 0}, {Path: "root.eng.ann", Parent: 1}}
	queues, err := Read(Capacity, model.Config{Site: p, Capacity: p}, reports)
	if err != nil {
		t.Fatal(err)
	}
	return queues
}

func TestTemplatesLimitTheQueuesCreatedOnDemand(t *testing.T) {
	root := readCapacity(t, map[string]string{
		capacityconf.Prefix + "max-parallel-apps":                                             "9",
		capacityconf.Prefix + "root.auto-queue-creation-v2.parent-template.max-parallel-apps": "5",
		capacityconf.Prefix + "root.*.auto-queue-creation-v2.leaf-template.max-parallel-apps": "2",
	}).Root
	eng := root.Children[0]
	if got := [3]int64{root.MaxRunningApps, eng.MaxRunningApps, eng.Children[0].MaxRunningApps}; got != [3]int64{9, 5, 2} {
		t.Errorf("the limits from the root down are %v, want 9, 5 and 2", got)
	}
}

func TestPreemptionNeedsAMonitorThatKills(t *testing.T) {
	const deletion = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"
	for setting, want := range map[string]bool{
		capacityconf.PreemptionPrefix + "observe_only=false": true,
		capacityconf.PreemptionPrefix + "observe_only=true":  false,
		hadoopconf.MonitorsKey + "=" + deletion:              false,
	} {
		key, value, _ := strings.Cut(setting, "=")
		if got := readCapacity(t, map[string]string{hadoopconf.MonitorKey: "true", key: value}).Preemption; got != want {
			t.Errorf("with %s, preemption is %t", setting, got)
		}
	}
}
