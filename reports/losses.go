package reports

import (
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

func addLosses(p *Page, s *results.Summary) {
	if len(s.Losses) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{
		{Name: "fault"}, page.Col("containers", page.Count), page.Col("GiB-hours", page.Number), page.Col("vcore-hours", page.Number),
	}}
	for _, loss := range s.Losses {
		t.Add(loss.Fault, loss.Containers, hours(loss.MemoryMBMs)/1024, hours(loss.VCoreMs))
	}
	p.Heading("Work lost to failures")
	p.Table(t)
}
