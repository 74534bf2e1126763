package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A store is the state store's writer, which saves one record at a time. The records themselves are the
// applications and attempts: a restart keeps of them only what Hadoop would have saved (recovery.go).
type store struct {
	manager *Manager
	delay   sim.Time
	writes  []func() // what follows each of those under way, oldest first
	timer   sim.Timer
}

func (s *store) init(m *Manager, delay sim.Time) {
	s.manager, s.delay = m, delay
	s.timer.Init(model.ManagerStep, storeRank, s)
}

func (s *store) write(then func()) {
	if s.delay == 0 || s.manager.down {
		s.manager.chores.Post(then)
		return
	}
	if s.writes = append(s.writes, then); !s.timer.IsSet() {
		s.manager.clock.Set(&s.timer, s.manager.clock.Now()+s.delay)
	}
}

// Fire ends the oldest write.
func (s *store) Fire() {
	s.manager.chores.Post(s.writes[0])
	if s.writes[0], s.writes = nil, s.writes[1:]; len(s.writes) > 0 {
		s.manager.clock.Set(&s.timer, s.manager.clock.Now()+s.delay)
	}
}

// flush ends every write now, each with all that follows from it.
func (s *store) flush() {
	s.manager.clock.Cancel(&s.timer)
	for _, then := range s.writes {
		then()
		s.manager.dispatcher.Drain()
	}
	s.writes = nil
}
