package opportunistic

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

func gib(n int64) model.Resource { return model.Resource{Memory: n * 1024, VCores: n} }

// lookAt returns a monitor after its first look at nodes of 8 GiB with some loads. They heartbeat in their order.
func lookAt(s settings, loads ...model.NodeLoad) *Monitor {
	clock := sim.NewClock()
	s.sortInterval = sim.Second
	m := &Monitor{}
	m.init(&schedulers.Cluster{Clock: clock, Config: &model.Config{}}, &s)
	for i, load := range loads {
		node := &schedulers.Node{ID: model.NodeID(i), Host: model.ResourceName(i + 1), Beat: &sim.Pulse{}}
		node.Beat.Init(clock, model.NodeHeartbeat, uint64(i), sim.Second, false, sim.Func(func() {}))
		node.Beat.Start(sim.Time(i))
		load.QueueCapacity = 20
		m.AddNode(node)
		m.UpdateNode(node, &load, gib(8), false)
	}
	for clock.Step(sim.Second) {
		continue
	}
	return m
}

func TestNodesAreRankedByTheirLoadAndThenByTheLatestHeartbeat(t *testing.T) {
	loads := []model.NodeLoad{{}, {Allocated: gib(8)}, {Queued: 2}, {Queued: 20}, {Queued: 1}}
	for comparator, want := range map[loadComparator][]model.NodeID{
		queueLength: {1, 0, 4}, queueLengthThenResources: {0, 1, 4}, queueWaitTime: {4, 2, 1},
	} {
		var got []model.NodeID
		for _, n := range lookAt(settings{comparator: comparator, nodesUsed: 3}, loads...).leastLoaded() {
			got = append(got, n.node.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", comparator, got, want)
		}
	}
}

func TestTheLimitOfAQueueIsTheMeanPlusSomeDeviationsWithinARange(t *testing.T) {
	loads := []model.NodeLoad{{Queued: 2}, {Queued: 10}, {Queued: 20}} // the full one does not count: the mean is 6, and the deviation 4
	for want, s := range map[int]settings{
		10: {deviations: 1, longest: 15}, 8: {deviations: 0.6, longest: 15}, 15: {deviations: 3, longest: 15}, 12: {shortest: 12, longest: 15},
	} {
		s.comparator = queueLength
		if got := *lookAt(s, loads...).QueueLimit(); got != want {
			t.Errorf("%+v: got %d, want %d", s, got, want)
		}
	}
}

func TestFreeRoomIsUsedBeforePlacesInTheQueue(t *testing.T) {
	n := lookAt(settings{comparator: queueLengthThenResources}, model.NodeLoad{Queued: 19, Allocated: gib(4)}).reported[0]
	var got []bool
	for _, size := range []int64{9, 4, 1, 1} {
		got = append(got, queueLengthThenResources.place(n, gib(size)))
	}
	if want := []bool{false, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
