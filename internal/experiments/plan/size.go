package plan

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
)

const (
	mostNodes = 100_000
	// A search gives up once the cluster has grown by this factor for no gain.
	futileGrowth = 16
	// Sizes this far above the answer, as a share of it, must meet the targets too.
	neighbourhood = 0.1
)

// precision is how far apart two sizes may be and still count as neighbours. Below 200 nodes it is one.
func precision(nodes int) int { return max(1, nodes/100) }

// A search looks for the fewest nodes of one shape. Each round tries two sizes, whatever the number of cores,
// so that the answer is the same on every machine.
type search struct {
	*planner
	shape  shape
	points map[int]runs.Point
	// largest is what the largest size so far made of the targets, and lastGain the last size that did better than the one before.
	largest  setback
	lastGain int
}

func (p *planner) size(shape shape) (Option, error) {
	first, err := shape.inputs.Resolve(p.Workload)
	if err != nil {
		return Option{}, err
	}
	start := len(first.Nodes) + p.LoseNodes
	if p.LoseRack {
		oneRack := !slices.ContainsFunc(first.Nodes, func(n model.NodeSpec) bool { return n.Rack != first.Nodes[0].Rack })
		if oneRack && shape.inputs.Racks < 2 {
			return Option{}, errors.New("the cluster has one rack, so it cannot survive its loss; give it more with --racks or, in a list of nodes, with the rack of each")
		}
		start = max(start, 2)
	}
	s := &search{planner: p, shape: shape, points: map[int]runs.Point{}}
	if err := s.try([]int{start}, 1); err != nil {
		return Option{}, err
	}
	if p.Workload.HasTotalsOnly() {
		if err := s.find(results.CannotTell); err != nil {
			return Option{}, err
		}
	}
	if err := s.find(results.Met); err != nil {
		return Option{}, err
	}
	return s.option()
}

// find tries sizes until the fewest nodes are known whose ruling is no worse than the wanted one.
func (s *search) find(wanted results.Ruling) error {
	for sizes, seeds := s.next(wanted); len(sizes) > 0; sizes, seeds = s.next(wanted) {
		if err := s.try(sizes, seeds); err != nil {
			return err
		}
	}
	return nil
}

// try runs the sizes until each has this many seeds.
func (s *search) try(sizes []int, seeds int) error {
	if s.Days != nil {
		return s.tryDays(sizes, seeds)
	}
	var probes []probe
	for _, nodes := range sizes {
		for repeat := len(s.points[nodes]); repeat < seeds; repeat++ {
			probes = append(probes, probe{shape: s.shape, nodes: nodes, load: 1, repeat: repeat})
		}
	}
	rows, outcomes, err := s.run(human.Plural(sizes[0], "node"), probes)
	if err != nil {
		return err
	}
	for i, probe := range probes {
		outcome := outcomes[i]
		// A smaller cluster may lack what the scenario names, which is a miss. A larger one has no such excuse.
		if outcome.Err != nil && probe.nodes > s.largest.nodes {
			return outcome.Err
		}
		s.points[probe.nodes] = append(s.points[probe.nodes], rows[i])
		if probe.nodes >= s.largest.nodes && outcome.Err == nil {
			s.note(probe.nodes, outcome.Result)
		}
	}
	return nil
}

func (s *search) tryDays(sizes []int, days int) (err error) {
	for _, nodes := range sizes {
		like := probe{shape: s.shape, nodes: nodes, load: 1}
		s.points[nodes], err = s.onDays(human.Plural(nodes, "node"), s.points[nodes], like, days, func(result *results.Result) {
			if nodes >= s.largest.nodes {
				s.note(nodes, result)
			}
		})
		if err != nil {
			return err
		}
		// As under seeds, only a smaller cluster may fail to run.
		if at := slices.IndexFunc(s.points[nodes], func(row runs.Row) bool { return row.Error != "" }); at >= 0 && nodes > s.largest.nodes {
			return errors.New(s.points[nodes][at].Error)
		}
	}
	return nil
}

