package mapreduce

import (
	"fmt"
	"testing"

	"yarnsim/sim"
	"yarnsim/traces"
)

const uberKey = "mapreduce.job.ubertask.enable"

// JobImpl.makeUberDecision. The AM has 1536 MiB and one vcore.
func TestOnlyASmallJobIsUberized(t *testing.T) {
	on := conf{uberKey: "true"}
	for _, c := range []struct {
		name          string
		conf          conf
		maps, reduces traces.Tasks
		want          bool
	}{
		{"off by default", nil, mapsOf(1), reducesOf(1), false},
		{"nine maps and a reduce", on, mapsOf(9), reducesOf(1), true},
		{"ten maps", on, mapsOf(10), reducesOf(1), false},
		{"two reduces", on, mapsOf(1), reducesOf(2), false},
		{"more maps allowed", conf{uberKey: "true", "mapreduce.job.ubertask.maxmaps": "10"}, mapsOf(10), reducesOf(1), true},
		{"no reduce allowed", conf{uberKey: "true", "mapreduce.job.ubertask.maxreduces": "0"}, mapsOf(1), reducesOf(1), false},
		{"as large as the AM", on, sized(1536, 1, mapsOf(1)), reducesOf(1), true},
		{"a map needs more memory", on, sized(1537, 1, mapsOf(1)), reducesOf(1), false},
		{"a reduce needs more memory", on, mapsOf(1), sized(1537, 1, reducesOf(1)), false},
		{"a map needs more vcores", on, sized(1024, 2, mapsOf(1)), reducesOf(1), false},
	} {
		b := newBench(t, c.conf, c.maps, c.reduces)
		expect(t, c.name+": tasks run inside", len(b.ranInside) > 0, c.want)
		expect(t, c.name+": nothing is asked for", len(b.asks) == 0, c.want)
	}
}

// JobImpl.makeUberDecision
func TestAnUberJobRunsItsMapsAndThenItsReduceOneAtATime(t *testing.T) {
	b := newBench(t, conf{uberKey: "true"}, lasting(20*sim.Second, reducesOf(1)), lasting(10*sim.Second, mapsOf(2)))
	for _, want := range []string{"[10000]", "[10000 10000]", "[10000 10000 20000]"} {
		expect(t, "the lengths of the tasks that have begun", fmt.Sprint(b.ranInside), want)
		b.pass(10 * sim.Second)
	}
	b.pass(10 * sim.Second)
	expect(t, "the job", b.verdict, "succeeded")
}

// JobImpl.makeUberDecision
func TestAnUberTaskHasOneAttempt(t *testing.T) {
	b := newBench(t, conf{uberKey: "true", "yarnsim.task.failure-probability": "1"}, mapsOf(1))
	b.pass(sim.Minute)
	expect(t, "attempts", len(b.ranInside), 1)
	expect(t, "the job", b.verdict, "failed")
}
