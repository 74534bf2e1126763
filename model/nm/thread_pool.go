package nm

import (
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A threadPool runs jobs of known length in the order in which they come.
type threadPool struct {
	busyUntil []sim.Time // of the threads that may still be busy, soonest first
}

// run returns when a job ends that may begin at some time, which is no earlier than that of the last.
func (p *threadPool) run(threads int, from, length sim.Time) sim.Time {
	for len(p.busyUntil) > 0 && (p.busyUntil[0] <= from || len(p.busyUntil) >= threads) {
		from = max(from, p.busyUntil[0])
		p.busyUntil = p.busyUntil[1:]
	}
	end := min(from+length, longestWork)
	place, _ := slices.BinarySearch(p.busyUntil, end+1)
	p.busyUntil = slices.Insert(p.busyUntil, place, end)
	return end
}

func readThreads(settings *model.Settings, key string, fallback int64) int {
	threads := settings.Int(key, fallback)
	if threads < 1 {
		settings.Refuse(key, "must be at least 1, not %d", threads)
	}
	return int(max(1, min(threads, math.MaxInt32)))
}
