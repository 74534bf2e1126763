package inspect

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// Use is what the tasks really use. A part is left out if no task has its column.
type Use struct {
	CPU        *CPU        `json:"cpu,omitempty"`
	ShuffleMB  float64     `json:"shuffle_mb,omitempty"`
	PeakMemory *PeakMemory `json:"peak_memory,omitempty"`
}

// CPU is about the tasks that have cpu_ms.
type CPU struct {
	KnownShare float64 `json:"known_share"` // of all tasks' time
	CoreHours  float64 `json:"core_hours"`
}

// PeakMemory is about the tasks that have peak_memory_mb.
type PeakMemory struct {
	KnownShare  float64 `json:"known_share"`  // of all tasks' time
	UnusedShare float64 `json:"unused_share"` // of the memory that they ask for, over time
}

// useSums add up tasks.
type useSums struct {
	allMs, withCPUMs, withPeakMs float64
	cpuMs, shuffleMB             float64
	askedMBMs, unusedMBMs        float64 // of the tasks with a peak
}

func (s *useSums) add(app *traces.App, t *traces.Tasks, peakMB int32) {
	count := float64(t.Count)
	ms := float64(count * float64(max(1, t.DurationMs))) // so that a task of no length is known too
	s.allMs += ms
	s.shuffleMB += float64(count * t.ShuffleMB)
	if t.CPUMs != nil {
		s.withCPUMs += ms
		s.cpuMs += float64(count * float64(*t.CPUMs))
	}
	if peakMB > 0 {
		asked := float64(ms * app.TaskMemoryMB(t))
		unusedMB := max(0, t.MemoryMB-peakMB)
		s.withPeakMs += ms
		s.askedMBMs += asked
		s.unusedMBMs += asked * float64(unusedMB) / float64(t.MemoryMB)
	}
}

// containerPeaks returns the peak that a row's container must be sized for. One that runs many tasks needs the highest of theirs.
func containerPeaks(app *traces.App) func(*traces.Tasks) int32 {
	if app.Type != traces.Spark && app.Type != traces.Tez {
		return func(t *traces.Tasks) int32 { return t.PeakMemoryMB }
	}
	bySize := map[int32]int32{}
	for i := range app.Tasks {
		t := &app.Tasks[i]
		bySize[t.MemoryMB] = max(bySize[t.MemoryMB], t.PeakMemoryMB)
	}
	return func(t *traces.Tasks) int32 { return bySize[t.MemoryMB] }
}

func useOf(apps []traces.App) Use {
	const hourMs = 3_600_000
	var s useSums
	for i := range apps {
		peakOf := containerPeaks(&apps[i])
		for j := range apps[i].Tasks {
			s.add(&apps[i], &apps[i].Tasks[j], peakOf(&apps[i].Tasks[j]))
		}
	}
	use := Use{ShuffleMB: s.shuffleMB}
	if s.withCPUMs > 0 {
		use.CPU = &CPU{KnownShare: s.withCPUMs / s.allMs, CoreHours: s.cpuMs / hourMs}
	}
	if s.withPeakMs > 0 {
		use.PeakMemory = &PeakMemory{KnownShare: s.withPeakMs / s.allMs, UnusedShare: s.unusedMBMs / s.askedMBMs}
	}
	return use
}

func (u Use) useFacts() (facts []string) {
	if cpu := u.CPU; cpu != nil {
		facts = append(facts, fmt.Sprintf("CPU time is known for %s of the tasks' time, and comes to %s core-hours.",
			human.Percent(cpu.KnownShare), human.Number(cpu.CoreHours)))
	}
	if u.ShuffleMB > 0 {
		facts = append(facts, fmt.Sprintf("Tasks fetch %s of shuffle.", human.Memory(u.ShuffleMB)))
	}
	if peak := u.PeakMemory; peak != nil {
		facts = append(facts, fmt.Sprintf("Peak memory is known for %s of the tasks' time, and leaves %s of what they ask for unused.",
			human.Percent(peak.KnownShare), human.Percent(peak.UnusedShare)))
	}
	return facts
}
