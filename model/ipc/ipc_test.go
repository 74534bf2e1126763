package ipc

import (
	"strings"
	"testing"

	"yarnsim/sim"
)

const haKey = "yarn.resourcemanager.ha.enabled"

func TestACallerWithoutAStandbyGivesUpAfterTwentyMinutes(t *testing.T) {
	policy := ServerRMProxy(settingsOf())
	if got := policy.Patience(); got != 20*sim.Minute {
		t.Errorf("it gives up after %d ms", got)
	}
	for earliest, want := range map[sim.Time]sim.Time{0: 0, 1: 30_000, 33_500: 34_000, 40_001: 70_000} {
		if got := policy.NextTry(earliest); got != want {
			t.Errorf("its first try from %d ms on is at %d ms, want %d", earliest, got, want)
		}
	}
}

func TestPatienceIsTheSumOfThePauses(t *testing.T) {
	for _, properties := range [][]string{
		{"yarn.resourcemanager.connect.max-wait.ms", "1"},
		{"ipc.client.connect.max.retries", "3", "yarn.resourcemanager.connect.retry-interval.ms", "7000"},
		{haKey, "true"},
		{haKey, "true", "yarn.client.failover-max-attempts", "0"},
		{haKey, "true", "yarn.client.failover-sleep-base-ms", "500", "yarn.client.failover-retries", "2"},
	} {
		policy := RMProxy(settingsOf(properties...))
		var tries Tries
		var sum sim.Time
		for failure, again := Dropped, true; again; failure = Refused {
			var wait sim.Time
			wait, again = policy.After(failure, &tries, func() float64 { return 0.5 })
			sum += wait
		}
		if got := policy.Patience(); got != sum {
			t.Errorf("with %v it is %d ms, and the pauses add up to %d", properties, got, sum)
		}
	}
	if policy := RMProxy(settingsOf("yarn.resourcemanager.connect.max-wait.ms", "-1")); policy.Patience() != sim.Never {
		t.Error("a caller without a limit gives up")
	}
}

func TestTheWaitForAnAnswerEndsAtAPing(t *testing.T) {
	for timeout, want := range map[string]sim.Time{"": 120_000, "0": 0, "-1": 0, "5000": 5000, "70000": 120_000} {
		if got := RMProxy(settingsOf("ipc.client.rpc-timeout.ms", timeout)).AnswerTimeout; got != want {
			t.Errorf("a timeout of %q ends after %d ms, want %d", timeout, got, want)
		}
	}
}

func TestSettingsThatHadoopRefusesAreNamed(t *testing.T) {
	for key, bad := range map[string][2]string{
		"ipc.8030.scheduler.priority.levels":                       {"0", "must be from 1"},
		"ipc.8030.faircallqueue.multiplexer.weights":               {"8,4,2", "has 3 values, and the number of priority levels calls for 4"},
		"ipc.8030.callqueue.capacity.weights":                      {"1,0,1,1", `"0" is not a whole number above 0`},
		"ipc.8030.decay-scheduler.decay-factor":                    {"1", "between 0 and 1"},
		"ipc.8030.decay-scheduler.thresholds":                      {"12.5,25,50", `"12.5" is not a whole percentage`},
		"ipc.8030.decay-scheduler.backoff.responsetime.thresholds": {"1s,2s,3s,4sec", `"4sec" is not a time`},
	} {
		settings := settingsOf("ipc.8030.callqueue.impl", fairCallQueue, key, bad[0])
		ReadQueueRules(settings, "8030", 50, 100)
		if err := settings.Err(); err == nil || !strings.Contains(err.Error(), key) || !strings.Contains(err.Error(), bad[1]) {
			t.Errorf("%s=%s gives %v", key, bad[0], err)
		}
	}
}

func TestAFairCallQueueForAllPortsHasNoSchedulerAndSaysSo(t *testing.T) {
	settings := settingsOf("ipc.callqueue.impl", fairCallQueue)
	queue := NewCallQueue[int](ReadQueueRules(settings, "8030", 50, 100), 0)
	if warnings := settings.Warnings(); queue.KnowsCallers() || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "ipc.scheduler.impl") {
		t.Errorf("it knows its callers: %t, and warns %v", queue.KnowsCallers(), warnings)
	}
}
