package tez

import (
	"iter"
	"strings"
)

// A counter is one of an attempt's or a DAG's. Tez leaves out those that are 0.
type counter struct {
	group, name string
	value       int64
}

func (c counters) all(yield func(counter) bool) {
	for _, group := range c.CounterGroups {
		for _, each := range group.Counters {
			if !yield(counter{group.CounterGroupName, each.CounterName, each.CounterValue}) {
				return
			}
		}
	}
}

// used is what an attempt's counters say of its resources.
type used struct {
	cpuMs        int64 // its own, also in a container that ran others before it
	memoryBytes  int64 // at its end
	fetchedBytes int64
}

// perInputGroup begins the name of a group that tez.task.generate.counters.per.io adds for an input or an output.
const perInputGroup = "TaskCounter_"

func usedBy(all iter.Seq[counter]) (u used) {
	var perInputBytes int64
	for c := range all {
		switch {
		case c.name == "CPU_MILLISECONDS":
			u.cpuMs = c.value
		case c.name == "PHYSICAL_MEMORY_BYTES":
			u.memoryBytes = c.value
		case c.name == "SHUFFLE_BYTES" && strings.HasPrefix(c.group, perInputGroup):
			perInputBytes += c.value
		case c.name == "SHUFFLE_BYTES":
			u.fetchedBytes = c.value
		}
	}
	// Some releases give the total beside each input's part, and some only the parts.
	u.fetchedBytes = max(u.fetchedBytes, perInputBytes)
	return u
}

func (u used) merged(other used) used {
	return used{max(u.cpuMs, other.cpuMs), max(u.memoryBytes, other.memoryBytes), max(u.fetchedBytes, other.fetchedBytes)}
}
