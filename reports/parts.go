package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/advice"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file shows where the time went.

const (
	partRows = 12
	// leastPart is the share of the lost time below which a part gets no sentence.
	leastPart = 0.02
)

// addParts has rows that add up to the whole.
func addParts(p *Page, heading string, parts []results.PartTotal) {
	if len(parts) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{{Name: "part"}, page.Col("time", page.Duration), page.Col("share", page.Percent), {Name: "setting"}}}
	var all, rest sim.Time
	for i := range parts {
		all += parts[i].Length
		if i < partRows {
			t.Add(partName(&parts[i]), parts[i].Length, parts[i].Share, parts[i].Setting)
		} else {
			rest += parts[i].Length
		}
	}
	if rest > 0 {
		t.Add(human.Plural(len(parts)-partRows, "smaller part"), rest, float64(rest)/float64(all), "")
	}
	t.Add("all", all, 1.0, "")
	p.Heading(heading)
	p.Table(t)
}

// costliest has a few sentences for each of the parts that cost the most, with the numbers of its worst case.
func (e *Evidence) costliest(parts []results.PartTotal, most int) (items []string) {
	said := map[string]bool{}
	for _, part := range costliestParts(parts, most) {
		text := e.partSentences(part)
		if root := rootOf(e.result, part); !said[root] {
			said[root] = true
			text += root
		}
		items = append(items, text)
	}
	return items
}

// delays returns the losses, and launching too if that was slow.
func delays(parts []results.PartTotal) []results.PartTotal {
	return slices.DeleteFunc(slices.Clone(parts), func(part results.PartTotal) bool { return !results.IsLoss(part.Kind) && !advice.IsSlowLaunch(&part) })
}

func costliestParts(parts []results.PartTotal, most int) (costliest []*results.PartTotal) {
	lost := first(delays(parts), most)
	for i := range lost {
		if part := &lost[i]; i == 0 || float64(part.Length) >= leastPart*float64(lost[0].Length) && part.Cause != model.Heartbeat {
			costliest = append(costliest, part)
		}
	}
	return costliest
}

func (e *Evidence) partSentences(part *results.PartTotal) string {
	s := &e.result.Summary
	what := didPart(part, e.result)
	if part.Kind == model.Waiting {
		what += " (" + part.Cause.String() + ")"
	}
	if s.KeepsSpans {
		what += ", " + between(part.Period, s)
	}
	numbers := ""
	if wait := part.Worst.WaitBehind(part.Cause, part.Setting); wait != nil {
		numbers = deciding(wait, s.CountedResources(), "it")
	}
	text := fmt.Sprintf("For %s %s %s%s.", human.Duration(part.Length), label(part.Worst), what, numbers)
	if len(part.Apps) > 1 {
		text = fmt.Sprintf("For %s in all, %s %s. The worst hit was %s, for %s%s.", human.Duration(part.Length),
			human.Plural(len(part.Apps), "application"), what, label(part.Worst), human.Duration(part.WorstLength), numbers)
	}
	return text + alsoSentence(part) + idlePartitions(e.result, part, e.period)
}

// alsoSentence says where several limits bind, so that relieving one alone lets nothing through.
func alsoSentence(part *results.PartTotal) string {
	const notable = 0.2
	if len(part.Also) == 0 || float64(part.Also[0].Length) < notable*float64(part.Length) {
		return ""
	}
	also := &part.Also[0]
	share := human.Percent(float64(also.Length) / float64(part.Length))
	switch {
	case also.Cause == model.NoCause:
		return fmt.Sprintf(" For %s of that time %s held tasks back too.", share, also.Setting)
	case part.Cause.IsLackOfRoom():
		return fmt.Sprintf(" For %s of that time %s was reached too, but a higher limit would have found no room.", share, waitedFor(also.Cause.String(), also.Queue))
	default:
		return fmt.Sprintf(" For %s of that time %s refused it too (%s), so both must give.", share, waitedFor(also.Cause.String(), also.Queue), also.Setting)
	}
}

// idlePartitions keeps a full partition from passing for a full cluster.
func idlePartitions(r *results.Result, part *results.PartTotal, period results.Period) string {
	if !part.Cause.IsLackOfRoom() {
		return ""
	}
	const most = 3
	var clauses []string
	for _, idle := range first(advice.IdlePartitions(r, results.Stretches(part.Apps, period), part.Partition), most) {
		clauses = append(clauses, fmt.Sprintf("%s stood idle, with %s of its %s in use", partitionName(idle.Name), human.Memory(idle.HeldMB), human.Memory(idle.MemoryMB)))
	}
	if len(clauses) == 0 {
		return ""
	}
	return fmt.Sprintf(" Only %s was full: %s.", partitionName(part.Partition), strings.Join(clauses, "; "))
}

func partitionName(label string) string {
	if subCluster, own := model.SplitPartition(label); subCluster != "" {
		return partitionOf(subCluster, own)
	}
	if label == "" {
		return "the default partition"
	}
	return "the partition " + label
}
