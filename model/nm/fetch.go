package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A fetch is a task's copying of its input. It is over when two links have carried their parts of it:
// that of the task's own node, and that of the slowest sender.
type fetch struct {
	model.Fetch
	id      sim.RecordID
	task    *task
	in, out transfer
}

func (t *task) newFetch(what model.Fetch) *fetch {
	id, f := t.node.all.fetches.Add()
	f.Fetch, f.id, f.task = what, id, t
	return f
}

func (f *fetch) begin() {
	t := f.task
	t.use.ShuffleMB += f.MB - f.RemoteMB // what lies on its own node takes no time
	if f.RemoteMB <= 0 {
		t.compute()
		return
	}
	t.enter(fetching)
	t.node.machine().in.add(&f.in, f, f.RemoteMB)
	if f.SentMB > 0 {
		t.node.all.nodes[f.Sender].machine().out.add(&f.out, f, f.SentMB)
	}
}

func (f *fetch) transferEnded() {
	if f.in.link == nil && f.out.link == nil {
		f.task.countFetch(f.RemoteMB)
		f.task.compute()
	}
}

func (f *fetch) abandon() {
	left := max(f.in.remove(), f.out.remove())
	f.task.countFetch(float64(f.RemoteMB * (1 - left)))
}
