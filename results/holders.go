package results

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// mostRooms bounds how many different limits and partitions are searched for holders: those waited for longest.
const mostRooms = 20

// Holders says who held what some applications lacked, while they waited for it.
type Holders struct {
	// Apps is largest first. What a waiting application held itself is not in it, but in Own.
	Apps []Holder
	// These are shares of all that was held: by the waiting application itself, by its containers without a task,
	// by any AM, and by any container without a task.
	Own, OwnIdle, AMs, Idle float64
	Waited                  sim.Time
}

// A Holder is an application that held what another lacked.
type Holder struct {
	App   *App    `json:"-"`
	ID    string  `json:"app_id"`
	Name  string  `json:"name"`
	User  string  `json:"user"`
	Queue string  `json:"queue"`
	Share float64 `json:"share"`
	// Idle is the share of what it held that ran no task, and was not its AM.
	Idle float64 `json:"idle_share"`
	// PeakMB is the most that it held during the waits, from PeakAt on.
	PeakMB        int64    `json:"peak_memory_mb"`
	PeakAt        sim.Time `json:"peak_at_ms"`
	OverGuarantee bool     `json:"over_guarantee"` // its queue was, then
}

// A Room is what a wait lacked: a partition, or the part of it that lies under a limit.
type Room struct {
	Partition    string
	Queue, User  string // empty for any
	Cause        model.Cause
	ResourceType int
}

// RoomOf returns false for a wait that no other application can be blamed for.
func (r *Result) RoomOf(a *App, part *model.Part) (Room, bool) {
	lacked := Room{Partition: part.Partition, Queue: part.Queue, Cause: part.Cause}
	switch {
	case part.Cause.IsLackOfRoom():
		lacked.Queue, lacked.Cause = "", model.ClusterFull
	case !part.Cause.IsLimit() || a.AMAllocated != sim.Never && a.Containers == 0: // the latter waited for a pooled session
		return lacked, false
	case part.Cause == model.UserLimit || part.Queue == "" || strings.Contains(part.Setting, "user-limit"): // or the user's part of the AM limit
		lacked.User = a.User
	}
	if wait := a.WaitBehind(part.Cause, part.Setting); wait != nil {
		lacked.ResourceType = TightestType(wait, len(r.Summary.CountedResources()))
	}
	return lacked, true
}

// amountIn returns how much of the room a holding took.
func (r *Result) amountIn(lacked *Room, h *model.Holding) float64 {
	switch {
	case lacked.Cause == model.RunningAppsLimit:
		return float64(min(1, h.AMMB))
	case !r.Summary.Serves(h.Partition, lacked):
		return 0
	case lacked.Cause == model.AMLimit:
		return float64(h.AMMB)
	default:
		return float64(h.Held.Amount(lacked.ResourceType))
	}
}

// Serves reports whether what is held in a partition is taken from a room.
func (s *Summary) Serves(partition string, lacked *Room) bool {
	isShared := func(p model.PartitionReport) bool { return p.Name == partition && !p.Exclusive }
	subCluster, _ := model.SplitPartition(partition)
	return partition == lacked.Partition || lacked.Partition == model.PartitionIn(subCluster, "") && lacked.Cause == model.ClusterFull && slices.ContainsFunc(s.Partitions, isShared)
}

// The waiters of a room are the spans in which it was waited for.
type waiters struct {
	Room
	length sim.Time
	all    []model.Span
	byApp  map[*App][]model.Span
}

func (r *Result) waitersByRoom(stretches []Stretch) []*waiters {
	var rooms []*waiters
	index := map[Room]*waiters{}
	for _, stretch := range stretches {
		for span := range stretch.Spans() {
			lacked, ok := r.RoomOf(stretch.App, span.Part)
			if !ok {
				continue
			}
			w := index[lacked]
			if w == nil {
				w = &waiters{Room: lacked, byApp: map[*App][]model.Span{}}
				index[lacked] = w
				rooms = append(rooms, w)
			}
			w.length += span.Length
			w.all = append(w.all, span)
			w.byApp[stretch.App] = append(w.byApp[stretch.App], span)
		}
	}
	slices.SortStableFunc(rooms, func(a, b *waiters) int { return cmp.Compare(b.length, a.length) })
	return rooms[:min(len(rooms), mostRooms)]
}

// A blame is what one application held while others waited, as milliseconds of their waiting.
type blame struct {
	others, own, am, idle, idleForOthers float64
	peak                                 *model.Holding
	peakAt                               sim.Time
}

// Holders weighs what each application held by how much waiting went on meanwhile.
func (r *Result) Holders(stretches []Stretch) Holders {
	var found Holders
	blames := make([]blame, len(r.Apps))
	for _, w := range r.waitersByRoom(stretches) {
		found.Waited += w.length
		r.blameFor(w, blames)
	}
	found.Apps = []Holder{}
	for i, b := range blames {
		found.Own += b.own / float64(max(1, found.Waited))
		found.OwnIdle += (b.idle - b.idleForOthers) / float64(max(1, found.Waited))
		found.AMs += b.am / float64(max(1, found.Waited))
		found.Idle += b.idle / float64(max(1, found.Waited))
		if share := ratio(b.others, float64(found.Waited)); share > 0 && b.peak != nil {
			a := &r.Apps[i]
			found.Apps = append(found.Apps, Holder{App: a, ID: a.ID, Name: a.Name, User: a.User, Queue: a.queueOf(b.peak),
				Share: share, Idle: ratio(b.idleForOthers, b.others), PeakMB: b.peak.Held.Memory, PeakAt: b.peakAt})
		}
	}
	slices.SortStableFunc(found.Apps, func(a, b Holder) int { return cmp.Compare(b.Share, a.Share) })
	r.markOverGuarantee(found.Apps)
	return found
}

