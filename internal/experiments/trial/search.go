package trial

import (
	"cmp"
	"slices"

	"yarnsim/internal/advice"
	"yarnsim/results"
)

// How the budget is spent: on the first look at each lever, on the values of one, and on the levers that may join one.
const (
	probeShare   = 0.5
	valueShare   = 0.1
	combineShare = 0.1

	climbedLevers = 3
	mostPulls     = 3
)

func (s *search) share(of float64) int { return max(2, int(of*float64(s.budget))) }

func first[T any](items []T, most int) []T { return items[:min(most, len(items))] }

func (s *search) run() {
	probes := s.probe(s.start, s.share(probeShare))
	s.climbBest(probes)
	for range mostPulls - 1 {
		before := s.best()
		var joined []*state
		frontier := s.frontier(probes)
		s.slim(frontier...)
		for _, from := range frontier {
			joined = append(joined, s.probe(from, s.share(combineShare))...)
		}
		probes = joined
		if before != nil && s.best() == before && s.isTight() {
			break
		}
		s.climbBest(joined)
	}
	s.shrink()
}

// isTight reports whether runs are so dear that only the most promising are made.
func (s *search) isTight() bool { return s.budget < 2*leastRuns }

func (s *search) focusedIn(r *results.Result) (apps []*results.App) {
	for i := range r.Apps {
		if s.isFocused(&r.Apps[i]) {
			apps = append(apps, &r.Apps[i])
		}
	}
	return apps
}

// leversOf returns what the evidence in a state's run calls for: that on all the applications to help, and on the urgent ones.
func (s *search) leversOf(st *state) (levers []*advice.Lever) {
	r := st.runs.Result
	variant, _ := s.variantOf(st) // it has run
	focused := s.focusedIn(r)
	urgent := slices.DeleteFunc(slices.Clone(focused), func(a *results.App) bool { return !s.urgent[a.ID] })
	for _, apps := range [][]*results.App{urgent, focused} {
		if len(apps) > 0 {
			evidence := &advice.Case{Result: r, Stretches: r.Workflows().Behind(apps, s.Period), Workload: variant.Workload}
			levers = append(levers, evidence.Levers()...)
		}
	}
	slices.SortStableFunc(levers, func(a, b *advice.Lever) int { return cmp.Compare(b.Weight, a.Weight) })
	return levers
}

// probe adds each of the most promising levers to a state. A value that does not load gives way to a smaller change.
func (s *search) probe(from *state, most int) (probes []*state) {
	var levers []*advice.Lever
	for _, lever := range s.leversOf(from) {
		if len(levers) == most {
			break
		}
		isPulled := slices.ContainsFunc(from.pulls, func(p pull) bool { return p.lever.Setting == lever.Setting })
		// A further change needs more than a hint, or the search would fit the noise of this one trace.
		isHint := len(from.pulls) > 0 && !lever.IsCalledFor()
		if isPulled || isHint || s.isTight() && slices.ContainsFunc(levers, func(l *advice.Lever) bool { return l.Setting == lever.Setting }) {
			continue
		}
		probe := s.stateOf(append(slices.Clone(from.pulls), pull{lever, lever.Values[lever.Probe()]})...)
		if probe.outcome == notRun && !slices.Contains(probes, probe) {
			levers, probes = append(levers, lever), append(probes, probe)
		}
	}
	s.try(probes...)
	for i, lever := range levers {
		for at := lever.Probe() - 1; at >= 0 && (probes[i].outcome == refused || probes[i].outcome == unsafe); at-- {
			probes[i] = s.stateOf(append(slices.Clone(from.pulls), pull{lever, lever.Values[at]})...)
			s.try(probes[i])
		}
	}
	return probes
}

// climbBest tries other values for the levers of the best few probes. With runs to spare, it does so
// for some that did not help too, since their value may have been too timid or too bold.
func (s *search) climbBest(probes []*state) {
	const climbedIfTight = 2
	ranked := s.ranked(probes)
	climbed := first(ranked, climbedIfTight)
	if !s.isTight() {
		climbed = slices.Concat(first(ranked, 2*climbedLevers), first(probes, climbedLevers))
	}
	var states []*state
	for _, probe := range climbed {
		for at, p := range slices.Backward(probe.pulls) {
			for _, value := range first(valuesAround(p), s.share(valueShare)) {
				states = append(states, s.with(probe, at, value))
			}
		}
	}
	s.try(states...)
}

// valuesAround returns a lever's other values: the boldest, one halfway down, and then the rest.
func valuesAround(p pull) (values []string) {
	all := p.lever.Values
	at := max(0, slices.Index(all, p.value))
	for _, value := range slices.Concat([]string{all[len(all)-1], all[at/2]}, all) {
		if value != p.value && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// frontier returns the states to go on from: the best, and the first probes whatever came of them, since one limit often hides another.
func (s *search) frontier(probes []*state) (states []*state) {
	if best := s.best(); best != nil && len(best.pulls) < mostPulls {
		states = append(states, best)
	}
	most := 3
	if s.isTight() {
		most = 1
	}
	for _, probe := range probes {
		isNew := !slices.ContainsFunc(states, func(st *state) bool { return hasSameLevers(st, probe) })
		if len(states) < most && probe.outcome == judged && isNew {
			states = append(states, probe)
		}
	}
	return states
}

// shrink takes back from the best state what it can do without, and closes in on the smallest value of the rest.
func (s *search) shrink() {
	for best := s.best(); best != nil && s.err == nil; {
		var smaller []*state
		for i, p := range best.pulls {
			if len(best.pulls) > 1 {
				smaller = append(smaller, s.stateOf(slices.Delete(slices.Clone(best.pulls), i, i+1)...))
			}
			if value := s.nextBelow(best, i); value != "" && value != p.value {
				smaller = append(smaller, s.with(best, i, value))
			}
		}
		used := s.used
		s.try(smaller...)
		if s.used == used {
			return
		}
		best = s.best()
	}
}

// nextBelow returns the value to try below a pull's: the lever's next, or halfway to the nearest that has fallen short.
func (s *search) nextBelow(st *state, at int) string {
	p := st.pulls[at]
	below := ""
	for _, value := range p.lever.Values {
		if p.lever.Boldness(value) < p.lever.Boldness(p.value) {
			below = value
		}
	}
	for below != "" && s.with(st, at, below).outcome != notRun {
		below = advice.Between(below, p.value)
	}
	return below
}
