package nm

import (
	"slices"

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
