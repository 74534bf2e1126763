package forecast

import (
	"fmt"
	"slices"
	"strconv"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
)

// This file fills in the settings that a ResourceManager's replies leave out, where their defaults would contradict the present.

// inferSettings adds them to the inputs, and returns words for them.
func (s *study) inferSettings(scenario *config.Resolved) (assumptions []string) {
	site := model.NewSettings(scenario.Hadoop.Site)
	isSet := func(key string) bool {
		_, isOfTheQueues := scenario.Hadoop.Capacity[key]
		return isOfTheQueues || site.Has(key)
	}
	assume := func(why string, keysAndValues ...string) {
		for pair := range slices.Chunk(keysAndValues, 2) {
			if isSet(pair[0]) {
				return
			}
		}
		for pair := range slices.Chunk(keysAndValues, 2) {
			s.Inputs = s.Inputs.With(pair[0], pair[1])
		}
		assumptions = append(assumptions, why)
	}
	isCapacity := scenario.Scheduler == "capacity"
	switch key := capacityconf.CalculatorKey; {
	case !site.Has(model.ConfLacksKey) || !isCapacity:
	case slices.ContainsFunc(s.Present.live, (*liveApp).hasWideContainers):
		assume("the dominant resource calculator, since running containers have several vcores", key, capacityconf.DominantCalculator)
	case s.Present.isHeldByVCores(scenario.Nodes):
		assume("the dominant resource calculator, since most nodes stop at their last vcore with memory to spare", key, capacityconf.DominantCalculator)
	case !isSet(key):
		assumptions = append(assumptions, "the default resource calculator, which counts only memory ("+key+")")
	}
	if !model.LacksSite(scenario.Hadoop.Site) {
		return assumptions
	}
	if step := s.Present.memoryStep(); step < usualStepMB {
		key := "yarn.scheduler.minimum-allocation-mb"
		why := fmt.Sprintf("containers are rounded to %d MB, as the running ones are", step)
		if isCapacity {
			assume(why, key, strconv.FormatInt(step, 10))
		} else {
			assume(why, key, strconv.FormatInt(step, 10), "yarn.resource-types.memory-mb.increment-allocation", strconv.FormatInt(step, 10))
		}
	}
	// Hadoop's default round is a tenth of the cluster, which on a few nodes may be less than one container.
	if nodes := len(scenario.Nodes); isCapacity && scenario.Preempts() && nodes < 10 {
		assume("a round of preemption may take a whole node and all of a queue's excess, since Hadoop's defaults hardly preempt on so few nodes",
			capacityconf.PreemptionPrefix+"total_preemption_per_round", strconv.FormatFloat(1/float64(nodes), 'f', 2, 64),
			capacityconf.PreemptionPrefix+"natural_termination_factor", "1")
	}
	return assumptions
}

// hasWideContainers is never true under the default calculator, which gives each container one vcore.
func (a *liveApp) hasWideContainers() bool { return a.now.HeldVCores > a.now.Containers }

// isHeldByVCores is all but impossible under the default calculator, which grants past a node's vcores.
func (p *Present) isHeldByVCores(nodes []model.NodeSpec) bool {
	var held int
	for _, node := range nodes {
		use, vcores := p.used[node.Name], node.Capacity.VCores
		if use.vcores > vcores {
			return false
		}
		if use.vcores == vcores && vcores > 0 && use.memoryMB+use.memoryMB/vcores <= node.Capacity.Memory {
			held++
		}
	}
	return 2*held > len(nodes)
}

const usualStepMB = 1024

// memoryStep returns the usual step, halved until all that the applications hold is made of such steps.
func (p *Present) memoryStep() int64 {
	step := int64(usualStepMB)
	for _, a := range p.live {
		for a.now.HeldMB%step != 0 {
			step /= 2
		}
	}
	return step
}
