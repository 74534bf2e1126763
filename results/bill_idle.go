package results

import (
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/sim"
)

// An IdlePolicy says who pays for the capacity that no container held.
type IdlePolicy string

// The policies.
const (
	IdleApart       IdlePolicy = "apart"     // it is a group of its own
	IdleByUse       IdlePolicy = "use"       // each group, in proportion to what its containers cost
	IdleByGuarantee IdlePolicy = "guarantee" // each queue in proportion to its guarantee, and within a queue by use
)

const rootQueue = "root"

func (l *ledger) shareIdle(policy IdlePolicy) {
	l.total.idle = l.idle()
	switch policy {
	case IdleByUse:
		l.shareWithin([]queuePart{{rootQueue, l.idle()}})
	case IdleByGuarantee:
		l.shareWithin(l.result.splitByGuarantee(l.idle()))
	default:
		l.leaveIdle(queuePart{rootQueue, l.idle()})
	}
}

// A queuePart is an amount that a queue owes, with those below it.
type queuePart struct {
	queue  string
	amount float64
}

// shareWithin gives each part to those who used its queue. No part's queue may lie below another's.
func (l *ledger) shareWithin(parts []queuePart) {
	owed, used := map[string]float64{}, map[string]float64{}
	for _, part := range parts {
		owed[part.queue] = part.amount
	}
	debtors := make([]string, len(l.entries))
	for i, e := range l.entries {
		debtors[i] = nearestIn(owed, e.queue)
		used[debtors[i]] += e.amount
	}
	for i, e := range l.entries {
		if e.amount > 0 {
			e.payer.idle += owed[debtors[i]] * e.amount / used[debtors[i]]
		}
	}
	for _, part := range parts {
		if used[part.queue] == 0 && part.amount > 0 {
			l.leaveIdle(part)
		}
	}
}

// nearestIn returns the queue or its nearest ancestor that has an amount, or "".
func nearestIn(amounts map[string]float64, queue string) string {
	for queue != "" && amounts[queue] == 0 {
		queue = queuepath.Parent(queue)
	}
	return queue
}

// leaveIdle makes a group of a part that no application pays for.
func (l *ledger) leaveIdle(part queuePart) {
	name := "(idle)"
	if part.queue != rootQueue {
		name = "(idle in " + part.queue + ")"
	}
	l.account(groupKey{name, OfIdle}).idle += part.amount
}

// splitByGuarantee hands an amount down from the root, as far as the children of a queue have guarantees.
func (r *Result) splitByGuarantee(amount float64) (parts []queuePart) {
	guarantees, ofChildren := r.meanGuarantees(), map[string]float64{}
	for i, q := range r.Summary.Queues {
		ofChildren[queuepath.Parent(q.Queue)] += guarantees[i]
	}
	if ofChildren[rootQueue] == 0 {
		return []queuePart{{rootQueue, amount}}
	}
	amounts := map[string]float64{rootQueue: amount}
	for i, q := range r.Summary.Queues {
		if parent := queuepath.Parent(q.Queue); parent != "" && guarantees[i] > 0 {
			amounts[q.Queue] = amounts[parent] * guarantees[i] / ofChildren[parent]
		}
		if ofChildren[q.Queue] == 0 {
			parts = append(parts, queuePart{q.Queue, amounts[q.Queue]})
		}
	}
	return parts
}

// meanGuarantees returns the memory that each queue was guaranteed over the window. One without a timeline has its largest.
func (r *Result) meanGuarantees() []float64 {
	s := &r.Summary
	means := make([]float64, len(s.Queues))
	for i, q := range s.Queues {
		if q.NoTimeline || s.End <= s.MeasureFrom {
			means[i] = float64(q.GuaranteeMB)
			continue
		}
		for at, mb := range r.Timeline.Queues[i].Columns["guarantee_"+memoryMB] {
			from := sim.Time(at) * s.Interval
			ms := timeFrom(s.MeasureFrom, from, min(from+s.Interval, s.End))
			means[i] += mb * float64(ms) / float64(s.End-s.MeasureFrom)
		}
	}
	return means
}
