package rm

import "yarnsim/model"

// This file is what a ResourceManager does only as one of a federation.

// OnActive has a function called at the end of each outage.
func (s *AdminService) OnActive(action func()) { s.rm.onActive = action }

// Queue returns a queue's path, and its parent or -1.
func (s *ClientService) Queue(id model.QueueID) (path string, parent model.QueueID) {
	q := s.rm.scheduler.Queues[id]
	if q.Parent == nil {
		return q.Path, -1
	}
	return q.Path, q.Parent.ID
}

// returnToRouter forgets an application whose submission never got through, if a router takes it back.
func (a *app) returnToRouter() bool {
	if a.submission.Undelivered == nil || !a.submission.Undelivered(new(a.report(false))) {
		return false
	}
	a.rm.scheduler.SetUnavailable(&a.scheduled, false)
	a.rm.apps.remove(a)
	return true
}

// Backlog returns how many containers are asked for, and the cluster's vcores.
func (s *ClientService) Backlog() (containers, vcores int64) {
	for a := range s.rm.apps.live {
		if a.attempt == nil {
			continue
		}
		for _, request := range a.attempt.scheduled.Requests {
			containers += int64(request.Count)
		}
	}
	return containers, s.rm.scheduler.Total.VCores
}

// CountWaits says whether an application's waits count here from now on, or in another sub-cluster.
func (s *ClientService) CountWaits(id model.AppID, counts bool) {
	if a := s.rm.apps.get(id); a != nil {
		s.rm.scheduler.CountWaits(&a.scheduled, counts)
		a.reviewWait()
	}
}

// WaitsOutside reports whether an application waits for something else than the scheduler, such as a node's queue.
func (s *ClientService) WaitsOutside(id model.AppID) bool {
	a := s.rm.apps.get(id)
	return a != nil && a.scheduled.WaitsOutside()
}
