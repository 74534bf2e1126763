// Package rmapi answers for a finished run as a ResourceManager would have at any moment of it:
// Hadoop's read-only REST API, its JMX beans and its metrics for Prometheus.
//
// A Run holds what a result folder says, arranged by application, node and queue. Each request takes a snapshot of
// it at one moment, and makes its reply of that alone, so all pages agree.
package rmapi

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// usualOrigin is the start of a run whose trace has no calendar. It is a midnight, so a time of day is the time since the start.
var usualOrigin = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// A Run is a result that is ready to be served. Requests change nothing that another could see.
type Run struct {
	summary  *results.Summary
	settings *settings
	// originMs is the epoch time of millisecond 0, and so the cluster's id.
	originMs int64
	// partitions has the default one first. A label's place here is its number.
	partitions []model.PartitionReport

	apps         []*app // in order of submission
	appsByID     map[string]*app
	nodes        []*node
	queues       []*queue // each parent before its children
	queuesByPath map[string]*queue
	// refreshes are the times at which the queues got new settings.
	refreshes []sim.Time

	// A result of version 1.0.0 has neither demands nor the states of nodes.
	hasDemands, hasNodeStates bool
}

// Open reads a result folder.
func Open(ctx context.Context, dir string) (*Run, error) {
	result, err := results.Read(dir)
	if err != nil {
		return nil, err
	}
	r := &Run{
		summary:    new(result.Summary), // a copy, so that the tables can be freed
		settings:   readSettings(result),
		originMs:   cmp.Or(result.Summary.OriginMs, usualOrigin.UnixMilli()),
		partitions: partitionsOf(&result.Summary),
	}
	l := &loader{Run: r, ctx: ctx, dir: dir, result: result, traced: map[string]*app{}, nodeNumbers: map[string]int32{}}
	for _, step := range []func() error{l.addQueues, l.addApps, l.readNodeStates, l.readContainers, l.readDemands} {
		if err := cmp.Or(ctx.Err(), step()); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	l.inferNodeStates()
	l.dateQueues()
	return r, nil
}

// A loader has what only the making of a Run needs.
type loader struct {
	*Run
	ctx         context.Context
	dir         string
	result      *results.Result
	traced      map[string]*app // by the trace's ids
	nodeNumbers map[string]int32
}

func partitionsOf(s *results.Summary) []model.PartitionReport {
	partitions := []model.PartitionReport{{Exclusive: true}}
	for _, p := range s.Partitions {
		if p.Name != "" {
			partitions = append(partitions, p)
		}
	}
	return partitions
}

// defaultPartition is the number of the nodes without a label.
const defaultPartition = 0

// partitionNumber takes a label that the scheduler has ignored for none.
func (r *Run) partitionNumber(label string) int {
	return max(defaultPartition, slices.IndexFunc(r.partitions, func(p model.PartitionReport) bool { return p.Name == label }))
}

func (r *Run) hasLabels() bool { return len(r.partitions) > 1 }

// epochMs gives 0 for a moment that has not come, as Hadoop does.
func (r *Run) epochMs(moment sim.Time) int64 {
	if moment == sim.Never {
		return 0
	}
	return r.originMs + int64(moment)
}

// hasCome reports whether a moment is now or earlier.
func hasCome(moment, now sim.Time) bool { return moment != sim.Never && moment <= now }

// ifCome hides a moment that lies in the future.
func ifCome(moment, now sim.Time) sim.Time {
	if hasCome(moment, now) {
		return moment
	}
	return sim.Never
}

// upTo returns those of some items, which are in order of time, that have come.
func upTo[T any](items []T, now sim.Time, timeOf func(*T) sim.Time) []T {
	return items[:sort.Search(len(items), func(i int) bool { return timeOf(&items[i]) > now })]
}

// latest returns the last of those, or nil.
func latest[T any](items []T, now sim.Time, timeOf func(*T) sim.Time) *T {
	past := upTo(items, now, timeOf)
	if len(past) == 0 {
		return nil
	}
	return &past[len(past)-1]
}
