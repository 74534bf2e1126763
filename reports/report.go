package reports

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// These bounds keep a report small enough to mail and quick to open. The tables beside it are whole.
const (
	reportApps   = 30_000
	reportQueues = 2_000
	reportUses   = 2_000
)

// HTML returns the report of a run: one file that needs no network.
func HTML(r *results.Result) ([]byte, error) {
	s := &r.Summary
	p := runPage(s)
	p.Findings(findings(r)...)
	p.Figures(
		page.Figure{Label: "applications", Value: human.Count(s.Totals.Apps)},
		keyFigure("start, p95", s.Totals.Start, s.Totals.Start.P95),
		keyFigure("duration, p50", s.Totals.Duration, s.Totals.Duration.P50),
		keyFigure("duration, p95", s.Totals.Duration, s.Totals.Duration.P95),
		page.Figure{Label: "memory in use", Value: human.Percent(s.Totals.Utilisation[s.Resources[0]])},
		page.Figure{Label: "idle while work waited", Value: human.Percent(s.Totals.IdleWhileWaiting)},
	)
	addTargets(p, s.Targets)
	addStuck(p, r)
	addFailures(p, s, r.Select(nil))
	addIncidents(p, s, during(results.Always))
	addLosses(p, s)
	addCosts(p, s)
	addCriticalPaths(p, r, reportPaths, reportWorkflows)

	p.Heading("Use and backlog")
	addUse(p, r)
	p.Heading("Queues")
	addQueues(p, s, reportQueues)
	addRealUse(p, s)
	addRealUseByApp(p, r, reportUses)
	if len(s.Totals.Waits) > 0 {
		p.Heading("Why work waited")
		p.Charts(causesByQueue(s))
		p.Table(causeTable(s.Totals.Waits, 2*summaryCauses))
	}
	p.Heading("Durations")
	p.Charts(distributionsByQueue(r)...)
	waiters := longestWaiters(r)
	p.Heading("Timeline")
	p.Charts(timeline(s, waiters))
	if len(r.Timeline.Nodes) > 0 {
		p.Heading("Nodes")
		p.Charts(nodeHeat(r))
	}
	addManager(p, r)
	addApps(p, s, waiters)
	addInputs(p, s)
	return p.HTML()
}

func keyFigure(label string, d results.Distribution, ms float64) page.Figure {
	if d.Count == 0 {
		return page.Figure{Label: label, Value: "-"}
	}
	return page.Figure{Label: label, Value: human.Duration(ms)}
}

// findings is what a reader who goes no further should know.
func findings(r *results.Result) []page.Note {
	s := &r.Summary
	notes := append(outcome(s), diagnosis(r)...)
	for _, verdict := range s.Targets {
		if !verdict.Met {
			notes = append(notes, page.Note{Text: fmt.Sprintf("The target '%s' was missed: %s.", verdict.Target, verdict.Detail()), Tone: page.Bad})
		}
	}
	e := Examine(r, results.Always)
	var sentences []string
	if len(e.apps) > 0 {
		head := headlineOf(r, e.apps[0], results.Always, " suffered most")
		sentences = append(sentences, head.who+" "+head.why)
	}
	sentences = append(sentences, e.costliest(e.Parts, 3)...)
	for _, suggestion := range e.Untried {
		sentences = append(sentences, suggestion.Sentence())
	}
	for _, sentence := range append(sentences, idleSentence(s)) {
		if sentence != "" {
			notes = append(notes, page.Note{Text: sentence})
		}
	}
	if lost, ok := s.Totals.Exits["preempted"]; ok {
		notes = append(notes, page.Note{Text: fmt.Sprintf("Preemption took %s, and with them %s of all the work done.",
			human.Plural(lost.Containers, "container"), human.Percent(lost.Share))})
	}
	return notes
}

func addApps(p *Page, s *results.Summary, waiters []*results.App) {
	t := page.Table{Searchable: true, Columns: []page.Column{
		{Name: "id"}, {Name: "name"}, {Name: "queue"}, {Name: "user"}, {Name: "state"}, page.Col("submitted", page.Duration),
		page.Col("start", page.Duration), page.Col("duration", page.Duration), page.Col("slowdown", page.Ratio),
		page.Col("waited", page.Duration), {Name: "mostly for"},
	}}
	for _, a := range first(waiters, reportApps) {
		var submitted any
		if a.Submitted >= 0 {
			submitted = a.Submitted
		}
		t.Add(a.ID, fmt.Sprintf("%.80s", a.Name), a.Queue, a.User, a.State, submitted, measured(results.Start, a),
			measured(results.Duration, a), measured(results.Slowdown, a), waitCell(s, a), mainCause(a).String())
	}
	addAppTable(p, t, len(waiters))
}

func addAppTable(p *Page, t page.Table, all int) {
	p.Heading("Applications")
	if all > reportApps {
		p.Textf("These are the %s of %s that waited longest. The apps table has them all.", human.Count(reportApps), human.Count(all))
	}
	p.Table(t)
}

func addInputs(p *Page, s *results.Summary) {
	p.Heading("Inputs")
	p.List(inputLines(s)...)
	addCommand(p, s)
	addAssumptions(p, s.Assumptions)
}

func addCommand(p *Page, s *results.Summary) {
	if s.Inputs.Command != "" {
		p.Textf("This command makes it again, with yarnsim %s:", s.Version)
		p.Code(s.Inputs.Command)
	}
}

func inputLines(s *results.Summary) []string {
	in := s.Inputs.Scenario
	var lines []string
	if trace := s.Inputs.Trace; len(trace.Paths) > 0 {
		lines = append(lines, "Trace: "+human.Command(trace.Args()))
	} else if trace.Digest != "" {
		lines = append(lines, "Trace: the built-in example "+human.Command(trace.Args()))
	}
	for _, file := range [][2]string{{"Configuration", in.Conf}, {"Nodes", in.Cluster}, {"Events", in.Events}} {
		if file[1] != "" {
			lines = append(lines, file[0]+": "+file[1])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(in.Properties)) {
		lines = append(lines, "Set: "+key+"="+in.Properties[key])
	}
	return append(lines, fmt.Sprintf("Seed: %d", s.Seed))
}
