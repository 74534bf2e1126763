package rm

import (
	"fmt"

	"yarnsim/schedulers"
)

// CheckInvariants recomputes every total from the containers, between two steps of the clock.
func (m *Manager) CheckInvariants() error {
	var attempts []*schedulers.Attempt
	for app := range m.liveApps.all() {
		a := app.attempt
		if a == nil || a.books.Stopped {
			continue
		}
		attempts = append(attempts, a.books)
		for books := range a.books.Containers() {
			c := containerOf(&books.Container)
			if c.state != containerAllocated && c.state != containerAcquired && c.state != containerRunning {
				return fmt.Errorf("%v is %s, and %v still holds it", c, containerTable.StateName(c.state), a)
			}
		}
	}
	return m.books.Audit(attempts)
}

// Changes grows whenever the books change.
func (m *Manager) Changes() uint64 { return m.books.Changes }
