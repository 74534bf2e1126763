package model

import "cmp"

// An Ask sets how many containers of one request are wanted on one host or rack, or anywhere: Hadoop's
// ResourceRequest. Size, Label and Stage count only where the name is Anywhere, whose count is the total.
type Ask struct {
	// The first three fields are the key of the request.
	Priority      int32
	AllocationID  int32
	ExecutionType ExecutionType

	Name  ResourceName
	Count int32
	Size  Resource // as asked, before rounding
	Label string
	// Stage is that of the tasks for which it is made, or "". Hadoop has no such field, and none of its rules reads it.
	Stage string
	// Scheduling is nil unless the request has allocation tags. Such a request names no host or rack.
	Scheduling *SchedulingRequest
}

// A RequestKey tells an attempt's requests apart, and each container carries that of its request: Hadoop's
// SchedulerRequestKey. Requests that differ only in their allocation id may ask for different sizes at one priority.
type RequestKey struct {
	Priority      int32
	AllocationID  int32
	ExecutionType ExecutionType
}

// An ExecutionType says whether a container must have room of its own on its node.
type ExecutionType uint8

// The execution types. A cluster without opportunistic allocation grants both alike.
const (
	Guaranteed ExecutionType = iota
	Opportunistic
)

// Key returns the key of the request that the ask belongs to.
func (a *Ask) Key() RequestKey { return RequestKey{a.Priority, a.AllocationID, a.ExecutionType} }

// Ask returns an ask of the request with this key.
func (k RequestKey) Ask(name ResourceName, count int) Ask {
	return Ask{Priority: k.Priority, AllocationID: k.AllocationID, ExecutionType: k.ExecutionType, Name: name, Count: int32(count)}
}

// Compare orders requests as they are served: the lower priority number first, and then the lower allocation id.
func (k RequestKey) Compare(o RequestKey) int {
	switch {
	case k.Priority != o.Priority:
		return cmp.Compare(k.Priority, o.Priority)
	case k.AllocationID != o.AllocationID:
		return cmp.Compare(k.AllocationID, o.AllocationID)
	default:
		return cmp.Compare(k.ExecutionType, o.ExecutionType)
	}
}
