package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// The sections that the front end adds to a run's page, for links to lead to.
const (
	useSection     = "Use and backlog"
	timeSection    = "Where the time went"
	eventsSection  = "Faults, scaling and refreshes"
	appsSection    = "Applications"
	holdersSection = "Who held the room"
)

const foundParts, foundFaults = 3, 2

// findings is what a reader who goes no further should know: who suffered most, what to change, and then how the run ended.
func findings(e *Evidence, tried *results.Advice) []page.Note {
	r, s := e.result, &e.result.Summary
	var notes []page.Note
	ending := e.outcomeFindings()
	if s.Stuck { // which matters more than all else
		notes, ending = ending[:1:1], ending[1:]
	}
	if len(e.apps) > 0 {
		head := headlineOf(r, e.apps[0], e.period, " suffered most")
		notes = append(notes, page.Note{Text: strings.TrimSpace(head.who + " " + head.why), Link: page.Link{App: e.Subject}})
	}
	notes = append(notes, leadingTo(stuckSection, diagnosis(r))...)
	if tried != nil {
		notes = slices.Concat(notes, trialFindings(tried), drift(tried))
	} else {
		notes = append(notes, e.untriedFindings()...)
	}
	notes = append(notes, ending...)
	for _, verdict := range s.Targets {
		if verdict.CannotTell {
			notes = append(notes, page.Note{Tone: page.Doubt, Text: untoldSentence(verdict), Link: page.Link{Section: targetsSection}})
		} else if !verdict.Met {
			notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("The target '%s' was missed: %s.", verdict.Target, verdict.Detail()),
				Link: page.Link{Section: targetsSection}})
		}
	}
	notes = append(notes, faultFindings(s, notes)...)
	for _, part := range costliestParts(e.Parts, foundParts) {
		notes = append(notes, page.Note{Text: e.partSentences(part), Link: linkTo(timeSection, part.Period, s)})
	}
	if idle := idleSentence(s); idle != "" {
		notes = append(notes, page.Note{Text: idle, Link: page.Link{Section: useSection}})
	}
	if lost, ok := s.Totals.Exits["preempted"]; ok {
		notes = append(notes, page.Note{Link: page.Link{Section: timeSection}, Text: fmt.Sprintf("Preemption took %s, and with them %s of all the work done.",
			human.Plural(lost.Containers, "container"), human.Percent(lost.Share))})
	}
	return notes
}

// linkTo leaves out the period where the result cannot tell one.
func linkTo(section string, period results.Period, s *results.Summary) page.Link {
	if !s.KeepsSpans {
		return page.Link{Section: section}
	}
	return page.Link{Section: section, FromMs: int64(max(0, period.From)), ToMs: int64(min(period.To, s.End))}
}

func leadingTo(section string, notes []page.Note) []page.Note {
	for i := range notes {
		notes[i].Link.Section = section
	}
	return notes
}

// untriedFindings say what each remedy is meant for, and lead there.
func (e *Evidence) untriedFindings() (notes []page.Note) {
	for _, suggestion := range e.Untried {
		note := page.Note{Text: suggestion.Sentence(), Link: page.Link{Queue: suggestion.Queue, Section: holdersSection}}
		if len(suggestion.Changes) > 0 {
			note.Remedy = new(Remedy(suggestion.Changes))
		}
		if part := suggestion.Part; part != nil {
			note.Link = linkTo(timeSection, part.Period, &e.result.Summary)
			note.Link.Queue = part.Worst.Queue
			note.Text += fmt.Sprintf(" It is meant for the %s in which %s in %s %s.", human.Duration(part.Length),
				human.Plural(len(part.Apps), "application"), cmp.Or(part.Worst.Queue, "no queue"), didPart(part, e.result))
		} else if at := slices.IndexFunc(suggestion.Apps, e.result.HasFailed); at >= 0 {
			note.Link = page.Link{App: suggestion.Apps[at].ID}
			note.Text += " It is meant for " + label(suggestion.Apps[at]) + ", which did not complete."
		}
		notes = append(notes, note)
	}
	return notes
}

func trialFindings(a *results.Advice) []page.Note {
	if len(a.Trials) == 0 {
		return []page.Note{{Text: noHelp(a)}}
	}
	best, link := &a.Trials[0], page.Link{Section: triedSection}
	if !best.Helps {
		return []page.Note{{Text: noHelp(a), Link: link}}
	}
	text := fmt.Sprintf("Best of %s: change %s.", human.Plural(a.Tried, "trial"), inWords(best.Changes))
	for i, was := range a.Before.Summaries[0].Targets {
		if is := best.After.Summaries[0].Targets[i]; !was.Met && was.Value != nil && is.Value != nil {
			which := "figure"
			if was.Burstiest != nil {
				which = "worse figure"
			}
			text += fmt.Sprintf(" For '%s' the %s goes from %s to %s.", was.Target, which, was.Measure.Format(*was.Value), is.Measure.Format(*is.Value))
		}
	}
	if effect := shiftNote(best.Effect); effect.Tone != "" {
		text += fmt.Sprintf(" The effect on the mean duration of %s: %s.", cmp.Or(a.Focus, "all applications"), effect.Text)
	}
	return []page.Note{{Tone: page.Good, Link: link, Text: text + " " + payer(&a.Before, &best.After) + remaining(a, best)}}
}

// outcomeFindings has the note on deadlines lead to the application that missed its own by the most.
func (e *Evidence) outcomeFindings() []page.Note {
	notes := outcome(&e.result.Summary)
	if at := slices.IndexFunc(notes, func(note page.Note) bool { return note.Text == lateSentence(&e.result.Summary.Totals) }); at >= 0 {
		notes[at].Link = page.Link{App: idOf(e.latest())}
	}
	return notes
}

// latest returns the application that missed its deadline by the most, or nil.
func (e *Evidence) latest() (latest *results.App) {
	var most float64
	for _, a := range e.result.Select(nil) {
		if late, _ := results.Lateness.Of(a); late > most {
			latest, most = a, late
		}
	}
	return latest
}

// faultFindings has those that cost the most, unless an earlier finding has told of them.
func faultFindings(s *results.Summary, earlier []page.Note) (notes []page.Note) {
	faults := slices.Clone(s.Incidents)
	slices.SortStableFunc(faults, func(a, b results.Incident) int { return cmp.Compare(b.Containers, a.Containers) })
	for _, fault := range first(faults, foundFaults) {
		text := incidentSentence(&fault, s)
		if fault.Containers > 0 && !slices.ContainsFunc(earlier, func(note page.Note) bool { return strings.Contains(note.Text, text) }) {
			around := max(fault.Noticed-fault.Struck, min(15*sim.Minute, s.End/10))
			notes = append(notes, page.Note{Text: text, Link: linkTo(eventsSection, results.Period{From: fault.Struck - around, To: fault.Noticed + around}, s)})
		}
	}
	return notes
}

// named returns the ids of the applications that the findings lead to, which even the largest report must have.
func (e *Evidence) named() (ids []string) {
	if len(e.apps) > 0 {
		path := e.result.Workflows().Behind(e.apps[:1], e.period)
		for _, stretch := range first(path, pathRows) {
			ids = append(ids, stretch.App.ID)
		}
		for _, holder := range first(e.result.Holders(path).Apps, holderRows) {
			ids = append(ids, holder.ID)
		}
	}
	for _, part := range costliestParts(e.Parts, foundParts) {
		ids = append(ids, part.Worst.ID)
	}
	ids = append(ids, idOf(e.latest()))
	for _, fault := range e.result.Summary.Incidents {
		ids = append(ids, fault.Apps...)
	}
	return ids
}
