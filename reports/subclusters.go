package reports

import (
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

// addSubClusters has a row for each sub-cluster of a federation. The figures of applications are of those whose home it is.
func addSubClusters(p *Page, s *results.Summary) {
	if len(s.SubClusters) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{
		page.Col("sub-cluster", page.Words), page.Col("nodes", page.Count), page.Col("apps", page.Count), page.Col("incomplete", page.Count),
		page.Col("start p95", page.Duration), page.Col("duration p95", page.Duration), page.Col("memory", page.Percent), page.Col("containers", page.Count),
	}}
	hasGuests := slices.ContainsFunc(s.SubClusters, func(c results.SubClusterSummary) bool { return c.Guests > 0 })
	if hasGuests {
		t.Columns = append(t.Columns, page.Col("for other homes", page.Count))
	}
	var absences []string
	for _, c := range first(s.SubClusters, summaryQueues) {
		row := []any{c.Name, c.Nodes, c.Apps, c.Incomplete(), figure(c.Start, c.Start.P95), figure(c.Duration, c.Duration.P95), c.Utilisation, c.Granted}
		if hasGuests {
			row = append(row, c.Guests)
		}
		t.Add(row...)
		if c.Inactive > 0 {
			absences = append(absences, c.Name+" for "+human.Duration(c.Inactive))
		}
	}
	p.Heading("Sub-clusters")
	p.Table(t)
	if len(s.SubClusters) > summaryQueues {
		p.Textf("These are the first %d of %s; --json has them all.", summaryQueues, human.Count(len(s.SubClusters)))
	}
	if len(absences) > 0 {
		p.Textf("The router left out %s.", human.List(absences))
	}
}

func addSubClusterCharts(p *Page, r *results.Result) {
	if len(r.Timeline.SubClusters) == 0 {
		return
	}
	step := int64(r.Summary.Interval)
	used := page.Lines{Title: "Memory in use, by sub-cluster", StepMs: step, Y: page.Axis{Name: "share of its memory", Unit: page.Percent}}
	pending := page.Lines{Title: "Memory asked for, by sub-cluster", StepMs: step, Y: page.Axis{Name: "memory", Unit: page.Memory}}
	for _, c := range first(r.Timeline.SubClusters, summaryQueues) {
		shares := make([]float64, len(c.UsedMB))
		for t, memory := range c.MemoryMB {
			shares[t] = c.UsedMB[t] / memory // without nodes that is NaN, which is a gap
		}
		used.Series = append(used.Series, page.Series{Name: c.Name, Y: shares})
		pending.Series = append(pending.Series, page.Series{Name: c.Name, Y: c.PendingMB})
	}
	p.Charts(used, pending)
}

func homeSentence(a *results.App) string {
	if a.SubCluster == "" {
		return ""
	}
	return " Its home is the sub-cluster " + a.SubCluster + "."
}

// inSubCluster ends the name of a wait.
func inSubCluster(partition string) string {
	if subCluster, _ := model.SplitPartition(partition); subCluster != "" {
		return " in " + subCluster
	}
	return ""
}

func partitionOf(subCluster, label string) string {
	if label == "" {
		return "the sub-cluster " + subCluster
	}
	return "the partition " + label + " of the sub-cluster " + subCluster
}
