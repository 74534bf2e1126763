package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file counts what tasks use, for the results. Nothing decides by it.

// CountFrom leaves what is used before a time out of the nodes' totals.
func (all *NodeManagers) CountFrom(from sim.Time) { all.countFrom = from }

// Finish counts the tasks that the end of the run cuts short, and returns the nodes' totals.
func (all *NodeManagers) Finish() model.NodeUse {
	for _, n := range all.nodes {
		for c := n.running.first; c != nil; c = c.next {
			c.endTasks()
		}
	}
	return all.used
}

func (t *task) enter(phase taskPhase) {
	t.phase = phase
	t.began = t.clock().Now()
	t.mark = t.use.Join(t.began)
}

// leave ends a phase. It returns the task's part of its application's time in it, and the share of it that is counted.
func (t *task) leave() (part, counted float64) {
	now, from := t.clock().Now(), t.node.all.countFrom
	t.phase = waiting
	switch {
	case t.began >= from:
		counted = 1
	case now > from:
		counted = float64(now-from) / float64(now-t.began)
	}
	return t.use.Leave(now, t.mark), counted
}

func (t *task) countFetch(mb float64) {
	part, counted := t.leave()
	t.use.Copying += part
	t.use.ShuffleMB += mb
	t.use.NetworkMB += mb
	t.node.all.used.NetworkMB += float64(mb * counted)
}

// countComputing takes how much of its length the task has done.
func (t *task) countComputing(worked float64) {
	took := float64(t.clock().Now() - t.began)
	part, counted := t.leave()
	cpu := float64(worked * t.cores)
	t.use.CPU += cpu
	t.node.all.used.CPU += float64(cpu * counted)
	if took > worked && t.length != model.Endless {
		t.use.Crowding += float64(part * (1 - worked/took))
	}
}

// countBusy changes the vcores that are busy and slow nothing.
func (c *container) countBusy(change int32) {
	if change == 0 {
		return
	}
	c.node.advanceBusy()
	c.busyVCores += change
	c.node.busyVCores += int64(change)
}

// advanceBusy comes before every change to the node's busy vcores, or to the cores that its tasks want.
func (n *node) advanceBusy() {
	now, used := n.all.clock.Now(), &n.all.used
	span := float64(now - n.busySince)
	n.busySince = now
	if n.busyVCores == 0 || span == 0 {
		return
	}
	busy, free := float64(n.busyVCores), n.cores
	if n.hardware != nil {
		free = max(0, free-n.hardware.processor.wanted)
	}
	used.BusyVCores += float64(busy * span)
	if busy <= free {
		return
	}
	used.Excess += float64((busy - free) * span)
	if used.PeakVCores == 0 || float64(busy*used.PeakCores) > float64(float64(used.PeakVCores)*n.cores) {
		used.PeakVCores, used.PeakCores = n.busyVCores, n.cores
	}
}
