package reports

import (
	"cmp"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// A packedSample has the measures of the rest, for figures and distributions. Each row stands for Weight applications.
type packedSample struct {
	Weight float64     `json:"weight"`
	Queues []string    `json:"queues"`
	Rows   page.Floats `json:"rows"` // the time since the submission before, queue, start, duration
}

func (run *packedRun) packSample(rest []*results.App, most int) {
	counted := slices.DeleteFunc(slices.Clone(rest), func(a *results.App) bool { return a.WarmUp })
	slices.SortStableFunc(counted, func(a, b *results.App) int {
		return cmp.Or(cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Submitted, b.Submitted))
	})
	size := min(len(counted), most)
	if size == 0 {
		return
	}
	sample := &packedSample{Weight: float64(len(counted)) / float64(size)}
	// One is drawn from each run of neighbours, so that each queue and hour has its share. Every n-th one might always be the same recurring job.
	random, queues := sim.Stream(0, "sample of a report", 0), map[string]int{}
	var latest sim.Time
	for i := range size {
		from, to := i*len(counted)/size, (i+1)*len(counted)/size
		a := counted[from+random.IntN(to-from)]
		if _, known := queues[a.Queue]; !known {
			queues[a.Queue] = len(sample.Queues)
			sample.Queues = append(sample.Queues, a.Queue)
		}
		sample.Rows = append(sample.Rows, float64(a.Submitted-latest), float64(queues[a.Queue]), figureOf(results.Start, a), figureOf(results.Duration, a))
		latest = a.Submitted
	}
	run.Sample = sample
	if size < len(counted) {
		run.leaveOut("Counts and percentiles take a random sample of %s for those others, so they are close but not exact. summary.json has the exact ones.", human.Count(size))
	}
}
