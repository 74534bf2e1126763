package capacity

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/model"
	"yarnsim/sim"
)

// monitors are the policies that run on a timer. Each sleeps while it has nothing to look at.
type monitors struct {
	preemption, management, expiry sim.Pulse
	// warned holds the containers that preemption has chosen, and since when.
	warned map[model.ContainerID]sim.Time
	// settled is Cluster.Changes after a round of preemption that chose nothing and waits for nothing.
	settled uint64
}

// startMonitors starts and stops the monitors to match the settings. One that is running keeps its timer.
func (s *scheduler) startMonitors() {
	m, settings, clock := &s.monitors, &s.config.Monitors, s.cluster.Clock
	for i, monitor := range []struct {
		pulse    *sim.Pulse
		interval sim.Time
		run      func()
	}{
		{&m.preemption, settings.Preemption.Interval, s.preempt},
		{&m.management, settings.ManageInterval, s.manageQueues},
		{&m.expiry, settings.ExpireInterval, s.expireQueues},
	} {
		if monitor.interval == 0 {
			monitor.pulse.Stop()
		} else if !monitor.pulse.Running() {
			monitor.pulse.Init(clock, model.SchedulerMonitor, uint64(i), monitor.interval, s.cluster.EveryHeartbeat, sim.Func(monitor.run))
			monitor.pulse.Start(clock.Now())
		}
	}
}

// manageQueues moves the guarantees under each managed parent to the children that have applications.
func (s *scheduler) manageQueues() {
	s.ensureSized()
	if s.root.apps > 0 {
		s.monitors.management.Wake()
	}
	s.root.each(func(parent *queue) {
		if parent.Kind != placement.Managed {
			return
		}
		children := slices.DeleteFunc(slices.Clone(parent.children), func(q *queue) bool { return q.apps == 0 })
		slices.SortStableFunc(children, func(a, b *queue) int { return cmp.Compare(a.firstSubmission(), b.firstSubmission()) })
		busy := make([]*capacityconf.Queue, len(children))
		for i, q := range children {
			busy[i] = q.Queue
		}
		if s.config.MoveGuarantees(parent.Queue, busy, s.sizes()) {
			s.resize(parent)
		}
	})
}

func (q *queue) firstSubmission() int {
	first := capacityconf.Unlimited
	for _, a := range slices.Concat(q.active, q.waiting) {
		first = min(first, a.App.Sequence)
	}
	return first
}

// expireQueues removes the queues that were created on demand, and have been idle at two looks in a row.
func (s *scheduler) expireQueues() {
	s.ensureSized()
	var expired []*queue
	s.root.each(func(q *queue) {
		if !q.Expires() {
			q.seenIdle = false
			return
		}
		s.monitors.expiry.Wake()
		idleFor := (s.cluster.Clock.Now() - q.lastSubmitted) / sim.Second * sim.Second
		if q.apps == 0 && q.seenIdle && idleFor > s.config.Monitors.ExpireInterval {
			expired = append(expired, q)
		}
		q.seenIdle = q.apps == 0 && !q.seenIdle
	})
	for _, q := range expired {
		s.config.Remove(q.Queue)
		q.parent.children = without(q.parent.children, q)
		s.cluster.SetBounds(q.book, resource{}, resource{})
		s.resize(q.parent)
	}
}
