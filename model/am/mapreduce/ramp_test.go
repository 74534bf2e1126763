package mapreduce

import (
	"maps"
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

const slowStartKey = "mapreduce.job.reduce.slowstart.completedmaps"

// RMContainerAllocator.scheduleReduces
func TestSlowStartHoldsReducesUntilEnoughMapsAreDone(t *testing.T) {
	for _, c := range []struct {
		name             string
		conf             conf
		maps, done, want int
	}{
		{"below 5%", nil, 100, 4, 0},
		{"at 5%", nil, 100, 5, 3},
		{"5% of 21 is more than one", nil, 21, 1, 0},
		{"and is rounded up to two", nil, 21, 2, 3},
		{"at once with 0", conf{slowStartKey: "0"}, 100, 0, 3},
		{"not before the last map with 1", conf{slowStartKey: "1"}, 100, 99, 0},
		{"a float makes 60% of 25 more than 15", conf{slowStartKey: "0.6"}, 25, 15, 0},
	} {
		b := newBench(t, c.conf, mapsOf(c.maps), reducesOf(3))
		b.succeed(b.grant(mapPriority, c.maps)[:c.done]...)
		expect(t, c.name, b.askedNext(reducePriority), c.want)
	}
}

// RMContainerAllocator.scheduleReduces. Of 100 maps ten run, so the job's resources are the headroom and ten more.
func TestReducesRampUpWithTheShareOfMapsThatAreDone(t *testing.T) {
	for _, c := range []struct {
		name       string
		conf       conf
		headroom   model.Resource
		reduceMB   int32
		done, want int
	}{
		{"a quarter of 40", nil, roomFor(30), 1024, 25, 10},
		{"at most half", nil, roomFor(30), 1024, 60, 20},
		{"at most the limit", conf{"yarn.app.mapreduce.am.job.reduce.rampup.limit": "0.25"}, roomFor(30), 1024, 60, 10},
		{"all that the last 15 maps leave", nil, roomFor(30), 1024, 85, 25},
		{"whole reduces only", nil, roomFor(30), 4096, 25, 2},
		{"a quarter of 16 vcores", nil, model.Resource{Memory: 30 * 1024, VCores: 6}, 1024, 25, 4},
		{"all, with no headroom, once no map waits", nil, roomFor(0), 1024, 90, 50},
	} {
		b := newBench(t, c.conf, mapsOf(100), sized(c.reduceMB, 1, reducesOf(50)))
		b.answer.Headroom = c.headroom
		b.succeed(b.grant(mapPriority, c.done+10)[:c.done]...)
		expect(t, c.name, b.askedNext(reducePriority), c.want)
	}
}

// RMContainerAllocator.scheduleReduces
func TestReducesRampDownWhenTheHeadroomShrinks(t *testing.T) {
	b := newBench(t, nil, mapsOf(100), reducesOf(50))
	b.answer.Headroom = roomFor(30)
	b.succeed(b.grant(mapPriority, 35)[:25]...)
	expect(t, "a quarter of 40", b.askedNext(reducePriority), 10)
	b.answer.Headroom = roomFor(6)
	b.pass(sim.Second)
	expect(t, "a quarter of 16", b.askedNext(reducePriority), 4)
}

// RMContainerAllocator.preemptReducesIfNeeded. The maps have waited since 0, and eight reduces run.
func TestReducesArePreemptedOnlyForMapsThatHang(t *testing.T) {
	const delay, unconditional = "mapreduce.job.reducer.preempt.delay.sec", "mapreduce.job.reducer.unconditional-preempt.delay.sec"
	for _, c := range []struct {
		name                                  string
		conf                                  conf
		runningMaps, waitingReduces, headroom int
		until                                 sim.Time
		want                                  bool
	}{
		{name: "no headroom", until: 5 * sim.Second, want: true},
		{name: "a map runs", runningMaps: 1, until: sim.Hour},
		{name: "reduces would take the headroom", waitingReduces: 2, headroom: 2, until: 5 * sim.Second, want: true},
		{name: "reduces would leave room for a map", waitingReduces: 2, headroom: 3, until: 5 * sim.Second},
		{name: "at the delay", conf: conf{delay: "10"}, until: 10 * sim.Second},
		{name: "after the delay", conf: conf{delay: "10"}, until: 11 * sim.Second, want: true},
		{name: "headroom, at five minutes", headroom: 1, until: 300 * sim.Second},
		{name: "headroom, after five minutes", headroom: 1, until: 301 * sim.Second, want: true},
		{name: "headroom, and never unconditionally", conf: conf{unconditional: "-1"}, headroom: 1, until: sim.Hour},
	} {
		b := newBench(t, withoutSlowStart(c.conf), mapsOf(20), reducesOf(8+c.waitingReduces))
		b.grant(reducePriority, 8)
		b.grant(mapPriority, c.runningMaps)
		expect(t, c.name+": tasks that run", len(b.attempts), 8+c.runningMaps)
		b.answer.Headroom = roomFor(c.headroom)
		b.passUntil(c.until)
		expect(t, c.name, len(b.stopped) > 0, c.want)
	}
}

// RMContainerAllocator.preemptReducer. Eight reduces of 1 GiB run, two more are asked for, and there is no headroom.
func TestPreemptionFreesWhatTheMapsNeedUpToItsLimit(t *testing.T) {
	const limit = "yarn.app.mapreduce.am.job.reduce.preemption.limit"
	for _, c := range []struct {
		name       string
		conf       conf
		mapMB      int32
		maps, want int
	}{
		{"one for each map", nil, 1024, 3, 3},
		{"at most half", nil, 1024, 20, 4},
		{"the limit is rounded up", conf{limit: "0.3"}, 1024, 20, 3},
		{"enough for one map, whatever the limit", nil, 5500, 20, 6},
	} {
		b := newBench(t, withoutSlowStart(c.conf), sized(c.mapMB, 1, mapsOf(c.maps)), reducesOf(10))
		b.grant(reducePriority, 8)
		b.answer.Headroom = roomFor(0)
		b.pass(sim.Second)
		expect(t, c.name, len(b.stopped), c.want)
		expect(t, c.name+": reduces still asked for", b.askedNext(reducePriority), 0)
	}
}

// RMContainerAllocator.AssignedRequests.preemptReduce
func TestTheLeastAdvancedReduceIsPreempted(t *testing.T) {
	for want, lengths := range [][2]sim.Time{{sim.Hour, sim.Minute}, {sim.Minute, sim.Hour}} {
		b := newBench(t, nil, mapsOf(1), lasting(lengths[0], reducesOf(1)), lasting(lengths[1], reducesOf(1)))
		b.succeed(b.grantOn("lost", mapPriority, 1)...)
		reduces := b.grant(reducePriority, 2)
		b.answer.Headroom = roomFor(0)
		b.reportUnusable("lost")
		b.pass(sim.Second)
		if !slices.Equal(b.stopped, reduces[want:want+1]) {
			t.Errorf("of reduces that take %v ms, %d were stopped, want only number %d", lengths, len(b.stopped), want)
		}
	}
}

func withoutSlowStart(own conf) conf {
	all := conf{slowStartKey: "0"}
	maps.Copy(all, own)
	return all
}
