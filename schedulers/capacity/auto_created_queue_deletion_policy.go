package capacity

import "yarnsim/sim"

// A queueDeletionPolicy removes the queues that were created on demand and have been idle in two rounds in a row.
type queueDeletionPolicy struct{ cs *scheduler }

func (policy queueDeletionPolicy) editSchedule() editOutcome {
	cs, outcome := policy.cs, nothingToWatch
	var expired []*queue
	cs.queues.root.walk(func(q *queue) {
		if !q.Expires() {
			q.markedIdle = false
			return
		}
		outcome = keepWatching
		idleFor := (cs.cluster.Clock.Now() - q.lastSubmitted) / sim.Second * sim.Second
		if q.numApps == 0 && q.markedIdle && idleFor > cs.config.Monitors.ExpireInterval {
			expired = append(expired, q)
		}
		q.markedIdle = q.numApps == 0 && !q.markedIdle
	})
	for _, q := range expired {
		cs.queues.removeQueue(q)
	}
	return outcome
}