// blameFor shares the waiting for one room out among those who held it.
func (r *Result) blameFor(w *waiters, blames []blame) {
	all := newLoad(w.all)
	added := map[int]blame{}
	var total float64
	for i := range r.Apps {
		a := &r.Apps[i]
		if w.User != "" && a.User != w.User || !a.wasMoved() && !w.includesQueue(a.Queue) {
			continue
		}
		if b := r.blameOf(a, w, all); b.others+b.own > 0 {
			added[i] = b
			total += b.others + b.own
		}
	}
	for i, b := range added {
		sum, scale := &blames[i], float64(w.length)/total
		sum.others += float64(scale * b.others)
		sum.own += float64(scale * b.own)
		sum.am += float64(scale * b.am)
		sum.idle += float64(scale * b.idle)
		sum.idleForOthers += float64(scale * b.idleForOthers)
		if b.peak != nil && (sum.peak == nil || b.peak.Held.Memory > sum.peak.Held.Memory) {
			sum.peak, sum.peakAt = b.peak, b.peakAt
		}
	}
}

func (r *Result) blameOf(a *App, w *waiters, all load) (b blame) {
	own := newLoad(w.byApp[a])
	for i := range a.Holdings {
		h := &a.Holdings[i]
		amount, waited := r.amountIn(&w.Room, h), all.between(h.From, h.To)
		if amount == 0 || waited < 1 || !w.includesQueue(a.queueOf(h)) {
			continue
		}
		itself := own.between(h.From, h.To)
		byOthers := waited - itself
		if byOthers < 1 { // what is left of the rounding
			byOthers = 0
		}
		amShare, idleShare := 1.0, 0.0
		if w.Cause != model.AMLimit && w.Cause != model.RunningAppsLimit {
			amShare, idleShare = ratio(float64(h.AMMB), float64(h.Held.Memory)), ratio(float64(h.IdleMB), float64(h.Held.Memory))
		}
		b.others += float64(amount * byOthers)
		b.own += float64(amount * itself)
		b.am += float64(amount * waited * amShare)
		b.idle += float64(amount * waited * idleShare)
		b.idleForOthers += float64(amount * byOthers * idleShare)
		if byOthers > 0 && (b.peak == nil || h.Held.Memory > b.peak.Held.Memory) {
			b.peak, b.peakAt = h, all.firstFrom(h.From)
		}
	}
	return b
}

// markOverGuarantee looks at each holder's queue in the interval of the holder's peak.
func (r *Result) markOverGuarantee(holders []Holder) {
	series := map[string]QueueSeries{}
	for _, q := range r.Timeline.Queues {
		series[q.Queue] = q
	}
	for i := range holders {
		h := &holders[i]
		q, interval := series[h.Queue], int(h.PeakAt/r.Summary.Interval)
		h.OverGuarantee = q.At("used_memory_mb_peak", interval) > q.At("guarantee_memory_mb", interval)
	}
}

// A HolderGroup is the holders of one user or queue.
type HolderGroup struct {
	Name          string
	Share         float64
	OverGuarantee bool // that of its largest holder
}

// ByQueue sums the holders by the queue in which they held the room, which they may have left since. The largest comes first.
func (h *Holders) ByQueue() []HolderGroup {
	return h.by(func(holder Holder) string { return holder.Queue })
}

// ByUser sums them by user.
func (h *Holders) ByUser() []HolderGroup {
	return h.by(func(holder Holder) string { return holder.User })
}

func (h *Holders) by(name func(Holder) string) []HolderGroup {
	var groups []HolderGroup
	index := map[string]int{}
	for _, holder := range h.Apps {
		at, known := index[name(holder)]
		if !known {
			at = len(groups)
			index[name(holder)] = at
			groups = append(groups, HolderGroup{Name: name(holder), OverGuarantee: holder.OverGuarantee})
		}
		groups[at].Share += holder.Share
	}
	slices.SortStableFunc(groups, func(a, b HolderGroup) int { return cmp.Compare(b.Share, a.Share) })
	return groups
}

// HeldIn returns the memory that was held in a partition while some stretches lacked room, on average.
func (r *Result) HeldIn(partition string, stretches []Stretch) (meanMB float64) {
	var spans []model.Span
	for _, stretch := range stretches {
		for span := range stretch.Spans() {
			if span.Cause.IsLackOfRoom() {
				spans = append(spans, span)
			}
		}
	}
	waiting := newLoad(spans)
	for i := range r.Apps {
		for _, h := range r.Apps[i].Holdings {
			if h.Partition == partition {
				meanMB += float64(float64(h.Held.Memory) * waiting.between(h.From, h.To))
			}
		}
	}
	return ratio(meanMB, waiting.upTo(r.Summary.End))
}
