package trial

import (
	"cmp"
	"slices"
)

// This file chooses among the states that have been run.

// ranked returns those of some states that help, the best first.
func (s *search) ranked(states []*state) []*state {
	states = keep(states, s.helps)
	slices.SortStableFunc(states, func(a, b *state) int { return a.score.compare(b.score) })
	return states
}

// best returns the smallest change so far that gets nearly all of the gain, or nil if none helps.
func (s *search) best() *state { return s.smallestOf(s.states) }

func (s *search) smallestOf(states []*state) *state {
	ranked := s.ranked(states)
	if len(ranked) == 0 {
		return nil
	}
	ranked = s.safest(s.withoutExtras(ranked))
	candidates := s.undoing(ranked)
	if candidates == nil {
		candidates = fewestSettings(prefer(s.asGoodAsFirst(ranked), (*state).hasEvidence))
	}
	return s.mildestLike(kindest(candidates), ranked)
}

// withoutExtras adds nothing to a change that mends a failure or a miss, however much more there is to win.
func (s *search) withoutExtras(ranked []*state) []*state {
	if ranked[0].score.compareCounts(s.start.score) == 0 {
		return ranked
	}
	mending := keep(ranked, func(st *state) bool { return st.score.compareCounts(ranked[0].score) == 0 })
	return keep(mending, func(st *state) bool { return !slices.ContainsFunc(mending, st.addsTo) })
}

// safest leaves out the changes that may do unseen harm, if another does as well.
func (s *search) safest(ranked []*state) []*state {
	if safe := keep(ranked, (*state).needsNoCheck); len(safe) > 0 && s.isAsGood(safe[0], ranked[0]) {
		return safe
	}
	return ranked
}

// undoing returns the best single changes that undo a mistake, or nil. That is better than to work around it, even for
// somewhat more. To relieve the very limit that was waited for is no workaround, so such a change may stand beside them.
func (s *search) undoing(ranked []*state) []*state {
	single := keep(ranked, func(st *state) bool {
		return len(st.pulls) == 1 && st.hasEvidence() && s.gets(byRestoring, st, ranked[0])
	})
	restores := func(st *state) bool { return st.pulls[0].lever.Restores }
	if !slices.ContainsFunc(single, restores) {
		return nil
	}
	return s.asGoodAsFirst(keep(single, func(st *state) bool { return restores(st) || st.pulls[0].lever.IsNamed() }))
}

func (s *search) asGoodAsFirst(ranked []*state) []*state {
	return keep(ranked, func(st *state) bool { return s.isAsGood(st, ranked[0]) })
}

// mildestLike returns the smallest values of a state's levers that get nearly all that their best do.
func (s *search) mildestLike(chosen *state, ranked []*state) *state {
	family := keep(ranked, func(st *state) bool { return hasSameLevers(st, chosen) })
	enough := keep(family, func(st *state) bool { return s.gets(withSmallerValue, st, family[0]) })
	return slices.MinFunc(enough, func(a, b *state) int { return cmp.Compare(a.boldness(), b.boldness()) })
}

// isAsGood reports whether a better state gains too little to be worth another setting. Scheduling is chaotic,
// so among many trials some gain a few percent by chance.
func (s *search) isAsGood(st, better *state) bool {
	const chance = 1.05
	isLevel := st.score.compareCounts(better.score) == 0 && st.score.time.Mean <= chance*better.score.time.Mean
	return isLevel || s.gets(withFewerSettings, st, better)
}

func (st *state) hasEvidence() bool {
	return !slices.ContainsFunc(st.pulls, func(p pull) bool { return !p.lever.IsCalledFor() })
}

func (st *state) needsNoCheck() bool {
	return !slices.ContainsFunc(st.pulls, func(p pull) bool { return p.lever.NeedsCheck() })
}

// addsTo reports whether a state pulls all the levers of another, and more.
func (st *state) addsTo(other *state) bool {
	return len(other.pulls) < len(st.pulls) && hasAllSettings(st, other)
}

func keep(states []*state, wanted func(*state) bool) []*state {
	return slices.DeleteFunc(slices.Clone(states), func(st *state) bool { return !wanted(st) })
}

// prefer is keep, unless that would leave none.
func prefer(states []*state, wanted func(*state) bool) []*state {
	if kept := keep(states, wanted); len(kept) > 0 {
		return kept
	}
	return states
}

func fewestSettings(states []*state) []*state {
	fewest := slices.MinFunc(states, func(a, b *state) int { return cmp.Compare(a.size(), b.size()) })
	return keep(states, func(st *state) bool { return st.size() == fewest.size() })
}

// size counts a setting that only comes with a lever as half of one.
func (st *state) size() int {
	settings := map[string]bool{}
	for _, change := range st.changes {
		settings[change.Setting] = true
	}
	return len(st.pulls) + len(settings)
}

// kindest returns the state that is best for everybody. Of several that are as good, it takes the one with the most evidence.
func kindest(states []*state) *state {
	const asGood = 1.02
	best := slices.MinFunc(states, func(a, b *state) int { return cmp.Compare(a.score.everybody, b.score.everybody) })
	states = keep(states, func(st *state) bool { return st.score.everybody <= asGood*best.score.everybody })
	return slices.MaxFunc(states, func(a, b *state) int { return cmp.Compare(a.pulls[0].lever.Weight, b.pulls[0].lever.Weight) })
}

func hasSameLevers(a, b *state) bool {
	return slices.EqualFunc(a.pulls, b.pulls, func(x, y pull) bool { return x.lever == y.lever })
}

func (st *state) boldness() (sum float64) {
	for _, p := range st.pulls {
		sum += p.lever.Boldness(p.value)
	}
	return sum
}
