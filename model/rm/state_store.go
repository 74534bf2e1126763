package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// The stateStore is the writer of Hadoop's RMStateStore, which saves one record at a time. The records themselves
// are the applications and attempts: a restart keeps of them only what Hadoop would have saved (recovery.go).
type stateStore struct {
	rm     *rmContext
	delay  sim.Time
	writes []sim.Handler // the events that will say that those under way are saved, oldest first
	timer  sim.Timer
	// stalledUntil is when the ZooKeeper that it is kept in will be back.
	stalledUntil sim.Time
}

// appSaved and attemptSaved are the store's events. Each answers with a message to its subject.
type (
	appSaved     appMessage
	attemptSaved attemptMessage
)

// appDeleted is the end of a write for which nobody waits.
type appDeleted struct{}

func (appDeleted) Fire()     {}
func (e appSaved) Fire()     { e.app.post(e.event) }
func (e attemptSaved) Fire() { e.attempt.post(e.event, nil) }

func (s *stateStore) init(rm *rmContext, delay sim.Time) {
	s.rm, s.delay = rm, delay
	s.timer.Init(model.ManagerStep, storeRank, s)
}

func (s *stateStore) write(saved sim.Handler) {
	isAway := s.rm.restarts.down || s.rm.restarts.frozen
	if s.isInstant() || isAway && len(s.writes) == 0 { // it must not overtake another
		s.rm.events.post(saved)
		return
	}
	s.writes = append(s.writes, saved)
	if !s.timer.IsSet() {
		s.rm.clock.Set(&s.timer, max(s.rm.clock.Now(), s.stalledUntil)+s.delay)
	}
}

func (s *stateStore) isInstant() bool {
	return s.delay == 0 && len(s.writes) == 0 && s.stalledUntil <= s.rm.clock.Now()
}

// stallUntil has every write retried until a time.
func (s *stateStore) stallUntil(end sim.Time) {
	s.stalledUntil = max(s.stalledUntil, end)
	s.rm.postpone(&s.timer, end+s.delay)
}

// Fire ends the oldest write.
func (s *stateStore) Fire() {
	s.rm.events.post(takeFirst(&s.writes))
	if len(s.writes) > 0 {
		s.rm.clock.Set(&s.timer, s.rm.clock.Now()+s.delay)
	}
}

// flush ends every write now, each with all that follows from it.
func (s *stateStore) flush() {
	for len(s.writes) > 0 {
		takeFirst(&s.writes).Fire()
		s.rm.events.Drain()
	}
	s.rm.clock.Cancel(&s.timer)
}

// takeFirst takes the oldest item out of a queue.
func takeFirst[T any](queue *[]T) T {
	first := (*queue)[0]
	clear((*queue)[:1])
	*queue = (*queue)[1:]
	return first
}
