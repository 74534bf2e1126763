package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"yarnsim/internal/experiments/climb"
	"yarnsim/results"
)

const (
	mostRounds = 8
	// beam is how many states each round goes on from. They need not gain, since one limit often hides another.
	beam = 2
	// patience is how many rounds in a row may gain nothing.
	patience = 2
	// leastGain is the share of the score that a change must save to be worth making, if it meets no target.
	leastGain = 0.05
)

// shortfall is 0 if every target is met under every seed, or on enough days. Otherwise it grows with the distance from the limits.
func shortfall(runs *results.Runs) (score float64) {
	for _, verdicts := range runs.Verdicts() {
		for _, v := range results.Binding(verdicts) {
			if v.Met {
				continue
			}
			score += 0.1 + 100*float64(v.Incomplete)/float64(v.Apps)
			if v.Value != nil && *v.Value > v.Limit {
				score += math.Log1p((*v.Value - v.Limit) / max(math.Abs(v.Limit), 1))
			}
		}
	}
	return score / float64(len(runs.Summaries))
}

func incomplete(s *climb.State) float64 {
	return s.Estimate(func(s *results.Summary) float64 { return float64(s.Totals.Incomplete()) }).Mean
}

func meanDuration(s *climb.State) float64 {
	return s.Estimate(func(s *results.Summary) float64 { return s.Totals.Duration.Mean }).Mean
}

// better prefers the lower score, then fewer changes, then what is quicker for everybody.
func better(a, b *climb.State) int {
	return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(len(a.Changes), len(b.Changes)), cmp.Compare(incomplete(a), incomplete(b)),
		cmp.Compare(meanDuration(a), meanDuration(b)))
}

func (t *tuner) search(ctx context.Context, p part) (*climb.State, error) {
	best, frontier := p.start, []*climb.State{p.start}
	for round, idle := 0, 0; best.Score > 0 && len(frontier) > 0 && round < mostRounds && idle < patience; round++ {
		var sets [][]results.Change
		for _, state := range frontier {
			for _, move := range t.moves(ctx, p, state) {
				if changes := state.After(move); len(changes) > 0 && len(changes) <= t.MaxChanges && t.allowed(move) {
					sets = append(sets, changes)
				}
			}
		}
		states, err := p.try(ctx, sets)
		if err != nil {
			return nil, err
		}
		frontier = states[:min(beam, len(states))]
		idle++
		if len(states) > 0 && states[0].Score < (1-leastGain)*best.Score {
			best, idle = states[0], 0
		}
	}
	best, err := p.prune(ctx, best)
	if err != nil {
		return nil, err
	}
	return p.soften(ctx, best)
}

// soften gives each change the smallest of its values that does as well.
func (p part) soften(ctx context.Context, best *climb.State) (*climb.State, error) {
	const asQuick = 1.02
	p.Forget() // one of them may have lost a round by a hair
	for _, change := range best.Changes {
		var sets [][]results.Change
		for _, move := range p.milder[change.Flags] {
			sets = append(sets, best.After(move))
		}
		states, err := p.Try(ctx, sets...)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(states, func(s *climb.State) bool {
			return s.Score <= best.Score && incomplete(s) <= incomplete(best) && meanDuration(s) <= asQuick*meanDuration(best)
		})
		if at >= 0 {
			best = states[at]
		}
	}
	return best, nil
}

// try returns the states from the best down, less those that strand more applications than the start does.
func (p part) try(ctx context.Context, sets [][]results.Change) ([]*climb.State, error) {
	states, err := p.Try(ctx, sets...)
	states = slices.DeleteFunc(states, func(s *climb.State) bool { return incomplete(s) > incomplete(p.start) })
	slices.SortStableFunc(states, better)
	return states, err
}

// prune takes back each change that later ones have made needless.
func (p part) prune(ctx context.Context, best *climb.State) (*climb.State, error) {
	for len(best.Changes) > 1 {
		var sets [][]results.Change
		for i := range best.Changes {
			sets = append(sets, slices.Delete(slices.Clone(best.Changes), i, i+1))
		}
		states, err := p.try(ctx, sets)
		if err != nil || len(states) == 0 || states[0].Score > (1+leastGain)*best.Score {
			return best, err
		}
		best = states[0]
	}
	return best, nil
}
