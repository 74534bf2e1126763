package yarnsim_test

import (
	"strings"
	"testing"

	"yarnsim/traces/source"
)

// A failure is a run of one application, and how its diagnostics end.
type failure struct {
	scheduler string
	// Both are key=value, with spaces between them. The Capacity scheduler's prefix is written as "~".
	columns, properties string
	timeline            string
	want                string
}

const (
	capacityPrefix = "yarn.scheduler.capacity."
	nestedQueues   = "~root.queues=p ~root.p.capacity=100 ~root.p.queues=q ~root.p.q.capacity=100 "
	overItsMemory  = "memory_mb=2048 peak_memory_mb=3400"
	usedTooMuch    = ": it used 3400 MB in a container of 2048 MB"
)

func (f failure) check(t *testing.T) {
	t.Helper()
	header, row := "app_id,submit_ms,duration_ms,queue", "a,0,90000,root.p.q"
	for _, cell := range strings.Fields(f.columns) {
		column, value, _ := strings.Cut(cell, "=")
		header, row = header+","+column, row+","+value
	}
	scenario := "scheduler: " + f.scheduler + "\nnode_groups: [{name: w, count: 2, memory: 16GiB, vcores: 16}]\ntimeline: [" + f.timeline + "]\nproperties:\n"
	properties := "yarn.scheduler.maximum-allocation-mb=8192 yarn.scheduler.maximum-allocation-vcores=4 " + f.properties
	if f.scheduler == "capacity" {
		properties += " " + nestedQueues
	}
	for _, property := range strings.Fields(strings.ReplaceAll(properties, "~", capacityPrefix)) {
		key, value, _ := strings.Cut(property, "=")
		scenario += "  " + key + ": '" + value + "'\n"
	}
	got := mustRunText(t, header+"\n"+row+"\n", scenario, source.Spec{}).Apps[0].Diagnostics
	if want := strings.ReplaceAll(f.want, "~", capacityPrefix); !strings.HasSuffix(got, want) {
		t.Errorf("with %s %s:\n got %s\nwant ...%s", f.columns, f.properties, got, want)
	}
}

func TestARequestThatIsTooLargeNamesEverySettingThatRefusesIt(t *testing.T) {
	for _, f := range []failure{
		{"fifo", "vcores=8", "", "", "8192 MB and 4 vcores (yarn.scheduler.maximum-allocation-vcores)"},
		{"fifo", "am_memory_mb=9000", "", "", " (yarn.scheduler.maximum-allocation-mb)"},
		{"fifo", "memory_mb=5000", "yarn.resource-types.memory-mb.maximum-allocation=4096", "", " (yarn.resource-types.memory-mb.maximum-allocation)"},
		{"fifo", "memory_mb=20000 vcores=8", "", "", "4 vcores; no node has more than 16384 MB"},
		{"capacity", "memory_mb=5000", "~root.p.maximum-allocation-mb=4096", "", " (~root.p.maximum-allocation-mb)"},
		{"capacity", "memory_mb=9000", "~root.p.maximum-allocation-mb=4096", "", " (~root.p.maximum-allocation-mb and yarn.scheduler.maximum-allocation-mb)"},
		{"capacity", "am_vcores=3", "~root.p.q.maximum-allocation=memory=4096,vcores=2", "", " (~root.p.q.maximum-allocation)"},
		{"capacity", "app_type=mapreduce memory_mb=5000", "~root.p.q.maximum-allocation-mb=4096", "", " (~root.p.q.maximum-allocation-mb)"},
		{"fair", "memory_mb=5000", "root.p.maxContainerAllocation=4096mb,4vcores", "", " (root.p maxContainerAllocation)"},
		{"fair", "app_type=mapreduce vcores=8", "", "", " (yarn.scheduler.maximum-allocation-vcores)"},
	} {
		f.check(t)
	}
}

