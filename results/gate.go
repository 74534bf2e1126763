package results

import (
	"fmt"
	"slices"
)

// A Gate holds each queue of a comparison to how it fares in the first scenario.
type Gate struct {
	// Share is by how much a queue may get worse.
	Share  float64 `json:"no_worse_than"`
	Passed bool    `json:"passed"`
	// Setbacks has each figure that is worse by more than that, also if chance may be why.
	Setbacks []Setback `json:"setbacks"`
}

// A Setback is a figure of a queue's durations that a scenario makes worse. The queue is that of the first scenario.
type Setback struct {
	Scenario string `json:"scenario"`
	Figure   string `json:"figure"` // "mean" or "p95"
	// InBursts says that it is of the burstiest workload that fits the totals.
	InBursts bool `json:"in_bursts,omitempty"`
	Shift
	// Fails is false where chance may be why.
	Fails bool `json:"fails"`
}

// HoldQueues sets the Gate. A queue fails it by applications that no longer complete, or by a mean or a 95th percentile
// of its durations that is over the first scenario's by more than a share and a second. Under seeds that must hold with
// 95% confidence. Over drawn days or traces the mean decides, since a harm on some of them only is no chance.
func (c *Comparison) HoldQueues(share float64) error {
	c.Gate = &Gate{Share: share, Setbacks: []Setback{}}
	first := &c.Runs[0]
	for i := range c.Runs[1:] {
		other := &c.Runs[i+1]
		for _, figure := range []string{"mean", "p95"} {
			queues := pairUp(first, other, func(a *App) string { return a.Queue }, figure)
			if len(queues) == 0 {
				return fmt.Errorf("%s and %s have run no application in common, so no queue can be held to the other's", first.Name, other.Name)
			}
			for _, queue := range queues {
				c.Gate.hold(queue, Setback{Scenario: other.Name, Figure: figure}, first.IsOverWorkloads())
			}
			for _, queue := range pairInBursts(first, other, figure) {
				c.Gate.hold(queue, Setback{Scenario: other.Name, Figure: figure, InBursts: true}, first.IsOverWorkloads())
			}
		}
	}
	c.Gate.Passed = !slices.ContainsFunc(c.Gate.Setbacks, func(s Setback) bool { return s.Fails })
	return nil
}

// hold adds the setback if the queue has one.
func (g *Gate) hold(queue *pairing, s Setback, meanDecides bool) {
	excess, loses := queue.excess(g.Share), queue.Lost > 0 && s.Figure == "mean" // once is enough
	if loses || excess.Mean > 0 {
		s.Shift, s.Fails = queue.shift(), loses || meanDecides || excess.IsClear()
		g.Setbacks = append(g.Setbacks, s)
	}
}

// pairInBursts pairs the leaves of the burstiest workloads, if those were run. Only their summaries are
// at hand, so it passes over a queue that has another number of applications on each side.
func pairInBursts(before, after *Runs, figure string) (pairings []*pairing) {
	of := map[string]func(Distribution) float64{"mean": func(d Distribution) float64 { return d.Mean }, "p95": func(d Distribution) float64 { return d.P95 }}[figure]
	byName := map[string]*pairing{}
	for run := range min(len(before.Summaries), len(after.Summaries)) {
		was, is := before.Summaries[run].Burstiest, after.Summaries[run].Burstiest
		if was == nil || is == nil {
			return nil
		}
		later := map[string]Distribution{}
		for _, q := range is.Queues {
			later[q.Queue] = q.Duration
		}
		for _, q := range was.Queues {
			old, now := q.Duration, later[q.Queue]
			if !q.Leaf || old.Count == 0 || old.Count+old.Missing != now.Count+now.Missing {
				continue
			}
			p := byName[q.Queue]
			if p == nil {
				p = &pairing{Shift: Shift{Name: q.Queue, Apps: old.Count}}
				byName[q.Queue], pairings = p, append(pairings, p)
			}
			p.Lost = max(p.Lost, now.Missing-old.Missing)
			p.before, p.after = append(p.before, of(old)), append(p.after, of(now))
		}
	}
	return pairings
}

// excess is how far the group's figure is over what the share allows.
func (p *pairing) excess(share float64) Estimate {
	allowed := make([]float64, len(p.before))
	for i, before := range p.before {
		allowed[i] = before + max(leastTime, share*before)
	}
	return Difference(allowed, p.after)
}
