package collect

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
)

// blipMs is how long a node must stay unlisted, or keep a new size, for that to count. After a failover the nodes
// are listed one by one as they register, and their containers run on.
const blipMs = 3 * 60_000

// A sighting is a node as it was from some time on. Its state is "" while it is not listed.
type sighting struct {
	atMs int64
	collected.Node
}

// A nodeHistory has the changes of each node, by the name that it has in a run.
type nodeHistory struct {
	byName map[string][]sighting
	// crowded are the hosts that have run several NodeManagers at once. Their nodes are named with the port.
	crowded map[string]bool
}

// add takes the nodes of a poll, which may be nil.
func (h *nodeHistory) add(atMs int64, nodes *collected.Nodes) {
	if nodes == nil {
		return
	}
	if h.byName == nil {
		h.byName, h.crowded = map[string][]sighting{}, map[string]bool{}
	}
	listed := h.named(nodes.Node)
	for name := range h.byName {
		if _, found := listed[name]; !found {
			listed[name] = collected.Node{}
		}
	}
	for name, node := range listed {
		if seen := h.byName[name]; len(seen) == 0 || !reflect.DeepEqual(seen[len(seen)-1].Node, node) {
			h.byName[name] = append(seen, sighting{atMs, node})
		}
	}
}

// named goes by the host where it can, since a NodeManager may come back on another port while the old one is still listed.
func (h *nodeHistory) named(nodes []collected.Node) map[string]collected.Node {
	running := map[string]int{}
	for _, node := range nodes {
		if node.State == collected.Running {
			running[node.Host]++
		}
	}
	named := map[string]collected.Node{}
	for _, node := range nodes {
		if running[node.Host] > 1 && h.byName[node.Host] == nil {
			h.crowded[node.Host] = true
		}
		name := cmp.Or(node.Host, node.ID)
		if h.crowded[node.Host] {
			name = node.ID
		}
		if named[name].State != collected.Running {
			node.Host = name
			named[name] = node
		}
	}
	return named
}

// from returns the nodes that ran at a time, or nil if none ever did, and adds their changes to the timeline.
func (h *nodeHistory) from(originMs int64, t *timeline) *collected.Nodes {
	startMs := max(originMs, h.firstRunningMs())
	first := &collected.Nodes{}
	names := slices.Sorted(maps.Keys(h.byName))
	starts, later := map[string]collected.Node{}, map[string][]sighting{}
	for _, name := range names {
		for _, seen := range withoutBlips(h.byName[name]) {
			if seen.atMs <= startMs {
				starts[name] = seen.Node
			} else {
				later[name] = append(later[name], seen)
			}
		}
		if starts[name].State == collected.Running {
			first.Node = append(first.Node, starts[name])
		}
	}
	if len(first.Node) == 0 {
		return nil
	}
	var unlike []string
	for _, name := range names {
		node := replayedNode{name: name, models: first.Node}
		if starts[name].State == collected.Running {
			node.state, node.shape = collected.Running, new(starts[name])
		}
		for _, seen := range later[name] {
			node.become(seen)
		}
		t.events = append(t.events, node.events...)
		if node.unlike {
			unlike = append(unlike, name)
		}
	}
	if len(unlike) > 0 {
		t.warnf("%s, such as %s, joined with custom resources that none of the first nodes has, and an event cannot give them those",
			human.Plural(len(unlike), "node"), unlike[0])
	}
	return first
}

func (h *nodeHistory) firstRunningMs() int64 {
	firstMs := int64(math.MaxInt64)
	for _, sightings := range h.byName {
		if at := slices.IndexFunc(sightings, func(s sighting) bool { return s.State == collected.Running }); at >= 0 {
			firstMs = min(firstMs, sightings[at].atMs)
		}
	}
	return firstMs
}

func withoutBlips(sightings []sighting) (kept []sighting) {
	for i, seen := range sightings {
		isBrief := i > 0 && i+1 < len(sightings) && sightings[i+1].atMs-seen.atMs < blipMs
		isBlip := isBrief && (seen.State == "" || seen.State == sightings[i-1].State && labelOf(seen.Node) == labelOf(sightings[i-1].Node))
		if !isBlip {
			kept = append(kept, seen)
		}
	}
	return kept
}

func labelOf(node collected.Node) string { return cmp.Or(node.Labels...) }

// A replayedNode is a node as the events so far leave it in a run.
type replayedNode struct {
	name   string
	models []collected.Node // that a new node can be like
	// shape is how it last ran, or nil if the run does not have it yet. state is Running, Decommissioning or "".
	shape    *collected.Node
	state    string
	excluded bool
	unlike   bool // it has joined with other custom resources than it really had
	events   []event
}

func (n *replayedNode) emit(seen sighting, action, value string) {
	n.events = append(n.events, event{seen.atMs, action, n.name, value})
}

// become uses actions that the ResourceManager notices at once, since a poll shows when it noticed.
func (n *replayedNode) become(seen sighting) {
	switch {
	case seen.State == collected.Running:
		n.run(seen)
	case seen.State == collected.Decommissioning && n.state == collected.Running:
		n.emit(seen, "decommission", "never")
		n.state, n.excluded = collected.Decommissioning, true
	case seen.State != collected.Decommissioning && n.state != "":
		n.emit(seen, "node-shutdown", "")
		n.state = ""
	}
}

func (n *replayedNode) run(seen sighting) {
	if n.excluded {
		n.emit(seen, "recommission", "")
	}
	if n.shape == nil {
		n.join(seen)
	} else if n.state != collected.Running {
		n.emit(seen, "node-up", "")
	}
	if seen.MemoryMB != n.shape.MemoryMB || seen.VCores != n.shape.VCores {
		n.emit(seen, "node-resize", sizeOf(seen.Node))
	}
	if labelOf(seen.Node) != labelOf(*n.shape) {
		n.emit(seen, "node-label", labelOf(seen.Node))
	}
	n.shape, n.state, n.excluded = &seen.Node, collected.Running, false
}

// join adds the node like one of the first, since an event cannot name custom resources.
func (n *replayedNode) join(seen sighting) {
	likeness := func(model collected.Node) (score int) {
		if reflect.DeepEqual(model.Custom, seen.Custom) {
			score += 2
		}
		if labelOf(model) == labelOf(seen.Node) {
			score++
		}
		return score
	}
	model := slices.MaxFunc(n.models, func(a, b collected.Node) int { return likeness(a) - likeness(b) })
	if !reflect.DeepEqual(model.Custom, seen.Custom) {
		n.unlike = true
	}
	value := fmt.Sprintf("like=%s %s", model.Host, sizeOf(seen.Node))
	if rack := strings.Join(strings.Fields(seen.Rack), "_"); rack != "" {
		value += " rack=" + rack
	}
	n.emit(seen, "node-add", value)
	model.MemoryMB, model.VCores = seen.MemoryMB, seen.VCores
	n.shape = &model
}

// sizeOf gives a node that has been resized to nothing the least that an event can.
func sizeOf(node collected.Node) string {
	return fmt.Sprintf("memory=%dMiB vcores=%d", max(node.MemoryMB, 1), max(node.VCores, 1))
}
