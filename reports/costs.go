package reports

import (
	"cmp"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

func addCosts(p *Page, s *results.Summary) {
	if s.Cluster.Cost == 0 {
		return
	}
	groups := page.Table{Columns: []page.Column{{Name: "group"}, page.Col("nodes started", page.Count), page.Col("node-hours", page.Number), page.Col("cost", page.Number)}}
	for _, group := range s.Cluster.Groups {
		groups.Add(cmp.Or(group.Group, "single nodes"), group.Nodes, group.NodeHours, group.Cost)
	}
	if len(groups.Rows) > 1 {
		groups.Add("all", nil, nil, s.Cluster.Cost)
	}
	queues := page.Table{Columns: []page.Column{{Name: "memory held by"}, page.Col("cost", page.Number), page.Col("share", page.Percent)}}
	dearest := slices.DeleteFunc(slices.Clone(s.Queues), func(q results.QueueSummary) bool { return !q.Leaf || q.Apps == 0 && q.Cost == 0 })
	slices.SortStableFunc(dearest, func(a, b results.QueueSummary) int { return cmp.Compare(b.Cost, a.Cost) })
	others := s.Totals.Cost
	for _, q := range first(dearest, summaryQueues) {
		queues.Add(q.Queue, q.Cost, q.Cost/s.Cluster.Cost)
		others -= q.Cost
	}
	if more := len(dearest) - summaryQueues; more > 0 {
		queues.Add(human.Plural(more, "more queue"), others, others/s.Cluster.Cost)
	}
	rest, unused := "nobody", s.Cluster.Cost-s.Totals.Cost
	if s.MeasureFrom > 0 && s.Uncounted == 0 { // a stored result whose queues did not pay for their warm-up
		rest = "nobody, or the warm-up"
	}
	queues.Add(rest, unused, unused/s.Cluster.Cost)
	p.Heading("Cost")
	p.Table(groups)
	p.Table(queues)
}
