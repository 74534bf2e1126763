package reports

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

const managerSection = "The ResourceManager's own load"

var partNames = map[string]string{
	"node_rpc": "handlers for nodes", "am_rpc": "handlers for AMs", "client_rpc": "handlers for users", "admin_rpc": "handlers for the administrator",
	"node_readers": "readers for nodes", "am_readers": "readers for AMs", "client_readers": "readers for users", "admin_readers": "readers for the administrator",
	"dispatcher": "dispatcher", "scheduler": "scheduler's thread",
}

// managerNotes say where the ResourceManager becomes the bottleneck, if its work has a cost.
func managerNotes(s *results.Summary) []page.Note {
	if s.Manager == nil || s.Manager.Limit.Busy == 0 {
		return nil
	}
	limit := s.Manager.Limit
	work := fmt.Sprintf("%s busy, with %s and %s scheduling decisions a second", human.Percent(limit.Busy),
		human.Plural(int64(math.Round(limit.Nodes)), "node"), human.Count(int64(math.Round(limit.DecisionsPerSecond))))
	if s.Manager.Saturated {
		return []page.Note{{Tone: page.Bad, Text: fmt.Sprintf("At %s the ResourceManager saturated its %s: %s. More nodes than that do not schedule faster.",
			human.Duration(limit.At), partNames[limit.Part], work)}}
	}
	return []page.Note{{Text: fmt.Sprintf("At most, the ResourceManager kept its %s %s. With the same work on each node, it would saturate at about %s nodes.",
		partNames[limit.Part], work, human.Count(int64(limit.Nodes/limit.Busy)))}}
}

func addManager(p *Page, r *results.Result) {
	s, columns := &r.Summary, r.Timeline.Manager
	if s.Manager == nil {
		return
	}
	p.Heading(managerSection)
	overTime := func(title, suffix string, y page.Axis) page.Chart {
		chart := page.Lines{Title: title, StepMs: int64(s.Interval), Y: y}
		for _, part := range s.Manager.Parts {
			chart.Series = append(chart.Series, page.Series{Name: partNames[part.Part], Y: columns[part.Part+suffix]})
		}
		return chart
	}
	rate := page.Axis{Name: "decisions a second", Unit: page.Number}
	p.Charts(
		overTime("Queue lengths", "_queue_mean", page.Axis{Name: "calls or events that wait", Unit: page.Number}),
		overTime("Time busy", "_busy", page.Axis{Name: "share of the time", Unit: page.Percent}),
		page.Lines{Title: "Scheduling rate", StepMs: int64(s.Interval), Y: rate,
			Series: []page.Series{{Name: "containers granted or reserved", Y: columns["decisions_per_s"]}}},
		page.Lines{Title: "Scheduling rate by cluster size", X: page.Axis{Name: "nodes", Unit: page.Number}, Y: rate,
			Series: []page.Series{rateBySize(columns["nodes"], columns["decisions_per_s"])}},
	)
	t := page.Table{Columns: []page.Column{{Name: "part"}, page.Col("busy", page.Percent), page.Col("mean queue", page.Number), page.Col("longest queue", page.Count)}}
	for _, part := range s.Manager.Parts {
		t.Add(partNames[part.Part], part.Busy, part.QueueMean, part.QueuePeak)
	}
	p.Table(t)
	if s.Manager.Overflows > 0 {
		p.Textf("%s found the call queue full.", human.Plural(s.Manager.Overflows, "call"))
	}
}

// rateBySize has the mean rate of the intervals with each number of nodes.
func rateBySize(nodes, rates []float64) page.Series {
	sums, counts := map[float64]float64{}, map[float64]float64{}
	for t, rate := range rates {
		size := math.Round(nodes[t])
		sums[size] += rate
		counts[size]++
	}
	series := page.Series{Name: "mean rate", Style: page.Marked, X: slices.Sorted(maps.Keys(sums))}
	for _, size := range series.X {
		series.Y = append(series.Y, sums[size]/counts[size])
	}
	return series
}
