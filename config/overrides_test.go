package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
)

const twoQueues = "app_id,submit_ms,queue,user,duration_ms\na,0,etl,alice,1000\nb,0,web.front,bob,1000\n"

func TestTypedKeysAndQueuesMustExist(t *testing.T) {
	const root = capacityconf.Prefix + "root."
	for _, c := range []struct{ scheduler, key, want string }{
		{"capacity", root + "etl.maximum-capacty", "did you mean " + root + "etl.maximum-capacity?"},
		{"fair", root + "etl.maximum-capacty", "did you mean " + root + "etl.maximum-capacity?"},
		{"capacity", root + "etl.maximum.capacity", "did you mean " + root + "etl.maximum-capacity?"},
		{"capacity", root + "elt.maximum-capacity", "there is no queue root.elt; did you mean root.etl?"},
		{"capacity", root + "front.capacity", "did you mean root.web.front?"},
		{"capacity", root + "finance.capacity", "the queues are root, root.default, root.etl"},
		{"capacity", root + "etl.leaf-queue-template.capacty", "a template has no such setting"},
		{"capacity", root + "etl.leaf-queue-template.maximum.capacity", "a template has no such setting"},
		{"capacity", root + "etl.leaf-queue-template.disable_preemption", "takes true or false"},
		{"capacity", root + "etl.accessible-node-labels.gpu.user-limit-factor", "is not a setting"},
		{"capacity", root + "etl.accessible-node-labels.gpu.maximum.capacity", "is not a setting"},
		{"capacity", capacityconf.Prefix + "etl.maximum-am-resource-percent", "did you mean " + root + "etl.maximum-am-resource-percent?"},
		{"capacity", "root.etl.capacity", "did you mean " + root + "etl.capacity?"},
		{"capacity", "yarn.resourcemanager.scheduler.monitor.enabled", "did you mean yarn.resourcemanager.scheduler.monitor.enable?"},
		{"capacity", "yarn.resourcemanager.scheduler.monitor.enable", "takes true or false"},
		{"capacity", "yarn.nodemanager.vmem-check-enable", "did you mean yarn.nodemanager.vmem-check-enabled?"},
		{"capacity", "spark.executor.memroy", "did you mean spark.executor.memory?"},
		{"capacity", "executor.memory", "did you mean spark.executor.memory?"},
		{"capacity", "no.such.thing", "is not a setting"},
		{"fifo", "yarnsim.queue.root.elt.submit-hours", "did you mean root.etl?"},
		{"fair", "root.etl.wieght", "did you mean root.etl.weight?"},
		{"fair", "root.elt.weight", "did you mean root.etl?"},
		{"fair", "queueMaxAmShareDefault", "did you mean queueMaxAMShareDefault?"},
		{"fair", "user alice maxRuningApps", "did you mean user alice maxRunningApps?"},

		{"capacity", root + "web.front.user-limit-factor", ""},
		{"capacity", root + "web.leaf-queue-template.maximum-am-resource-percent", ""},
		{"capacity", root + "*.auto-queue-creation-v2.template.capacity", ""},
		{"capacity", "root.etl.weight", ""}, // a comparison gives every scheduler the same overrides
		{"fair", "root.alice.weight", ""},
		{"fair", "root.etl.schedulingMode", ""},
		{"capacity", "yarn.nodemanager.vmem-pmem-ratio", ""},
		{"capacity", "spark.sql.shuffle.partitions", ""},
		{"capacity", "spark.task.resource.fpga.amount", ""},
		{"capacity", "spark.hadoop.fs.s3a.secret.key", ""},
		{"mine", "mine.patience", ""},
	} {
		_, err := Inputs{Scheduler: c.scheduler}.With(c.key, "2").Resolve(workloadOf(t, twoQueues))
		if c.want != "" {
			mentions(t, err, "-D: "+c.key, c.want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestOverridesThatMayNameWhatIsNotThereYet(t *testing.T) {
	const root = capacityconf.Prefix + "root."
	inFolder(t, "day/"+hadoopconf.CapacityFile, site(capacityconf.RootQueuesKey+"=a,pool", root+"pool.auto-create-child-queue.enabled=true", root+"gone.capacity=${share}"),
		"night/"+hadoopconf.CapacityFile, site(capacityconf.RootQueuesKey+"=a,pool,b"))
	in := Inputs{Conf: "day", Timeline: []Step{{Action: refreshQueues, Target: "night"}}}
	resolve(t, in.With(root+"b.capacity", "1").With(root+"pool.alice.user-limit-factor", "1").With(root+"gone.capacity", ""), nil)
	resolve(t, in.With("share", "1"), nil)
}

func TestStoredPropertiesKeepOpening(t *testing.T) {
	inFolder(t, "other.yaml", "properties: {team.owner: ann}", "slip.yaml", "properties:\n  yarn.scheduler.minimum-alocation-mb: 1")
	other, _ := ReadScenario("other.yaml")
	mentions(t, resolve(t, other, nil).Warnings, "other.yaml:1: team.owner: is not a setting that yarnsim reads")
	slip, _ := ReadScenario("slip.yaml")
	_, err := slip.Resolve(nil)
	mentions(t, err, "slip.yaml:2:", "did you mean "+minimumMemoryKey)

	var result Inputs
	if err := json.Unmarshal([]byte(`{"properties": {"yarn.scheduler.minimum-alocation-mb": "1"}}`), &result); err != nil {
		t.Fatal(err)
	}
	equal(t, "the number of warnings", len(resolve(t, result, nil).Warnings), 1)
}

func TestRealSettingsAreNotCalledMisspelt(t *testing.T) {
	inFolder(t, hadoopconf.SiteFile, site("yarn.log-aggregation.retain-seconds=60", "yarn.log-aggregation.retain-second=60",
		"yarn.resourcemanager.address.1=a:1", "mapreduce.job.running.map.limit=1", "yarn.resourcemanager.admin.client.thread-count=1"),
		hadoopconf.CapacityFile, site(capacityconf.RootQueuesKey+"=a", capacityconf.Prefix+"a.maximum-am-resource-percent=1"))
	warnings := resolve(t, Inputs{Conf: "."}, nil).Warnings
	mentions(t, warnings, "did you mean "+capacityconf.Prefix+"root.a.maximum-am-resource-percent?")
	equal(t, "the number of warnings", len(warnings), 1)
}

func TestSecretsAreHiddenAsTheyAreRead(t *testing.T) {
	const planted = "hunter2"
	inFolder(t, "conf/core-site.xml", site("fs.s3a.secret.key=${part}", "part="+planted, "copy=${db.password}", "db.password="+planted,
		"hadoop.security.sensitive-config-keys=pin$", "my.pin="+planted),
		"conf/"+hadoopconf.SiteFile, site("yarn.scheduler.configuration.store.password="+planted, "jvm.opts=-Dx.token="+planted),
		"emr.json", `[{"Classification": "yarn-site", "Properties": {"yarn.acl.enable": "true", "a.password": "`+planted+`"}}]`,
		"run.yaml", "conf: conf\nproperties: {fs.s3a.session.token: "+planted+"}")
	scenario, err := ReadScenario("run.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var stored Inputs
	if err := json.Unmarshal([]byte(`{"properties": {"a.password": "`+planted+`"}}`), &stored); err != nil {
		t.Fatal(err)
	}
	literal, _ := json.Marshal(Inputs{Properties: map[string]string{"a.password": planted}})
	text := string(literal)
	for _, in := range []Inputs{scenario.With("spark.hadoop.fs.s3a.secret.key", planted), {Conf: "emr.json"}, stored} {
		text += fmt.Sprint(in, *resolve(t, in, nil))
	}
	if at := strings.Index(text, planted); at >= 0 {
		t.Errorf("a secret follows %s", text[max(at-80, 0):at])
	}
}

func TestAQueueMayBeNamedLikeASecret(t *testing.T) {
	in := Inputs{Scheduler: fairScheduler}.With("root.tokens.weight", "3").With("yarnsim.queue.root.tokens.submit-hours", "1-2")
	resolved := resolve(t, in, workloadOf(t, "app_id,submit_ms,queue,duration_ms\na,0,tokens,1\n"))
	equal(t, "the weight", fairconf.Setting{Owner: "root.tokens", Element: "weight"}.Text(resolved.Hadoop.Allocations), "3")
	equal(t, "the hours", resolved.Hadoop.Site["yarnsim.queue.root.tokens.submit-hours"].Value, "1-2")
}

func TestATypedLabelMustExist(t *testing.T) {
	in := Inputs{NodeGroups: []NodeGroup{{Name: "a", Memory: 1024, VCores: 1, Label: "gpu"}}}
	_, err := in.With(capacityconf.Prefix+"root.default.accessible-node-labels.GPU.capacity", "50").Resolve(nil)
	mentions(t, err, "no node has the label GPU; did you mean gpu?")
}

func TestAScenarioMayDescribeAnUnusedQueue(t *testing.T) {
	inFolder(t, "unused.yaml", "scheduler: fair\nproperties: {root.finance.weight: 2, root.etl2.weight: 2}", "slip.yaml", "scheduler: fair\nproperties: {root.elt.weight: 2}")
	unused, _ := ReadScenario("unused.yaml")
	mentions(t, resolve(t, unused, workloadOf(t, twoQueues)).Warnings, "so this adds one")
	slip, _ := ReadScenario("slip.yaml")
	_, err := slip.Resolve(workloadOf(t, twoQueues))
	mentions(t, err, "slip.yaml:2:", "did you mean root.etl?")
}
