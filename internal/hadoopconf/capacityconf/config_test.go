package capacityconf

import (
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf"
	"yarnsim/model"
)

const preempting = hadoopconf.MonitorKey + "=true | "

// CapacitySchedulerConfiguration's defaults, CapacityScheduler.canAllocateMore and SchedulingMonitorManager.
func TestSettingsOfTheWholeScheduler(t *testing.T) {
	pace := func(c *Config) any { return []int{c.MaxAssignPerHeartbeat, c.OffSwitchPerHeartbeatLimit} }
	parallel := func(c *Config) any { return []int{c.UserParallel("ann.lee"), c.UserParallel("bob")} }
	monitors := func(c *Config) any {
		return []int64{int64(c.Monitors.Preemption.Interval), int64(c.Monitors.ManageInterval), int64(c.Monitors.ExpireInterval)}
	}
	const policies = hadoopconf.MonitorsKey + "=" + resourceHome + "scheduler.capacity."
	for _, c := range []struct {
		name, settings string
		of             func(*Config) any
		want           string
	}{
		{"the delays for locality", "", func(c *Config) any { return c.Locality }, "{40 -1 true}"},
		{"the grants of a heartbeat", "", pace, "[100 1]"},
		{"-1 lifts their limit", "per-node-heartbeat.maximum-container-assignments=-1", pace, "[2147483647 1]"},
		{"one off-switch grant is the least", "per-node-heartbeat.maximum-offswitch-assignments=0", pace, "[100 1]"},
		{"multiple assignments can be off", "per-node-heartbeat.multiple-assignments-enabled=false", pace, "[1 1]"},
		{"asynchronous scheduling runs every 5 ms", "schedule-asynchronously.enable=true", func(c *Config) any { return int64(c.AsyncInterval) }, "5"},
		{"a user's own limit wins over every user's", "user.max-parallel-apps=2 | user.ann.lee.max-parallel-apps=5", parallel, "[5 2]"},
		{"no monitor runs unless they are enabled", policies + "QueueManagementDynamicEditPolicy", monitors, "[0 0 0]"},
		{"preemption is the default monitor", preempting, monitors, "[3000 0 0]"},
		{"a list of monitors takes its place", preempting + policies + "QueueManagementDynamicEditPolicy", monitors, "[0 1500 0]"},
		{"idle queues expire after five minutes", preempting + policies + "AutoCreatedQueueDeletionPolicy", monitors, "[0 0 300000]"},
		{"preemption's defaults", preempting, func(c *Config) any {
			p := c.Monitors.Preemption
			return []any{int64(p.Wait), p.PerRound, p.MaxIgnoredOverCapacity, p.NaturalTerminationFactor, p.IntraQueue.Enabled, p.IntraQueue.MinimumThreshold, p.IntraQueue.PerRound, p.IntraQueue.UserLimitFirst}
		}, "[15000 0.1 0.1 0.2 false 0.5 0.2 true]"},
	} {
		expect(t, c.name, c.of(sized(t, twoLeaves+c.settings)), c.want)
	}
}

// CapacityScheduler.initResourceCalculator and CapacitySchedulerConfigValidator.validateMemoryAllocation.
func TestCalculatorAndAllocationsMustSuitTheCluster(t *testing.T) {
	smallest, largest := resource{Memory: 1024, VCores: 1}, resource{Memory: 8192, VCores: 4}
	withGPUs := func(settings string) *model.Config {
		return &model.Config{Capacity: properties(twoLeaves + settings), ResourceTypes: []string{"yarn.io/gpu"}}
	}
	_, err := Load(withGPUs(""), smallest, largest)
	expectRefusal(t, "the default calculator", err, "resource-calculator", "yarn.io/gpu")
	dominant := withGPUs("resource-calculator=" + DominantCalculator)
	_, err = Load(dominant, smallest, largest)
	expectRefusal(t, "the dominant calculator", err, "", "")
	_, err = Load(dominant, resource{Memory: 8193, VCores: 1}, largest)
	expectRefusal(t, "a minimum above the maximum", err, "yarn.scheduler.minimum-allocation-mb", "8192")
}

// Hadoop loads each of these in silence. A case without words must draw no warning.
func TestWarningsOfSettingsThatDoNothing(t *testing.T) {
	for _, c := range []struct{ settings, words string }{
		{"", ""},
		{"root.c.capacity=10", "there is no queue root.c,"},
		{"root.p.state.capacity=10", "there is no queue root.p.state,"},
		{"root.c.leaf-queue-template.capacity=10", "there is no queue root.c,"},
		{"root.b.auto-queue-creation-v2.enabled=true | root.b.ann.priority=1 | root.*.auto-queue-creation-v2.template.priority=1", ""},
		{"root.p.user-limit-factor=2", "its leaves do not inherit this"},
		{"root.capacity=50", "always 100"},
		{"root.b.maximum-capacity=40", "can never reach its capacity"},
		{"root.p.x.maximum-capacity=40", ""}, // of the parent's maximum, so above 75% of the parent's 50%
		{"root.b.maximum-capacity=[memory=4096,vcores=4]", "a maximum in amounts is ignored"},
		{"root.b.accessible-node-labels=ssd | root.b.accessible-node-labels.gpu.capacity=100", "cannot use this share"},
		{"maximum-am-resource-percent=10", "this is a fraction"},
		{"root.b.priority=1", "unless " + Prefix + "root.ordering-policy"},
		{"root.b.default-application-priority=1", "lowered to yarn.cluster.max-application-priority"},
		{"root.p.auto-queue-creation-v2.enabled=true", "are not weights"},
		{PreemptionPrefix + "intra-queue-preemption.enabled=true", "preemption never runs"},
		{preempting, ""},
		{preempting + "root.disable_preemption=true", "preemption can never fire"},
		{preempting + PreemptionPrefix + "total_preemption_per_round=0.01", "less than the smallest container"},
		{preempting + PreemptionPrefix + "observe_only=true", "only logs"},
	} {
		config := sized(t, nested+c.settings)
		config.CheckAgainst(cluster.Cluster)
		warnings := config.Warnings()
		found := slices.ContainsFunc(warnings, func(w model.Finding) bool { return strings.Contains(w.Message, c.words) })
		if found != (c.words != "") {
			t.Errorf("%s: got %v, want %q", c.settings, warnings, c.words)
		}
	}
}
