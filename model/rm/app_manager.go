package rm

import (
	"container/list"

	"yarnsim/model"
)

// The appManager is Hadoop's RMAppManager. It holds the applications from their submission to their end.
type appManager struct {
	limits    attemptLimits
	completed completedApps
	byID      []*app
	inOrder   list.List // of submission
}

// completedApps counts those that the state store keeps. A ResourceManager reads them all before it becomes active.
type completedApps struct{ kept, most int64 }

func readCompletedApps(settings *model.Settings) completedApps {
	read := func(key string, fallback int64) int64 {
		count := settings.Int(key, fallback)
		if count < 0 {
			settings.Refuse(key, "must be at least 0, not %d", count)
		}
		return max(0, count)
	}
	most := read("yarn.resourcemanager.max-completed-applications", 1000)
	most = min(most, read("yarn.resourcemanager.state-store.max-completed-applications", most))
	return completedApps{kept: min(most, read("yarnsim.rm.store.completed-applications", 0)), most: most}
}

// add has the oldest deleted from a store that is full, which takes a write.
func (c *completedApps) add(rm *rmContext) {
	switch {
	case rm.restarts.down:
	case c.kept < c.most:
		c.kept++
	case rm.store.delay > 0:
		rm.store.write(appDeleted{})
	}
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
	m.completed.add(a.rm)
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
