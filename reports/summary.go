// Package reports turns results into answers: summaries, explanations, comparisons and HTML reports.
// It reads only results, never the simulator.
package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// A Page is an answer, to be written by its methods WriteText, WriteMarkdown or HTML.
type Page = page.Page

// The most rows that a summary's tables have.
const (
	summaryQueues = 40
	summaryCauses = 5
)

// Summary is what a run prints: how it ended, its queues, why work waited, and its targets.
func Summary(s *results.Summary) *Page {
	p := runPage(s)
	p.Findings(outcome(s)...)
	addQueues(p, s)
	addSubClusters(p, s)
	addCauses(p, s)
	addReservations(p, s, summaryReservations)
	addRealUse(p, s)
	addLateWorkflows(p, s)
	addOpportunistic(p, s)
	addLosses(p, s)
	addCosts(p, s)
	addTargets(p, s.Targets)
	AddAssumptions(p, s.Assumptions)
	return p
}

func runTitle(s *results.Summary) string {
	nodes := human.Plural(s.Cluster.Nodes, "node")
	if s.IsAutoscaled() {
		nodes = "up to " + nodes
	}
	if len(s.SubClusters) > 0 {
		nodes += " in " + human.Plural(len(s.SubClusters), "sub-cluster")
	}
	return fmt.Sprintf("%s on %s (%s, %s), %s simulated", human.Scheduler(s.Scheduler), nodes,
		human.Memory(s.Cluster.MemoryMB), human.Plural(s.Cluster.VCores, "vcore"), human.Duration(s.End))
}

// outcome says what became of the applications, and which of them the statistics leave out.
func outcome(s *results.Summary) []page.Note {
	t := &s.Totals
	ends := []string{human.Count(t.Finished) + " finished"}
	for _, end := range []struct {
		count int
		words string
	}{{t.Failed, "failed"}, {t.Cancelled, "cancelled by their owners"}, {t.Killed - t.Cancelled, "killed"}, {t.Unfinished, "unfinished"}} {
		if end.count > 0 {
			ends = append(ends, human.Count(end.count)+" "+end.words)
		}
	}
	note := page.Note{Text: fmt.Sprintf("%s, %s: %s.", human.Plural(t.Apps, "application"), human.Plural(t.Containers, "container"), strings.Join(ends, ", ")),
		Link: page.Link{Section: appsSection}}
	if t.Incomplete() > 0 {
		note.Tone = page.Bad
		note.Text += fmt.Sprintf(" Durations and waits leave out the %s that did not complete.", human.Count(t.Incomplete()))
	}
	notes := []page.Note{note}
	if s.Stuck {
		notes = slices.Insert(notes, 0, page.Note{Text: "The run is stuck. " + s.StuckReason, Tone: page.Bad, Link: page.Link{Section: stuckSection}})
	}
	if t.Late > 0 {
		notes = append(notes, page.Note{Tone: page.Bad, Text: lateSentence(t)})
	}
	if t.GangWait.Count > 0 {
		notes = append(notes, page.Note{Text: gangSentence(t)})
	}
	notes = append(notes, rangeNotes(s)...)
	notes = append(notes, reservationNotes(s)...)
	notes = append(notes, leadingTo(useSection, useNotes(s))...)
	notes = append(notes, leadingTo(appsSection, workflowNotes(s))...)
	notes = append(notes, leadingTo(managerSection, managerNotes(s))...)
	return append(notes, windowNotes(s)...)
}

func lateSentence(t *results.Stats) string {
	return fmt.Sprintf("%s of %s with a deadline missed it, by up to %s.",
		human.Count(t.Late), human.Plural(t.Lateness.Count+t.Lateness.Missing, "application"), human.Duration(t.Lateness.Max))
}

func gangSentence(t *results.Stats) string {
	text := fmt.Sprintf("%s waited %s on average to be whole, and %s at the 95th percentile.",
		human.Plural(t.GangWait.Count, "gang"), human.Duration(t.GangWait.Mean), human.Duration(t.GangWait.P95))
	if t.BoundedSlowdown.Count == 0 {
		return text
	}
	return text + " The mean bounded slowdown of all applications is " + results.BoundedSlowdown.Format(t.BoundedSlowdown.Mean) + "."
}

// busyQueues returns the leaves that had applications, in the order of the tree.
func busyQueues(s *results.Summary) []*results.QueueSummary {
	var queues []*results.QueueSummary
	for i := range s.Queues {
		if q := &s.Queues[i]; q.Leaf && (q.Apps > 0 || q.Utilisation[s.Resources[0]] > 0) {
			queues = append(queues, q)
		}
	}
	return queues
}

func waited(stats *results.AppStats) (sum float64) {
	for _, wait := range stats.Waits {
		sum += float64(wait.Length)
	}
	return sum
}

