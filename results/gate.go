package results

import "slices"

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
	Shift
	// Fails is false where chance may be why.
	Fails bool `json:"fails"`
}

// HoldQueues sets the Gate. A queue fails it by applications that no longer complete, or by a mean or a 95th percentile
// of its durations that is over the first scenario's by more than a share and a second, with 95% confidence.
func (c *Comparison) HoldQueues(share float64) {
	c.Gate = &Gate{Share: share, Setbacks: []Setback{}}
	for i := range c.Runs[1:] {
		other := &c.Runs[i+1]
		for _, figure := range []string{"mean", "p95"} {
			for _, queue := range pairUp(&c.Runs[0], other, func(a *App) string { return a.Queue }, figure) {
				excess := queue.excess(share)
				loses := queue.Lost > 0 && figure == "mean"
				if loses || excess.Mean > 0 {
					c.Gate.Setbacks = append(c.Gate.Setbacks, Setback{other.Name, figure, queue.shift(), loses || excess.IsClear()})
				}
			}
		}
	}
	c.Gate.Passed = !slices.ContainsFunc(c.Gate.Setbacks, func(s Setback) bool { return s.Fails })
}

// excess is how far the group's figure is over what the share allows.
func (p *pairing) excess(share float64) Estimate {
	allowed := make([]float64, len(p.before))
	for i, before := range p.before {
		allowed[i] = before + max(leastTime, share*before)
	}
	return Difference(allowed, p.after)
}
