package rmreport

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/traces"
)

// A Sample is what a report says of the moment at which it was made.
type Sample struct {
	AtMs          int64
	MemorySeconds int64
	Preempted     int64 // containers so far
	Demand
	// watchedMs is how much of the time since the sample before it lay between two reports that were close together.
	watchedMs int64
	restartMs int64 // as its report's RestartMs
}

// A Demand is what an application holds, with its AM, and what more it asks for.
type Demand struct {
	HeldMB, HeldVCores, Containers int64
	PendingMB, Pending             int64
	// Asked is the size of its largest request, by number of containers.
	Asked Size
}

// Sample returns the report's moment. It is for an application that has not ended.
func (r *Report) Sample() Sample {
	s := Sample{AtMs: r.StartedMs + r.ElapsedMs, MemorySeconds: max(0, r.MemorySeconds), Preempted: r.PreemptedContainers, restartMs: r.RestartMs()}
	s.HeldMB, s.HeldVCores, s.Containers = max(0, r.AllocatedMB), max(0, r.AllocatedVCores), max(0, r.RunningContainers)
	var most int64
	for _, request := range r.Requests {
		if !request.IsTotal() || request.Containers <= 0 || request.Capability.Memory <= 0 {
			continue
		}
		s.Pending += request.Containers
		s.PendingMB += request.Containers * int64(request.Capability.Memory)
		if request.Containers > most {
			most, s.Asked = request.Containers, request.Capability
		}
	}
	return s
}

// goesOnTo reports whether nothing seems to have changed until a later sample.
func (s Sample) goesOnTo(later Sample) bool {
	steady := s.HeldMB * (later.AtMs - s.AtMs) / 1000
	slack := s.HeldMB + steady/50 // each container's seconds are rounded down
	used := later.MemorySeconds - s.MemorySeconds
	return later.AtMs > s.AtMs && later.Demand == s.Demand && later.Preempted == s.Preempted && used >= steady-slack && used <= steady+slack
}

// usualAM returns the size of an AM of the application's type, as a cluster with the default settings grants it.
func (r *Report) usualAM() Size {
	switch {
	case r.Unmanaged:
		return Size{}
	case r.appType() == traces.MapReduce:
		return Size{2 * stepMB, 1}
	default:
		return Size{stepMB, 1}
	}
}

// TaskSize returns the usual size of an application's containers besides its AM, or zero if it never had or wanted any.
func TaskSize(samples []Sample, master Size) Size {
	masters := int64(min(master.Memory, 1))
	votes := map[Size]int64{}
	var mean Size
	step := sizeStep(samples)
	for _, s := range samples {
		if s.Containers >= masters && s.Pending > 0 {
			votes[s.Asked]++ // what it holds says more, since it may ask for the size of its next stage
		}
		if tasks := s.Containers - masters; tasks > 0 && s.HeldMB > int64(master.Memory) {
			mean = Size{int32((s.HeldMB - int64(master.Memory)) / tasks), int32(max(1, (s.HeldVCores-int64(master.VCores))/tasks))}
			if mean.Memory%step == 0 {
				votes[mean] += 1 + tasks
			}
		}
	}
	if len(votes) == 0 { // they are of several sizes, and a mean between two steps would be rounded up
		return Size{cmp.Or(mean.Memory/stepMB*stepMB, mean.Memory), mean.VCores}
	}
	return winner(votes)
}

// sizeStep returns what a mean must be a multiple of to pass for the size of like containers. A mean of two sizes
// often falls on a half step. If all requests are for whole steps, such a container would be granted as a larger one.
func sizeStep(samples []Sample) int32 {
	asks := func(s Sample) bool { return s.Containers > 0 && s.Pending > 0 }
	asksForAPart := func(s Sample) bool { return s.Asked.Memory%stepMB != 0 }
	if slices.ContainsFunc(samples, asks) && !slices.ContainsFunc(samples, asksForAPart) {
		return stepMB
	}
	return stepMB / 2
}

// MasterSize works out the size of an application's AM, of which the ResourceManager gives only the sum with the
// other containers. The usual size stands in where the samples leave it open, and is zero for an unmanaged AM.
func (r *Report) MasterSize(samples []Sample) Size {
	likely := r.usualAM()
	if likely == (Size{}) {
		return likely
	}
	votes := map[Size]int64{}
	vote := func(s Sample, taskMB, taskVCores int64) {
		tasks := s.Containers - 1
		if left := s.HeldMB - tasks*taskMB; left > 0 && taskMB > 0 {
			votes[Size{int32(left), int32(max(1, s.HeldVCores-tasks*taskVCores))}]++
		}
	}
	for i, s := range samples {
		before := samples[max(0, i-1)]
		switch more := s.Containers - before.Containers; {
		case s.Containers == 0 && s.Pending > 0:
			return s.Asked
		case s.Containers == 1 && s.HeldMB > 0:
			return Size{int32(s.HeldMB), int32(max(1, s.HeldVCores))}
		case s.Containers == 0:
		case s.Pending > 0:
			vote(s, int64(s.Asked.Memory), int64(s.Asked.VCores))
		case more != 0 && before.Containers > 0:
			vote(s, (s.HeldMB-before.HeldMB)/more, (s.HeldVCores-before.HeldVCores)/more)
		}
	}
	// Only Spark's containers are mostly alike. Those of several sizes leave a rest that looks like a huge AM.
	isAlike := r.appType() == traces.Spark
	if !isAlike {
		maps.DeleteFunc(votes, func(size Size, _ int64) bool { return size.Memory > 2*likely.Memory })
	}
	switch {
	case len(votes) > 0 && votes[likely] == 0:
		return winner(votes)
	case len(votes) == 0 && isAlike:
		return evenlyDividing(samples, likely)
	default:
		return likely
	}
}

// evenlyDividing returns the size from likely upwards that leaves whole steps for the other containers of most samples.
func evenlyDividing(samples []Sample, likely Size) Size {
	const largestMB = 32 * stepMB
	for size := likely; size.Memory <= largestMB; size.Memory += stepMB / 2 {
		fits := 0
		for _, s := range samples {
			rest := s.HeldMB - int64(size.Memory)
			if s.Containers < 2 || rest > 0 && rest%((s.Containers-1)*stepMB/2) == 0 {
				fits++
			}
		}
		if 2*fits >= len(samples) {
			return size
		}
	}
	return likely
}

// winner takes the smallest of the sizes that are level.
func winner(votes map[Size]int64) Size {
	sizes := slices.SortedFunc(maps.Keys(votes), func(a, b Size) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a.Memory, b.Memory), cmp.Compare(a.VCores, b.VCores))
	})
	return sizes[0]
}
