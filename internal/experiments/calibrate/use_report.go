package calibrate

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
)

const useSection = "Memory over time, by queue"

func (u *QueueUse) finding() page.Note {
	readings := human.Plural(u.Readings, "reading")
	text := fmt.Sprintf("The queues held no memory at %s.", readings)
	if u.Held.Error != nil {
		text = fmt.Sprintf("At %s of the queues, the memory that they held is off by %s", readings, human.Percent(*u.Held.Error))
		if u.Pending.Error != nil {
			text += fmt.Sprintf(", and what they still asked for by %s", human.Percent(*u.Pending.Error))
		}
		text += "."
	}
	return page.Note{Text: text, Link: page.Link{Section: useSection}}
}

func (u *QueueUse) addTo(p *page.Page) {
	p.Heading(useSection)
	t := page.Table{Columns: []page.Column{page.Col("queue", page.Words),
		page.Col("mean held", page.Memory), page.Col("simulated", page.Memory), page.Col("error", page.Percent),
		page.Col("mean pending", page.Memory), page.Col("simulated", page.Memory), page.Col("error", page.Percent)}}
	add := func(queue string, held, pending Fit) {
		t.Add(queue, held.RecordedMeanMB, held.SimulatedMeanMB, cell(held.Error), pending.RecordedMeanMB, pending.SimulatedMeanMB, cell(pending.Error))
	}
	var choices []page.Choice
	// The menu opens at the queue that adds most to the error.
	for _, q := range slices.SortedStableFunc(slices.Values(u.Queues), func(a, b QueueCurves) int { return cmp.Compare(b.Held.distanceMB, a.Held.distanceMB) }) {
		choices = append(choices, page.Choice{Name: q.Queue, Charts: []page.Chart{u.chart("Memory held", q.Held), u.chart("Memory pending", q.Pending)}})
	}
	for _, q := range u.Queues {
		add(q.Queue, q.Held.Fit, q.Pending.Fit)
	}
	add("all", u.Held, u.Pending)
	p.Table(t)
	p.Picker("Queue", choices...)
}

func (u *QueueUse) chart(title string, curves Curves) page.Chart {
	style := page.Line
	if len(u.TimesMs) < 50 {
		style = page.Marked
	}
	return page.Lines{Title: title, X: page.Axis{Name: "time", Unit: page.Duration}, Y: page.Axis{Unit: page.Memory}, Series: []page.Series{
		{Name: "recorded", Style: style, X: u.TimesMs, Y: curves.RecordedMB},
		{Name: "simulated", Style: page.Dashed, X: u.TimesMs, Y: curves.SimulatedMB},
	}}
}
