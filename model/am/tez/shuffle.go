package tez

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
)

// This file has how tasks fetch. One that reads whole vertices copies in rounds, each as far as those have got.

func (v *vertex) prepareSources() {
	if !work.Fetches(v.Rows) {
		return
	}
	tasks := 0
	for _, e := range v.inputs {
		if e.needsWholeSource() {
			tasks += e.source.Tasks
			e.source.readers = append(e.source.readers, v)
		}
	}
	if tasks > 0 {
		v.sources = work.NewSources(v.dag.master.Env.Nodes, tasks)
	}
}

func (v *vertex) resumeReaders() {
	for _, reader := range v.readers {
		if reader.sources.News() {
			reader.resumeFetching()
		}
	}
}

// copyMore begins a round if there is something to fetch, and reports whether it did.
func (c *container) copyMore() bool {
	v := c.task.vertex
	if v.sources == nil {
		return false
	}
	fetch := v.sources.Next(&c.copied, c.task.row.ShuffleMB, c.Node)
	if fetch.MB == 0 {
		return false
	}
	c.interrupt()
	c.state = copying
	c.Shell.RunTask(model.Work{Fetch: fetch, Use: v.dag.master.Env.UseOf(v.dag.app)}, &c.running)
	return true
}

// lastFetch returns what is left of a task's whole fetch once it has its input.
func (c *container) lastFetch(whole model.Fetch) model.Fetch {
	switch t := c.task; {
	case t.vertex.sources != nil:
		return model.Fetch{}
	case len(t.vertex.pairedSources) > 0:
		return work.FetchFrom(t.vertex.pairedSources[0].task(int(t.index)).node, whole.MB, c.Node)
	default:
		return whole
	}
}
