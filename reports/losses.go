package reports

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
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

// addIncidents says of the faults that keep accepts when they struck, when they were noticed, and whom they hit.
func addIncidents(p *Page, s *results.Summary, keep func(*results.Incident) bool) {
	const mostIncidents = 10
	var items []string
	for i := range s.Incidents {
		if incident := &s.Incidents[i]; keep(incident) {
			items = append(items, incidentSentence(incident, s))
		}
	}
	if len(items) == 0 {
		return
	}
	p.Heading("Faults")
	p.List(first(items, mostIncidents)...)
	if more := len(items) - mostIncidents; more > 0 {
		p.Textf("And %s more, in summary.json.", human.Count(more))
	}
}

func incidentSentence(incident *results.Incident, s *results.Summary) string {
	const named = 3
	what := incident.Action
	if incident.Target != "" {
		what += " of " + incident.Target
	}
	if incident.Nodes > 1 {
		what += " (" + human.Plural(incident.Nodes, "node") + ")"
	}
	text := fmt.Sprintf("The %s struck at %s, and was noticed at %s.", what, moment(incident.Struck, s), shortMoment(incident.Noticed, s))
	if incident.Containers == 0 {
		return text + " It cost no container."
	}
	names := slices.Clone(first(incident.Apps, named))
	if more := incident.AppsHit - len(names); more > 0 {
		names = append(names, human.Count(more)+" more")
	}
	return fmt.Sprintf("%s It cost %s, of %s.", text, human.Plural(incident.Containers, "container"), human.List(names))
}

func during(period results.Period) func(*results.Incident) bool {
	return func(incident *results.Incident) bool {
		return incident.Struck < period.To && incident.Noticed >= period.From
	}
}
