package rmapi

import (
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// A queue is the whole life of one.
type queue struct {
	number int // its place in Run.queues
	path   string
	parent *queue
	isLeaf bool
	// declared says that the settings with which the run began have it. Any other exists from its birth on.
	declared bool
	birth    sim.Time
	series   results.QueueSeries
	// These are its settings under the run's scheduler, or else Hadoop's defaults.
	capacity *capacityconf.Queue
	fair     fairconf.Settings
	// sharesVary says that its settings and the size of the cluster do not tell its guarantee.
	sharesVary bool
}

func (r *Run) root() *queue { return r.queues[0] }

func (l *loader) addQueues() error {
	l.queuesByPath = map[string]*queue{}
	l.addQueue("root")
	for i, summary := range l.summary.Queues {
		q := l.addQueue(summary.Queue)
		q.isLeaf = q.isLeaf && summary.Leaf
		q.series = l.result.Timeline.Queues[i]
	}
	for _, event := range l.result.Events {
		if event.Action == "refresh-queues" {
			l.refreshes = append(l.refreshes, event.Struck)
		}
	}
	l.findVaryingShares()
	return nil
}

// addQueue returns the queue with a path, which is there already if it was removed and made again.
func (l *loader) addQueue(path string) *queue {
	if known := l.queuesByPath[path]; known != nil {
		return known
	}
	q := &queue{path: path, isLeaf: path != "root"}
	if path != "root" {
		q.parent = l.addQueue(queuepath.Parent(queuepath.Full(path)))
		q.parent.isLeaf = false
	}
	l.settings.describe(q)
	q.number = len(l.queues)
	l.queues = append(l.queues, q)
	l.queuesByPath[path] = q
	return q
}

// findVaryingShares marks the queues that are made on demand, and those that share by weight with such a one.
// Sub-clusters each have their own guarantees, which only the queues table adds up.
func (l *loader) findVaryingShares() {
	growing := map[*queue]bool{}
	for _, q := range l.queues {
		growing[q.parent] = growing[q.parent] || !q.declared
	}
	for _, q := range l.queues[1:] {
		byWeight := capacityconf.IsWeight(l.settings.capacityText(q, ""))
		q.sharesVary = !q.declared || q.parent.sharesVary || byWeight && growing[q.parent] || len(l.summary.SubClusters) > 0
	}
}

// dateQueues finds when each undeclared queue appeared. The queues table tells the interval, and the refresh or the
// application that brought the queue tells the moment.
func (l *loader) dateQueues() {
	firstUse := slices.Repeat([]sim.Time{sim.EndOfTime}, len(l.queues))
	for _, a := range l.apps {
		since := a.Submitted
		for _, stay := range append(slices.Clone(a.moves), move{from: a.queue}) {
			for q := stay.from; q != nil; q = q.parent {
				firstUse[q.number] = min(firstUse[q.number], since)
			}
			since = stay.time
		}
	}
	for _, q := range l.queues[1:] {
		if !q.declared {
			q.birth = max(q.parent.birth, min(firstUse[q.number], l.appearanceOf(q)))
		}
	}
}

// appearanceOf returns a moment by which the queues table shows that a queue was there.
func (l *loader) appearanceOf(q *queue) sim.Time {
	const column = "maximum_memory_mb"
	first := slices.IndexFunc(q.series.Columns[column], func(mb float64) bool { return mb > 0 })
	if first < 0 {
		return l.summary.End
	}
	start := sim.Time(first) * l.summary.Interval
	end := start + l.summary.Interval
	if i := slices.IndexFunc(l.refreshes, func(t sim.Time) bool { return start <= t && t < end }); i >= 0 {
		return l.refreshes[i]
	}
	share := func(interval int) float64 {
		return q.series.At(column, interval) / l.root().series.At(column, interval)
	}
	const rounding = 1e-3
	if share(first) >= share(first+1)*(1-rounding) { // a mean over a part of the interval would be lower
		return start
	}
	return min(end, l.summary.End)
}

// intervalAt returns the row of the queues table that has a moment.
func (r *Run) intervalAt(now sim.Time) int { return int(now / r.summary.Interval) }

// settledInterval returns the interval that has a moment, or its neighbour if a change of the queue blurs its means.
func (r *Run) settledInterval(q *queue, now sim.Time) int {
	own := r.intervalAt(now)
	settled := own
	for _, change := range append([]sim.Time{q.birth}, r.refreshes...) {
		switch {
		case r.intervalAt(change) != own || change%r.summary.Interval == 0:
		case change <= now:
			return own + 1
		default:
			settled = max(0, own-1)
		}
	}
	return settled
}

// isRefreshed reports whether the settings with which the run began are out of date.
func (r *Run) isRefreshed(now sim.Time) bool { return len(r.refreshes) > 0 && r.refreshes[0] <= now }

// mean returns a queue's columns of one kind in an interval, such as pending_<r>_mean.
func (r *Run) mean(q *queue, prefix, suffix string, interval int) (amounts model.Resource) {
	for i, name := range r.summary.Resources {
		amounts = amounts.With(i, int64(math.Round(q.series.At(prefix+name+suffix, interval))))
	}
	return amounts
}

// recordedBound returns a queue's "guarantee_" or "maximum_" by the queues table. That has a mean over a cluster whose
// size may have changed, so a bound that has moved is taken as a share of the cluster.
func (r *Run) recordedBound(q *queue, prefix string, now sim.Time, cluster model.Resource) model.Resource {
	interval := r.settledInterval(q, now)
	bound := r.mean(q, prefix, "", interval)
	if interval > 0 && bound == r.mean(q, prefix, "", interval-1) && r.mean(r.root(), "maximum_", "", interval) != r.mean(r.root(), "maximum_", "", interval-1) {
		return bound.Min(cluster)
	}
	for i, name := range r.summary.Resources {
		if whole := r.root().series.At("maximum_"+name, interval); whole > 0 {
			bound = bound.With(i, int64(math.Round(q.series.At(prefix+name, interval)/whole*float64(cluster.Amount(i)))))
		}
	}
	return bound
}
