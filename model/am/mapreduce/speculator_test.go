package mapreduce

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// DefaultSpeculator.speculationValue and maybeScheduleASpeculation, and StartEndTimesBase.thresholdRuntime.
// The tasks that are done took 10 s. The next round is a second later, so a new attempt would end 21 s after their start.
func TestATaskIsSpeculatedIfANewAttemptWouldEndSooner(t *testing.T) {
	for _, p := range bothPhases {
		for _, c := range []struct {
			name                   string
			conf                   conf
			length                 sim.Time
			done, running, waiting int
			want                   int
		}{
			{name: "it would end sooner", length: 21001, done: 1, running: 1, want: 1},
			{name: "it would end no sooner", length: 21000, done: 1, running: 1},
			{name: "no task is done", length: sim.Hour, running: 2},
			{name: "5% are done, and one is chosen", length: sim.Hour, done: 1, running: 19, want: 1},
			{name: "fewer than 5% are done", length: sim.Hour, done: 1, running: 20},
			{name: "a task waits for a container", length: sim.Hour, done: 1, running: 1, waiting: 1},
			{name: "switched off", conf: conf{"mapreduce." + p.stage + ".speculative": "false"}, length: sim.Hour, done: 1, running: 1},
		} {
			b := newBench(t, c.conf, lasting(c.length, rowOf(p.stage, c.done+c.running+c.waiting)))
			containers := b.grant(p.priority, c.done+c.running)
			b.pass(10 * sim.Second)
			b.succeed(containers[:c.done]...)
			b.pass(sim.Second) // a reduce is held back for a heartbeat
			expect(t, p.stage+": "+c.name, b.askedNext(p.priority)-c.waiting, c.want)
		}
	}
}

// StartEndTimesBase.updateAttempt. A map succeeds after 100 s, and again after no time at all. The other has
// 75 s left, which is less than the first runtime and more than the mean of both.
func TestOnlyATasksFirstSuccessCountsTowardsTheMeanRuntime(t *testing.T) {
	b := newBench(t, nil, lasting(180*sim.Second, mapsOf(2)), reducesOf(1))
	first := b.grantOn("lost", mapPriority, 1)
	b.grant(mapPriority, 1)
	b.pass(99 * sim.Second)
	b.succeed(first...)
	b.reportUnusable("lost")
	b.pass(sim.Second)
	b.succeed(b.grant(retriedMapPriority, 1)...)
	rivals, _ := b.grantRivals(sim.Minute)
	expect(t, "further attempts", len(rivals), 0)
}

// grantRivals grants each map that is asked for in some span, and returns the containers and when they were asked for.
func (b *bench) grantRivals(span sim.Time) (rivals []*model.Container, times []sim.Time) {
	for end := b.now() + span; b.now() < end; {
		if b.askedNext(mapPriority) > 0 {
			times = append(times, b.now())
			rivals = append(rivals, b.grant(mapPriority, 1)...)
		}
	}
	return rivals, times
}

// DefaultSpeculator.maybeScheduleASpeculation and serviceStart
func TestTheTaskThatEndsLastIsSpeculatedFirstAndTheNextAfterAPause(t *testing.T) {
	b := newBench(t, nil, mapsOf(1), lasting(2*sim.Hour, mapsOf(1)), lasting(3*sim.Hour, mapsOf(1)), lasting(sim.Hour, mapsOf(1)))
	b.succeed(b.grant(mapPriority, 4)[0])
	rivals, times := b.grantRivals(5 * sim.Minute)
	var order []int32
	for _, c := range rivals {
		order = append(order, b.attempts[c].task.index)
	}
	if want := []int32{2, 1, 3}; !slices.Equal(order, want) {
		t.Fatalf("the maps %v were speculated, want %v", order, want)
	}
	expect(t, "the pause", times[1]-times[0], 15*sim.Second)
}

// DefaultSpeculator.maybeScheduleASpeculation
func TestTheLargestOfThreeCapsLimitsSpeculation(t *testing.T) {
	for _, c := range []struct {
		name                string
		conf                conf
		done, running, want int
	}{
		{"ten in any case", nil, 10, 50, 10},
		{"another minimum", conf{"mapreduce.job.speculative.minimum-allowed-tasks": "7"}, 10, 50, 7},
		{"10% of those that run", nil, 20, 185, 18},
		{"1% of all", nil, 1500, 50, 15},
		{"as doubles, 0.29 of 100 in all is under 29", conf{"mapreduce.job.speculative.speculative-cap-total-tasks": "0.29"}, 50, 50, 28},
		{"and so is 0.29 of 100 that run", conf{"mapreduce.job.speculative.speculative-cap-running-tasks": "0.29"}, 10, 100, 28},
	} {
		b := newBench(t, c.conf, lasting(sim.Hour, mapsOf(c.done+c.running)))
		b.succeed(b.grant(mapPriority, c.done+c.running)[:c.done]...)
		rivals, _ := b.grantRivals(10 * sim.Minute)
		expect(t, c.name, len(rivals), c.want)
	}
}

// TaskImpl.AttemptSucceededTransition
func TestTheFirstAttemptToSucceedKillsTheOther(t *testing.T) {
	for winner := range 2 {
		b := newBench(t, nil, mapsOf(1), lasting(sim.Hour, mapsOf(1)))
		first := b.grant(mapPriority, 2)
		b.succeed(first[0])
		rivals, _ := b.grantRivals(sim.Minute)
		if len(rivals) != 1 {
			t.Fatalf("the slow map has %d further attempts, want 1", len(rivals))
		}
		both := append(first[1:], rivals...)
		b.succeed(both[winner])
		expect(t, "only the loser is stopped", slices.Equal(b.stopped, []*model.Container{both[1-winner]}), true)
		expect(t, "the job", b.verdict, "succeeded")
	}
}
