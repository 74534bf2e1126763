package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"yarnsim/internal/experiments/runs"
	"yarnsim/results"
	shaping "yarnsim/traces/shape"
)

// Loads are searched in percent of today's.
const (
	todaysLoad = 100
	leastLoad  = 12
	mostLoad   = 3200
)

// Growth is the load that today's cluster bears, as a factor of today's.
type Growth struct {
	Nodes int `json:"nodes"`
	// MeetsUpTo is 0 if even the least load that was tried misses, and FirstMiss is 0 if even the most does not.
	MeetsUpTo float64 `json:"meets_up_to_load"`
	FirstMiss float64 `json:"first_miss_load"`
	// CannotTell says that FirstMiss misses under only one of the workloads that fit the totals.
	CannotTell bool `json:"cannot_tell,omitempty"`
	// Month is the first in which the load reaches FirstMiss, if there is a rate: 0 is now.
	Month *int `json:"month,omitempty"`
	// Outlook is set if there is no rate, and the history has enough weeks for trends.
	Outlook *Outlook `json:"outlook,omitempty"`
	points  map[int]runs.Point
}

func (p *planner) growth() (*Growth, error) {
	cluster, err := p.Inputs.Resolve(p.Workload)
	if err != nil {
		return nil, err
	}
	g := &Growth{Nodes: len(cluster.Nodes), points: map[int]runs.Point{}}
	inexact := map[int][]string{} // what scaling says of a load that it did not reach
	for load := todaysLoad; load > 0; load = g.next() {
		workload, err := shaping.Load(p.Workload, float64(load)/todaysLoad, shaping.LoadSeed)
		if err != nil {
			return nil, err
		}
		inexact[load] = workload.LeftOut[len(p.Workload.LeftOut):]
		like := probe{shape: shape{inputs: p.Inputs}, nodes: g.Nodes, load: float64(load) / todaysLoad, workload: workload}
		g.points[load], err = p.judge(fmt.Sprintf("%d%% of the load", load), nil, like)
		if err != nil {
			return nil, err
		}
	}
	meets, misses := g.bracket()
	p.Warnings = slices.Concat(p.Warnings, inexact[meets], inexact[misses])
	g.MeetsUpTo = float64(meets) / todaysLoad
	g.FirstMiss = float64(misses) / todaysLoad
	g.CannotTell = g.points[misses].Ruling() == results.CannotTell
	if misses > 0 && p.MonthlyRate > 0 {
		g.Month = new(int(max(0, math.Ceil(math.Log(g.FirstMiss)/math.Log1p(p.MonthlyRate)))))
	}
	if p.MonthlyRate == 0 {
		g.Outlook, err = p.outlook(g.Nodes)
	}
	return g, err
}

// bracket returns the least load that misses, and the load tried just below it. 0 is none.
func (g *Growth) bracket() (meets, misses int) {
	for _, load := range slices.Sorted(maps.Keys(g.points)) {
		if !g.points[load].Met() {
			return meets, load
		}
		meets = load
	}
	return meets, 0
}

// next returns the load to try, or 0 once the first miss is known to 2%.
func (g *Growth) next() int {
	switch meets, misses := g.bracket(); {
	case misses == 0 && meets < mostLoad:
		return 2 * meets
	case meets == 0 && misses > leastLoad:
		return misses / 2
	case meets > 0 && misses-meets > max(1, meets/50):
		return (meets + misses) / 2
	default:
		return 0
	}
}