func (s *search) note(nodes int, result *results.Result) {
	now := setbackOf(nodes, result, s.Inputs.Targets)
	if nodes == s.largest.nodes && len(now.obstacles) == 0 {
		return // an earlier seed says as much or more
	}
	if s.lastGain == 0 || now.wantsRoom || now.betterThan(s.largest) {
		s.lastGain = nodes
	}
	s.largest = now
}

// best returns the smallest size that does as well as wanted along with its larger neighbours, and the size tried just below. 0 is none.
func (s *search) best(wanted results.Ruling) (nodes, below int) {
	sizes := slices.Sorted(maps.Keys(s.points))
	for i, size := range sizes {
		spoils := func(other int) bool {
			return other <= size+max(1, int(neighbourhood*float64(size))) && s.points[other].Ruling() > wanted
		}
		if !slices.ContainsFunc(sizes[i:], spoils) {
			return size, below
		}
		below = size
	}
	return 0, below
}

// next returns the sizes to try, and none once the answer is confirmed or there can be none.
func (s *search) next(wanted results.Ruling) (sizes []int, seeds int) {
	nodes, below := s.best(wanted)
	switch gap := nodes - below; {
	case nodes == 0 && (below >= mostNodes || below >= futileGrowth*s.lastGain):
		return nil, 0
	case nodes == 0:
		return s.lacking(1, min(2*below, mostNodes), min(4*below, mostNodes)), 1
	case below == 0 && nodes > 1:
		return s.lacking(1, max(1, nodes/4), nodes/2), 1
	case gap > precision(nodes):
		return s.lacking(1, below+max(1, gap/3), nodes-max(1, gap/3)), 1
	}
	sizes = s.lacking(s.Seeds, nodes)
	if len(sizes) > 0 {
		return sizes, s.Seeds
	}
	seeds = s.Seeds
	if s.Days != nil { // the hardest days speak for the neighbours
		seeds = 1
	}
	sizes = s.lacking(seeds, below, s.near(nodes+precision(nodes), precision(nodes)-1))
	if len(sizes) > 0 {
		return sizes, seeds
	}
	if wanted != results.Met {
		return nil, 0
	}
	for _, factor := range []float64{0.9, 1.1, 0.75, 1.25} { // for the curve
		sizes = append(sizes, s.near(int(math.Round(factor*float64(nodes))), nodes/25))
	}
	return s.lacking(1, sizes...), 1
}

// near returns the nearest size that has been tried, if one lies within a distance, and otherwise the size itself.
func (s *search) near(size, within int) int {
	distance := func(other int) int { return max(other-size, size-other) }
	nearest := slices.MinFunc(slices.Sorted(maps.Keys(s.points)), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= within {
		return nearest
	}
	return size
}

// lacking keeps the sizes that have been run under fewer seeds than this, or on too few days to tell.
func (s *search) lacking(seeds int, sizes ...int) []int {
	slices.Sort(sizes)
	return slices.DeleteFunc(slices.Compact(sizes), func(size int) bool {
		return size < 1 || len(s.points[size]) >= seeds || s.Days != nil && s.isSettled(s.points[size], seeds)
	})
}

func (s *search) option() (Option, error) {
	option := Option{Shape: s.shape.name, points: s.points}
	for _, size := range slices.Sorted(maps.Keys(s.points)) {
		option.Tried = append(option.Tried, sizeOf(size, s.points[size]))
	}
	if least, _ := s.best(results.CannotTell); least > 0 && s.Workload.HasTotalsOnly() {
		option.NodesAtLeast = &least
	}
	nodes, _ := s.best(results.Met)
	if nodes == 0 {
		option.Obstacles = s.largest.obstacles
		return option, nil
	}
	in := s.shape.inputs
	in.Nodes = config.Count(nodes)
	resolved, err := in.Resolve(s.Workload)
	if err != nil {
		return option, err
	}
	option.Nodes, option.CostPerHour, option.memoryMB = &nodes, costPerHour(resolved, s.shape.price), resolved.MemoryMB()
	return option, nil
}

// costPerHour adds a shape's price to that of each node.
func costPerHour(cluster *config.Resolved, price float64) float64 {
	sum := cluster.CostPerHour() + float64(price*float64(len(cluster.Nodes)))
	return math.Round(sum*1e6) / 1e6
}
