package advice

import (
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file has the clues in who held what a queue's applications lacked.

const (
	queuesSearched = 4    // those that waited longest
	rivalsNamed    = 2    // for each of them
	leastHeld      = 0.15 // the share of the room from which its holders are a clue
	lendsWeight    = 1.2  // preemption comes before a new share or maximum, since idle room is still lent
	leastUnused    = 0.5  // the share of their memory that oversized containers leave unused
)

func (c *Case) noteHolders(q *queueTime) {
	if q.blamed < leastWeight {
		return
	}
	holders := c.Result.Holders(q.stretches)
	c.noteRivals(q, &holders)
	c.noteIdleHolders(q, &holders)
	c.noteMasters(q)
	for _, p := range IdlePartitions(c.Result, q.stretches, q.partition) {
		c.note(idleClue(q, p.Name))
	}
	if len(holders.Apps) == 0 {
		return
	}
	if top := &holders.Apps[0]; top.Share >= leastHeld {
		c.note(clue{sign: holder, weight: q.blamed * top.Share, queue: top.Queue, user: top.User, apps: []*results.App{top.App}})
	}
	large := clue{sign: oversized}
	for _, h := range holders.Apps {
		if use := h.App.Use.Memory; use != nil && float64(use.UnusedMBMs) > leastUnused*float64(use.HeldMBMs) {
			large.weight += q.blamed * h.Share
			large.apps = append(large.apps, h.App)
		}
	}
	c.note(large)
}

func (c *Case) noteRivals(q *queueTime, holders *results.Holders) {
	belowGuarantee := c.shareBelowGuarantee(q)
	rivals := 0
	for _, group := range holders.ByQueue() {
		found := clue{weight: q.blamed * group.Share, queue: q.path, label: labelOf(q.partition)}
		if group.Name == q.path {
			// Another order helps only if a few hold much.
			largest := holders.Apps[slices.IndexFunc(holders.Apps, func(h results.Holder) bool { return h.Queue == q.path })]
			found.sign, found.doubtful = neighbour, largest.Share*(1-largest.Idle) < leastHeld || 2*q.notStarted > q.blamed
			c.note(found)
		} else if rivals < rivalsNamed {
			rivals++
			found.branch, found.rival = fork(q.path, group.Name)
			found.sign = rival
			c.note(found)
			found.sign, found.weight = starved, lendsWeight*q.blamed*group.Share*belowGuarantee
			c.note(found)
			found.sign, found.weight = outgrown, lendsWeight*q.blamed*group.Share*(1-belowGuarantee)
			c.note(found)
		}
	}
}

// fork returns the ancestors of two queues that are siblings, or the queues themselves if they are.
func fork(a, b string) (string, string) {
	for path := a; path != ""; path = queuepath.Parent(path) {
		prefix := queuepath.Parent(path) + "."
		if rest, below := strings.CutPrefix(b, prefix); below {
			name, _, _ := strings.Cut(rest, ".")
			return path, prefix + name
		}
	}
	return a, b
}

// shareBelowGuarantee returns the share of a queue's wait for room in which it held clearly less than its guarantee.
func (c *Case) shareBelowGuarantee(q *queueTime) float64 {
	const clearly = 0.85
	at := slices.IndexFunc(c.Result.Timeline.Queues, func(series results.QueueSeries) bool { return series.Queue == q.path })
	if at < 0 {
		return 0
	}
	series := &c.Result.Timeline.Queues[at]
	var below, all sim.Time
	for _, stretch := range q.stretches {
		for span := range stretch.Spans() {
			if !span.Cause.IsLackOfRoom() {
				continue
			}
			all += span.Length
			interval := int((span.From + span.To) / 2 / c.Result.Summary.Interval)
			if series.At("used_memory_mb_mean", interval) < clearly*series.At("guarantee_memory_mb", interval) {
				below += span.Length
			}
		}
	}
	return float64(below) / float64(max(1, all))
}

// noteIdleHolders counts the waiting applications too: reduces may hold the room that their own maps need.
func (c *Case) noteIdleHolders(q *queueTime, holders *results.Holders) {
	var apps []*results.App
	byOthers := 0.0
	for _, h := range holders.Apps {
		if h.Idle >= leastHeld {
			apps = append(apps, h.App)
			byOthers += h.Share * h.Idle
		}
	}
	// Idle room is the cheapest to win back, so it weighs double.
	c.note(clue{sign: idle, weight: 2 * q.blamed * byOthers, apps: apps, doubtful: byOthers < leastHeld})
	if own := holders.OwnIdle / max(holders.Own, leastWeight); own >= leastHeld {
		c.note(clue{sign: idle, weight: 2 * q.blamed * own, apps: worstFirst(&q.parts[0])})
	}
}

// noteMasters looks only at the waits of tasks. Fewer AMs would not help an application that waits for its own.
func (c *Case) noteMasters(q *queueTime) {
	var started []results.Stretch
	for _, stretch := range q.stretches {
		if at := stretch.App.AMAllocated; at != sim.Never {
			stretch.From = max(stretch.From, at)
			started = append(started, stretch)
		}
	}
	holders := c.Result.Holders(started)
	if holders.AMs < leastHeld {
		return
	}
	found := clue{sign: masters, weight: holders.AMs * float64(holders.Waited) / c.total, queue: q.path}
	if queues := holders.ByQueue(); len(queues) > 0 {
		found.queue = queues[0].Name
	}
	if c.filledByAMs {
		found.weight += incompleteWeight
	}
	c.note(found)
}

// An IdlePartition is one that stood mostly idle while work waited for room in another.
type IdlePartition struct {
	model.PartitionReport
	HeldMB float64 // meanwhile, on average
}

// IdlePartitions returns those beside the partition in which some stretches lacked room.
func IdlePartitions(r *results.Result, stretches []results.Stretch, lacked string) (partitions []IdlePartition) {
	for _, p := range r.Summary.Partitions {
		if r.Summary.Serves(p.Name, &results.Room{Partition: lacked, Cause: model.ClusterFull}) || isBeyondReach(r, stretches, p.Name, lacked) {
			continue
		}
		if held := r.HeldIn(p.Name, stretches); held < float64(p.MemoryMB)/2 {
			partitions = append(partitions, IdlePartition{p, held})
		}
	}
	return partitions
}
