package reference

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

// A room is what each node has to give, by its ID.
type room struct {
	on    []model.Resource
	total model.Resource // of what is above 0
	slots []containers   // how many fit, of the sizes that have been tried since it last changed
}

func (r *room) change(node model.NodeID, by model.Resource) {
	was := r.on[node]
	r.on[node] = was.Plus(by)
	r.total = r.total.Plus(r.on[node].Max(model.Resource{})).Minus(was.Max(model.Resource{}))
}

func (r *room) add(shares []share, sign int) {
	r.slots = nil
	for _, s := range shares {
		r.change(s.node, s.size.Times(sign*s.count))
	}
}

func (e *easy) roomOf(amount func(*schedulers.Node) model.Resource) *room {
	r := &room{on: make([]model.Resource, len(e.nodes))}
	for _, node := range e.cluster.Nodes {
		r.change(node.ID, amount(node))
	}
	return r
}

// emptyRoom counts silent nodes too, which keeps the order while they join or come back one by one.
func (e *easy) emptyRoom() *room {
	return e.roomOf(func(node *schedulers.Node) model.Resource { return node.Total })
}

func (e *easy) freeRoom(turn *simple.Turn) *room {
	return e.roomOf(func(node *schedulers.Node) model.Resource {
		if !turn.Usable(node) {
			return model.Resource{}
		}
		return turn.Room(node)
	})
}

// mayFit spares a backlog most of its packing.
func (e *easy) mayFit(n *need, r *room) bool {
	return e.cluster.Fits(n.total, r.total) && n.widest.count <= e.slots(n.widest.size, r)
}

// slots returns how many containers of a size fit at most.
func (e *easy) slots(size model.Resource, r *room) int {
	for _, known := range r.slots {
		if known.size == size {
			return known.count
		}
	}
	count := 0
	for _, free := range r.on {
		if e.cluster.Fits(size, free) {
			count += int(free.Memory / max(size.Memory, 1))
		}
	}
	r.slots = append(r.slots, containers{size, count})
	return count
}

// pack finds nodes for all of a need by first fit decreasing, or returns nil. It leaves the room as it was.
func (e *easy) pack(job *batchJob, n need, r *room) (shares []share) {
	if !e.mayFit(&n, r) {
		return nil
	}
	on := slices.Clone(r.on)
	for _, l := range n.lanes {
		left := l.count
		for id := 0; id < len(e.nodes) && left > 0; id++ {
			s := share{lane: l, node: model.NodeID(id), size: l.size}
			for ; left > 0 && e.nodes[id] != nil && e.cluster.Fits(l.size, on[id]) && job.accepts(e.nodes[id], l); left-- {
				on[id] = on[id].Minus(l.size)
				s.count++
			}
			if s.count > 0 {
				shares = append(shares, s)
			}
		}
		if left > 0 {
			return nil
		}
	}
	return shares
}

// accepts keeps only the ApplicationMaster off the nodes where an earlier one failed.
func (j *batchJob) accepts(node *schedulers.Node, l *lane) bool {
	if l.first {
		return !j.Attempt.Blacklisted(node)
	}
	return j.DataCentre == "" || j.DataCentre == node.DataCentre
}
