package capacity

import (
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// updateApplicationPriority changes the priority of the latest attempt. Hadoop goes on holding the application
// to the one that it was accepted with. So a change back to that does nothing, and a new attempt starts with it.
func (cs *scheduler) updateApplicationPriority(changed *schedulers.App, user string, asked int32) error {
	a := cs.apps.Get(changed.ID)
	priority, err := a.leaf.GrantPriority(user, int(asked))
	if err != nil || int32(priority) == changed.Priority {
		return err
	}
	a.setPriority(int32(priority))
	cs.cluster.Changes++
	cs.skipping.limitsChanged()
	return nil
}

// setPriority sorts the attempt afresh. Hadoop takes any that is not active for a pending one, so the leaf's
// next activation can start one that max-parallel-apps holds back.
func (a *app) setPriority(priority int32) {
	l, pending := a.leaf, a.isPending()
	if pending {
		l.pending.remove(a)
	}
	l.ordering.removeSchedulableEntity(a)
	a.priority = priority
	if a.active {
		l.ordering.add(a)
	}
	if pending || a.nonRunnable && !a.active {
		l.pending.add(a)
	}
}

// resetPriority is for a new attempt. After a restart the application has the priority that was saved last.
func (a *app) resetPriority() {
	if a.Recovered {
		a.App.Priority = a.priority
	}
	a.priority = a.App.Priority
}

func (cs *scheduler) maxLifetime(of *schedulers.App) sim.Time {
	if seconds := cs.queues.of(of.Queue).MaxLifetime(); seconds > 0 {
		return sim.Time(seconds) * sim.Second
	}
	return sim.EndOfTime
}

func (cs *scheduler) accessTo(name, user string) schedulers.QueueAccess {
	q := cs.config.Find(name)
	if q == nil {
		return schedulers.QueueAccess{Submit: true, Administer: true}
	}
	return schedulers.QueueAccess{Submit: q.LetsSubmit(user), Administer: q.LetsAdminister(user)}
}
