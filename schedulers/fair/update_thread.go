package fair

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// An updateThread runs Hadoop's FairScheduler.update at a fixed interval.
type updateThread struct {
	scheduler *scheduler
	updates   int64 // how many have run
	pulse     sim.Pulse
}

func (t *updateThread) start(s *scheduler) {
	t.scheduler = s
	t.pulse.Init(s.cluster.Clock, model.SchedulerUpdate, s.cluster.Rank(0), s.site.UpdateInterval, s.cluster.EveryHeartbeat, t)
	t.triggerUpdate()
}

// triggerUpdate has an update run in this millisecond.
func (t *updateThread) triggerUpdate() { t.pulse.Start(t.scheduler.now()) }

// Fire is one update. It takes the snapshot of demand, divides the cluster into shares, and preempts for starved applications.
func (t *updateThread) Fire() {
	s := t.scheduler
	if s.cluster.Frozen() {
		return
	}
	root := s.queues.root
	t.updates++

	s.skip.forAttemptsToUpdate((*fsAppAttempt).updateDemand)
	root.fairShare = s.cluster.Total
	s.skip.forQueuesToUpdate((*fsQueue).update)
	s.skip.recomputeSteadyShares()
	if t.shouldAttemptPreemption() {
		for leaf := range s.skip.leavesToCheckForStarvation() {
			leaf.updateStarvedApps(&s.preemptionThread.starvedApps)
		}
		s.preemptionThread.run()
	}
}

// shouldAttemptPreemption reports whether the cluster is busy enough. While it is not, the clocks of
// starvation are not reset either, so a timeout can fire as soon as it is.
func (t *updateThread) shouldAttemptPreemption() bool {
	s := t.scheduler
	used, total := s.queues.root.Used, s.cluster.Total
	utilization := max(float32(used.Memory)/float32(total.Memory), float32(used.VCores)/float32(total.VCores))
	return s.site.Preemption && utilization > s.site.UtilizationThreshold
}
