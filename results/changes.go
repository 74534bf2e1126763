package results

import (
	"cmp"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/sim"
)

// A containerChange is a container just before and just after it got another size or queue.
type containerChange struct {
	time          sim.Time
	before, after model.ContainerReport
}

var _ model.ChangeObserver = (*Recorder)(nil)

// ContainerChanged implements model.ChangeObserver.
func (r *Recorder) ContainerChanged(now sim.Time, before, after *model.ContainerReport) {
	growth := after.Room().Minus(before.Room())
	r.batch.loads = append(r.batch.loads, nodeLoad{now, after.Node, growth.Memory, growth.VCores})
	r.batch.changes = append(r.batch.changes, containerChange{now, *before, *after})
	r.handOverIfFull()
}

// countChange puts right beforehand what the container's end will count, which is its last size and queue for all its life.
func (t *tally) countChange(c *containerChange) {
	t.countHolding(&c.before, c.time, 1)
	t.countHolding(&c.after, c.time, -1)
}

// wasMoved reports whether the application has held anything in another queue than its last.
func (a *App) wasMoved() bool { return len(a.Holdings) > 0 && a.Holdings[0].FormerQueue != "" }

func (a *App) queueOf(h *model.Holding) string { return cmp.Or(h.FormerQueue, a.Queue) }

func (r *Room) includesQueue(path string) bool {
	return r.Queue == "" || queuepath.Within(path, r.Queue)
}
