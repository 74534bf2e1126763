package plan

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

// Today is how the cluster that was given fares, with the same nodes lost as every other size.
type Today struct {
	Nodes       int     `json:"nodes"`
	CostPerHour float64 `json:"cost_per_hour,omitempty"`
	Met         bool    `json:"met"`
	CannotTell  bool    `json:"cannot_tell,omitempty"`
	point       runs.Point
	memoryMB    int64
}

// today returns nil if the inputs do not say how many nodes there are.
func (p *planner) today() (*Today, error) {
	cluster, err := p.Inputs.Resolve(p.Workload)
	if err != nil || cluster.CountAssumed {
		return nil, err
	}
	t := &Today{Nodes: len(cluster.Nodes), CostPerHour: costPerHour(cluster, 0), memoryMB: cluster.MemoryMB()}
	if p.Shapes == "" {
		t.point = slices.Clone(p.answer.chosen.points[t.Nodes])
	}
	t.point, err = p.judge("today's nodes", t.point, probe{shape: shape{inputs: p.Inputs}, nodes: t.Nodes, load: 1})
	t.Met, t.CannotTell = t.point.Met(), t.point.Ruling() == results.CannotTell
	if chosen := p.answer.chosen; p.Shapes == "" && chosen.points[t.Nodes] != nil {
		chosen.points[t.Nodes] = t.point
		chosen.Tried[slices.IndexFunc(chosen.Tried, func(s Size) bool { return s.Nodes == t.Nodes })] = sizeOf(t.Nodes, t.point)
	}
	return t, err
}

// todayFinding sets the answer against today's cluster.
func (a *Answer) todayFinding() page.Note {
	t := a.Today
	text := "Today's cluster of " + human.Plural(t.Nodes, "node") + " " + t.fares()
	if t.CostPerHour > 0 {
		text += fmt.Sprintf(", at a cost of %s an hour", human.Number(t.CostPerHour))
	}
	note := page.Note{Text: text + ".", Link: page.Link{Section: sizesSection}}
	if !t.Met {
		note.Tone = reports.RulingNote(t.point.Ruling()).Tone
	}
	if a.Nodes == nil {
		return note
	}
	against := difference(*a.Nodes - t.Nodes)
	if a.Shape != "" {
		against += fmt.Sprintf(", with %s against %s", human.Memory(a.chosen.memoryMB), human.Memory(t.memoryMB))
	}
	note.Text = "That is " + against + ". " + note.Text
	return note
}

func difference(more int) string {
	switch {
	case more > 0:
		return human.Plural(more, "more node") + " than today"
	case more < 0:
		return human.Plural(-more, "fewer node") + " than today"
	default:
		return "as many nodes as today"
	}
}

func (t *Today) fares() string {
	if t.Met {
		return "meets every target"
	}
	if at := slices.IndexFunc(t.point, func(row runs.Row) bool { return row.Error != "" }); at >= 0 {
		return "cannot run it: " + strings.TrimRight(t.point[at].Error, ".")
	}
	var misses []string
	for _, verdicts := range t.point.Verdicts() {
		if verdict := results.Overall(verdicts); verdict.Ruling() == t.point.Ruling() {
			misses = append(misses, fmt.Sprintf("'%s', with %s", verdict.Target, verdict.Detail()))
		}
	}
	if t.CannotTell {
		return "may miss " + strings.Join(misses, "; and ")
	}
	return "misses " + strings.Join(misses, "; and ")
}
