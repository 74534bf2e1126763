package results

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/sim"
)

// Durations returns the duration of each application, or NaN for one that did not complete.
func (r *Result) Durations() []float64 {
	durations := make([]float64, len(r.Apps))
	for i := range r.Apps {
		duration, completed := Duration.Of(&r.Apps[i])
		if !completed {
			duration = math.NaN()
		}
		durations[i] = duration
	}
	return durations
}

// A Shift is how a group of applications fares in one scenario against another.
type Shift struct {
	Name string `json:"name"`
	// Apps counts those that complete in both, under every seed. Before and After are their mean duration.
	// If there are none, Before is that of the lost, and After that of the freed.
	Apps   int      `json:"apps"`
	Before Estimate `json:"before_ms"`
	After  Estimate `json:"after_ms"`
	// Freed complete only after, and Lost only before.
	Freed int `json:"freed"`
	Lost  int `json:"lost"`
}

// The least change in duration that is worth a reader's attention, whatever the intervals say.
const (
	leastShare = 0.03
	leastTime  = float64(sim.Second)
)

// Gain is the time saved over all the group's applications, or 0 if the change is slight or within chance.
func (s Shift) Gain() float64 {
	saved := s.Before.Mean - s.After.Mean
	if s.Apps == 0 || !s.Before.Differs(s.After) || math.Abs(saved) < max(leastTime, leastShare*s.Before.Mean) {
		return 0
	}
	return saved * float64(s.Apps)
}

// Compare is positive if s is the better news: completing counts first, then time.
func (s Shift) Compare(other Shift) int {
	return cmp.Or(cmp.Compare(s.Freed-s.Lost, other.Freed-other.Lost), cmp.Compare(s.Gain(), other.Gain()))
}

// Shifts compares the applications that two scenarios share, by id, from the best news to the worst.
// Group names the group of each of before's applications, or returns "" to leave it out.
func Shifts(before, after *Runs, group func(*App) string) []Shift {
	inAfter := make(map[string]int, len(after.Result.Apps))
	for i := range after.Result.Apps {
		inAfter[after.Result.Apps[i].ID] = i
	}
	var shifts []Shift
	type positions struct{ before, after, lost, freed []int }
	var members []positions // by group
	groups := map[string]int{}
	old, now := before.durations(), after.durations()
	for i := range before.Result.Apps {
		a := &before.Result.Apps[i]
		j, shared := inAfter[a.ID]
		name := group(a)
		if !shared || a.WarmUp || name == "" {
			continue
		}
		at, known := groups[name]
		if !known {
			at = len(shifts)
			groups[name] = at
			shifts = append(shifts, Shift{Name: name})
			members = append(members, positions{})
		}
		m := &members[at]
		was, is := old.alwaysHas(i), now.alwaysHas(j)
		switch {
		case was && is:
			m.before, m.after = append(m.before, i), append(m.after, j)
		case is:
			m.freed = append(m.freed, j)
		case was:
			m.lost = append(m.lost, i)
		}
	}
	for i, m := range members {
		shift := &shifts[i]
		shift.Apps = len(m.before)
		shift.Freed = len(m.freed)
		shift.Lost = len(m.lost)
		if shift.Apps == 0 {
			m.before, m.after = m.lost, m.freed
		}
		shift.Before, shift.After = old.mean(m.before), now.mean(m.after)
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int { return b.Compare(a) })
	return shifts
}

// bySeed holds the Durations under each seed.
type bySeed [][]float64

func (r *Runs) durations() bySeed { return append(bySeed{r.Result.Durations()}, r.Repeats...) }

func (d bySeed) alwaysHas(app int) bool {
	return !slices.ContainsFunc(d, func(durations []float64) bool { return math.IsNaN(durations[app]) })
}

func (d bySeed) mean(apps []int) Estimate {
	if len(apps) == 0 {
		return Estimate{}
	}
	means := make([]float64, len(d))
	for seed, durations := range d {
		for _, app := range apps {
			means[seed] += durations[app]
		}
		means[seed] /= float64(len(apps))
	}
	return EstimateOf(means)
}
