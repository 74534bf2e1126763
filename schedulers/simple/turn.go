package simple

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A Turn is a policy's chance to act on the whole cluster. It is good only within the call of Decide.
type Turn struct{ of *turns }

// All, as the most to grant, is as many as are wanted.
const All = 1 << 30

// Cluster is for reading: its clock, its nodes and what runs on them.
func (t *Turn) Cluster() *schedulers.Cluster { return t.of.cluster }

// Now returns the time of the turn.
func (t *Turn) Now() sim.Time { return t.of.cluster.Clock.Now() }

// Waiting returns the jobs that ask for a container, whether or not it fits, in order of submission. The list is the caller's.
func (t *Turn) Waiting() []*Job { return slices.Clone(t.of.asking) }

// Nodes returns the cluster's in order of ID. The list is the caller's.
func (t *Turn) Nodes() []*schedulers.Node {
	return slices.SortedFunc(slices.Values(t.of.cluster.Nodes), func(a, b *schedulers.Node) int { return cmp.Compare(a.ID, b.ID) })
}

// JobOf returns the job of a container or a request, by its attempt; or nil if that has ended.
func (t *Turn) JobOf(attempt *schedulers.Attempt) *Job { return t.of.jobs[attempt.App] }

// Usable reports whether a node's heartbeats are coming. Only then can it be granted or reserved.
func (t *Turn) Usable(node *schedulers.Node) bool { return t.of.usable(node) }

// HasRoom reports whether any usable node has room for the smallest container.
func (t *Turn) HasRoom() bool { return len(t.of.roomy) > 0 }

// AMLimit returns what ApplicationMasters may hold together, and false if there is no limit. One may always run.
func (t *Turn) AMLimit() (model.Resource, bool) { return t.of.amLimit(), t.of.amShare < 1 }

// Room returns what is free on a node, and not set aside.
func (t *Turn) Room(node *schedulers.Node) model.Resource { return node.Free.Minus(t.of.aside[node]) }

// SetAside keeps more of a node's room from all grants for the rest of the turn, as for containers that are yet to be asked for.
func (t *Turn) SetAside(node *schedulers.Node, room model.Resource) {
	t.of.aside[node] = t.of.aside[node].Plus(room.Max(model.Resource{}))
}

// Fits reports whether Grant would give a request a container on a node.
func (t *Turn) Fits(request *schedulers.Request, node *schedulers.Node) bool {
	return t.of.fits(kindOf(request), t.Room(node)) && t.isOpen(request, node)
}

func (t *Turn) isOpen(request *schedulers.Request, node *schedulers.Node) bool {
	return request.Count > 0 && node.Reservation == nil && t.Usable(node) && !request.Attempt.Blacklisted(node)
}

// Grant gives a request as many containers on a node as fit, up to most, and returns how many those were.
func (t *Turn) Grant(request *schedulers.Request, node *schedulers.Node, most int) (granted int) {
	for ; granted < most && t.Fits(request, node); granted++ {
		t.of.count(t.of.cluster.Allocate(node, request, request.LocalityOn(node)), 1)
	}
	if granted > 0 {
		t.of.fileNode(node)
	}
	return granted
}

// Fill is Grant on any nodes: first on the hosts that the request prefers, then in its racks, and then on the rest, each in order of ID.
func (t *Turn) Fill(request *schedulers.Request, most int) (granted int) {
	wanted := kindOf(request)
	if slices.Contains(t.of.misfits, wanted) {
		return 0
	}
	most = min(most, request.Count)
	pass := func(allowance func(*schedulers.Node) int) {
		for node := range t.of.roomy.all {
			if granted >= most {
				return
			}
			granted += t.Grant(request, node, min(most-granted, allowance(node)))
		}
	}
	if request.Places() > 0 {
		pass(func(node *schedulers.Node) int { return request.At(node.Host) })
		pass(func(node *schedulers.Node) int { return request.At(node.Rack) })
	}
	pass(func(*schedulers.Node) int { return All })
	if granted < most && !request.Attempt.HasBlacklist() {
		t.of.misfits = append(t.of.misfits, wanted) // so that a backlog does not search the nodes once for each job
	}
	return granted
}

// Serve is Fill for each of a job's requests, the most urgent first.
func (t *Turn) Serve(job *Job, most int) (granted int) {
	for _, request := range slices.Clone(job.Attempt.Requests) {
		granted += t.Fill(request, most-granted)
	}
	return granted
}

// Reserve keeps a node for one container of a request, which is granted as soon as it fits. Until then nothing else is.
// It reports whether it could: the node must be usable, not reserved and large enough, and the request must want it.
func (t *Turn) Reserve(request *schedulers.Request, node *schedulers.Node) bool {
	if !t.isOpen(request, node) || !t.of.cluster.Fits(request.Size, node.Total) {
		return false
	}
	t.of.reserved = append(t.of.reserved, t.of.cluster.Reserve(node, request))
	return true
}

// Unreserve ends a node's reservation, if it has one.
func (t *Turn) Unreserve(node *schedulers.Node) {
	if reservation := node.Reservation; reservation != nil {
		t.of.cluster.Unreserve(reservation)
		t.of.forgetReservation(reservation)
		t.of.misfits = t.of.misfits[:0]
	}
}

// Kill preempts a container when the turn is over. Its room comes back a heartbeat or two later.
func (t *Turn) Kill(container *schedulers.Container) {
	if container.Reserved {
		panic(fmt.Errorf("the policy kills the reservation of node %s; Unreserve ends that", container.Node.Name))
	}
	t.of.victims = append(t.of.victims, container)
}

// WakeAt asks for a turn at a time, whether or not anything changes or waits. It replaces any such time that has yet to come,
// and sim.EndOfTime is never.
func (t *Turn) WakeAt(at sim.Time) {
	if at <= t.Now() {
		panic(fmt.Errorf("the policy asks for a turn at %d ms, which is not in the future; give a time of the run, not a delay", at))
	}
	t.of.alarm.Set(at)
}
