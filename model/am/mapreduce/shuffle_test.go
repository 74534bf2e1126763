package mapreduce

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// JobImpl.TaskAttemptFetchFailureTransition. The reduces start a second apart, and each reports every 180 s.
func TestAMapRunsAgainAfterEnoughFetchFailures(t *testing.T) {
	const prefix = "mapreduce.reduce.shuffle.max-fetch-failures-"
	for _, c := range []struct {
		name    string
		conf    conf
		reduces int
		want    sim.Time // seconds from the start of the first reduce
	}{
		{"the third report of one reduce", nil, 1, 540},
		{"the third report of two", nil, 2, 360},
		{"three reports are half of six", nil, 6, 182},
		{"seven need a fourth", nil, 7, 183},
		{"fewer reports", conf{prefix + "notifications": "1"}, 1, 180},
		{"a larger share", conf{prefix + "fraction": "1"}, 6, 185},
	} {
		b := newBench(t, c.conf, mapsOf(1), reducesOf(20))
		b.succeed(b.grantOn("dead", mapPriority, 1)...)
		b.outages = []model.Outage{{Node: b.nodeOf("dead"), Time: b.now()}}
		start := b.now() + sim.Second
		for range c.reduces {
			b.grant(reducePriority, 1)
		}
		b.passUntil(start + (c.want-1)*sim.Second)
		expect(t, c.name+": a second before", b.asked(retriedMapPriority), 0)
		expect(t, c.name, b.askedNext(retriedMapPriority), 1)
	}
}

// allMustReport has a map run again when there are as many reports as reduces that shuffle.
var allMustReport = conf{
	"mapreduce.reduce.shuffle.max-fetch-failures-notifications": "1",
	"mapreduce.reduce.shuffle.max-fetch-failures-fraction":      "1",
}

// JobImpl.TaskAttemptFetchFailureTransition. A reduce falls silent while it shuffles, and is speculated.
func TestAReduceWithTwoShufflingAttemptsCountsOnce(t *testing.T) {
	b := newBench(t, allMustReport, mapsOf(1), reducesOf(2))
	b.succeed(b.grantOn("dead", mapPriority, 1)...)
	b.succeed(b.grant(reducePriority, 1)...)
	b.outages = []model.Outage{{Node: b.nodeOf("dead"), Time: b.now()}}
	silent := b.grant(reducePriority, 1)[0]
	b.attempts[silent].Halted(silent)
	b.pass(10 * sim.Second)
	b.grant(reducePriority, 1)
	b.pass(179 * sim.Second)
	expect(t, "before the first report", b.asked(retriedMapPriority), 0)
	expect(t, "after it", b.askedNext(retriedMapPriority), 1)
}

// JobImpl.TaskAttemptFetchFailureTransition reads the last phase of every attempt, even of one that has ended.
func TestAReduceThatWasKilledWhileShufflingStillCounts(t *testing.T) {
	b := newBench(t, allMustReport, mapsOf(1), reducesOf(2))
	b.succeed(b.grantOn("dead", mapPriority, 1)...)
	b.outages = []model.Outage{{Node: b.nodeOf("dead"), Time: b.now()}}
	reduces := b.grant(reducePriority, 2)
	start := b.now()
	b.pass(10 * sim.Second)
	b.end(model.ExitPreempted, reduces[0])
	b.passUntil(start + 359*sim.Second)
	expect(t, "before the second report", b.asked(retriedMapPriority), 0)
	expect(t, "after it", b.askedNext(retriedMapPriority), 1)
}

// JobImpl.actOnUnusableNode. Two maps have succeeded on one node and one on another, and a fourth still runs.
func TestTheMapsOfAnUnusableNodeRunAgainIfAReduceIsLeft(t *testing.T) {
	for _, c := range []struct {
		name          string
		reduces, want int
	}{
		{"a reduce is left", 1, 2},
		{"the job has only maps", 0, 0},
	} {
		b := newBench(t, nil, mapsOf(4), reducesOf(c.reduces))
		b.succeed(b.grantOn("lost", mapPriority, 2)...)
		b.succeed(b.grant(mapPriority, 2)[0])
		b.reportUnusable("lost")
		expect(t, c.name, b.askedNext(retriedMapPriority), c.want)
	}
}
