package spark

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
)

// lostInputs are the parents of a stage that had finished, and have lost some of their shuffle output since.
type lostInputs struct {
	count       int
	unsubmitted work.SortedIndex[stage] // those that this stage has yet to ask for, by number
}

// keepOutput notes where a task's shuffle output lives (MapOutputTracker).
func (d *driver) keepOutput(t *task, e *executor) {
	switch {
	case !t.stage.shuffles:
	case d.shuffleService:
		if d.nodeOutputs == nil {
			d.nodeOutputs = map[model.NodeID][]*task{}
		}
		d.nodeOutputs[e.container.Node] = append(d.nodeOutputs[e.container.Node], t)
	default:
		e.outputs = append(e.outputs, t)
	}
}

// unreadOutput returns a stage whose output would die with the executor and has yet to be read, or nil.
func (e *executor) unreadOutput() *stage {
	for ; e.outputsRead < len(e.outputs); e.outputsRead++ {
		if s := e.outputs[e.outputsRead].stage; !s.isRead() {
			return s
		}
	}
	return nil
}

// noteReader records that one of a stage's children has finished.
func (s *stage) noteReader() {
	s.readersLeft--
	if s.isRead() {
		s.unpin()
	}
}

// loseOutputs has the tasks done again that are still needed, now or when a later stage is submitted.
func (d *driver) loseOutputs(tasks []*task) {
	var affected []*stage
	for _, t := range tasks {
		s := t.stage
		if s.done == s.Tasks {
			for _, i := range s.Children {
				child := &d.stages[i]
				child.lost.count++
				child.lost.unsubmitted.Put(int64(s.index), s)
				affected = append(affected, child)
			}
		}
		s.done--
		s.again = append(s.again, t)
		affected = append(affected, s)
	}
	for _, s := range affected {
		if s.submitted {
			d.submit(s)
		}
	}
}

func (d *driver) loseNode(node model.NodeID) {
	outputs := d.nodeOutputs[node]
	delete(d.nodeOutputs, node)
	d.loseOutputs(outputs)
}

// submitLostInputs submits the parents that must make their output again.
func (d *driver) submitLostInputs(s *stage) {
	for parent := range s.lost.unsubmitted.All() {
		if parent.done < parent.Tasks && !parent.submitted {
			d.submit(parent)
		}
	}
	s.lost.unsubmitted = work.SortedIndex[stage]{}
}

// restoreOutput lets the children of a stage go on, which has made its lost output again.
func (d *driver) restoreOutput(s *stage) {
	for _, i := range s.Children {
		child := &d.stages[i]
		child.lost.count--
		if child.submitted {
			d.submit(child)
		}
	}
}
