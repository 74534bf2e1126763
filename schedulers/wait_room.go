package schedulers

import (
	"slices"

	"yarnsim/model"
)

// keptRooms is how many rooms are kept up to date while nobody waits for them. Making one visits every node.
const keptRooms = 24

// A room is the gate of the nodes: whether any has room for one size in one partition.
type room struct {
	gate
	fits int // how many nodes do
}

// A nodeRoom is the room that a node has for anyone who comes.
type nodeRoom struct {
	free model.Resource
	open bool // in service and not reserved
}

// asNodesSee returns a want as the nodes see it: it stays ForAM only if that keeps it off the nodes of other partitions.
func (c *Cluster) asNodesSee(want Want) Want {
	want.ForAM = want.ForAM && c.Rules.AMsRespectExclusivity
	return want
}

// serves reports whether a want that has been through asNodesSee may run in the partition.
func (p *Partition) serves(want *Want) bool {
	return p == want.Partition || want.Partition.Name == "" && !p.Exclusive && !want.ForAM
}

func (n *Node) serves(want *Want) bool {
	return n.Partition.serves(want) && n.within(want.centre) && (want.node == nil || want.node.ID == n.ID)
}

// holds returns 1 if a node has enough for a room's size, and otherwise 0.
func (w *waits) holds(o *nodeRoom, r *room) int {
	if o.open && w.cluster.Fits(r.want.Size, o.free) {
		return 1
	}
	return 0
}

// countRoom follows a change on a node.
func (w *waits) countRoom(node *Node) {
	was := node.lastSeen
	node.lastSeen = nodeRoom{node.Free, node.Reservation == nil && !node.Removed}
	if was == node.lastSeen {
		return // as when one container takes the place of another
	}
	for _, r := range w.rooms {
		change := w.holds(&node.lastSeen, r) - w.holds(&was, r)
		if change != 0 && node.serves(&r.want) {
			r.fits += change
		}
	}
}

// forgetRoom takes a node that is about to change its partition out of the rooms. The next countRoom puts it into others.
func (w *waits) forgetRoom(node *Node) {
	for _, r := range w.rooms {
		if node.serves(&r.want) {
			r.fits -= w.holds(&node.lastSeen, r)
		}
	}
	node.lastSeen = nodeRoom{}
}

func (w *waits) judgeRooms() {
	for _, r := range w.rooms {
		if r.waiters > 0 && (r.fits == 0 || r.refusal != nil) {
			w.judgeRoom(r)
		}
	}
}

func (w *waits) enterRoom(want Want) *gate {
	r := w.roomFor(w.cluster.asNodesSee(want))
	r.waiters++
	if r.waiters == 1 {
		w.judgeRoom(r)
	}
	return &r.gate
}

func (w *waits) roomFor(want Want) *room {
	if i := slices.IndexFunc(w.rooms, func(r *room) bool { return r.want == want }); i >= 0 {
		return w.rooms[i]
	}
	if len(w.rooms) >= keptRooms {
		w.rooms = slices.DeleteFunc(w.rooms, func(r *room) bool { return r.waiters == 0 })
	}
	r := &room{gate: gate{want: want}}
	r.attach(&w.root, w.cluster.Clock.Now())
	for _, node := range w.cluster.Nodes {
		if node.serves(&want) {
			r.fits += w.holds(&node.lastSeen, r)
		}
	}
	w.rooms = append(w.rooms, r)
	return r
}

func (w *waits) judgeRoom(r *room) {
	var verdict model.Refusal
	if r.fits == 0 {
		var nodes int
		nodes, verdict.Used, verdict.Limit = w.usable(&r.want)
		switch {
		case nodes == 0:
			verdict.Cause = model.NoNodes
		case w.nearlyFull(r.want.Size, verdict.Used, verdict.Limit):
			verdict.Cause = model.ClusterFull
		default:
			verdict.Cause = model.NoNodeFits
		}
	}
	r.judge(&verdict, w.cluster.Clock.Now())
}

// usable sums up the nodes on which a want may run.
func (w *waits) usable(want *Want) (nodes int, held, total model.Resource) {
	if want.centre != "" {
		for _, node := range w.cluster.Nodes {
			if node.serves(want) {
				nodes++
				held = held.Plus(node.Total.Minus(node.Free))
				total = total.Plus(node.Total)
			}
		}
		return nodes, held, total
	}
	for _, p := range w.cluster.Partitions {
		if p.serves(want) {
			nodes += p.Nodes
			held = held.Plus(p.Held)
			total = total.Plus(p.Total)
		}
	}
	return nodes, held, total
}

// nearlyFull reports whether under a tenth is free of some type that the size needs and the policy counts.
func (w *waits) nearlyFull(size, held, total model.Resource) bool {
	types := 2 + len(w.cluster.Config.ResourceTypes)
	if w.cluster.Rules.MemoryOnly {
		types = 1
	}
	for i := range types {
		if size.Amount(i) > 0 && 10*(total.Amount(i)-held.Amount(i)) < total.Amount(i) {
			return true
		}
	}
	return false
}
