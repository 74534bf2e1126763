package results

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/sim"
)

// A Shift is how a group of applications fares in one scenario against another.
type Shift struct {
	Name string `json:"name"`
	// Apps counts those that complete in both, under every seed. Before and After are their mean duration.
	// If there are none, Before is that of the lost, and After that of the freed. Counts are summed over drawn days.
	Apps   int      `json:"apps"`
	Before Estimate `json:"before_ms"`
	After  Estimate `json:"after_ms"`
	// Change is After less Before, seed by seed or day by day.
	Change Estimate `json:"change_ms"`
	// Freed complete only after, and Lost only before.
	Freed int `json:"freed"`
	Lost  int `json:"lost"`
}

// UnpairedShift returns that of one figure, of which only the estimates are at hand.
func UnpairedShift(before, after Estimate) Shift {
	return Shift{Apps: 1, Before: before, After: after, Change: after.Minus(before)}
}

// The least change in duration that is worth a reader's attention, whatever the intervals say.
const (
	leastShare = 0.03
	leastTime  = float64(sim.Second)
)

// Gain is the time saved over all the group's applications, or 0 if the change is slight or within chance.
func (s Shift) Gain() float64 {
	saved := s.Before.Mean - s.After.Mean
	if s.Apps == 0 || !s.Change.IsClear() || math.Abs(saved) < max(leastTime, leastShare*s.Before.Mean) {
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
func Shifts(before, after *Runs, group func(*App) string) (shifts []Shift) {
	for _, p := range pairUp(before, after, group, "mean") {
		shifts = append(shifts, p.shift())
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int { return b.Compare(a) })
	return shifts
}

// A pairing gathers a Shift. Its lists have a statistic of durations for each seed or day: of the
// applications that complete in both scenarios, and of the lost and the freed.
type pairing struct {
	Shift
	before, after, lost, freed []float64
}

func (p *pairing) shift() Shift {
	shift := p.Shift
	shift.Before, shift.After, shift.Change = EstimateOf(p.before), EstimateOf(p.after), Difference(p.before, p.after)
	if shift.Apps == 0 {
		shift.Before, shift.After = EstimateOf(p.lost), EstimateOf(p.freed)
	}
	return shift
}

// pairUp returns the groups in the order in which they first come.
func pairUp(before, after *Runs, group func(*App) string, statistic string) (pairings []*pairing) {
	byName := map[string]*pairing{}
	for at := range min(before.cohorts(), after.cohorts()) {
		old, now := before.cohort(at), after.cohort(at)
		for _, m := range membersOf(old, now, group) {
			p := byName[m.name]
			if p == nil {
				p = &pairing{Shift: Shift{Name: m.name}}
				byName[m.name], pairings = p, append(pairings, p)
			}
			p.Apps, p.Freed, p.Lost = p.Apps+len(m.before), p.Freed+len(m.freed), p.Lost+len(m.lost)+m.stopped
			p.before, p.lost = append(p.before, old.bySeed(statistic, m.before)...), append(p.lost, old.bySeed(statistic, m.lost)...)
			p.after, p.freed = append(p.after, now.bySeed(statistic, m.after)...), append(p.freed, now.bySeed(statistic, m.freed)...)
		}
	}
	return pairings
}

// members are the positions of a group's applications in two cohorts.
type members struct {
	name                       string
	before, after, lost, freed []int
	// stopped counts those from before the window that run only in the first. Their room must not pass for a gain.
	stopped int
}

func membersOf(old, now cohort, group func(*App) string) (groups []*members) {
	inAfter := make(map[string]int, len(now.apps))
	for i := range now.apps {
		inAfter[now.apps[i].ID] = i
	}
	byName := map[string]*members{}
	named := func(name string) *members {
		if byName[name] == nil {
			byName[name] = &members{name: name}
			groups = append(groups, byName[name])
		}
		return byName[name]
	}
	for _, a := range stoppedIn(old, now) {
		if name := group(&a); name != "" {
			named(name).stopped++
		}
	}
	for i := range old.apps {
		a := &old.apps[i]
		j, shared := inAfter[a.ID]
		name := group(a)
		if !shared || a.WarmUp || name == "" {
			continue
		}
		m := named(name)
		switch was, is := old.alwaysHas(i), now.alwaysHas(j); {
		case was && is:
			m.before, m.after = append(m.before, i), append(m.after, j)
		case is:
			m.freed = append(m.freed, j)
		case was:
			m.lost = append(m.lost, i)
		}
	}
	return groups
}

func stoppedIn(old, now cohort) (stopped []App) {
	isStopped := map[string]bool{}
	for _, a := range now.earlier {
		isStopped[a.ID] = math.IsNaN(a.Duration)
	}
	for _, a := range old.earlier {
		if isStopped[a.ID] && !math.IsNaN(a.Duration) {
			stopped = append(stopped, a.asApp())
		}
	}
	return stopped
}

func (c cohort) alwaysHas(app int) bool {
	return !slices.ContainsFunc(c.durations, func(durations []float64) bool { return math.IsNaN(durations[app]) })
}

// bySeed returns a statistic of some applications' durations under each seed, or nil if there are none.
func (c cohort) bySeed(statistic string, apps []int) (figures []float64) {
	if len(apps) == 0 {
		return nil
	}
	own := make([]float64, len(apps))
	for _, durations := range c.durations {
		for i, app := range apps {
			own[i] = durations[app]
		}
		slices.Sort(own)
		figures = append(figures, statisticOf(statistic, own))
	}
	return figures
}
