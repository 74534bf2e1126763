package simple

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const (
	// longestWait is how far ahead an alarm may keep a run going. A later time stands for never.
	longestWait = 366 * 24 * sim.Hour
	// A policy that has set its alarm for both this long and this often, while nothing else changed,
	// is taken to do so for ever.
	patientFor    = 24 * sim.Hour
	patientRounds = 1000
	alarmRank     = 1 << 38
)

// An Alarm is a policy's timer. It keeps a run from being called stuck, unless the policy does nothing but set it again.
type Alarm struct {
	cluster *schedulers.Cluster
	timer   sim.Timer
	changes uint64 // Cluster.Changes when it was last set
	since   sim.Time
	rounds  int
}

// NewAlarm returns an alarm that is not set. It rings after the scenario's events of its millisecond.
func NewAlarm(cluster *schedulers.Cluster, ring func()) *Alarm {
	a := &Alarm{cluster: cluster}
	a.timer.Init(model.ScriptedEvent, cluster.Rank(alarmRank), sim.Func(ring))
	return a
}

// Set replaces the time at which it rings, which is no earlier than the next millisecond.
func (a *Alarm) Set(at sim.Time) {
	clock := a.cluster.Clock
	now := clock.Now()
	if a.changes != a.cluster.Changes {
		a.changes, a.since, a.rounds = a.cluster.Changes, now, 0
	}
	a.rounds++
	clock.Cancel(&a.timer)
	if at-now <= longestWait {
		a.timer.Background = now-a.since > patientFor && a.rounds > patientRounds
		clock.Set(&a.timer, max(at, now+1))
	}
}

// Extend is Set for a later time than the one that it has. Any other leaves it as it is.
func (a *Alarm) Extend(at sim.Time) {
	now := a.cluster.Clock.Now()
	if max(at, now+1) > a.timer.Time() && at-now <= longestWait {
		a.Set(at)
	}
}
