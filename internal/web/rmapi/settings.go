package rmapi

import (
	"maps"
	"slices"
	"sync"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/schedulers"
)

// The schedulers that have a page of their own. Any other is shown as the Capacity Scheduler is.
const (
	capacityScheduler = "capacity"
	fairScheduler     = "fair"
	fifoScheduler     = "fifo"
)

// settings are those with which a run began. They come from its result, since its files may have changed or gone.
type settings struct {
	values map[string]string
	// smallest and largest are the bounds of a container.
	smallest, largest model.Resource
	allocations       *fairconf.Allocations // nil under another scheduler

	capacity *capacityconf.Config // likewise
	// resizing guards the shares in capacity, which each request works out for its own moment.
	resizing sync.Mutex
}

// readSettings does without the queues' settings where they do not load, as in a result of version 1.0.0.
func readSettings(result *results.Result) *settings {
	hadoop := result.Hadoop()
	rules := schedulers.ReadRules(model.NewSettings(hadoop.Site), hadoop.ResourceTypes)
	s := &settings{values: result.Settings(), smallest: rules.Minimum, largest: rules.Maximum}
	switch scheduler := result.Summary.Scheduler; {
	case scheduler == fairScheduler:
		hadoop.Allocations = allocationFile(s.values)
		s.allocations, _ = fairconf.Read(hadoop)
	case scheduler == capacityScheduler && s.values[capacityconf.RootQueuesKey] != "":
		s.capacity, _ = capacityconf.Load(&hadoop, s.smallest, s.largest)
	}
	return s
}

// allocationFile puts the Fair Scheduler's file together again, but for its placement rules.
func allocationFile(values map[string]string) *model.Element {
	file := &model.Element{Name: "allocations"}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		setting, ok := fairconf.ParseSetting(name)
		if ok && fairconf.IsElement(setting.OwnerKind(), setting.Element) && !fairconf.HoldsElements(setting.Element) {
			setting.Set(file, values[name], model.Source{})
		}
	}
	return file
}

// describe gives a queue its settings, after its parent.
func (s *settings) describe(q *queue) {
	q.capacity = &capacityconf.Queue{Name: queuepath.Name(q.path), Path: q.path, MaximumAllocation: s.largest, MaxParallelApps: capacityconf.Unlimited,
		Labels: []string{"*"}, MinimumUserLimitPercent: 100, UserLimitFactor: 1, Lifetime: -1, PreemptionDisabled: true, IntraQueuePreemptionDisabled: true}
	q.fair = fairconf.Settings{MaxRunningApps: fairconf.UnlimitedApps, MaxContainer: s.largest, Preemptable: true}
	q.declared = q.parent == nil
	switch {
	case s.capacity != nil:
		q.declared = s.capacity.Find(q.path) != nil
		if found := s.capacity.FindOrDraft(q.path); found != nil {
			q.capacity = found
		}
	case s.allocations != nil && s.allocations.Queue(q.path) != nil:
		q.declared = true
		q.fair = s.allocations.Queue(q.path).Settings
	case s.allocations != nil && q.parent != nil:
		q.fair = s.allocations.Undeclared(&q.parent.fair)
	}
}

// capacityText returns a queue's capacity in a partition as it was written, or "".
func (s *settings) capacityText(q *queue, label string) string {
	return s.values[capacityconf.LabelKey(q.path, label, "capacity")]
}
