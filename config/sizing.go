package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const (
	nodeMemoryKey = "yarn.nodemanager.resource.memory-mb"
	nodeVCoresKey = "yarn.nodemanager.resource.cpu-vcores"
	nodeTypeKey   = "yarn.nodemanager.resource-type."

	usualMemoryMB = 64 << 10
	usualVCores   = 16
	// usualNodes is the size of a cluster that has no workload to go by.
	usualNodes = 10
)

// assumeCluster makes equal nodes, for a run without a list of them.
func (r *resolver) assumeCluster() error {
	shape, err := r.nodeShape()
	if err != nil {
		return err
	}
	node, err := shape.spec(r.types, r.hardware)
	if err != nil {
		return err
	}
	labels, counts, err := r.partitionSizes(shape)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, host := range r.demand.hosts {
		taken[host] = true
	}
	nextName := namer("n", taken)
	for p, label := range labels {
		for range counts[p] {
			i := len(r.Nodes)
			if i < len(r.demand.hosts) {
				node.Name = r.demand.hosts[i]
			} else {
				node.Name = nextName()
			}
			node.Label, node.Rack = label, fmt.Sprintf("/r%d", i%int(max(r.in.Racks, 1))+1)
			r.Nodes = append(r.Nodes, node)
		}
		if label != "" {
			r.assume("%s with the label %s", human.Plural(counts[p], "node"), label)
		}
	}
	if len(taken) > 0 {
		r.assume("nodes are named after the hosts that tasks prefer")
	}
	r.reviewHosts()
	return nil
}

// nodeShape returns one node of an assumed cluster.
func (r *resolver) nodeShape() (NodeGroup, error) {
	settings := model.NewSettings(r.site)
	shape := NodeGroup{Name: "n1", Resources: map[string]Count{},
		Memory: r.nodeMemory(settings, "each node", usualMemoryMB), VCores: r.nodeVCores(settings, "each node", usualVCores)}
	for _, name := range r.types {
		shape.Resources[name] = Count(r.nodeAmount(settings, nodeTypeKey+name, name, 0, func(n int64) string {
			return fmt.Sprintf("each node has %s %s", human.Count(n), name)
		}))
	}
	return shape, settings.Err()
}

func (g NodeGroup) lacksSize() bool { return !g.usual.IsZero() && (g.Memory == 0 || g.VCores == 0) }

// fillSizes completes the nodes that a file only names.
func (r *resolver) fillSizes(groups []NodeGroup) error {
	const which = "each node of unlisted size"
	settings := model.NewSettings(r.site)
	var memory Megabytes
	var vcores Count
	for i := range groups {
		if group := &groups[i]; group.lacksSize() {
			if group.Memory == 0 && memory == 0 {
				memory = r.nodeMemory(settings, which, group.usual.Memory)
			}
			if group.VCores == 0 && vcores == 0 {
				vcores = r.nodeVCores(settings, which, group.usual.VCores)
			}
			group.Memory, group.VCores = cmp.Or(group.Memory, memory), cmp.Or(group.VCores, vcores)
		}
	}
	return settings.Err()
}

func (r *resolver) nodeMemory(settings *model.Settings, which string, usual int64) Megabytes {
	if r.in.NodeMemory > 0 {
		return r.in.NodeMemory
	}
	return Megabytes(r.nodeAmount(settings, nodeMemoryKey, memoryType, usual, func(mb int64) string {
		return which + " has " + human.Memory(mb) + " of memory"
	}))
}

func (r *resolver) nodeVCores(settings *model.Settings, which string, usual int64) Count {
	if r.in.NodeVCores > 0 {
		return r.in.NodeVCores
	}
	return Count(r.nodeAmount(settings, nodeVCoresKey, vcoresType, usual, func(n int64) string {
		return which + " has " + human.Plural(n, "vcore")
	}))
}

// nodeAmount takes the NodeManager's setting, else the usual amount, doubled until the largest container fits.
func (r *resolver) nodeAmount(settings *model.Settings, key, kind string, usual int64, sentence func(int64) string) int64 {
	r.sizesNodes[key] = true
	if _, overridden := r.in.Properties[key]; !overridden && r.folder.givesSeveral(key) {
		settings.Refuse(key, "differs between the groups of nodes in this export; list the nodes in --cluster, or give their size with --node-memory and --node-vcores")
	}
	if set := settings.Int(key, -1); set > 0 {
		r.assume("%s, from %s", sentence(set), key)
		return set
	}
	for float64(usual) < min(r.demand.largest[kind], math.MaxInt32) {
		usual = max(2*usual, 1)
	}
	usual = min(usual, math.MaxInt32)
	r.MemoryAssumed, r.VCoresAssumed = r.MemoryAssumed || kind == memoryType, r.VCoresAssumed || kind == vcoresType
	r.assume("%s", sentence(usual))
	return usual
}

// partitionSizes returns the labels, the default one first, and how many nodes have each.
func (r *resolver) partitionSizes(shape NodeGroup) (labels []string, counts []int, err error) {
	node := amounts{memoryType: float64(shape.Memory), vcoresType: float64(shape.VCores)}
	for name, amount := range shape.Resources {
		node[name] = float64(amount)
	}
	labels = slices.Sorted(maps.Keys(r.demand.partitions))
	needs, needed := make([]float64, len(labels)), 0.0
	for i, label := range labels {
		needs[i] = r.demand.nodesFor(label, node)
		needed += needs[i]
	}
	total := cmp.Or(int(r.in.Nodes), r.folder.workers)
	r.CountAssumed = total == 0
	switch {
	case total > maxNodes || total == 0 && needed > maxNodes:
		return nil, nil, fmt.Errorf("%w, and this one would need more; give its size with --nodes", errTooManyNodes)
	case r.in.Nodes > 0:
	case total > 0:
		r.assume("%s, as in %s", human.Plural(total, "node"), r.in.Conf)
	case r.demand.apps == 0:
		total = usualNodes
		r.assume("%s", human.Plural(total, "node"))
	default:
		total = int(needed)
		r.assume("%s, which the trace keeps at most %s busy on average", human.Plural(total, "node"), human.Percent(targetLoad))
	}
	if !model.NewSettings(r.site).Bool(labelsEnabledKey, r.in.Conf == "") {
		return labels[:1], []int{total}, nil
	}
	if total < len(labels) {
		return nil, nil, fmt.Errorf("the trace needs %d partitions, the default one included; give at least as many nodes", len(labels))
	}
	// Each label gets its share, and the default partition what is left.
	counts = make([]int, len(labels))
	counts[0] = total
	for i := len(labels) - 1; i > 0; i-- {
		counts[i] = min(max(1, int(math.Round(float64(total)*needs[i]/needed))), counts[0]-i)
		counts[0] -= counts[i]
	}
	return labels, counts, nil
}

// faultOfNodeSize is for a typed size that no node takes. A scenario may hold one for when it has no list of nodes.
func (r *resolver) faultOfNodeSize(override definition) string {
	const fault = "sizes no node, since their sizes are given otherwise; change the list of nodes, or --node-memory and --node-vcores"
	isSize := override.key == nodeMemoryKey || override.key == nodeVCoresKey || strings.HasPrefix(override.key, nodeTypeKey)
	switch {
	case !isSize || r.sizesNodes[override.key]:
	case override.source == overrideSource:
		return fault
	default:
		r.warn(override.source, override.key, fault)
	}
	return ""
}
