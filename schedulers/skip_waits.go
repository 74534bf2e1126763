package schedulers

// A queue's usage moves with every container, and under a backlog many sizes and users wait in it. So its gates
// are not judged one by one while none of them refuses, and the policy promises that none would.

func (w *waits) mayRefuseWants(q *Queue) bool {
	if q.someWantRefused || w.cluster.EveryHeartbeat {
		return true
	}
	for _, h := range w.cluster.hooks {
		if h.QueueRefusal != nil && (h.NoWantRefused == nil || !h.NoWantRefused(q)) {
			return true
		}
	}
	return false
}

func (w *waits) mayRefuseUsers(leaf *Queue) bool {
	if leaf.someUserRefused || w.cluster.EveryHeartbeat {
		return true
	}
	for _, h := range w.cluster.hooks {
		if h.UserRefusal != nil && (h.NoUserRefused == nil || !h.NoUserRefused(leaf)) {
			return true
		}
	}
	return false
}
