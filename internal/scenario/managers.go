package scenario

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/rm"
)

// This file finds the ResourceManager that something belongs to. Without federation there is one.

// managerOfNode returns the ResourceManager of a node that has been added.
func (w *world) managerOfNode(id model.NodeID) *rm.ResourceManager {
	return w.managerFor(w.nodeManagers.Spec(id))
}

// managerFor returns the ResourceManager with which such a node registers.
func (w *world) managerFor(model.NodeSpec) *rm.ResourceManager { return w.managers[0] }

// managerOfApp returns the ResourceManager that an application was submitted to. For any other application
// it returns one that does not know it.
func (w *world) managerOfApp(model.AppID) *rm.ResourceManager { return w.managers[0] }

// managerNamed returns the ResourceManager that the target of an event stands for.
func (w *world) managerNamed(target string) (*rm.ResourceManager, error) {
	if target != "" {
		return nil, fmt.Errorf("it strikes the active ResourceManager, so it takes no target: remove %q", target)
	}
	return w.managers[0], nil
}

// changes grows whenever what some scheduler knows changes.
func (w *world) changes() (sum uint64) {
	for _, manager := range w.managers {
		sum += manager.Changes()
	}
	return sum
}

func (s *script) refreshQueues(event *config.Event) {
	if err := s.managers[0].Admin.RefreshQueues(event.Hadoop); err != nil {
		s.warn(event, "the refresh at %d ms was refused, and changed nothing: %v", event.At, err)
	}
}

// Memory returns the sums of the clusters' metrics in MB, unless a ResourceManager is down.
func (w *world) Memory() (pending, used, total int64, ok bool) {
	for _, manager := range w.managers {
		itsPending, itsUsed, itsTotal, up := manager.Clients.Memory()
		if !up {
			return 0, 0, 0, false
		}
		pending, used, total = pending+itsPending, used+itsUsed, total+itsTotal
	}
	return pending, used, total, true
}
