package reports

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

func totalsSentences(part *results.TotalsPart) string {
	return fmt.Sprintf("Totals only: %s. A range runs between the smoothest and the burstiest workload that fit them, and a single figure is of the smoothest. %s more.",
		partText(&part.Part), part.WouldTell())
}

// RangeCell spans what the two workloads that fit the totals make of a figure, and sorts by the greater. NaN stands for none.
func RangeCell(unit page.Unit, smoothest, burstiest float64) page.Note {
	if math.IsNaN(burstiest) {
		return unit.Cell(smoothest, 0)
	} else if math.IsNaN(smoothest) {
		return unit.Cell(burstiest, 0)
	}
	least, most := min(smoothest, burstiest), max(smoothest, burstiest)
	return page.Note{Text: human.Range(unit.Format(least), unit.Format(most)), Value: new(page.Float(most))}
}

// burstiestStats returns what the burstiest workload makes of a queue, or nil if that was not run.
func burstiestStats(s *results.Summary, queue string) *results.Stats {
	if s.Burstiest == nil {
		return nil
	}
	if queue == allQueues {
		return &s.Burstiest.Totals
	}
	if at := slices.IndexFunc(s.Burstiest.Queues, func(q results.QueueSummary) bool { return q.Queue == queue }); at >= 0 {
		return &s.Burstiest.Queues[at].Stats
	}
	return nil
}

// rangeNotes give the main figures of a run as ranges, and say what goes wrong only in the burstiest workload.
func rangeNotes(s *results.Summary) (notes []page.Note) {
	bursty := s.AsBurstiest()
	if bursty == nil {
		return nil
	}
	span := func(m metric) string { return RangeCell(m.unit, m.of(s), m.of(bursty)).Text }
	if s.Totals.Duration.Count > 0 {
		notes = append(notes, page.Note{Text: fmt.Sprintf("By these totals the mean duration is %s, and the 95th percentile of the wait to start is %s.",
			span(meanDuration), span(slowStart))})
	}
	worse := func(text string) {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: "In the burstiest workload, " + text})
	}
	if bursty.Stuck && !s.Stuck {
		worse("the run is stuck.")
	}
	if left := bursty.Totals.Incomplete(); left > s.Totals.Incomplete() {
		worse(human.Plural(left, "application") + " did not complete.")
	}
	if bursty.Totals.Late > s.Totals.Late {
		worse(lateSentence(&bursty.Totals))
	}
	return notes
}

// untoldSentence says of a target that its two figures lie on both sides of its limit.
func untoldSentence(verdict results.Verdict) string {
	return fmt.Sprintf("Totals cannot tell whether the target '%s' is met: %s.", verdict.Target, verdict.Detail())
}
