package rmapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
)

const (
	nodeUnhealthy      = "UNHEALTHY"
	nodeDecommissioned = "DECOMMISSIONED"
	nodeRebooted       = "REBOOTED"
	nodeShutDown       = "SHUTDOWN"
)

var (
	// goneStates are those of a node that the ResourceManager has given up.
	goneStates = []string{nodeDecommissioned, results.NodeLost, nodeRebooted, nodeShutDown}
	nodeStates = append([]string{unregistered.State, results.NodeRunning, nodeUnhealthy, results.NodeDecommissioning}, goneStates...)
)

// listedNodes returns those that have registered by now, be they gone again.
func (s *snapshot) listedNodes() (nodes []*nodeView) {
	for i := range s.nodes {
		if s.nodes[i].State != unregistered.State {
			nodes = append(nodes, &s.nodes[i])
		}
	}
	return nodes
}

// countNodes returns how many are in each state.
func (s *snapshot) countNodes() map[string]int64 {
	counts := map[string]int64{}
	for i := range s.nodes {
		counts[s.nodes[i].State]++
	}
	return counts
}

func (s *snapshot) nodesPage(request *http.Request) (*document, *remoteException) {
	nodes := s.listedNodes()
	if states := wordsOf(request.URL.Query(), strings.ToUpper, "states"); len(states) > 0 {
		if state, found := firstNotIn(states, nodeStates); found {
			return nil, illegalArgument("%.80q is not a state of a node; those are %s", state, strings.Join(nodeStates, ", "))
		}
		nodes = slices.DeleteFunc(nodes, func(n *nodeView) bool { return !slices.Contains(states, n.State) })
	}
	return &document{name: "nodes", body: object{{"node", listOf(nodes, s.nodeInfo)}}}, nil
}

func (s *snapshot) nodePage(request *http.Request) (*document, *remoteException) {
	id := request.PathValue("node")
	if !strings.Contains(id, ":") {
		return nil, illegalArgument("%.200q is not the id of a node, which is HOST:PORT", id)
	}
	for _, n := range s.listedNodes() {
		if n.id() == id {
			return &document{name: "node", body: s.nodeInfo(n)}, nil
		}
	}
	return nil, notFound("there is no node %.200q at this moment", id)
}

func (s *snapshot) nodeInfo(n *nodeView) object {
	address := n.httpAddress()
	if slices.Contains(goneStates, n.State) {
		address = ""
	}
	var available model.Resource
	if n.Active {
		available = n.Capacity.Minus(n.guaranteed.allocated)
	}
	var labels []string
	if n.partition != defaultPartition {
		labels = []string{n.Label}
	}
	used, opportunistic := n.guaranteed.allocated, n.opportunistic.allocated
	info := object{
		{"rack", cmp.Or(n.Rack, "/default-rack")}, {"state", n.State}, {"id", n.id()}, {"nodeHostName", n.host()}, {"nodeHTTPAddress", address},
		{"lastHealthUpdate", s.epochMs(n.Time)}, {"version", s.summary.Release().Version}, {"healthReport", ""},
		{"numContainers", n.guaranteed.containers}, {"usedMemoryMB", used.Memory}, {"availMemoryMB", available.Memory},
		{"usedVirtualCores", used.VCores}, {"availableVirtualCores", available.VCores},
		{"memUtilization", float32(0)}, {"cpuUtilization", float32(0)},
		{"numRunningOpportContainers", n.opportunistic.containers},
		{"usedMemoryOpportGB", opportunistic.Memory / 1024},
		{"usedVirtualCoresOpport", opportunistic.VCores}, {"numQueuedContainers", n.queued},
		{"nodeLabels", listOf(labels, itself)}, {"allocationTags", object{}},
		{"resourceUtilization", object{
			{"nodePhysicalMemoryMB", 0}, {"nodeVirtualMemoryMB", 0}, {"nodeCPUUsage", float32(0)},
			{"aggregatedContainersPhysicalMemoryMB", 0}, {"aggregatedContainersVirtualMemoryMB", 0}, {"containersCPUUsage", float32(0)},
		}},
		{"usedResource", s.resourceInfo(used)}, {"availableResource", s.resourceInfo(available)},
		{"nodeAttributesInfo", object{}}, {"totalResource", s.resourceInfo(n.Capacity)},
	}
	if subClusters := s.summary.SubClusters; len(subClusters) > 0 {
		info = append(info, field{"subClusterId", cmp.Or(n.SubCluster, subClusters[0].Name)})
	}
	if !n.Active {
		return info.without("usedResource", "availableResource")
	}
	return info
}

func (s *snapshot) labelsPage(*http.Request) (*document, *remoteException) {
	labels := listOf(s.partitions[1:], func(p model.PartitionReport) object { return object{{"name", p.Name}, {"exclusivity", p.Exclusive}} })
	return &document{"nodeLabelsInfo", object{{"nodeLabelInfo", labels}}, mapped}, nil
}
