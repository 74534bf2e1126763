package tune

import (
	"context"
	"slices"

	"yarnsim/internal/advice"
	"yarnsim/internal/experiments/climb"
	"yarnsim/results"
)

// mostLevers is how many are tried for one target in one round, each at a small and at a bold value.
const mostLevers = 10

// moves returns what is worth trying, going by where the time went of the applications that miss their targets.
func (t *tuner) moves(ctx context.Context, p part, state *climb.State) (moves []climb.Move) {
	for i, target := range t.targets {
		if !slices.ContainsFunc(state.Summaries, func(s *results.Summary) bool { return !s.Targets[i].Met }) {
			continue
		}
		r := state.Result.MissingRun(state.Summaries[0].Targets[i])
		evidence := &advice.Case{Result: r, Stretches: target.Stretches(r), Workload: p.burst.Workload}
		levers := slices.DeleteFunc(evidence.Levers(), func(l *advice.Lever) bool { return !t.allowed(l.At(l.Values[0])) })
		for _, lever := range levers[:min(len(levers), mostLevers)] {
			for _, value := range lever.SmallAndBold() {
				move := lever.At(value)
				if !p.burst.Deadlocks(ctx, lever, climb.With(state.Inputs, move)) {
					moves = append(moves, move)
					p.milder[move[0].Flags] = milderThan(lever, value)
				}
			}
		}
	}
	return moves
}

// milderThan returns a lever's moves below a value, the smallest first.
func milderThan(lever *advice.Lever, value string) (moves []climb.Move) {
	for _, smaller := range lever.Values[:slices.Index(lever.Values, value)] {
		moves = append(moves, lever.At(smaller))
	}
	return moves
}

// allowed keeps to the pins and to what flags set, and to what can be written into the files.
func (t *tuner) allowed(move climb.Move) bool {
	files := t.files.Clone()
	return !slices.ContainsFunc(move, func(c results.Change) bool {
		_, byFlag := t.Inputs.Properties[c.Setting]
		pinned := slices.ContainsFunc(t.Pins, func(pin string) bool { return pinPattern(pin)(c.Setting) })
		return c.From != c.To && (c.Scope != "" || byFlag || pinned || files.Set(c.Setting, c.To) != nil)
	})
}
