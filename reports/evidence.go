package reports

import (
	"yarnsim/internal/advice"
	"yarnsim/results"
)

// Evidence is where some time went, who held the room meanwhile, and what that calls for.
type Evidence struct {
	// Period is nil for the whole run.
	Period *results.Period `json:"period,omitempty"`
	// Subject is the id of the application that suffered most.
	Subject string `json:"suffered_most,omitempty"`
	// Parts add up to the time of the applications. Of a single one they include the wait for its upstream,
	// and PathParts then are those of all the applications on its critical path.
	Parts     []results.PartTotal `json:"parts"`
	PathParts []results.PartTotal `json:"path_parts,omitempty"`
	Holders   []results.Holder    `json:"holders"`
	Untried   []advice.Suggestion `json:"untried"`

	result    *results.Result
	period    results.Period
	apps      []*results.App // from the one that suffered most
	stretches []results.Stretch
	holders   results.Holders
}

// Examine gathers the evidence on all the applications of a result, within a period.
func Examine(r *results.Result, period results.Period) *Evidence {
	e := newEvidence(r, r.Workflows().During(r.Select(nil), period), period)
	e.gather(results.Stretches(e.apps, period))
	e.Parts = results.Parts(e.stretches)
	return e
}

// ExamineApps gathers it on the one of some applications that suffered most, and on its critical path.
func ExamineApps(r *results.Result, apps []*results.App, period results.Period) *Evidence {
	e, workflows := newEvidence(r, apps, period), r.Workflows()
	e.gather(workflows.Behind(e.apps[:1], period))
	e.Parts = workflows.OwnParts(e.apps[0], period)
	if len(e.stretches) > 1 {
		e.PathParts = results.Parts(e.stretches)
	}
	return e
}

func newEvidence(r *results.Result, apps []*results.App, period results.Period) *Evidence {
	e := &Evidence{result: r, period: period, apps: r.BySuffering(apps, period)}
	if period != results.Always {
		e.Period = new(period.Within(results.Period{To: r.Summary.End}))
	}
	if len(apps) > 0 {
		e.Subject = e.apps[0].ID
	}
	return e
}

func (e *Evidence) gather(stretches []results.Stretch) {
	const mostHolders = 100
	e.stretches = stretches
	e.holders = e.result.Holders(stretches)
	e.Holders = first(e.holders.Apps, mostHolders)
	e.Untried = (&advice.Case{Result: e.result, Stretches: stretches}).Suggestions()
}

// losses returns the parts that a change could win back.
func losses(parts []results.PartTotal) (lost []results.PartTotal) {
	for _, part := range parts {
		if results.IsLoss(part.Kind) {
			lost = append(lost, part)
		}
	}
	return lost
}

func (e *Evidence) addUntried(p *Page) {
	var items []string
	for _, suggestion := range e.Untried {
		items = append(items, suggestion.Sentence())
	}
	if len(items) > 0 {
		p.Heading("What the evidence calls for")
		p.List(items...)
	}
}

// addGaps says what a result of version 1.0.0 cannot show.
func addGaps(p *Page, s *results.Summary) {
	if !s.KeepsSpans {
		p.Textf("This result has only the totals of its waits, so it cannot show when they were, who held the room, " +
			"or where the rest of the time went. Run it again to see those.")
	}
}
