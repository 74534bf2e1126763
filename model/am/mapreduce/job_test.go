package mapreduce

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// TaskImpl.AttemptFailedTransition and RMContainerAllocator.createContainerFinishedEvent
func TestATaskFailsWhenItsAttemptsAreUsedUp(t *testing.T) {
	for _, p := range bothPhases {
		for _, c := range []struct {
			name     string
			conf     conf
			exit     model.ExitStatus
			attempts int
			want     string
		}{
			{"three failures", nil, model.ExitFailure, 3, "running"},
			{"four failures", nil, model.ExitFailure, 4, "failed"},
			{"a lower limit", conf{"mapreduce." + p.stage + ".maxattempts": "2"}, model.ExitFailure, 2, "failed"},
			{"too much memory counts", nil, model.ExitExceededMemory, 4, "failed"},
			{"preemption does not count", nil, model.ExitPreempted, 4, "running"},
			{"nor does a container that is aborted", nil, model.ExitAborted, 4, "running"},
		} {
			b := newBench(t, c.conf, rowOf(p.stage, 1))
			for _, host := range []string{"a", "b", "c", "d"}[:c.attempts] {
				b.end(c.exit, b.grantOn(host, b.onlyPriorityAsked(), 1)...)
				b.pass(2 * sim.Second)
			}
			expect(t, p.stage+": "+c.name, b.verdict, c.want)
		}
	}
}

// onlyPriorityAsked is for a job that wants one container.
func (b *bench) onlyPriorityAsked() int32 {
	b.t.Helper()
	for _, priority := range []int32{retriedMapPriority, reducePriority, mapPriority} {
		if b.asked(priority) > 0 {
			return priority
		}
	}
	b.t.Fatal("the job asks for nothing")
	return 0
}

// JobImpl.TaskCompletedTransition.checkJobAfterTaskCompletion. The job has ten tasks.
func TestAJobFailsWhenMoreThanItsShareOfTasksHaveFailed(t *testing.T) {
	for _, p := range bothPhases {
		for _, c := range []struct {
			name, percent string
			failed        int
			want          string
			wantStopped   int
		}{
			{"none may fail", "0", 1, "failed", 9},
			{"at the share", "20", 2, "running", 0},
			{"above the share", "29", 3, "failed", 7},
			{"all may fail", "100", 10, "succeeded", 0},
		} {
			prefix := "mapreduce." + p.stage
			b := newBench(t, conf{prefix + ".maxattempts": "1", prefix + ".failures.maxpercent": c.percent}, rowOf(p.stage, 10))
			b.end(model.ExitFailure, b.grant(p.priority, 10)[:c.failed]...)
			b.pass(sim.Second)
			expect(t, p.stage+": "+c.name, b.verdict, c.want)
			expect(t, p.stage+": "+c.name+": stopped", len(b.stopped), c.wantStopped)
		}
	}
}

// TaskHeartbeatHandler.PingChecker, which looks every 30 s. The map falls silent at 30 s.
func TestASilentAttemptFailsAtTheFirstCheckAfterItsTimeout(t *testing.T) {
	for _, c := range []struct {
		name  string
		conf  conf
		until sim.Time
		want  int
	}{
		{"ten minutes are not yet too long", nil, 659 * sim.Second, 0},
		{"the next check", nil, 660 * sim.Second, 1},
		{"no timeout", conf{"mapreduce.task.timeout": "0"}, sim.Hour, 0},
	} {
		b := newBench(t, c.conf, lasting(sim.Hour, mapsOf(1)))
		silent := b.grant(mapPriority, 1)[0]
		b.passUntil(30 * sim.Second)
		b.attempts[silent].Halted(silent)
		b.passUntil(c.until)
		expect(t, c.name+": stopped", len(b.stopped), c.want)
		expect(t, c.name+": retried", b.asked(retriedMapPriority), c.want)
	}
}

func TestAnAMThatHasCrashedTimesNoAttemptOut(t *testing.T) {
	b := newBench(t, nil, mapsOf(1))
	silent := b.grant(mapPriority, 1)[0]
	b.attempts[silent].Halted(silent)
	b.env.CrashMaster(0)
	b.pass(sim.Hour)
	expect(t, "stopped", len(b.stopped), 0)
}
