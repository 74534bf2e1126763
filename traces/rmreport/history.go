package rmreport

import (
	"cmp"
	"slices"

	"yarnsim/traces/importer"
)

// A History is what some reports say of one application.
type History struct {
	Latest  *Report
	samples []Sample // of those that were made before it ended
}

// Add takes in one more report, in any order.
func (h *History) Add(r *Report) {
	h.Latest = Later(cmp.Or(h.Latest, r), r)
	if r.Ended() {
		return
	}
	sample := r.Sample()
	// Of a row of samples in which nothing changes, the ends say all.
	if n := len(h.samples); n >= 2 && h.samples[n-2].goesOnTo(h.samples[n-1]) && h.samples[n-1].goesOnTo(sample) {
		sample.watchedMs = h.samples[n-1].watchedMs + watched(sample.AtMs-h.samples[n-1].AtMs)
		h.samples[n-1] = sample
		return
	} else if n >= 1 {
		sample.watchedMs = watched(sample.AtMs - h.samples[n-1].AtMs)
	}
	h.samples = append(h.samples, sample)
}

// Combine makes one part of several whose Detail is a *Report or a *History of the same application.
func Combine(parts []importer.Part) importer.Part {
	var all History
	for _, part := range parts {
		switch detail := part.Detail.(type) {
		case *Report:
			all.Add(detail)
		case *History:
			all.Latest = Later(cmp.Or(all.Latest, detail.Latest), detail.Latest)
			all.samples = append(all.samples, detail.samples...)
		}
	}
	slices.SortStableFunc(all.samples, func(a, b Sample) int { return cmp.Compare(a.AtMs, b.AtMs) })
	all.samples = slices.CompactFunc(all.samples, func(a, b Sample) bool { return a.AtMs == b.AtMs })
	all.bridgeRestarts()
	part := all.Latest.Part()
	all.addDemand(&part)
	all.noteUnseenRestart(&part)
	return part
}
