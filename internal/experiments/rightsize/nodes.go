package rightsize

import (
	"cmp"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// Nodes sets the fewest nodes with the new sizes against the fewest without, since today's cluster may be too large anyway.
type Nodes struct {
	Today  int  `json:"today"`
	Before Need `json:"before"`
	After  Need `json:"after"`
	// Saved is what the new sizes alone account for. It is nil unless both needs are known, and may be negative.
	Saved            *int     `json:"saved"`
	CostPerHourSaved *float64 `json:"cost_per_hour_saved"`
}

// A Need is the smallest cluster that is good enough for a workload.
type Need struct {
	Fewest      *int    `json:"fewest"` // nil if no size that was tried is
	CostPerHour float64 `json:"cost_per_hour"`
	Tried       []Size  `json:"tried"` // in the order of trying
}

// A Size is a number of nodes that was tried.
type Size struct {
	Nodes int  `json:"nodes"`
	Met   bool `json:"met"`
}

const (
	// A search gives up at so many times today's nodes.
	mostGrowth = 4
	// So many neighbours above the answer must be good enough too, since one size may pass by chance.
	neighbours = 2
)

// A search halves the gap between the largest size that fails and the smallest above it that passes.
type search struct {
	workload *traces.Workload
	today    int
	tried    []Size
}

func newSearch(w *traces.Workload, today int, isMet bool) *search {
	return &search{w, today, []Size{{today, isMet}}}
}

// bounds returns those two sizes, or 0 for one that has not been found.
func (s *search) bounds() (fails, passes int) {
	for _, size := range s.tried {
		if !size.Met {
			fails = max(fails, size.Nodes)
		}
	}
	for _, size := range s.tried {
		if size.Nodes > fails {
			passes = min(cmp.Or(passes, size.Nodes), size.Nodes)
		}
	}
	return fails, passes
}

// next returns the size to try, or 0 when the search is over. It ends within a hundredth of the answer.
func (s *search) next() int {
	fails, passes := s.bounds()
	step := max(1, passes/100)
	switch {
	case passes == 0 && fails >= mostGrowth*s.today:
		return 0
	case passes == 0:
		return min(2*fails, mostGrowth*s.today)
	case passes-fails > step:
		return (fails + passes) / 2
	}
	for i := 1; i <= neighbours; i++ {
		isNear := func(size Size) bool { return size.Nodes > passes+(i-1)*step && size.Nodes <= passes+i*step }
		// More nodes than today's cannot spoil today's, which is known to do.
		isBeyond := passes <= s.today && passes+i*step > s.today
		if !isBeyond && !slices.ContainsFunc(s.tried, isNear) {
			return passes + i*step
		}
	}
	return 0
}

func (r *replayer) fewestNodes(before, after *search) (*Nodes, error) {
	for before.next() > 0 || after.next() > 0 {
		if err := r.advance(before, after); err != nil {
			return nil, err
		}
	}
	n := &Nodes{Today: before.today}
	var beforeErr, afterErr error
	n.Before, beforeErr = r.needOf(before)
	n.After, afterErr = r.needOf(after)
	if n.Before.Fewest != nil && n.After.Fewest != nil {
		n.Saved = new(*n.Before.Fewest - *n.After.Fewest)
		n.CostPerHourSaved = new(rounded(n.Before.CostPerHour - n.After.CostPerHour))
	}
	return n, cmp.Or(beforeErr, afterErr)
}

// advance takes the next step of each search that has one, side by side.
func (r *replayer) advance(searches ...*search) error {
	searches = slices.DeleteFunc(searches, func(s *search) bool { return s.next() == 0 })
	variants := make([]experiments.Variant, len(searches))
	for i, s := range searches {
		variants[i] = r.variant(s.workload, r.withNodes(s.next()))
	}
	outcomes, err := r.run(human.Plural(searches[0].next(), "node"), variants)
	if err != nil {
		return err
	}
	for i, s := range searches {
		nodes, outcome := s.next(), &outcomes[i]
		// A smaller cluster may lack what the scenario names, which is a miss. A larger one has no such excuse.
		if outcome.Err != nil && nodes > s.today {
			return outcome.Err
		}
		s.tried = append(s.tried, Size{nodes, outcome.Err == nil && isGoodEnough(&r.before, &outcome.Runs)})
	}
	return nil
}

func (r *replayer) withNodes(nodes int) config.Inputs {
	in := r.Inputs
	in.Nodes = config.Count(nodes)
	return in
}

func (r *replayer) needOf(s *search) (Need, error) {
	need := Need{Tried: s.tried}
	_, fewest := s.bounds()
	if fewest == 0 {
		return need, nil
	}
	cluster, err := r.withNodes(fewest).Resolve(r.Workload)
	if err != nil {
		return need, err
	}
	need.Fewest, need.CostPerHour = &fewest, rounded(cluster.CostPerHour())
	return need, nil
}
