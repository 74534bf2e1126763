package results

import (
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// This file has what tasks really used, beside what their containers held.

// Use is that of one application or of several. A part is nil if the trace does not say.
type Use struct {
	CPU     *CPUUse     `json:"cpu,omitempty"`
	Shuffle *ShuffleUse `json:"shuffle,omitempty"`
	Memory  *MemoryUse  `json:"memory,omitempty"`
}

// CPUUse is of the applications that have tasks whose cores are known or assumed.
type CPUUse struct {
	CPUMs   int64 `json:"cpu_ms"`
	VCoreMs int64 `json:"held_vcore_ms"`
	// Crowding is the applications' own time that went on waiting for cores, as model.Use counts it.
	Crowding sim.Time `json:"crowding_ms"`
}

// ShuffleUse is what tasks fetched, the part of it that crossed the network, and the applications' own time that went on it.
type ShuffleUse struct {
	MB        float64  `json:"shuffle_mb"`
	NetworkMB float64  `json:"network_mb"`
	Copying   sim.Time `json:"copying_ms"`
}

// MemoryUse is of the containers whose peak is known: their size times their life, and the part of that above the peak.
type MemoryUse struct {
	HeldMBMs   int64 `json:"measured_memory_mb_ms"`
	UnusedMBMs int64 `json:"unused_memory_mb_ms"`
}

// hold counts a container for some time, or takes it off if that is negative. It passes over one without a peak.
func (u *MemoryUse) hold(memoryMB, peakMB, ms int64) {
	if peakMB > 0 {
		u.HeldMBMs += memoryMB * ms
		u.UnusedMBMs += max(0, memoryMB-peakMB) * ms
	}
}

// orNew returns what a pointer points to, which it makes if need be.
func orNew[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}

// plus adds without overflow, since the sums of a large cluster's year pass 63 bits.
func plus(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func (u *Use) add(other Use) {
	if other.CPU != nil {
		sum := orNew(&u.CPU)
		*sum = CPUUse{plus(sum.CPUMs, other.CPU.CPUMs), plus(sum.VCoreMs, other.CPU.VCoreMs), sum.Crowding + other.CPU.Crowding}
	}
	if other.Shuffle != nil {
		sum := orNew(&u.Shuffle)
		*sum = ShuffleUse{tidy(sum.MB + other.Shuffle.MB), tidy(sum.NetworkMB + other.Shuffle.NetworkMB), sum.Copying + other.Shuffle.Copying}
	}
	if other.Memory != nil {
		sum := orNew(&u.Memory)
		*sum = MemoryUse{plus(sum.HeldMBMs, other.Memory.HeldMBMs), plus(sum.UnusedMBMs, other.Memory.UnusedMBMs)}
	}
}

// Crowding returns the time lost to waiting for cores, or 0.
func (u *Use) Crowding() sim.Time {
	if u.CPU == nil {
		return 0
	}
	return u.CPU.Crowding
}

func hasPeaks(w *traces.Workload) bool {
	return slices.ContainsFunc(w.Apps, func(app traces.App) bool {
		return slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.PeakMemoryMB > 0 })
	})
}

// Copying returns the time spent on fetching, or 0.
func (u *Use) Copying() sim.Time {
	if u.Shuffle == nil {
		return 0
	}
	return u.Shuffle.Copying
}

// closeUses gives each application what its tasks used of cores and links.
func (r *Recorder) closeUses(uses []*model.Use) {
	for i, use := range uses {
		if use == nil {
			continue
		}
		a, rows := &r.apps[i], r.workload.Apps[i].Tasks
		if r.scenario.TaskCores != nil || slices.ContainsFunc(rows, func(row traces.Tasks) bool { return row.CPUMs != nil }) {
			a.Use.CPU = &CPUUse{int64(math.Round(use.CPU)), a.VCoreMs, sim.Time(math.Round(use.Crowding))}
		}
		if slices.ContainsFunc(rows, func(row traces.Tasks) bool { return row.ShuffleMB > 0 }) {
			a.Use.Shuffle = &ShuffleUse{tidy(use.ShuffleMB), tidy(use.NetworkMB), sim.Time(math.Round(use.Copying))}
		}
	}
}

