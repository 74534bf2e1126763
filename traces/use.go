package traces

import (
	"fmt"
	"strconv"

	"yarnsim/internal/files/table"
)

// This file has the columns that say what a task really uses of its node's cores and network.

// Beyond these limits, a value is in the wrong unit.
const (
	mostCores    = 128        // that a task keeps busy, unless it has more vcores
	MaxShuffleMB = 10_000_000 // that a task fetches
)

// useColumns came with planVersion. They are read in a table of any version, since people add them to a trace that they have.
var useColumns = []column[Tasks]{cpuColumn(), shuffleColumn(), executionColumn(),
	numberColumn("peak_virtual_memory_mb", 0, maxAmount, func(t *Tasks) *int32 { return &t.PeakVirtualMemoryMB })}

func cpuColumn() column[Tasks] {
	return column[Tasks]{
		Column: table.Column{Name: "cpu_ms", Type: table.Int},
		read: func(r *reader, cell int, into *Tasks) {
			// checkUse tests the range, which depends on the row's duration.
			if value, ok := r.RoundedSpan(cell); ok {
				into.CPUMs = new(value)
			}
		},
		write: func(w *writer, from *Tasks) { w.optional(from.CPUMs, 0) },
		used:  func(of *Tasks) bool { return of.CPUMs != nil },
	}
}

func shuffleColumn() column[Tasks] {
	return column[Tasks]{
		Column: table.Column{Name: "shuffle_mb", Type: table.Float},
		read:   func(r *reader, cell int, into *Tasks) { into.ShuffleMB, _ = r.Float(cell) },
		write: func(w *writer, from *Tasks) {
			if from.ShuffleMB == 0 {
				w.Null()
			} else {
				w.Float(from.ShuffleMB)
			}
		},
		used: func(of *Tasks) bool { return of.ShuffleMB != 0 },
	}
}

// Cores returns how many cores a task keeps busy when nothing hinders it, and whether the trace says.
func (t *Tasks) Cores() (float64, bool) {
	if t.CPUMs == nil {
		return 0, false
	}
	return float64(*t.CPUMs) / float64(max(1, t.DurationMs)), true
}

// MostCPUMs returns the most that the row's CPUMs may be.
func (t *Tasks) MostCPUMs() int64 {
	return int64(min(MaxSpanMs, float64(max(mostCores, t.VCores))*float64(t.DurationMs)))
}

func (t *Tasks) checkUse() error {
	switch {
	case t.CPUMs != nil && (*t.CPUMs < 0 || *t.CPUMs > t.MostCPUMs()):
		return fmt.Errorf("cpu_ms is %d, and duration_ms %d; write how long one task computes, in milliseconds, from 0 to %d",
			*t.CPUMs, t.DurationMs, t.MostCPUMs())
	case !(t.ShuffleMB >= 0 && t.ShuffleMB <= MaxShuffleMB):
		return fmt.Errorf("shuffle_mb is %s; write what one task fetches, in megabytes, from 0 to %d",
			strconv.FormatFloat(t.ShuffleMB, 'f', -1, 64), MaxShuffleMB)
	case t.PeakVirtualMemoryMB < 0 || t.PeakVirtualMemoryMB > maxAmount:
		return fmt.Errorf("peak_virtual_memory_mb is %d; write a number from 0 to %d", t.PeakVirtualMemoryMB, maxAmount)
	}
	return nil
}
