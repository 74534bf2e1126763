package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// A headline is the start of an explanation: who suffered and when, then why and because of whom.
type headline struct{ who, why string }

// headlineOf takes the words that follow the application's name, such as " suffered most".
func headlineOf(r *results.Result, a *results.App, period results.Period, rank string) headline {
	s := &r.Summary
	path := r.Workflows().Behind([]*results.App{a}, period)
	parts := results.Parts(path)
	lost, delayed := losses(parts), delays(parts)
	isSlowToLaunch := len(delayed) > 0 && delayed[0].Kind == model.Launching
	phrases := suffering(r, a, path, lost, period)
	if isSlowToLaunch && !r.HasFailed(a) {
		phrases[len(phrases)-1] = "spent " + human.Duration(delayed[0].Length) + " on launching containers" // in place of its smaller losses
	}
	h := headline{who: label(a) + rank + ": it " + strings.Join(phrases, ", and ") + "."}
	switch {
	case a.Submitted == sim.Never:
		h.why = neverSubmitted(a, s)
	case r.HasFailed(a) && a.Diagnostics != "":
		h.why = "The cause: " + strings.TrimRight(a.Diagnostics, ". \n") + "."
	case s.Stuck && a.OpenWait() != nil:
		h.why = "It " + waitSentence(a.OpenWait(), s) + "." + rootOfWait(r, a, parts) + becauseOfWhom(r, path)
	case isSlowToLaunch:
		h.why = "That was " + human.Percent(delayed[0].Share) + " of its time." + rootOf(r, &delayed[0])
	case len(lost) > 0:
		h.why = whyLost(r, a, lost, path, period)
	}
	return h
}

// suffering returns phrases that follow "it".
func suffering(r *results.Result, a *results.App, path []results.Stretch, lost []results.PartTotal, period results.Period) (phrases []string) {
	s := &r.Summary
	switch late, _ := results.Lateness.Of(a); {
	case a.Submitted == sim.Never:
		return []string{"was never submitted"}
	case r.HasFailed(a) && a.Ended() && a.Finished < period.To:
		return []string{endVerb(a) + " at " + moment(a.Finished, s)}
	case r.HasFailed(a) && !a.Ended():
		return []string{"can never finish", "was submitted at " + moment(a.Submitted, s)}
	case late > 0:
		phrases = append(phrases, "missed its deadline by "+human.Duration(late))
	case len(r.Missing([]*results.App{a})) > 0:
		phrases = append(phrases, "missed a target")
	}
	if len(lost) == 0 {
		return append(phrases, "lost no time")
	}
	var length sim.Time
	for i := range lost {
		length += lost[i].Length
	}
	phrase := "lost " + human.Duration(length)
	if len(path) > 1 {
		phrase += " along its workflow"
	}
	if s.KeepsSpans {
		whole := lost[0].Period
		for i := range lost {
			if lost[i].Length >= lost[0].Length/2 {
				whole = results.Period{From: min(whole.From, lost[i].Period.From), To: max(whole.To, lost[i].Period.To)}
			}
		}
		phrase += ", mostly in the time " + between(whole, s)
	}
	return append(phrases, phrase)
}

// whyLost gives the largest loss. Holders belong to a wait, so where that loss is none, the longest wait comes before them.
func whyLost(r *results.Result, a *results.App, lost []results.PartTotal, path []results.Stretch, period results.Period) string {
	text, whom := mostly(r, a, &lost[0])+rootOf(r, &lost[0])+idlePartitions(r, &lost[0], period), becauseOfWhom(r, path)
	if kind := lost[0].Kind; kind == model.Unnoticed || kind == model.Redone {
		hit := func(i results.Incident) bool {
			return i.Struck <= lost[0].Period.To && slices.Contains(i.Apps, lost[0].Worst.ID)
		}
		if at := slices.IndexFunc(r.Summary.Incidents, hit); at >= 0 {
			return text + " " + incidentSentence(&r.Summary.Incidents[at], &r.Summary)
		}
	}
	blamed := slices.IndexFunc(lost, func(part results.PartTotal) bool { return part.Cause.IsLackOfRoom() || part.Cause.IsLimit() })
	if whom != "" && blamed > 0 {
		text += " " + mostly(r, a, &lost[blamed])
	}
	return text + whom
}

func mostly(r *results.Result, a *results.App, part *results.PartTotal) string {
	subject := "it"
	if len(part.Apps) > 1 {
		subject = label(part.Worst) + " and " + human.Count(len(part.Apps)-1) + " more"
	} else if part.Worst != a {
		subject = label(part.Worst)
	}
	return fmt.Sprintf("For %s %s %s%s.", human.Duration(part.Length), subject, didPart(part, r), meanwhile(part))
}

// becauseOfWhom is a sentence with a blank before it, or "" if nothing that others held was waited for.
func becauseOfWhom(r *results.Result, path []results.Stretch) string {
	const notable = 0.25
	var lost sim.Time
	for _, stretch := range path {
		lost += stretch.Lost()
	}
	holders := r.Holders(path)
	switch {
	case holders.Own == 0 && len(holders.Apps) == 0, float64(holders.Waited) < notable*float64(lost):
		return ""
	case len(holders.Apps) == 0 || holders.Own > 3*holders.Apps[0].Share && holders.Own > 0.5:
		own := " It held %s of that room itself%s."
		if len(path) > 1 {
			own = " The application that waited held %s of that room itself%s."
		}
		return fmt.Sprintf(own, human.Percent(holders.Own), idleClause(holders.OwnIdle/holders.Own))
	}
	top := &holders.Apps[0]
	text := fmt.Sprintf(" %s held %s of the room that was lacking, up to %s at %s%s", label(top.App), human.Percent(top.Share),
		human.Memory(top.PeakMB), shortMoment(top.PeakAt, &r.Summary), idleClause(top.Idle))
	if top.Share < notable/2 {
		text = fmt.Sprintf(" %s shared the room that was lacking, and %s held the most, with %s",
			human.Plural(len(holders.Apps), "application"), label(top.App), human.Percent(top.Share))
	}
	if holders.AMs >= notable {
		text += fmt.Sprintf("; AMs held %s of that room", human.Percent(holders.AMs))
	}
	return text + "."
}

func idleClause(share float64) string {
	if share < 0.25 {
		return ""
	}
	return ", " + human.Percent(share) + " of it idle"
}
