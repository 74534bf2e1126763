package rmapi

import (
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
)

// bounds are what a queue is promised of one partition, and what it may have at most.
type bounds struct {
	guarantee, maximum model.Resource
	// capacity and maxCapacity are the same, as fractions of the partition.
	capacity, maxCapacity   float32
	maxApps, maxAppsPerUser int
}

// findBounds goes by the Capacity Scheduler's settings where they tell, since those are exact and know the partitions.
// Otherwise it goes by the queues table, which sums the partitions up.
func (s *snapshot) findBounds() {
	config := s.settings.capacity
	if config != nil {
		s.settings.resizing.Lock()
		defer s.settings.resizing.Unlock()
		sizeOf := func(label string) model.Resource {
			if p := s.partitionNumber(label); s.partitions[p].Name == label {
				return s.sizes[p]
			}
			return model.Resource{}
		}
		config.Resize(config.Root, capacityconf.Sizes{Cluster: s.total, Partition: sizeOf})
	}
	for _, q := range s.existingQueues() {
		q.bounds = make([]bounds, len(s.partitions))
		switch {
		case q.parent == nil:
			for p, size := range s.sizes {
				q.bounds[p] = bounds{guarantee: size, maximum: size, capacity: 1, maxCapacity: 1}
			}
		case config != nil && q.declared && (s.hasLabels() || !q.sharesVary && !s.isRefreshed(s.now)):
			for p, partition := range s.partitions {
				share := q.capacity.Share(partition.Name)
				q.bounds[p] = bounds{guarantee: share.Guarantee, maximum: share.Maximum, capacity: share.AbsoluteCapacity, maxCapacity: share.AbsoluteMaximumCapacity}
			}
		default:
			q.bounds[defaultPartition] = s.recordedBounds(q)
		}
		if config != nil && q.declared && q.isLeaf {
			q.bounds[defaultPartition].maxApps, q.bounds[defaultPartition].maxAppsPerUser = q.capacity.MaxApps(), q.capacity.MaxAppsPerUser()
		}
	}
}

func (s *snapshot) recordedBounds(q *queueView) bounds {
	whole := s.sizes[defaultPartition]
	b := bounds{
		guarantee: s.recordedBound(q.queue, "guarantee_", s.now, s.total).Min(whole),
		maximum:   s.recordedBound(q.queue, "maximum_", s.now, s.total).Min(whole),
	}
	if s.settings.allocations != nil && s.settings.values != nil && !s.isRefreshed(s.now) && len(s.summary.SubClusters) == 0 {
		b.maximum = q.fair.MaxIn(whole).Min(whole)
	}
	b.capacity, b.maxCapacity = fraction(b.guarantee.Memory, whole.Memory), fraction(b.maximum.Memory, whole.Memory)
	return b
}

// fraction is 0 of nothing, so that no reply has a number that JSON lacks.
func fraction[N int64 | float32](part, whole N) float32 {
	if whole <= 0 {
		return 0
	}
	return float32(part) / float32(whole)
}

// share returns the fraction that the scheduler sees: that of memory, or else the largest of any type.
func (r *Run) share(part, whole model.Resource) (largest float32) {
	for i := range r.summary.CountedResources() {
		largest = max(largest, fraction(part.Amount(i), whole.Amount(i)))
	}
	return largest
}

// usedCapacity sets what is used against a queue's guarantee, or against the smallest container if it has none.
func (s *snapshot) usedCapacity(used model.Resource, q *queueView, partition int) float32 {
	return s.share(used, q.bounds[partition].guarantee.Max(s.settings.smallest))
}

// ofParent returns a queue's capacity and maximum capacity as fractions of its parent's.
func (s *snapshot) ofParent(q *queueView, partition int) (capacity, maxCapacity float32) {
	own := q.bounds[partition]
	if q.parent == nil {
		return own.capacity, own.maxCapacity
	}
	above := s.queues[q.parent.number].bounds[partition]
	return fraction(own.capacity, above.capacity), fraction(own.maxCapacity, above.maxCapacity)
}

// available is what is left of the root's or a Capacity queue's guarantee. Vcores that no scheduler counts can run below 0.
func (s *snapshot) available(q *queueView, partition int) model.Resource {
	taken := q.usage[partition].allocated
	if s.showsCapacities() {
		taken = q.usage[partition].used()
	} else if q.parent != nil {
		return model.Resource{}
	}
	left := q.bounds[partition].guarantee.Minus(taken)
	if left.Memory < 0 {
		return model.Resource{}
	}
	return left
}

func (r *Run) showsCapacities() bool {
	return r.summary.Scheduler != fairScheduler && r.summary.Scheduler != fifoScheduler
}