func longestWaitFirst(a, b *results.QueueSummary) int {
	return cmp.Compare(waited(&b.AppStats), waited(&a.AppStats))
}

// allQueues names the row of the whole run. A queue's path begins with root.
const allQueues = "all"

func addQueues(p *Page, s *results.Summary) {
	t := page.Table{Columns: []page.Column{
		page.Col("queue", page.Words), page.Col("apps", page.Count), page.Col("incomplete", page.Count),
		page.Col("start p50", page.Duration), page.Col("p95", page.Duration),
		page.Col("duration p50", page.Duration), page.Col("p95", page.Duration), page.Col("max", page.Duration),
		page.Col("memory", page.Percent), page.Col("vcores", page.Percent),
	}}
	add := func(name string, q *results.Stats) {
		t.Add(slices.Concat([]any{name, q.Apps, q.Incomplete()}, timeCells(q, burstiestStats(s, name)),
			[]any{q.Utilisation[s.Resources[0]], q.Utilisation[s.Resources[1]]})...)
	}
	queues := busyQueues(s)
	if len(queues) > summaryQueues {
		slices.SortStableFunc(queues, longestWaitFirst)
	}
	for _, q := range first(queues, summaryQueues) {
		add(q.Queue, &q.Stats)
	}
	if len(queues) != 1 || queues[0].Apps != s.Totals.Apps {
		add(allQueues, &s.Totals)
	}
	p.Table(t)
	if len(queues) > summaryQueues {
		p.Textf("These are the %d of %s queues that waited longest; --json has them all.", summaryQueues, human.Count(len(queues)))
	}
}

// timeCells returns a queue's times, as ranges if it has those of the burstiest workload too.
func timeCells(q, bursty *results.Stats) []any {
	cells := []any{figure(q.Start, q.Start.P50), figure(q.Start, q.Start.P95),
		figure(q.Duration, q.Duration.P50), figure(q.Duration, q.Duration.P95), figure(q.Duration, q.Duration.Max)}
	if bursty == nil {
		return cells
	}
	for i, other := range timeCells(bursty, nil) {
		if cells[i] != nil && other != nil {
			cells[i] = RangeCell(page.Duration, cells[i].(float64), other.(float64))
		}
	}
	return cells
}

// figure is a cell for one of a distribution's figures, which is empty if the distribution is.
func figure(d results.Distribution, value float64) any {
	if d.Count == 0 {
		return nil
	}
	return value
}

func first[T any](items []T, most int) []T { return items[:min(most, len(items))] }

func addCauses(p *Page, s *results.Summary) {
	if len(s.Totals.Waits) == 0 {
		return
	}
	p.Heading("Why work waited")
	p.Table(causeTable(s.Totals.Waits, summaryCauses))
	if sums := byCause(s.Totals.Waits); sums != "" && !s.Stuck {
		p.Textf("%s", sums)
	}
}

func causeTable(waits []results.WaitTotal, most int) page.Table {
	t := page.Table{Columns: []page.Column{
		page.Col("cause", page.Words), page.Col("share", page.Percent), page.Col("time", page.Duration),
		page.Col("apps", page.Count), page.Col("setting", page.Words),
	}}
	for _, wait := range first(waits, most) {
		if wait.Forever > 0 {
			t.Add(wait.Cause, nil, page.Note{Text: "for ever", Tone: page.Bad}, wait.Forever, wait.Setting)
		} else {
			t.Add(wait.Cause, wait.Share, wait.Length, wait.Apps, wait.Setting)
		}
	}
	return t
}

// RulingNote is the word for a ruling, in its tone.
func RulingNote(ruling results.Ruling) page.Note {
	tones := [...]page.Tone{results.Met: page.Good, results.CannotTell: page.Doubt, results.Missed: page.Bad}
	return page.Note{Text: ruling.String(), Tone: tones[ruling]}
}

func verdictWord(verdict results.Verdict) page.Note {
	return page.Note{Text: verdict.Word(), Tone: RulingNote(verdict.Ruling()).Tone}
}

const targetsSection = "Targets"

func addTargets(p *Page, verdicts []results.Verdict) {
	if len(verdicts) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{{Name: "target"}, {Name: "verdict"}, {Name: "measured"}}}
	for _, verdict := range verdicts {
		t.Add(verdict.Target, verdictWord(verdict), verdict.Detail())
	}
	p.Heading(targetsSection)
	p.Table(t)
}

// AddAssumptions adds the section of what was assumed, if anything was.
func AddAssumptions(p *Page, assumptions []string) {
	if len(assumptions) > 0 {
		p.Heading("Assumed")
		p.List(assumptions...)
	}
}
