package results

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
)

// Review adds what shows only when the scenarios stand side by side. Calling it again adds nothing twice.
func (c *Comparison) Review() {
	c.gatherBasis()
	c.noteResources()
	c.Notes = distinct(c.Notes)
	c.missWhereWorkIsLost()
	c.pairByTrace()
}

// gatherBasis takes the most doubtful of the scenarios' workloads, which are usually the same one.
func (c *Comparison) gatherBasis() {
	c.Basis = Basis{
		Estimated: &Part{}, StillRunning: &Part{}, Drawn: c.Runs[0].Summaries[0].Drawn,
		LeftOut:  c.Attributed(func(s *Summary) []string { return s.LeftOut }),
		Warnings: c.Attributed(func(s *Summary) []string { return s.Warnings }),
	}
	if !c.SpansReleases() {
		c.Hadoop = c.Runs[0].Summaries[0].Hadoop
	}
	for _, s := range c.ByTrace() {
		c.Estimated = larger(c.Estimated, s.Estimated)
		c.StillRunning = larger(c.StillRunning, s.StillRunning)
		if own := s.TotalsOnly; own != nil && (c.TotalsOnly == nil || own.Share > c.TotalsOnly.Share) {
			c.TotalsOnly = own
		}
	}
}

// SpansReleases reports whether the scenarios are of more than one version of Hadoop.
func (c *Comparison) SpansReleases() bool {
	return slices.ContainsFunc(c.ByTrace(), func(s *Summary) bool { return s.Release().Version != c.Runs[0].Summaries[0].Release().Version })
}

// larger is nil, for unknown, unless one of the parts is known to be there or both are known.
func larger(a, b *Part) *Part {
	if a == nil || b != nil && b.Share > a.Share {
		a, b = b, a
	}
	if b == nil && a != nil && a.Apps == 0 {
		return nil
	}
	return a
}

// Attributed returns each distinct line that the scenarios' summaries have, in order. The scenarios' names
// stand before a line that not all of them have.
func (c *Comparison) Attributed(lines func(*Summary) []string) []string {
	all, names := []string{}, map[string][]string{}
	for _, runs := range c.Runs {
		var own []string
		for _, s := range runs.Summaries {
			own = append(own, lines(s)...)
		}
		for _, line := range distinct(own) {
			if names[line] == nil {
				all = append(all, line)
			}
			names[line] = append(names[line], runs.Name)
		}
	}
	for i, line := range all {
		if len(names[line]) < len(c.Runs) {
			all[i] = human.List(names[line]) + ": " + line
		}
	}
	return all
}

// noteResources warns that a scheduler which overlooks vcores looks faster than it would be, where tasks
// without cpu_ms take no longer on a node whose cores are overbooked.
func (c *Comparison) noteResources() {
	names, measured := map[string][]string{}, true
	for _, runs := range c.Runs {
		counts := runs.Summaries[0].SchedulerCounts
		names[counts] = append(names[counts], runs.Name)
		measured = measured && runs.Summaries[0].Totals.Use.CPU != nil && runs.Summaries[0].FreeComputing == nil
	}
	if names[countsMemory] != nil && names[countsAll] != nil && !measured {
		c.Notes = append(c.Notes, fmt.Sprintf("These schedulers do not count the same resources: only memory under %s, and vcores too under %s. "+
			"Counting only memory may put more tasks on a node than it has cores, and here that slows none that lacks cpu_ms.",
			human.List(names[countsMemory]), human.List(names[countsAll])))
	}
}

// missWhereWorkIsLost keeps a scenario from meeting its targets by dropping work that they do not cover.
func (c *Comparison) missWhereWorkIsLost() {
	for i := 1; i < len(c.Runs); i++ {
		for seed, s := range c.Runs[i].Summaries {
			var lost int
			if len(s.Targets) > 0 && s.Totals.Incomplete() > 0 {
				lost = lostApps(&c.Runs[0], &c.Runs[i], seed)
			}
			first := c.Runs[0].Summaries[min(seed, len(c.Runs[0].Summaries)-1)]
			for j := range s.Targets {
				s.Targets[j].lose(lost, lostInBursts(first, s))
			}
		}
	}
}

// lostInBursts counts how many more applications the burstiest workload leaves incomplete in the other scenario than in the first.
func lostInBursts(first, other *Summary) int {
	if first.Burstiest == nil || other.Burstiest == nil {
		return 0
	}
	return max(0, other.Burstiest.Totals.Incomplete()-first.Burstiest.Totals.Incomplete())
}

// lostApps counts the applications that complete in the first scenario and not in the other, under one seed, or on one day or trace.
func lostApps(first, other *Runs, seed int) (lost int) {
	firstApps, before := first.repeat(seed)
	otherApps, after := other.repeat(seed)
	completed := map[string]bool{}
	for i, duration := range before {
		completed[firstApps[i].ID] = !math.IsNaN(duration)
	}
	for i, app := range otherApps {
		if completed[app.ID] && math.IsNaN(after[i]) && !app.Cancelled && !app.WarmUp {
			lost++
		}
	}
	return lost
}
