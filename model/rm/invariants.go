package rm

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// CheckInvariants recomputes every total from the containers, between two steps of the clock.
func (r *ResourceManager) CheckInvariants() error {
	var attempts []*schedulers.Attempt
	for app := range r.rm.apps.live {
		a := app.attempt
		if a == nil || a.scheduled.Stopped {
			continue
		}
		attempts = append(attempts, a.scheduled)
		for c := range a.containers {
			if c.state != containerAllocated && c.state != containerAcquired && c.state != containerRunning {
				return fmt.Errorf("%v is %s, and %v still holds it", c, containerMachine.StateName(c.state), a)
			}
		}
	}
	if err := r.rm.containers.checkSize(); err != nil {
		return err
	}
	return r.rm.scheduler.Audit(attempts)
}

// checkSize holds the table to the containers that are on nodes or absent.
func (t *containerTable) checkSize() error {
	expected := 0
	for _, node := range t.rm.scheduler.Nodes {
		expected += len(node.Containers)
		if node.Reservation != nil {
			expected++
		}
	}
	for _, node := range t.rm.restarts.missing {
		for _, c := range node.containers {
			if c.absent {
				expected++
			}
		}
	}
	if t.records.Len() != expected {
		return fmt.Errorf("the table has %d containers, and the nodes %d", t.records.Len(), expected)
	}
	return nil
}

// CheckLeaks finds a container that holds its room on a node that has forgotten it.
func (r *ResourceManager) CheckLeaks(forgot func(*model.Container) bool) error {
	for _, n := range r.rm.nodes.byID {
		if n == nil || n.scheduled == nil {
			continue
		}
		for _, c := range n.scheduled.Containers {
			if c.Running && !n.hasReportedExit(&c.Container) && forgot(&c.Container) {
				return fmt.Errorf("%v holds room on %v, which no longer has it", c.ID, n)
			}
		}
	}
	return nil
}

// Changes grows whenever what the scheduler knows changes.
func (r *ResourceManager) Changes() uint64 { return r.rm.scheduler.Changes }