// closeNodeUse sets what all tasks used against the nodes that were paid for.
func (r *Recorder) closeNodeUse(s *Summary, used model.NodeUse) {
	var cores, links float64 // times milliseconds
	for _, rented := range r.rentals {
		cores += float64(rented.cores * float64(rented.to-rented.from))
		links += float64(rented.bandwidth*float64(rented.to-rented.from)) / float64(sim.Second)
	}
	s.Cluster.CoresBusy = ratio(used.CPU, cores)
	s.Cluster.NetworkBusy = ratio(used.NetworkMB, links)
	switch share := ratio(used.Excess, used.BusyVCores); {
	case r.scenario.TaskCoresAssumed && (share >= leastExcess || s.Totals.Use.Crowding() > 0):
		s.Warn([]string{BusyCoresWarning})
	case share >= leastExcess:
		s.FreeComputing = &FreeComputing{share, used.PeakVCores, tidy(used.PeakCores)}
		s.Warn([]string{FreeComputingWarning})
	}
}

// FreeComputing describes a run whose nodes ran more tasks without cpu_ms than their cores could have.
type FreeComputing struct {
	// Share is of those tasks' vcores over time: the part for which their node had no core.
	Share float64 `json:"share"`
	// PeakVCores were busy at once on the most crowded node, which has Cores.
	PeakVCores int64   `json:"peak_busy_vcores"`
	Cores      float64 `json:"cores"`
}

// leastExcess is the Share from which an answer rests on free computing.
const leastExcess = 0.01

// These warnings have no figures, so that an answer from many runs gives each once.
const (
	FreeComputingWarning = tooFewCores + "their computing is taken to be free, and times may be too short. " +
		"Add that column, or count a busy core for each with -D " + config.TaskCoresKey + "=1"
	BusyCoresWarning = tooFewCores + "each counts as one busy core here. Other commands give these times with -D " +
		config.TaskCoresKey + "=1; if tasks mostly wait, set that lower, or add the column"
	tooFewCores = "nodes have more busy vcores than cores, in tasks without cpu_ms: "
)

// useFields are empty for a part that is nil.
var useFields = []field[appRow]{
	useField(whole("cpu_ms"), cpuOf, func(u *CPUUse) *int64 { return &u.CPUMs }),
	useField(whole("crowding_ms"), cpuOf, func(u *CPUUse) *sim.Time { return &u.Crowding }),
	useField(decimal("shuffle_mb"), shuffleOf, func(u *ShuffleUse) *float64 { return &u.MB }),
	useField(decimal("network_mb"), shuffleOf, func(u *ShuffleUse) *float64 { return &u.NetworkMB }),
	useField(whole("copying_ms"), shuffleOf, func(u *ShuffleUse) *sim.Time { return &u.Copying }),
	useField(whole("measured_memory_mb_ms"), memoryOf, func(u *MemoryUse) *int64 { return &u.HeldMBMs }),
	useField(whole("unused_memory_mb_ms"), memoryOf, func(u *MemoryUse) *int64 { return &u.UnusedMBMs }),
}

func cpuOf(u *Use) **CPUUse         { return &u.CPU }
func shuffleOf(u *Use) **ShuffleUse { return &u.Shuffle }
func memoryOf(u *Use) **MemoryUse   { return &u.Memory }

func useField[P any, N ~int64 | ~float64](column table.Column, part func(*Use) **P, at func(*P) *N) field[appRow] {
	write := func(w *table.Writer, row *appRow) {
		switch p := *part(&row.Use); {
		case p == nil:
			w.Null()
		case column.Type == table.Float:
			w.Float(float64(*at(p)))
		default:
			w.Int(int64(*at(p)))
		}
	}
	read := func(r *table.Reader, cell int, row *appRow) {
		switch {
		case r.Empty(cell):
		case column.Type == table.Float:
			value, _ := r.Float(cell)
			*at(orNew(part(&row.Use))) = N(value)
		default:
			*at(orNew(part(&row.Use))) = N(r.IntOr(cell, 0))
		}
	}
	return field[appRow]{column, write, read}
}
