// Package usage turns what history counts of a task's CPU time, shuffle and memory into the columns of a trace.
package usage

import (
	"math"
	"strconv"

	"yarnsim/traces"
)

const (
	bytesPerMB = 1 << 20
	// slowestMBPerSecond bounds the time that a fetch spends copying. The rest of it is polling and
	// connecting, which a run does not put back.
	slowestMBPerSecond = 10
)

// An Attempt is what history says of one run of a task.
type Attempt struct {
	RanMs   int64   // the time over which its CPU was counted
	WorkMs  int64   // what is left of that without its waits for other tasks
	FetchMs int64   // the part of WorkMs in which it waited for its input to arrive
	CPUMs   float64 // 0 if it was not measured
	Bytes   int64   // that it fetched
	Failed  bool    // or was killed
}

// A Work is what one task of a trace does.
type Work struct {
	DurationMs int64
	cpuMs      int64
	hasCPU     bool
	bytes      int64
}

// Works returns the work of each attempt of a stage, whose tasks are meant to keep some cores busy.
// A failed attempt without a CPU time is as busy as those that have one.
func Works(attempts []Attempt, cores int32) []Work {
	works := make([]Work, len(attempts))
	var measured Work
	for i, a := range attempts {
		works[i] = a.work(cores)
		if works[i].hasCPU {
			measured = measured.Plus(works[i])
		}
	}
	for i, a := range attempts {
		if a.Failed && !works[i].hasCPU {
			works[i].cpuMs = measured.Lasting(works[i].DurationMs).cpuMs
			works[i].hasCPU = measured.hasCPU
		}
	}
	return works
}

func (a Attempt) work(cores int32) Work {
	w := Work{DurationMs: a.WorkMs - a.copyingMs(), bytes: max(0, a.Bytes)}
	if a.CPUMs > 0 {
		w.cpuMs = cpuLeft(a.CPUMs, a.RanMs, w.DurationMs, cores)
		w.hasCPU = true
	}
	return w
}

// copyingMs is the part of its fetch that its bytes explain.
func (a Attempt) copyingMs() int64 {
	slowestMs := int64(1000 * float64(a.Bytes) / bytesPerMB / slowestMBPerSecond)
	return max(0, min(a.FetchMs, slowestMs, a.WorkMs))
}

// cpuLeft returns the CPU time of a task whose waits have been taken out. Waiting needs little, so all of it stays,
// unless that would make the task busier than both its cores and its whole run.
func cpuLeft(cpuMs float64, ranMs, leftMs int64, cores int32) int64 {
	busiest := max(1, float64(cores), cpuMs/float64(max(1, ranMs)))
	return int64(math.Round(min(cpuMs, busiest*float64(leftMs))))
}

// Plus returns the work of a task that does both. Its CPU time is unknown only if that of both is.
func (w Work) Plus(other Work) Work {
	return Work{w.DurationMs + other.DurationMs, w.cpuMs + other.cpuMs, w.hasCPU || other.hasCPU, w.bytes + other.bytes}
}

// Lasting returns a work that takes another time, and is as busy.
func (w Work) Lasting(ms int64) Work {
	w.cpuMs = int64(math.Round(float64(w.cpuMs) * float64(ms) / float64(max(1, w.DurationMs))))
	w.DurationMs = ms
	return w
}

// Mean returns the mean of one work or more.
func Mean(works []Work) Work {
	var all, measured Work
	for _, w := range works {
		all = all.Plus(w)
		if w.hasCPU {
			measured = measured.Plus(w)
		}
	}
	count := int64(len(works))
	mean := measured.Lasting(all.DurationMs / count)
	mean.bytes = all.bytes / count
	return mean
}

// Fill gives a row the work.
func (w Work) Fill(row *traces.Tasks) {
	row.DurationMs = w.DurationMs
	row.ShuffleMB = roundedMB(w.bytes)
	row.CPUMs = nil
	if w.hasCPU {
		row.CPUMs = new(max(0, min(w.cpuMs, row.MostCPUMs())))
	}
}

// roundedMB keeps four significant digits, so that a trace stays readable.
func roundedMB(bytes int64) float64 {
	digits := strconv.FormatFloat(float64(bytes)/bytesPerMB, 'g', 4, 64)
	mb, _ := strconv.ParseFloat(digits, 64) // it is a number
	return mb
}

// Shorten takes a wait out of a row, which then lasts leftMs.
func Shorten(row *traces.Tasks, leftMs int64) {
	ranMs := row.DurationMs
	row.DurationMs = leftMs
	if row.CPUMs != nil {
		row.CPUMs = new(min(cpuLeft(float64(*row.CPUMs), ranMs, leftMs, row.VCores), row.MostCPUMs()))
	}
}

// PeakMB returns the peak of a container that survived it, which a run must not kill either.
// It is 0, for unknown, if the container's size is.
func PeakMB(bytes int64, containerMB int32) int32 {
	return int32(max(0, min(bytes/bytesPerMB, int64(containerMB))))
}
