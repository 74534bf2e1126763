package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// batchLength is how long a list of a batch may get. A long batch pays for waking the other core, and for
// bringing the gauges back into its cache.
const batchLength = 12288

// A batch holds copies of the reports that have yet to be counted.
type batch struct {
	// Changes to nodes and queues bear on each other, so order says from which list the next one comes.
	order  []changeKind
	nodes  []timed[model.NodeReport]
	queues []timed[model.QueueReport]
	usages []queueUsage
	// A container needs only that its node and its queue are known, so these are counted after the changes.
	loads   []nodeLoad
	ends    []model.ContainerReport
	changes []containerChange
	demands []model.DemandReport
}

type changeKind uint8

const (
	nodeChanged changeKind = iota
	queueDefined
	queueUsed
)

type timed[Report any] struct {
	time   sim.Time
	report Report
}

type queueUsage struct {
	time  sim.Time
	queue model.QueueID
	usage model.Usage
}

// A nodeLoad is the start or the end of a container, as its node's memory sees it.
type nodeLoad struct {
	time           sim.Time
	node           model.NodeID
	memory, vcores int64
}

func newBatch() *batch {
	return &batch{
		order:  make([]changeKind, 0, batchLength),
		usages: make([]queueUsage, 0, batchLength),
		loads:  make([]nodeLoad, 0, batchLength),
		ends:   make([]model.ContainerReport, 0, batchLength),
	}
}

func (b *batch) isFull() bool {
	return max(len(b.order), len(b.loads), len(b.ends), len(b.demands)) >= batchLength
}

func (b *batch) empty() {
	*b = batch{b.order[:0], b.nodes[:0], b.queues[:0], b.usages[:0], b.loads[:0], b.ends[:0], b.changes[:0], b.demands[:0]}
}
