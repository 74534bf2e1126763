package fair

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A clusterNodeTracker holds what the Fair scheduler knows of nodes beyond the cluster's own records.
type clusterNodeTracker struct {
	// preemptionLists has an entry only for a node on which something was preempted, and has yet to be granted.
	preemptionLists    schedulers.ByID[model.NodeID, []preemptedResources]
	numPreemptionLists int
	byResourceName     map[model.ResourceName][]*schedulers.Node // by host and by rack
}

func (t *clusterNodeTracker) init() {
	t.byResourceName = map[model.ResourceName][]*schedulers.Node{}
}

func (t *clusterNodeTracker) get(node *schedulers.Node) fsSchedulerNode {
	return fsSchedulerNode{node, t}
}

func (t *clusterNodeTracker) addNode(node *schedulers.Node) {
	for _, name := range []model.ResourceName{node.Host, node.Rack} {
		t.byResourceName[name] = append(t.byResourceName[name], node)
	}
}

func (t *clusterNodeTracker) removeNode(node *schedulers.Node) {
	t.get(node).setPreempted(nil)
	for _, name := range []model.ResourceName{node.Host, node.Rack} {
		i := slices.Index(t.byResourceName[name], node)
		t.byResourceName[name] = slices.Delete(t.byResourceName[name], i, i+1)
	}
}
