package results

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// maxQueueSeries bounds the queues that have rows in the queues table, however many are made on demand.
const maxQueueSeries = 2000

type queueRecord struct {
	path               string
	parent             *queueRecord
	hasChildren        bool
	usage              model.Usage // its own, not its children's
	types              []typeGauges
	idleWhileWaiting   float64
	idleWhenWaitBegan  float64
	cost               float64
	locality           [model.OffSwitch + 1]int64
	containers, memory [model.Killed + 1]float64 // by exit; memory is MB × milliseconds
}

// typeGauges follows one resource type in a queue and those below it.
type typeGauges struct{ used, pending, reserved, guarantee, maximum gauge }

func (t *tally) defineQueue(now sim.Time, report *model.QueueReport) {
	for int(report.ID) >= len(t.queues) {
		t.queues = append(t.queues, &queueRecord{types: make([]typeGauges, len(t.capacity))})
	}
	q := t.queues[report.ID]
	q.path = report.Path
	if report.Parent >= 0 {
		q.parent = t.queues[report.Parent]
		q.parent.hasChildren = true
	}
	for i := range q.types {
		q.types[i].guarantee.set(now, report.Guarantee.Amount(i))
		q.types[i].maximum.set(now, report.Maximum.Amount(i))
	}
}

func (t *tally) countUsage(now sim.Time, queue model.QueueID, usage *model.Usage) {
	leaf := t.queues[queue]
	old := &leaf.usage
	if *old == *usage {
		return
	}
	t.advanceIdle(now)
	t.usedMB += usage.Used.Memory - old.Used.Memory
	for i := range leaf.types {
		used := usage.Used.Amount(i) - old.Used.Amount(i)
		pending := usage.Pending.Amount(i) - old.Pending.Amount(i)
		reserved := usage.Reserved.Amount(i) - old.Reserved.Amount(i)
		for q := leaf; q != nil; q = q.parent {
			gauges := &q.types[i]
			gauges.used.add(now, used)
			gauges.pending.add(now, pending)
			gauges.reserved.add(now, reserved)
		}
	}
	if (old.Pending.Memory > 0) != (usage.Pending.Memory > 0) {
		t.countIdle(leaf, usage.Pending.Memory-old.Pending.Memory)
	}
	*old = *usage
}

// countIdle opens or closes the wait of each queue whose backlog has just begun or ended by this change.
func (t *tally) countIdle(leaf *queueRecord, change int64) {
	for q := leaf; q != nil; q = q.parent {
		switch q.pendingMB() {
		case change:
			q.idleWhenWaitBegan = t.idle
		case 0:
			q.idleWhileWaiting += t.idle - q.idleWhenWaitBegan
		}
	}
}

func (q *queueRecord) pendingMB() int64 { return q.types[0].pending.value }

// closeQueues fills in the queues' summaries, series and charges. paid is what was paid for of each resource type.
func (t *tally) closeQueues(result *Result, paid []curve) {
	result.Charges = t.closeCharges()
	// Children have higher ids than their parents, so going down the ids sums whole subtrees.
	for _, q := range slices.Backward(t.queues) {
		if q.pendingMB() > 0 {
			q.idleWhileWaiting += t.idle - q.idleWhenWaitBegan
		}
		if q.parent != nil {
			q.parent.absorb(q)
		}
	}
	queues := slices.Clone(t.queues)
	slices.SortStableFunc(queues, func(a, b *queueRecord) int {
		return slices.Compare(strings.Split(a.path, "."), strings.Split(b.path, "."))
	})
	members := t.appsByQueue(result)
	s := &result.Summary
	s.Queues = make([]QueueSummary, len(queues))
	for i, q := range queues {
		s.Queues[i] = QueueSummary{Queue: q.path, Leaf: !q.hasChildren}
		s.Queues[i].AppStats = result.Describe(members[q])
	}
	boundTimeline(s.Queues)
	for i, q := range queues {
		series := q.close(&s.Queues[i], s.Resources, s.End, paid)
		result.Timeline.Queues = append(result.Timeline.Queues, series)
		if q.parent == nil {
			s.Totals = s.Queues[i].Stats
		}
	}
}

