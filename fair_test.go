package yarnsim_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"yarnsim/config"
	"yarnsim/traces"
)

var fairSeeds = flag.Int("fair-seeds", 40, "how many random cases TestFairShortcutsChangeNothing plays")

// A fairCase is the text of a run under the Fair scheduler.
type fairCase struct {
	scenario, trace strings.Builder
	allocations     map[string]string // by folder
}

func (c *fairCase) load(t *testing.T) (*config.Scenario, *traces.Workload) {
	s := &stage{dir: t.TempDir()}
	s.command(t, &datadriven.TestData{Cmd: "scenario", Input: "scheduler: fair\nconf: conf\n" + c.scenario.String()})
	s.command(t, &datadriven.TestData{Cmd: "trace", Input: c.trace.String()})
	for folder, body := range c.allocations {
		name := datadriven.CmdArg{Key: "name", Vals: []string{folder + "/fair-scheduler.xml"}}
		s.command(t, &datadriven.TestData{Cmd: "file", CmdArgs: []datadriven.CmdArg{name}, Input: "<allocations>" + body + "</allocations>"})
	}
	scenario, workload, err := s.load()
	if err != nil {
		t.Fatal(err)
	}
	return scenario, workload
}

// With every heartbeat on, the Fair scheduler takes no shortcut. The cases mix features that the
// referee's families keep apart, and those that it does not have.
func TestFairShortcutsChangeNothing(t *testing.T) {
	for seed := range *fairSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := randomFairCase(fairDice{rand.New(rand.NewPCG(uint64(seed), 0))})
			scenario, workload := c.load(t)
			scenario.CheckInvariants = true
			sleeping := play(t, *scenario, workload, nil)
			if len(sleeping.apps) != len(workload.Apps) {
				t.Fatalf("the run failed: %s", sleeping.text(nil))
			}
			scenario.EveryHeartbeat = true
			if difference := firstDifference(sleeping.text(tables), play(t, *scenario, workload, nil).text(tables)); difference != "" {
				t.Errorf("running every heartbeat changes the result: %s\n%s%v", difference, &c.scenario, c.allocations)
			}
		})
	}
}

type fairDice struct{ *rand.Rand }

func (d fairDice) pick(options ...string) string { return options[d.IntN(len(options))] }

// element returns an XML element with one of some values, one time in three.
func (d fairDice) element(name string, values ...string) string {
	if d.IntN(3) > 0 {
		return ""
	}
	return fmt.Sprintf("<%s>%s</%[1]s>", name, d.pick(values...))
}

func (d fairDice) queue(name string, children ...string) string {
	body := d.element("weight", "0", "0.5", "3") + d.element("minResources", "4096 mb, 2 vcores", "12288 mb, 8 vcores") +
		d.element("maxResources", "50%", "14336 mb, 9 vcores") + d.element("maxRunningApps", "1", "3") +
		d.element("minSharePreemptionTimeout", "3") + d.element("fairSharePreemptionThreshold", "1")
	if len(children) == 0 {
		body += d.element("maxAMShare", "0.3", "-1") + d.element("schedulingPolicy", "fifo", "fair")
	}
	return fmt.Sprintf("<queue name=%q>%s%s</queue>", name, body, strings.Join(children, ""))
}

func (d fairDice) allocations() string {
	return d.element("defaultQueueSchedulingPolicy", "drf") + d.element("userMaxAppsDefault", "1", "2") +
		"<defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>" + d.queue("a") + d.queue("b", d.queue("x"), d.queue("y"))
}

func randomFairCase(d fairDice) *fairCase {
	c := &fairCase{allocations: map[string]string{"conf": d.allocations(), "later": d.allocations()}}
	fmt.Fprintf(&c.scenario, "nodes: 5\nracks: 2\nnode_memory: 8GiB\nnode_vcores: %s\nuntil: 10m\nproperties:\n", d.pick("4", "8"))
	for _, settings := range [][]string{
		{"assignmultiple: true"}, {"sizebasedweight: true"}, {"reservable-nodes: 0.5"},
		{"preemption: true", "preemption.cluster-utilization-threshold: 0.4"},
		{"locality.threshold.node: 0.5", "locality.threshold.rack: 1"},
		{"continuous-scheduling-enabled: " + d.pick("true", "true", "false"), "continuous-scheduling-sleep-ms: " + d.pick("50", "300"),
			"locality-delay-node-ms: 900", "locality-delay-rack-ms: 2000"},
	} {
		if d.IntN(2) == 0 {
			fmt.Fprintf(&c.scenario, "  yarn.scheduler.fair.%s\n", strings.Join(settings, "\n  yarn.scheduler.fair."))
		}
	}
	fmt.Fprintf(&c.scenario, "  yarnsim.fair.absolute-priority: %v\n  yarn.nm.liveness-monitor.expiry-interval-ms: 15000\n", d.IntN(4) == 0)
	fmt.Fprintf(&c.scenario, "timeline: [{at: %ds, action: refresh-queues, target: later}, {at: %ds, action: node-down, target: n2}, {at: 2m, action: node-up, target: n2}]\n",
		d.IntN(100), d.IntN(100))
	c.trace.WriteString("app_id,submit_ms,app_type,queue,user,priority,stage,count,duration_ms,memory_mb,vcores,hosts\n")
	for i := range 12 {
		app := fmt.Sprintf("app%d,%d,%s,%s,%s,%d", i, d.IntN(60)*1000, d.pick("mapreduce", "generic"), d.pick("a", "b.x", "b.y", "new"), d.pick("ann", "bob", "cy"), d.IntN(3))
		for _, stage := range []string{"map", "reduce"} {
			fmt.Fprintf(&c.trace, "%s,%s,%d,%d,%s,%s,%s\n", app, stage, 1+d.IntN(6), 1000+d.IntN(40000), d.pick("1024", "2048", "5000"), d.pick("1", "2"), d.pick("", "n1", "n2 n5"))
		}
	}
	return c
}
