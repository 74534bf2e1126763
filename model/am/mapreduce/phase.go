package mapreduce

import (
	"cmp"
	"fmt"

	"yarnsim/model"
	"yarnsim/traces"
)

// A phase is a job's maps, or its reduces.
type phase struct {
	phaseSettings
	job       *job
	name      string
	tasks     []task
	completed int // succeeded, failed or killed
	failed    int

	size      model.Resource // of the first that was asked for, which Hadoop takes for all
	tooLarge  bool           // for the cluster
	scheduled attemptList    // asked of the RM
	assigned  attemptList    // hold a container whose end the RM has not reported
	runtimes  runtimes
	shares    bool // other tasks on their nodes may slow some of its own
}

// A row is what the tasks of one row of the trace share.
type row struct {
	*traces.Tasks
	phase  *phase
	places []*place // its hosts, then their racks; looked up when first asked for
}

func (p *phase) isMaps() bool { return p == &p.job.maps }

func (p *phase) isDone() bool { return p.completed == len(p.tasks) }

func (p *phase) hasFailed() bool { return p.failed*100 > p.failurePercent*len(p.tasks) }

func (p *phase) makeTasks(rows []row) {
	count := 0
	for i := range rows {
		if rows[i].phase == p {
			count += int(rows[i].Count)
		}
	}
	p.tasks = make([]task, count)
	next := 0
	for i := range rows {
		for n := rows[i].Count; n > 0 && rows[i].phase == p; n-- {
			p.tasks[next].row, p.tasks[next].index = &rows[i], int32(next)
			next++
		}
	}
}

func (p *phase) scheduleTasks() {
	sized := false
	for i := range p.tasks {
		t := &p.tasks[i]
		if old := p.job.recall(t); old != nil {
			t.first = attempt{node: old.node, host: old.host, since: old.since}
			t.fire(tRecover)
			continue
		}
		if !sized {
			sized = true
			p.takeSizeOf(t)
			p.checkSize()
		}
		t.fire(tSchedule)
	}
	if !sized && len(p.tasks) > 0 {
		p.takeSizeOf(&p.tasks[0]) // a map may yet lose its output
	}
}

func (p *phase) takeSizeOf(t *task) {
	p.size, p.label = p.job.master.Env.Size(t.row.Tasks), cmp.Or(t.row.Label, p.label)
}

func (p *phase) checkSize() {
	j := p.job
	if most := j.allocator.maxAllocation; !j.uber && (p.size.Memory > most.Memory || p.size.VCores > most.VCores) {
		p.tooLarge = true
		j.diagnostics = fmt.Sprintf("each %s needs %v, and the maximum allocation is %v", p.name, p.size, most)
		if rm, explains := j.master.Env.RM.(model.SizeExplainer); explains {
			j.diagnostics += rm.SizeCause(j.master.Container.ID.AttemptID, p.size)
		}
	}
}
