package advice

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// A Suggestion is a remedy that has not been tried.
type Suggestion struct {
	Setting string `json:"setting"`
	Text    string `json:"text"` // such as "raise root.etl maxRunningApps from 2"
	// These are its weightiest evidence: a part of one queue's time, or else some applications, or else a queue.
	Part  *results.PartTotal `json:"-"`
	Apps  []*results.App     `json:"-"`
	Queue string             `json:"-"`
	// Changes give it the value that a trial would begin with.
	Changes []results.Change `json:"-"`
}

// Suggestions returns the few remedies for which the evidence is plain, the most promising first.
func (c *Case) Suggestions() []Suggestion {
	const (
		most      = 4
		leastSure = 0.01 // of all the time
		leastPart = 0.1  // of the time that was lost, and of the first one's evidence
	)
	c = c.ofTheStuck()
	levers := c.leversOfClues()
	slices.SortStableFunc(levers, func(a, b *Lever) int { return cmp.Compare(b.Sure, a.Sure) })
	suggestions := c.moreDisk()
	var said []*Lever
	for _, lever := range levers {
		if len(said) == most || lever.Sure < max(leastSure, leastPart*c.lost/c.total, leastPart*levers[0].Sure) {
			break
		}
		if !slices.ContainsFunc(said, lever.Overlaps) {
			said = append(said, lever)
			suggestions = append(suggestions, Suggestion{Setting: lever.Setting, Text: lever.inWords(),
				Part: lever.clue.part, Apps: lever.clue.apps, Queue: lever.clue.queue, Changes: lever.At(lever.Values[lever.Probe()])})
		}
	}
	return suggestions
}

// ofTheStuck narrows a case to the applications that do not complete, if some of them wait for ever. What only speeds up the others is then beside the point.
func (c *Case) ofTheStuck() *Case {
	failed := slices.DeleteFunc(slices.Clone(c.Stretches), func(s results.Stretch) bool { return !c.Result.HasFailed(s.App) })
	if !slices.ContainsFunc(failed, func(s results.Stretch) bool { return s.App.OpenWait() != nil }) {
		return c
	}
	return &Case{Result: c.Result, Stretches: failed, Workload: c.Workload}
}

// moreDisk has the suggestion for nodes that full disks took out of service, which is no setting's to mend.
func (c *Case) moreDisk() []Suggestion {
	for _, found := range c.clues {
		if found.part != nil && found.weight >= leastWeight && HasFullDisks(c.Result, found.part) {
			return []Suggestion{{Setting: results.NodesSetting, Text: "add nodes, or give them larger disks", Part: found.part, Apps: found.apps, Queue: found.queue}}
		}
	}
	return []Suggestion{}
}

// Sentence gives the suggestion, and says that no run has tested it.
func (s Suggestion) Sentence() string {
	return strings.TrimSpace("Not tried: " + s.Text + ". " + standsFor[s.Setting])
}

func (l *Lever) inWords() string {
	changes := l.At(l.Values[l.Probe()])
	own := changes[0]
	text := "set " + own.Setting + " to " + own.To
	switch {
	case !isAmount(own.To):
	case sizeOf(own.From) > 0 && sizeOf(own.To) > sizeOf(own.From):
		text = "raise " + own.Setting + " from " + own.From
	case sizeOf(own.From) > 0:
		text = "lower " + own.Setting + " from " + own.From
	case rises(strings.Fields(l.remedy.values)):
		text = "raise " + own.Setting
	}
	var others []string
	for _, change := range changes[1:] {
		if change.Scope == own.Scope {
			others = append(others, change.Setting+"="+change.To)
		}
	}
	if len(others) > 0 && l.remedy.changes == nil {
		text += ", with " + human.List(others)
	}
	if len(l.scopes) > 0 && !strings.HasPrefix(own.Scope, "type=") {
		text += ", for " + human.List(l.scopes)
	}
	return text
}
