package forecast

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// A grain is how many nodes a large forecast plays as one. The containers of wide applications are bundled likewise, so
// every queue, user and application holds and asks for as much as before, and the scheduler has far fewer grants to make.
type grain int

const (
	// mostGrants is about what one future may cost.
	mostGrants = 50_000
	// leastNodes is how many a cluster keeps, and leastBundles how many an application does.
	leastNodes, leastBundles = 25, 4
)

// chooseGrain takes the finest at which a future is cheap enough. Where short tasks make most of the grants, they are joined too.
func (s *study) chooseGrain(coarsest grain) error {
	const shortestMs, mostMs = 5000, 20 * minuteMs
	for s.grain, s.leastTurnoverMs = 1, shortestMs; ; {
		if err := s.build(0); err != nil {
			return err
		}
		growth, turnover := grants(s.futures[0].workload)
		switch {
		case growth+turnover <= mostGrants:
			return nil
		case 2*s.grain <= coarsest:
			s.grain *= 2
		case turnover > max(growth, mostGrants/2) && 2*s.leastTurnoverMs <= mostMs:
			s.leastTurnoverMs = max(2*s.leastTurnoverMs, minuteMs)
		default:
			return nil
		}
	}
}

// coarsest returns the largest grain that a scenario allows. Events and autoscalers act on single nodes,
// and a queue's own limit on the size of a container would refuse the bundles.
func coarsest(scenario *config.Resolved) grain {
	limitsSize := func(key string) bool {
		return strings.HasPrefix(key, "yarn.scheduler.capacity.") && strings.Contains(key, "maximum-allocation")
	}
	isEventful := len(scenario.Events)+len(scenario.Faults) > 0 || scenario.Scaling != nil
	if isEventful || slices.ContainsFunc(slices.Collect(maps.Keys(scenario.Hadoop.Capacity)), limitsSize) || limitsContainers(scenario.Hadoop.Allocations) {
		return 1
	}
	return grain(max(1, len(scenario.Nodes)/leastNodes))
}

func limitsContainers(e *model.Element) bool {
	return e != nil && (e.Name == "maxContainerAllocation" || slices.ContainsFunc(e.Children, limitsContainers))
}

// grants estimates how many containers a workload of malleable applications is granted: as they grow, and in place of others.
func grants(w *traces.Workload) (growth, turnover float64) {
	for i := range w.Apps {
		app := &w.Apps[i]
		turnoverMs, _ := strconv.ParseFloat(app.Conf[traces.TurnoverKey], 64) // 0 without one
		var holds int32
		for _, row := range app.Tasks {
			if row.IsIdle() {
				continue
			}
			growth, holds = growth+float64(max(0, row.Count-holds)), row.Count
			if turnoverMs > 0 {
				turnover += float64(row.Count) * float64(min(row.DurationMs, longestMs)) / turnoverMs
			}
		}
	}
	return growth, turnover
}

// bundle returns how many containers of some size an application of some width takes as one.
func (g grain) bundle(widthMB float64, size rmreport.Size) int32 {
	return int32(max(1, min(float64(g), widthMB/float64(size.Memory)/leastBundles)))
}

func bundled(size rmreport.Size, bundle int32) rmreport.Size {
	return rmreport.Size{Memory: size.Memory * bundle, VCores: size.VCores * bundle}
}

// phases is how finely an application's demand is followed.
func (g grain) phases() int { return max(mostPhases/int(g), 10) }

// join makes one node of every few that have the same label. It also returns the position that each name has among the new ones.
func (g grain) join(nodes []model.NodeSpec) (joined []model.NodeSpec, positions map[string]int) {
	type open struct{ position, members int }
	byLabel, positions := map[string]open{}, map[string]int{}
	for _, node := range nodes {
		group := byLabel[node.Label]
		if group.members%int(g) == 0 {
			group.position, joined = len(joined), append(joined, node)
		} else {
			joined[group.position].Capacity = joined[group.position].Capacity.Plus(node.Capacity)
		}
		group.members++
		byLabel[node.Label], positions[node.Name] = group, group.position
	}
	return joined, positions
}

// allowBundles raises the largest allocation by the grain.
func (g grain) allowBundles(hadoop model.Config) model.Config {
	site := model.NewSettings(hadoop.Site)
	hadoop.Site, hadoop.Capacity = maps.Clone(hadoop.Site), maps.Clone(hadoop.Capacity)
	for key, usual := range map[string]int64{"yarn.scheduler.maximum-allocation-mb": 8192, "yarn.scheduler.maximum-allocation-vcores": 4} {
		raised := model.Property{Value: strconv.FormatInt(min(site.Int(key, usual)*int64(g), math.MaxInt32), 10)}
		for _, properties := range []model.Properties{hadoop.Site, hadoop.Capacity} {
			if properties != nil {
				properties[key] = raised
			}
		}
	}
	return hadoop
}

// apply returns the scenario in the grain, with some more nodes.
func (g grain) apply(scenario *config.Resolved, more []model.NodeSpec) *config.Resolved {
	coarse := *scenario
	coarse.Nodes, _ = g.join(scenario.Nodes)
	added, _ := g.join(more)
	coarse.Nodes = append(coarse.Nodes, added...)
	if g > 1 {
		coarse.Hadoop = g.allowBundles(scenario.Hadoop)
	}
	return &coarse
}
