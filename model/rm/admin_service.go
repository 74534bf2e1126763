package rm

import (
	"errors"
	"maps"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// An AdminService does what an operator does, mostly with yarn rmadmin.
type AdminService struct{ rm *rmContext }

var _ model.AdminService = (*AdminService)(nil)

// RefreshQueues hands the scheduler a new configuration.
func (s *AdminService) RefreshQueues(config *model.Config) error {
	defer s.rm.events.Drain()
	return s.rm.scheduler.Refresh(config)
}

// RefreshNodes implements model.AdminService.
func (s *AdminService) RefreshNodes(lists model.HostLists, graceful bool, timeout sim.Time) {
	hosts := &s.rm.nodes.hosts
	if lists.Include != nil {
		hosts.Include = maps.Clone(lists.Include) // runs share the scenario's lists
	}
	if lists.Exclude != nil {
		hosts.Exclude, hosts.Timeouts = maps.Clone(lists.Exclude), lists.Timeouts
	}
	for _, n := range s.rm.nodes.byID {
		if n != nil && n.state == nodeDecommissioning && hosts.Allow(n.spec.Name) {
			n.post(onRecommission)
		}
	}
	for _, n := range s.rm.nodes.byID {
		switch {
		case n == nil || hosts.Allow(n.spec.Name):
		case graceful:
			own, given := hosts.Timeouts[n.spec.Name]
			if !given {
				own = timeout
			}
			n.decommissionGracefully(own)
		case hosts.Exclude[n.spec.Name]:
			n.post(onDecommission)
		default:
			n.post(onShutdown)
		}
	}
	s.rm.events.Drain()
}

// Include adds a host to the include list, if there is one, as whoever provisions a machine does.
func (s *AdminService) Include(host string) {
	if hosts := &s.rm.nodes.hosts; len(hosts.Include) > 0 {
		hosts.Include[host] = true
	}
}

// Decommission implements model.AdminService.
func (s *AdminService) Decommission(host string, timeout sim.Time) {
	s.rm.nodes.hosts.Exclude[host] = true
	if n := s.rm.nodes.onHost(host); n != nil {
		n.decommissionGracefully(timeout)
		s.rm.events.Drain()
	}
}

// Recommission implements model.AdminService.
func (s *AdminService) Recommission(host string) {
	hosts := &s.rm.nodes.hosts
	delete(hosts.Exclude, host)
	if n := s.rm.nodes.onHost(host); n != nil && hosts.Allow(host) {
		n.post(onRecommission)
		s.rm.events.Drain()
	}
}

// ResizeNode implements model.AdminService.
func (s *AdminService) ResizeNode(id model.NodeID, size model.Resource, timeout sim.Time) {
	if n := s.rm.nodes.get(id); n != nil {
		n.postWith(onResourceUpdate, &nodeDetails{size: size, timeout: timeout})
		s.rm.events.Drain()
	}
}

// ReplaceLabelOnNode moves a node, which need not be registered, to the partition with a label. The spec is the one that it registers with.
func (s *AdminService) ReplaceLabelOnNode(id model.NodeID, spec model.NodeSpec, label string) error {
	defer s.rm.events.Drain()
	err := s.rm.scheduler.ReplaceLabel(id, spec, s.scheduledNode(id), label)
	if observer, listens := s.rm.observer.(model.NodeStateObserver); listens && err == nil {
		observer.NodeRelabelled(s.rm.clock.Now(), id, &spec, label)
	}
	return err
}

// MapAttributesToNode changes the attributes of such a node.
func (s *AdminService) MapAttributesToNode(id model.NodeID, spec model.NodeSpec, operation schedulers.AttributeOperation, attributes placementspec.Attributes) error {
	return s.rm.scheduler.MapAttributes(id, spec, s.scheduledNode(id), operation, attributes)
}

func (s *AdminService) scheduledNode(id model.NodeID) *schedulers.Node {
	if n := s.rm.nodes.get(id); n != nil {
		return n.scheduled
	}
	return nil
}

// Restart kills the ResourceManager, and any standby, and starts it again after a time. With Never that is the usual time.
func (s *AdminService) Restart(downtime sim.Time) {
	if downtime == sim.Never {
		downtime = s.rm.restarts.rules.downtime
	}
	s.rm.restarts.restart(downtime)
}

// CanFailOver says why Failover cannot be called with this delay, if it cannot.
func (s *AdminService) CanFailOver(delay sim.Time) error {
	switch rules := &s.rm.restarts.rules; {
	case !rules.highlyAvailable:
		return errors.New("there is no standby ResourceManager: set " + haKey + " to true, or use rm-restart")
	case !rules.automatic && delay == sim.Never:
		return errors.New(automaticKey + " is false: give the time that it lasts, until the operator makes the standby active")
	}
	return nil
}

// Failover kills the active ResourceManager. The next takes over after a delay, which with Never is that of an election.
func (s *AdminService) Failover(delay sim.Time) {
	r := &s.rm.restarts
	if delay == sim.Never {
		delay = r.rules.election
	}
	r.failOver(delay)
}