func (t *tally) appsByQueue(result *Result) map[*queueRecord][]*App {
	byPath := map[string]*queueRecord{}
	for _, q := range t.queues {
		byPath[q.path] = q
	}
	members := map[*queueRecord][]*App{}
	for _, a := range result.Select(nil) {
		for q := byPath[a.Queue]; q != nil; q = q.parent {
			members[q] = append(members[q], a)
		}
	}
	return members
}

// boundTimeline leaves all but the queues that waited longest out of the timeline. A parent has waited at
// least as long as any of its children, and comes before them, so it stays if one of them does.
func boundTimeline(queues []QueueSummary) {
	if len(queues) <= maxQueueSeries {
		return
	}
	ranked := make([]*QueueSummary, len(queues))
	for i := range queues {
		ranked[i] = &queues[i]
	}
	slices.SortStableFunc(ranked, func(a, b *QueueSummary) int {
		return cmp.Or(cmp.Compare(b.waited(), a.waited()), cmp.Compare(b.Apps, a.Apps))
	})
	for _, q := range ranked[maxQueueSeries:] {
		q.NoTimeline = true
	}
}

func (q *queueRecord) absorb(child *queueRecord) {
	q.cost += child.cost
	for level, n := range child.locality {
		q.locality[level] += n
	}
	for exit := range child.containers {
		q.containers[exit] += child.containers[exit]
		q.memory[exit] += child.memory[exit]
	}
}

// close completes the queue's summary, and returns its series.
func (q *queueRecord) close(summary *QueueSummary, resources []string, end sim.Time, paid []curve) QueueSeries {
	memory := &q.types[0]
	summary.GuaranteeMB = memory.guarantee.peakUpTo(end)
	summary.MaximumMB = memory.maximum.peakUpTo(end)
	summary.PeakUsedMB = memory.used.peakUpTo(end)
	summary.IdleWhileWaiting = ratio(q.idleWhileWaiting, paid[0].area)
	summary.Locality = q.localityCounts()
	summary.Exits = q.workByExit()
	summary.Cost = tidy(q.cost)
	summary.Utilisation = map[string]float64{}
	series := QueueSeries{Queue: q.path, Columns: map[string][]float64{}}
	for i, resource := range resources {
		gauges := &q.types[i]
		used := gauges.used.close(end)
		summary.Utilisation[resource] = ratio(used.area, paid[i].area)
		if summary.NoTimeline {
			continue
		}
		pending := gauges.pending.close(end)
		reserved := gauges.reserved.close(end)
		values := [][]float64{
			used.means(), used.peaks(), pending.means(), pending.peaks(), reserved.means(), reserved.peaks(),
			gauges.guarantee.closeForMeans(end), gauges.maximum.closeForMeans(end),
		}
		for at, column := range queueColumns(resource) {
			if values[at] != nil {
				series.Columns[column] = values[at]
			}
		}
	}
	return series
}

func (q *queueRecord) localityCounts() map[string]int64 {
	levels := q.locality[model.NodeLocal:]
	if slices.Max(levels) == 0 {
		return nil
	}
	counts := map[string]int64{}
	for i, n := range levels {
		counts[(model.NodeLocal + model.Locality(i)).String()] = n
	}
	return counts
}

func (q *queueRecord) workByExit() map[string]Work {
	var all float64
	for _, memory := range q.memory {
		all += memory
	}
	exits := map[string]Work{}
	for exit := model.Succeeded; exit <= model.Killed; exit++ {
		if q.containers[exit] > 0 {
			exits[exit.String()] = Work{int64(q.containers[exit]), ratio(q.memory[exit], float64(1024*sim.Hour)), ratio(q.memory[exit], all)}
		}
	}
	return exits
}
