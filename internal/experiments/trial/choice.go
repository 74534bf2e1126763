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
	// Where something fails or is missed, nothing is added to a change that mends it, however much more there is to win.
	if ranked[0].score.compareCounts(s.start.score) < 0 {
		mending := keep(ranked, func(st *state) bool { return st.score.compareCounts(ranked[0].score) == 0 })
		ranked = keep(mending, func(st *state) bool { return !slices.ContainsFunc(mending, st.addsTo) })
	}
	// A change that may do unseen harm is chosen only if no other does as well.
	if safe := keep(ranked, (*state).needsNoCheck); len(safe) > 0 && s.isAsGood(safe[0], ranked[0]) {
		ranked = safe
	}
	near := keep(ranked, func(st *state) bool { return s.isAsGood(st, ranked[0]) })
	if evident := keep(near, (*state).hasEvidence); len(evident) > 0 {
		near = evident
	}
	near = fewestSettings(near)
	// To undo a mistake is better than to work around it, even for somewhat more.
	undoes := func(st *state) bool {
		return len(st.pulls) == 1 && st.pulls[0].lever.Restores && st.hasEvidence() && s.gets(byRestoring, st, ranked[0])
	}
	if undoing := keep(ranked, undoes); len(undoing) > 0 {
		near = keep(undoing, func(st *state) bool { return s.isAsGood(st, undoing[0]) })
	}
	chosen := kindest(near)
	family := keep(ranked, func(st *state) bool { return hasSameLevers(st, chosen) })
	family = keep(family, func(st *state) bool { return s.gets(withSmallerValue, st, family[0]) })
	return slices.MinFunc(family, func(a, b *state) int { return cmp.Compare(a.boldness(), b.boldness()) })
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
