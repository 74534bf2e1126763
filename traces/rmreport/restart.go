package rmreport

import (
	"encoding/json"
	"slices"
	"strconv"

	"yarnsim/traces/importer"
)

// This file is about what a restart or a failover of the ResourceManager does to the totals. Its state store
// has those of an attempt only once that has ended.

// isRecovered reports whether a ResourceManager has read the ended application from its state store. Hadoop then
// gives all that it used as preempted too, and what really was is unknown.
func (r *Report) isRecovered() bool {
	return r.Ended() && r.MemorySeconds > 0 && r.PreemptedMemorySeconds == r.MemorySeconds
}

// RestartMs returns when the ResourceManager took over, if the application was running then, and else 0.
// Its totals then lack the containers that had ended before.
func (r *Report) RestartMs() int64 {
	if r.launched() && *r.LaunchMs < r.ActiveSinceMs && r.ActiveSinceMs < r.LatestMs() {
		return r.ActiveSinceMs
	}
	return 0
}

// bridgeRestarts adds back what each restart took out of the totals. The samples are in order of time.
func (h *History) bridgeRestarts() {
	if len(h.samples) == 0 {
		return
	}
	var forgotten int64
	for i := 1; i < len(h.samples); i++ {
		h.samples[i].MemorySeconds += forgotten
		more := h.samples[i-1].forgottenBy(h.samples[i])
		h.samples[i].MemorySeconds += more
		forgotten += more
	}
	if r := h.Latest; r.Ended() {
		end := Sample{AtMs: r.FinishedMs, MemorySeconds: r.MemorySeconds + forgotten, restartMs: r.RestartMs()}
		forgotten += h.samples[len(h.samples)-1].forgottenBy(end)
	}
	if forgotten > 0 {
		h.Latest = h.Latest.withMore(forgotten)
	}
}

// forgottenBy returns the memory-seconds that the next sample lacks because of a restart between the two.
func (s Sample) forgottenBy(next Sample) int64 {
	if next.restartMs <= s.AtMs {
		return 0
	}
	between := (s.HeldMB + next.HeldMB) / 2 * watched(next.AtMs-s.AtMs) / 1000
	return max(0, s.MemorySeconds+between-next.MemorySeconds)
}

// withMore returns a copy with more memory-seconds, whose other totals have grown in proportion.
func (r *Report) withMore(memorySeconds int64) *Report {
	share := float64(memorySeconds) / float64(max(1, r.MemorySeconds))
	grown := func(total int64) int64 { return total + int64(share*float64(total)) }
	more := new(*r)
	more.MemorySeconds, more.VCoreSeconds = r.MemorySeconds+memorySeconds, grown(r.VCoreSeconds)
	more.PreemptedMemorySeconds, more.PreemptedVCoreSeconds = grown(r.PreemptedMemorySeconds), grown(r.PreemptedVCoreSeconds)
	if r.isRecovered() {
		more.PreemptedMemorySeconds = more.MemorySeconds
	}
	more.ResourceSeconds.Entries = slices.Clone(r.ResourceSeconds.Entries)
	for i, entry := range more.ResourceSeconds.Entries {
		total, _ := entry.Value.Int64() // any other value counts as none
		more.ResourceSeconds.Entries[i].Value = json.Number(strconv.FormatInt(grown(total), 10))
	}
	return more
}

// noteUnseenRestart says so if the application was first seen after one, so that nothing can bring its work back.
func (h *History) noteUnseenRestart(part *importer.Part) {
	restartMs := h.Latest.RestartMs()
	if len(h.samples) > 0 {
		restartMs = h.samples[0].restartMs
	}
	if restartMs > 0 {
		part.Work.Trust = importer.Estimated
		part.Work.Note += " (too low: a restart of the ResourceManager forgot the containers that had ended)"
	}
}
