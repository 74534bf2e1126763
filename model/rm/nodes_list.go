package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// The nodesList is Hadoop's NodesListManager: the nodes that have registered, and the hosts that may.
type nodesList struct {
	rm    *rmContext
	byID  []*node            // nil unless registered and not given up
	known []*schedulers.Node // by id; nil unless the scheduler has it
	// message is the one that a node is handling.
	message nodeMessage
	// spareReport serves the next heartbeat, since most reports are read before that.
	spareReport *nodeReport

	// updates are those of containers that each node has yet to hear of. Increases are among them only with autoUpdates.
	updates     map[model.NodeID][]model.UpdatedContainer
	autoUpdates bool

	sweep *sim.Sweep       // of the nodes' heartbeats; nil if they all run
	pacer schedulers.Pacer // nil if the policy needs them all

	// What the operator has said lives in files, so it outlasts a restart.
	hosts        model.HostLists
	ids          map[string]model.NodeID // of the hosts that have ever registered
	pollInterval sim.Time                // of the decommissioning watcher
}

func (l *nodesList) init(rm *rmContext, settings *model.Settings) {
	const key = "yarn.resourcemanager.decommissioning-nodes-watcher.poll-interval-secs"
	l.rm = rm
	l.autoUpdates = model.AutoUpdatesContainers(settings)
	l.hosts.Exclude = map[string]bool{}
	l.ids = map[string]model.NodeID{}
	l.pollInterval = sim.Time(int32(settings.Int(key, 20))) * sim.Second
	if l.pollInterval <= 0 {
		settings.Refuse(key, "must be at least 1")
	}
}

// get returns nil for a node that has not registered, or has been given up.
func (l *nodesList) get(id model.NodeID) *node {
	if int(id) < len(l.byID) {
		return l.byID[id]
	}
	return nil
}

func (l *nodesList) onHost(host string) *node {
	if id, known := l.ids[host]; known {
		return l.get(id)
	}
	return nil
}

func (l *nodesList) add(n *node) {
	l.byID = grown(l.byID, int(n.id))
	l.known = grown(l.known, int(n.id))
	l.byID[n.id] = n
	l.ids[n.spec.Name] = n.id
	if l.sweep != nil {
		l.sweep.Add(n.beat)
	}
}

// admits reports whether a host may register. One whose node is decommissioning may, until that has left.
func (l *nodesList) admits(host string, n *node) bool {
	return l.hosts.Allow(host) || n != nil && n.decommissioning != nil && n.decommissioning.ordered
}

// deliver drops what is meant for a node that has been given up, as Hadoop does.
func (l *nodesList) deliver(message nodeMessage) {
	n := l.get(message.node)
	if n == nil || message.event == onRecommission && n.state != nodeDecommissioning {
		return
	}
	l.message = message
	was := n.state
	nodeMachine.Fire(l.rm.clock, n, &n.state, message.event)
	if n.state == was {
		return
	}
	if observer, listens := l.rm.observer.(model.NodeStateObserver); listens {
		observer.NodeStateChanged(l.rm.clock.Now(), n.id, &n.spec, nodeMachine.StateName(n.state))
	}
}

// orderKill has a container's node told to kill it.
func (l *nodesList) orderKill(token *model.Container) {
	l.rm.events.toNode.Post(nodeMessage{node: token.Node, event: onCleanupContainer, container: token})
}

// nodeUnusableEvent tells the applications of a node that is lost, unhealthy or decommissioned.
type nodeUnusableEvent struct{ node *node }

func (e nodeUnusableEvent) Fire() {
	for a := range e.node.rm.apps.live {
		if a.state == appAccepted || a.state == appRunning {
			appMessage{app: a, event: onNodeUpdate, node: e.node.id}.Fire()
		}
	}
}

// announceDecommissioning tells the applications of a node that begins to drain.
func (l *nodesList) announceDecommissioning(n *node) {
	host := l.rm.scheduler.Topology.Host(n.spec.Name)
	for a := range l.rm.apps.live {
		if a.state == appAccepted || a.state == appRunning {
			a.decommissioning = append(a.decommissioning, host)
			a.attempt.wake()
		}
	}
}

// takeBackUnusable keeps that news from the ApplicationMasters that have yet to hear it.
func (l *nodesList) takeBackUnusable(n *node) {
	for a := range l.rm.apps.live {
		a.unusable = slices.DeleteFunc(a.unusable, func(id model.NodeID) bool { return id == n.id })
	}
}
