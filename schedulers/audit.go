package schedulers

import (
	"fmt"
	"slices"

	"yarnsim/model"
)

// Audit recomputes every total from the containers of the attempts that are alive, and then has the policy check its own.
func (d *Driver) Audit(attempts []*Attempt) error {
	usage := make([]model.Usage, len(d.Queues))
	live, reservations := 0, 0
	for _, a := range attempts {
		if err := auditAttempt(a); err != nil {
			return fmt.Errorf("attempt %d of application %d: %w", a.ID.Attempt, a.ID.App+1, err)
		}
		live += a.Live
		reservations += a.ReservedNodes
		for q := a.App.Queue; q != nil; q = q.Parent {
			u := &usage[q.ID]
			u.Used = u.Used.Plus(a.Used)
			u.Pending = u.Pending.Plus(a.Pending)
			u.Reserved = u.Reserved.Plus(a.Reserved)
		}
	}
	for _, q := range d.Queues {
		if q.Usage != usage[q.ID] {
			return fmt.Errorf("queue %s counts %+v, and its applications %+v", q.Path, q.Usage, usage[q.ID])
		}
	}
	if err := d.auditNodes(live, reservations); err != nil {
		return err
	}
	for _, h := range d.hooks {
		if h.CheckInvariants == nil {
			continue
		}
		if err := h.CheckInvariants(); err != nil {
			return err
		}
	}
	return nil
}

func auditAttempt(a *Attempt) error {
	var usage model.Usage
	live, reserved, wanted := 0, 0, 0
	for c := range a.Containers() {
		if c.Ended || c.Node.Removed || !slices.Contains(c.Node.Containers, c) {
			return fmt.Errorf("%v is not on its node %s", c.ID, c.Node.Name)
		}
		usage.Used = usage.Used.Plus(c.Room())
		live++
	}
	for c := range a.Reservations() {
		if c.Node.Reservation != c {
			return fmt.Errorf("node %s does not know the reservation %v", c.Node.Name, c.ID)
		}
		usage.Reserved = usage.Reserved.Plus(c.Size)
		reserved++
	}
	for _, r := range a.allRequests {
		if r.Count < 0 || (r.Count > 0) != slices.Contains(a.Requests, r) {
			return fmt.Errorf("priority %d, with a count of %d, is listed wrongly", r.Priority, r.Count)
		}
		usage.Pending = usage.Pending.Plus(r.Size.Times(r.Count))
		wanted += r.Reservations
	}
	if usage != a.Usage || live != a.Live || reserved != a.ReservedNodes || reserved != wanted {
		return fmt.Errorf("it counts %+v in %d containers, and has %+v in %d", a.Usage, a.Live, usage, live)
	}
	return nil
}

// auditNodes also finds what has leaked: the nodes must hold just the live containers and reservations of the attempts.
func (d *Driver) auditNodes(live, reservations int) error {
	totals, held := make([]model.Resource, len(d.Partitions)), make([]model.Resource, len(d.Partitions))
	for _, node := range d.Nodes {
		var taken model.Resource
		for _, c := range node.Containers {
			taken = taken.Plus(c.Room())
			if !c.Ended {
				live--
			}
		}
		if node.Reservation != nil {
			reservations--
		}
		if node.Total.Minus(taken) != node.Free || !node.shrunk && !d.Fits(taken, node.Total) {
			return fmt.Errorf("node %s has %v, of which its containers take %v, and counts %v as free", node.Name, node.Total, taken, node.Free)
		}
		i := node.Partition.Index
		totals[i], held[i] = totals[i].Plus(node.Total), held[i].Plus(taken)
	}
	if live != 0 || reservations != 0 {
		return fmt.Errorf("the nodes hold %d containers and %d reservations of no attempt", -live, -reservations)
	}
	var total, taken model.Resource
	for i, p := range d.Partitions {
		if p.Total != totals[i] || p.Held != held[i] {
			return fmt.Errorf("partition %q counts %v of %v, and its nodes %v of %v", p.Name, p.Held, p.Total, held[i], totals[i])
		}
		total, taken = total.Plus(p.Total), taken.Plus(p.Held)
	}
	if total != d.Total || taken != d.Held {
		return fmt.Errorf("the cluster counts %v of %v, and its nodes %v of %v", d.Held, d.Total, taken, total)
	}
	return nil
}
