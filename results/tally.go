package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A tally adds up the reports of nodes, queues and containers. It shares nothing with the simulation,
// so it can count on another goroutine.
type tally struct {
	apps   []appWork      // by id
	queues []*queueRecord // by id
	nodes  []nodeRecord   // by id
	// groups follow the memory of neighbouring nodes, groupSize to each.
	groups    []nodeGroup
	groupSize int

	activeNodes gauge
	capacity    []gauge // by resource type
	// resized is what events have added to the sizes with which the nodes were rented, by resource type.
	resized     []gauge
	sizeChanges []Size
	// idle is the cluster's unused memory × milliseconds, from 0 to idleSince. A queue reads the difference over each wait.
	idle      float64
	idleSince sim.Time
	usedMB    int64

	measureFrom sim.Time
	warmingUp   bool
	losses      losses

	opportunistic OpportunisticUse

	held       []model.ContainerReport // those that outlived the run
	containers *containerWriter        // nil without a folder
	demands    *demandWriter           // likewise
	err        error                   // after which nothing more is counted
}

// appWork is what an application's containers held.
type appWork struct {
	id                    string
	warmUp                bool
	containers, preempted int64
	memoryMBMs, vcoreMs   int64
	measured              MemoryUse
	charges               []queueCharge
}

func newTally(apps []App, resourceTypes, startingNodes int, measureFrom sim.Time) *tally {
	t := &tally{
		apps:        make([]appWork, len(apps)),
		groupSize:   max(1, divideUp(startingNodes, startingNodeGroups)),
		capacity:    make([]gauge, resourceTypes),
		resized:     make([]gauge, resourceTypes),
		measureFrom: measureFrom,
		warmingUp:   measureFrom > 0,
	}
	for i := range apps {
		t.apps[i] = appWork{id: apps[i].ID, warmUp: apps[i].WarmUp}
	}
	return t
}

// count takes in a batch, and empties it.
func (t *tally) count(b *batch) {
	if t.err == nil {
		t.err = catchPanic(func() error {
			t.countChanges(b)
			return t.countContainers(b)
		})
	}
	b.empty()
}

func (t *tally) countChanges(b *batch) {
	nodes, queues, usages := b.nodes, b.queues, b.usages
	for _, kind := range b.order {
		switch kind {
		case nodeChanged:
			t.changeNode(nodes[0].time, &nodes[0].report)
			nodes = nodes[1:]
		case queueDefined:
			t.defineQueue(queues[0].time, &queues[0].report)
			queues = queues[1:]
		case queueUsed:
			t.countUsage(usages[0].time, usages[0].queue, &usages[0].usage)
			usages = usages[1:]
		}
	}
}

func (t *tally) countContainers(b *batch) error {
	for _, load := range b.loads {
		used := &t.groupOf(load.node).used
		used[0].add(load.time, load.memory)
		used[1].add(load.time, load.vcores)
	}
	for i := range b.changes {
		t.countChange(&b.changes[i])
	}
	for i := range b.ends {
		if c := &b.ends[i]; c.Released == sim.Never {
			t.held = append(t.held, *c)
		} else {
			t.countContainer(c, c.Released)
		}
	}
	if t.containers == nil {
		return nil
	}
	for i := range b.ends {
		c := &b.ends[i]
		t.containers.write(c, t.apps[c.App].id, &t.nodes[c.Node])
	}
	for i := range b.demands {
		t.demands.write(&b.demands[i], t.apps[b.demands[i].App].id)
	}
	return t.containers.err()
}

// countHolding adds what a container has held until some time, or with a sign of -1 takes it off.
func (t *tally) countHolding(c *model.ContainerReport, until sim.Time, sign int64) {
	app := &t.apps[c.App]
	if c.Opportunistic {
		return
	}
	life := sign * int64(until-c.Allocated)
	app.memoryMBMs += c.Size.Memory * life
	app.vcoreMs += c.Size.VCores * life
	app.measured.hold(c.Size.Memory, int64(c.PeakMB), life)
	// Like its utilisation, a queue's cost is of all that it holds from the window's start on.
	paidFor := sign * timeFrom(t.measureFrom, c.Allocated, until)
	cost := float64(t.nodes[c.Node].price * float64(c.Size.Memory*paidFor))
	t.queues[c.Queue].cost += cost
	charge := app.chargeIn(c.Queue)
	charge.hold(c.Size, int64(c.PeakMB), paidFor)
	charge.Cost += cost
}

func (t *tally) countContainer(c *model.ContainerReport, until sim.Time) {
	t.countHolding(c, until, 1)
	t.countLost(c, until)
	app, queue := &t.apps[c.App], t.queues[c.Queue]
	life := int64(until - c.Allocated - c.Queued)
	app.containers++
	if c.Exit == model.Preempted {
		app.preempted++
	}
	if app.warmUp {
		return
	}
	t.losses.count(c, life)
	t.opportunistic.count(c, life)
	queue.locality[c.Locality]++
	queue.containers[c.Exit]++
	queue.memory[c.Exit] += float64(c.Size.Memory * life)
}

// closeApps counts the containers that outlived the run, and gives each application its work.
func (t *tally) closeApps(apps []App, end sim.Time) {
	for i := range t.held {
		c := &t.held[i]
		t.countContainer(c, end)
		if left := apps[c.App].Left; left != nil && !c.IsAM {
			left.Tasks++
		}
	}
	for i, work := range t.apps {
		apps[i].Containers = work.containers
		apps[i].Preempted = work.preempted
		apps[i].MemoryMBMs = work.memoryMBMs
		apps[i].VCoreMs = work.vcoreMs
		if work.measured.HeldMBMs > 0 {
			apps[i].Use.Memory = new(work.measured)
		}
	}
}

// advanceIdle comes before every change to capacity or use.
func (t *tally) advanceIdle(now sim.Time) {
	if t.warmingUp {
		if now < t.measureFrom {
			return
		}
		t.endWarmUp()
	}
	t.idle += float64(float64(max(0, t.capacity[0].value-t.usedMB)) * float64(now-t.idleSince))
	t.idleSince = now
}

// endWarmUp takes the time before the window out of the utilisation and the peaks. It stays in the timeline.
func (t *tally) endWarmUp() {
	t.warmingUp = false
	t.idleSince = t.measureFrom
	for i := range t.capacity {
		t.capacity[i].discount(t.measureFrom)
		t.resized[i].discount(t.measureFrom)
		for _, q := range t.queues {
			q.types[i].used.discount(t.measureFrom)
		}
	}
}
