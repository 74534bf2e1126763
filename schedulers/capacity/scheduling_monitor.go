package capacity

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// An editPolicy is Hadoop's SchedulingEditPolicy: something that looks at the scheduler on a timer, and may change it.
type editPolicy interface {
	editSchedule() editOutcome
}

// An editOutcome says what a round of an editPolicy has found.
type editOutcome uint8

const (
	keepWatching    editOutcome = iota // time alone may change what the next round does
	nothingToChange                    // no round will do anything until the cluster changes
	nothingToWatch                     // no round will do anything until an application comes or the queues change
)

// A monitor runs one policy on a timer. Its Fire is in skip_monitors.go.
type monitor struct {
	cs     *scheduler
	policy editPolicy
	pulse  sim.Pulse
	sleep  monitorSleep
}

// monitors holds one for each policy, in the order in which they run within a millisecond.
type monitors [3]monitor

func (all *monitors) init(cs *scheduler) {
	all[0] = monitor{cs: cs, policy: &preemptionPolicy{cs: cs, markedForPreemption: map[model.ContainerID]sim.Time{}}}
	all[1] = monitor{cs: cs, policy: queueManagementPolicy{cs}}
	all[2] = monitor{cs: cs, policy: queueDeletionPolicy{cs}}
}

// reinitialize starts and stops the monitors to match the settings. One that is running keeps its timer.
func (all *monitors) reinitialize(cs *scheduler) {
	settings, clock := &cs.config.Monitors, cs.cluster.Clock
	for i, interval := range []sim.Time{settings.Preemption.Interval, settings.ManageInterval, settings.ExpireInterval} {
		m := &all[i]
		if interval == 0 {
			m.pulse.Stop()
		} else if !m.pulse.Running() {
			m.pulse.Init(clock, model.SchedulerMonitor, cs.cluster.Rank(uint64(i)), interval, cs.cluster.EveryHeartbeat, m)
			m.pulse.Start(clock.Now())
		}
	}
}
