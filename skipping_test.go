package yarnsim_test

import (
	"testing"

	"yarnsim"
	"yarnsim/model"
	"yarnsim/sim"
)

// heartbeats returns how many a case's nodes run.
func (c *swarmCase) heartbeats(t *testing.T) (count int) {
	t.Helper()
	resolved, workload, err := c.load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	hooks := yarnsim.Hooks{Transition: func(_ sim.Time, step sim.Transition) {
		if step.Event == "STATUS_UPDATE" {
			count++
		}
	}}
	if _, err := yarnsim.Simulate(t.Context(), &resolved.Scenario, workload, model.NopObserver{}, hooks); err != nil {
		t.Fatal(err)
	}
	return count
}

// compareHeartbeatModes returns how the result folder of a case differs when every heartbeat runs.
func (c *swarmCase) compareHeartbeatModes(t *testing.T) error {
	dir := t.TempDir()
	resolved, workload, err := c.load(dir)
	if err != nil {
		return err
	}
	return compareFolders(t.Context(), *resolved, workload, dir)
}

// twoHoursApart has three nodes, which would heartbeat 21,600 times between its two applications.
func twoHoursApart(scheduler string, properties record) *swarmCase {
	return &swarmCase{
		files:    map[string]string{"trace.csv": "app_id,submit_ms,count,duration_ms\na,0,5,9300\nb,7200000,5,9300\n"},
		scenario: record{"scheduler": scheduler, "nodes": 3, "properties": properties},
	}
}

func TestNodesSleepWhileNobodyAsks(t *testing.T) {
	for _, scheduler := range []string{"fifo", "capacity", "fair", "least-attained"} {
		if ran := twoHoursApart(scheduler, record{}).heartbeats(t); ran > 100 {
			t.Errorf("under %s, %d heartbeats ran", scheduler, ran)
		}
	}
}

func TestIdleRoundsAreChargedWithoutBeingRun(t *testing.T) {
	for _, scheduler := range []string{"capacity", "fair"} {
		c := twoHoursApart(scheduler, record{"yarnsim.rm.event-us": "50", "yarnsim.rm.call-us": "300"})
		c.scenario["timeline"] = []record{{"at": "1h", "action": "node-down", "target": "n2"}}
		if ran := c.heartbeats(t); ran > 500 {
			t.Errorf("under %s, %d heartbeats ran", scheduler, ran)
		}
		if err := c.compareHeartbeatModes(t); err != nil {
			t.Errorf("under %s: %v", scheduler, err)
		}
	}
}

// A dispatcher that needs 2 ms for an event has a queue at the end of some milliseconds, which the tables show.
func TestIdleRoundsInWhichSomethingQueuesAreRun(t *testing.T) {
	if ran := twoHoursApart("fifo", record{"yarnsim.rm.event-us": "2000"}).heartbeats(t); ran < 21_600 {
		t.Errorf("only %d heartbeats ran", ran)
	}
}

// With more nodes than milliseconds in a round, two share a millisecond here and there, and the second has to wait.
func TestIdleRoundsInWhichOnlySomeHeartbeatsQueueAreRun(t *testing.T) {
	c := twoHoursApart("fifo", record{"yarnsim.rm.event-us": "400"})
	c.files["trace.csv"] = "app_id,submit_ms,duration_ms\na,0,1000\nb,120000,1000\n"
	c.scenario["nodes"] = 1010
	if ran := c.heartbeats(t); ran < 120*1010 {
		t.Errorf("only %d heartbeats ran", ran)
	}
}

// Delay scheduling counts the heartbeats that an application lets pass.
func TestRoundsInWhichAnApplicationWaitsAreRun(t *testing.T) {
	c := twoHoursApart("capacity", record{"yarnsim.rm.event-us": "50"})
	c.scenario["timeline"] = []record{{"at": "119m", "action": "node-unhealthy", "target": "n1", "lasts": "1h"}}
	c.scenario["properties"].(record)["yarn.nodemanager.health-checker.interval-ms"] = "5000"
	c.scenario["nodes"] = 1
	if ran := c.heartbeats(t); ran < 3500 {
		t.Errorf("only %d heartbeats ran", ran)
	}
}

func TestIdleRoundsWhoseWorkRunsIntoTheNextMillisecondGiveTheSameTables(t *testing.T) {
	for _, cost := range []string{"400", "600", "999", "1200"} {
		if err := twoHoursApart("fifo", record{"yarnsim.rm.event-us": cost}).compareHeartbeatModes(t); err != nil {
			t.Errorf("at %s microseconds for an event: %v", cost, err)
		}
	}
}

// What is left of that work at the end of the skipped rounds would delay the next heartbeat.
func TestIdleRoundsThatBeginWithMoreThanAMillisecondOfWorkAreRun(t *testing.T) {
	if ran := twoHoursApart("fifo", record{"yarnsim.rm.event-us": "600"}).heartbeats(t); ran < 21_600 {
		t.Errorf("only %d heartbeats ran", ran)
	}
}
