package mapreduce

import (
	"fmt"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

const failuresPerNodeKey = "mapreduce.job.maxtaskfailures.per.tracker"

// RMContainerRequestor.containerFailedOnHost
func TestANodeIsBlacklistedAfterEnoughFailures(t *testing.T) {
	for _, c := range []struct {
		name  string
		conf  conf
		exit  model.ExitStatus
		hosts []string // of each attempt that ends so
		want  int
	}{
		{"two failures", nil, model.ExitFailure, []string{"a", "a"}, 0},
		{"three failures", nil, model.ExitFailure, []string{"a", "a", "a"}, 1},
		{"each node has its own count", nil, model.ExitFailure, []string{"a", "b", "a", "b"}, 0},
		{"a lower limit", conf{failuresPerNodeKey: "1"}, model.ExitFailure, []string{"a", "b"}, 2},
		{"preemption is no failure", nil, model.ExitPreempted, []string{"a", "a", "a"}, 0},
		{"switched off", conf{"yarn.app.mapreduce.am.job.node-blacklisting.enable": "false"}, model.ExitFailure, []string{"a", "a", "a"}, 0},
	} {
		b := newBench(t, c.conf, mapsOf(10))
		for _, host := range c.hosts {
			b.end(c.exit, b.grantOn(host, mapPriority, 1)...)
		}
		b.pass(sim.Second)
		expect(t, c.name, len(b.blacklisted), c.want)
	}
}

// RMContainerRequestor.containerFailedOnHost
func TestABlacklistedNodeIsNoLongerAskedFor(t *testing.T) {
	local := mapsOf(10)
	local.Hosts = []string{"bad", "good"}
	b := newBench(t, nil, local)
	b.end(model.ExitFailure, b.grantOn("bad", mapPriority, 3)...)
	b.pass(sim.Second)
	for host, want := range map[string]int{"bad": 0, "good": 7} {
		expect(t, host, b.asks[askKey{mapPriority, b.env.Topology.Host(host)}], want)
	}
}

// RMContainerRequestor.containerFailedOnHost and decResourceRequest. One node of three is enough to have the list ignored.
func TestANodeThatJoinsAnIgnoredBlacklistIsNotAskedForUntilItsCountChanges(t *testing.T) {
	local := mapsOf(10)
	local.Hosts = []string{"bad"}
	b := newBench(t, nil, local)
	b.answer.Nodes = 3
	b.end(model.ExitFailure, b.grantOn("worse", mapPriority, 3)...)
	running := b.grantOn("bad", mapPriority, 3)
	b.pass(sim.Second)
	bad := askKey{mapPriority, b.env.Topology.Host("bad")}
	expect(t, "before its failures", b.asks[bad], 4)
	b.end(model.ExitFailure, running...)
	b.pass(sim.Second)
	expect(t, "after its failures", b.asks[bad], 0)
	b.grant(mapPriority, 1)
	b.pass(sim.Second)
	expect(t, "after a map that prefers it has started", b.asks[bad], 3)
}

// RMContainerAllocator.ScheduledRequests.assign
func TestAContainerOnABlacklistedNodeIsReleasedAndAskedForAgain(t *testing.T) {
	b := newBench(t, nil, mapsOf(10))
	b.end(model.ExitFailure, b.grantOn("bad", mapPriority, 3)...)
	b.pass(sim.Second)
	b.grantOn("bad", mapPriority, 2)
	expect(t, "asked", b.askedNext(mapPriority), 7)
	expect(t, "released", len(b.released), 2)
}

// RMContainerAllocator.ScheduledRequests.getContainerReqToReplace. Tasks 0 to 2 of six have failed on the node,
// so the order is 3 4 5 0 1 2 when one more container is granted there.
func TestAContainerOnABlacklistedNodeSendsOneRequestToTheBack(t *testing.T) {
	local := func(count int) traces.Tasks {
		row := mapsOf(count)
		row.Hosts = []string{"bad"}
		return row
	}
	for _, c := range []struct {
		name            string
		rows            []traces.Tasks
		failed, granted int32 // priorities
		want            string
	}{
		{"the first map", []traces.Tasks{mapsOf(6)}, mapPriority, mapPriority, "[4 5 0 1 2 3]"},
		{"the last map that prefers the node", []traces.Tasks{local(5), mapsOf(1)}, mapPriority, mapPriority, "[3 5 0 1 2 4]"},
		{"the first, once those have run there", []traces.Tasks{local(3), mapsOf(3)}, mapPriority, mapPriority, "[4 5 0 1 2 3]"},
		{"a failed map keeps its turn", []traces.Tasks{mapsOf(6)}, mapPriority, retriedMapPriority, "[3 4 5 0 1 2]"},
		{"the first reduce", []traces.Tasks{reducesOf(6)}, reducePriority, reducePriority, "[4 5 0 1 2 3]"},
	} {
		b := newBench(t, nil, c.rows...)
		failing := b.grantOn("bad", c.failed, 3)
		for _, container := range failing {
			b.end(model.ExitFailure, container)
			b.pass(sim.Second)
		}
		b.grantOn("bad", c.granted, 1)
		var order []int32
		for a := b.attempts[failing[0]].phase().scheduled.first; a != nil; a = a.next {
			order = append(order, a.task.index)
		}
		expect(t, c.name, fmt.Sprint(order), c.want)
	}
}

// RMContainerRequestor.getFilteredContainerRequest and RMContainerAllocator.getNumHangingRequests.
// A reduce gives way once a map has waited 300 s, and a container on the blacklisted node comes after 200 s.
func TestARequestThatIsMadeAgainWaitsAnew(t *testing.T) {
	for _, c := range []struct {
		name       string
		failedMaps int
		want       sim.Time
	}{
		{"the only request", 1, 500 * sim.Second},
		{"the one behind it keeps its age", 2, 300 * sim.Second},
	} {
		own := conf{failuresPerNodeKey: "1", "mapreduce.job.reduce.slowstart.completedmaps": "0"}
		b := newBench(t, own, mapsOf(c.failedMaps), reducesOf(1))
		maps := b.grantOn("bad", mapPriority, c.failedMaps)
		b.grant(reducePriority, 1)
		b.end(model.ExitFailure, maps...)
		start := b.now()
		b.pass(199 * sim.Second)
		b.grantOn("bad", retriedMapPriority, 1)
		b.passUntil(start + c.want)
		expect(t, c.name+": reduces killed so far", len(b.stopped), 0)
		b.pass(sim.Second)
		expect(t, c.name+": a second later", len(b.stopped), 1)
	}
}

// RMContainerRequestor.computeIgnoreBlacklisting. Two nodes have failed, and then the cluster takes each size in turn.
func TestTheBlacklistIsIgnoredWhileItHoldsTooMuchOfTheCluster(t *testing.T) {
	const threshold = "yarn.app.mapreduce.am.job.node-blacklisting.ignore-threshold-node-percent"
	for _, c := range []struct {
		name    string
		conf    conf
		sizes   []int
		ignored bool
	}{
		{"28%", nil, []int{7}, false},
		{"33%", nil, []int{6}, true},
		{"the cluster grows again", nil, []int{6, 7}, false},
		{"66.7% is rounded down", conf{threshold: "67"}, []int{3}, false},
		{"at another threshold", conf{threshold: "10"}, []int{20}, true},
		{"never", conf{threshold: "-1"}, []int{2}, false},
		{"an empty cluster decides nothing", nil, []int{6, 0}, true},
	} {
		b := newBench(t, c.conf, mapsOf(10))
		for i := range 2 {
			b.end(model.ExitFailure, b.grantOn(fmt.Sprint("bad", i), mapPriority, 3)...)
		}
		for _, size := range c.sizes {
			b.answer.Nodes = size
			b.pass(2 * sim.Second)
		}
		expect(t, c.name+": the RM's list is empty", len(b.blacklisted) == 0, c.ignored)
		granted := b.grantOn("bad0", mapPriority, 1)[0]
		expect(t, c.name+": a task starts there", b.attempts[granted] != nil, c.ignored)
	}
}
