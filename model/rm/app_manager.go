package rm

import (
	"container/list"

	"yarnsim/model"
)

// The appManager is Hadoop's RMAppManager. It holds the applications from their submission to their end.
type appManager struct {
	limits  attemptLimits
	byID    []*app
	inOrder list.List // of submission
}

// get returns nil for an application that has not been submitted, or is over.
func (m *appManager) get(id model.AppID) *app {
	if int(id) < len(m.byID) {
		return m.byID[id]
	}
	return nil
}

// attempt returns an attempt if it is its application's latest, and otherwise nil.
func (m *appManager) attempt(id model.AttemptID) *attempt {
	if a := m.get(id.App); a != nil && a.attempt.scheduled.ID == id {
		return a.attempt
	}
	return nil
}

// attemptIn is attempt for one that must be in some state.
func (m *appManager) attemptIn(id model.AttemptID, state attemptState) *attempt {
	if a := m.attempt(id); a != nil && a.state == state {
		return a
	}
	return nil
}

func (m *appManager) add(a *app) {
	m.byID = grown(m.byID, int(a.AppID()))
	m.byID[a.AppID()] = a
	a.listed = m.inOrder.PushBack(a)
}

func (m *appManager) remove(a *app) {
	m.byID[a.AppID()] = nil
	m.inOrder.Remove(a.listed)
}

func (m *appManager) isEmpty() bool { return m.inOrder.Len() == 0 }

// live yields the applications in order of submission.
func (m *appManager) live(yield func(*app) bool) {
	for e := m.inOrder.Front(); e != nil; e = e.Next() {
		if !yield(e.Value.(*app)) {
			return
		}
	}
}
