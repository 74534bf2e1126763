package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// The sections that the front end adds to a run's page, for links to lead to.
const (
	useSection    = "Use and backlog"
	timeSection   = "Where the time went"
	eventsSection = "Faults, scaling and refreshes"
	appsSection   = "Applications"
)

const foundParts, foundFaults = 3, 2

// findings is what a reader who goes no further should know: who suffered most, what to change, and then how the run ended.
func findings(e *Evidence, tried *results.Advice) []page.Note {
	r, s := e.result, &e.result.Summary
	var notes []page.Note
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
	notes = append(notes, outcome(s)...)
	for _, verdict := range s.Targets {
		if !verdict.Met {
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

// untriedFindings lead to the time behind their setting, if a part has it.
func (e *Evidence) untriedFindings() (notes []page.Note) {
	for _, suggestion := range e.Untried {
		link := page.Link{Section: timeSection}
		if at := slices.IndexFunc(e.Parts, func(part results.PartTotal) bool { return part.Setting == suggestion.Setting }); at >= 0 {
			link = linkTo(timeSection, e.Parts[at].Period, &e.result.Summary)
		}
		notes = append(notes, page.Note{Text: suggestion.Sentence(), Link: link})
	}
	return notes
}

func trialFindings(a *results.Advice) []page.Note {
	if len(a.Trials) == 0 {
		return []page.Note{{Text: noHelp(a)}}
	} else if !a.Trials[0].Helps {
		return []page.Note{{Text: noHelp(a), Link: page.Link{Section: triedSection}}}
	}
	best := &a.Trials[0]
	whom := cmp.Or(a.Focus, "the applications")
	return []page.Note{{Tone: page.Good, Link: page.Link{Section: triedSection}, Text: fmt.Sprintf("Best of %s: change %s. The effect on %s: %s. %s%s",
		human.Plural(a.Tried, "trial"), inWords(best.Changes), whom, shiftNote(best.Effect).Text, payer(&a.Before, &best.After), remaining(a, best))}}
}

// faultFindings has those that cost the most, unless an earlier finding has told of them.
func faultFindings(s *results.Summary, earlier []page.Note) (notes []page.Note) {
	faults := slices.Clone(s.Incidents)
	slices.SortStableFunc(faults, func(a, b results.Incident) int { return cmp.Compare(b.Containers, a.Containers) })
	for _, fault := range first(faults, foundFaults) {
		text := incidentSentence(&fault, s)
		if fault.Containers > 0 && !slices.ContainsFunc(earlier, func(note page.Note) bool { return strings.Contains(note.Text, text) }) {
			around := max(fault.Noticed-fault.Struck, s.End/20)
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
	for _, fault := range e.result.Summary.Incidents {
		ids = append(ids, fault.Apps...)
	}
	return ids
}
