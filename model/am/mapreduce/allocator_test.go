package mapreduce

import (
	"testing"

	"yarnsim/model"
)

// RMContainerAllocator.applyConcurrentTaskLimits, canAssignMaps and canAssignReduces. The job has ten tasks.
func TestAJobRunsNoMoreTasksThanItsLimit(t *testing.T) {
	for _, p := range bothPhases {
		for _, c := range []struct {
			name, limit                        string
			granted, done, wantAsked, wantBack int
		}{
			{name: "no limit", limit: "0", granted: 4, wantAsked: 6},
			{name: "it asks for the limit", limit: "3", wantAsked: 3},
			{name: "less those that run", limit: "3", granted: 2, wantAsked: 1},
			{name: "and again as they end", limit: "3", granted: 3, done: 2, wantAsked: 2},
			{name: "it releases what is over", limit: "3", granted: 5, wantBack: 2},
		} {
			b := newBench(t, conf{"mapreduce.job.running." + p.stage + ".limit": c.limit}, rowOf(p.stage, 10))
			b.succeed(b.grant(p.priority, c.granted)[:c.done]...)
			expect(t, p.stage+": "+c.name+": asked", b.askedNext(p.priority), c.wantAsked)
			expect(t, p.stage+": "+c.name+": released", len(b.released), c.wantBack)
		}
	}
}

// RMContainerAllocator.applyConcurrentTaskLimits
func TestFailedMapsComeFirstWithinTheLimit(t *testing.T) {
	b := newBench(t, conf{"mapreduce.job.running.map.limit": "3"}, mapsOf(10))
	running := b.grant(mapPriority, 3)
	b.end(model.ExitFailure, running[:2]...)
	b.succeed(running[2])
	expect(t, "failed maps", b.askedNext(retriedMapPriority), 2)
	expect(t, "other maps", b.asked(mapPriority), 1)
}
