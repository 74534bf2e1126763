package planted

import (
	"fmt"
	"maps"
	"slices"
)

const (
	gigabyte = 1024 // in MB
	second   = 1000 // in ms
	label    = "fast"
)

// A world is a cluster, its configuration and a workload.
type world struct {
	has    traits
	nodes  []node
	nodeMB int
	queues []string // paths below the root, each parent before its children
	users  []string
	apps   []app
	events []string // the lines of the scenario's timeline

	// properties has every setting of the cluster. A key says which file it belongs in,
	// and one of the Fair scheduler's file is written as for -D: "root.etl weight".
	properties map[string]string
}

type node struct {
	name, rack, label string
}

// cells are a part of a row of the trace, by column.
type cells map[string]string

type app struct {
	columns   cells
	stages    []cells
	work      int // MB times ms
	submitted int // ms
}

func drawWorld(d dice, has traits) *world {
	w := &world{has: has, properties: map[string]string{}}
	w.users = []string{"ana", "ben", "cho", "dev"}[:d.between(2, 4)]
	w.drawNodes(d)
	w.drawQueues(d)
	w.configureCluster(d)
	w.configureFrameworks(d)
	if has[fairScheduler] {
		w.configureFair(d)
	} else {
		w.configureCapacity(d)
	}
	span := w.drawWorkload(d)
	w.drawEvents(d, span)
	return w
}

func (w *world) drawNodes(d dice) {
	w.nodeMB = oneOf(d, 16, 24, 32) * gigabyte
	count := d.between(4, 8)
	if w.has[autoscaler] {
		count = 2
	}
	racks := d.between(1, 3)
	for i := range count {
		w.nodes = append(w.nodes, node{name: fmt.Sprint("n", i+1), rack: fmt.Sprint("r", i%racks+1)})
	}
	if w.has[labels] {
		w.nodes = append(w.nodes, node{"f1", "r1", label}, node{"f2", "r1", label})
	}
}

// nodeVcores gives each gigabyte a core. No healthy task has less memory, so none waits for a core.
func (w *world) nodeVcores() int {
	return w.nodeMB / gigabyte
}

func (w *world) set(key string, value any) {
	w.properties[key] = fmt.Sprint(value)
}

// copyToChange shares with w only what a plant leaves alone.
func (w *world) copyToChange() *world {
	changed := *w
	changed.properties = maps.Clone(w.properties)
	changed.apps = slices.Clone(w.apps)
	for i := range changed.apps {
		changed.apps[i].columns = maps.Clone(w.apps[i].columns)
	}
	return &changed
}