func TestAQueueThatEndsAnApplicationNamesItsSetting(t *testing.T) {
	const both = "~root.p.default-application-lifetime=20 ~root.p.maximum-application-lifetime="
	for _, f := range []failure{
		{"capacity", "", "~root.p.state=STOPPED", "", "root.p.q is STOPPED: see ~root.p.state"},
		{"capacity", "", "~root.p.maximum-application-lifetime=20", "", "20 s (~root.p.maximum-application-lifetime)"},
		{"capacity", "", both + "60", "", "20 s (~root.p.default-application-lifetime)"},
		{"capacity", "", both + "20", "", "20 s (~root.p.default-application-lifetime and ~root.p.maximum-application-lifetime)"},
		{"capacity", "", "~root.p.q.maximum-applications=0", "", "see ~root.p.q.maximum-applications"},
		{"capacity", "", "~global-queue-max-application=1 ~root.p.q.user-limit-factor=0.5", "", "see ~global-queue-max-application or ~root.p.q.user-limit-factor"},
		{"fair", "", "root.aclSubmitApps=ann root.aclAdministerApps=ann", "", "see root.p.q aclSubmitApps"},
	} {
		f.check(t)
	}
}

func TestTheLastAttemptNamesItsLimit(t *testing.T) {
	const (
		usual  = "yarn.resourcemanager.am.max-attempts"
		global = "yarn.resourcemanager.am.global.max-attempts"
		reboot = "{at: 20s, action: node-reboot, target: w}"
		lost   = "), and its ApplicationMaster was lost with its node (fault: reboot)"
	)
	for _, f := range []failure{
		{"fifo", "", usual + "=1", reboot, "(" + usual + lost},
		{"fifo", "app_type=mapreduce", "mapreduce.am.max-attempts=1", reboot, "(mapreduce.am.max-attempts" + lost},
		{"fifo", "app_type=tez", global + "=1", reboot, "(" + global + lost},
		{"fifo", "app_type=spark", "spark.yarn.maxAppAttempts=1 " + usual + "=1", reboot, "(spark.yarn.maxAppAttempts and " + usual + lost},
	} {
		f.check(t)
	}
}

func TestAFailedTaskNamesOnlyWhatWouldHelp(t *testing.T) {
	const polling = "yarn.nodemanager.resource.memory.enforced=false"
	for _, f := range []failure{
		{"fifo", overItsMemory, "", "", usedTooMuch + ", so the task must ask for more"},
		{"fifo", "app_type=gang " + overItsMemory, "", "", usedTooMuch + ", so the task must ask for more"},
		{"fifo", "app_type=mapreduce " + overItsMemory, "", "", "4 of 4" + usedTooMuch + ", so the task must ask for more"},
		{"fifo", "app_type=tez " + overItsMemory, "", "", "4 times" + usedTooMuch + " (tez.task.resource.memory.mb)"},
		{"fifo", "app_type=spark " + overItsMemory, "", "", "; the last executor was killed for its memory" + usedTooMuch + " (spark.executor.memoryOverhead)"},
		{"fifo", "app_type=spark " + overItsMemory, polling, "", usedTooMuch + " (spark.executor.memoryOverhead)"},
		{"fifo", "app_type=spark", "yarnsim.task.failure-probability=1", "", "4 times (spark.task.maxFailures)"},
		{"fifo", "app_type=mapreduce stage=reduce", "yarnsim.task.failure-probability=1", "", "4 of 4 (mapreduce.reduce.maxattempts)"},
		{"fifo", "app_type=mapreduce", "yarnsim.task.hang-probability=1 mapreduce.map.speculative=false", "",
			"4 of 4 (mapreduce.map.maxattempts): it reported no progress for 10m (mapreduce.task.timeout)"},
		{"fifo", "app_type=mapreduce", "yarn.nodemanager.aux-services=spark_shuffle", "", "4 of 4, since yarn.nodemanager.aux-services lacks mapreduce_shuffle"},
	} {
		f.check(t)
	}
}
