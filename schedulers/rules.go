package schedulers

import "yarnsim/model"

// Rules say how a policy measures containers.
type Rules struct {
	// MemoryOnly is Hadoop's default calculator: whatever has the memory fits, and every grant has one vcore.
	MemoryOnly bool
	// Partitions makes node labels count. Without it, every node is in the default partition.
	Partitions bool
	// AMsRespectExclusivity keeps an ApplicationMaster that names no label off the nodes of a non-exclusive partition.
	AMsRespectExclusivity bool
	// NormalizesAsks says that the hook Vet rounds sizes and settles labels. Without it an ask is rounded by Round, and may name no label.
	NormalizesAsks bool
	// OneQueue says that the policy pools all applications, so the settings of a queue go by the one that each names.
	OneQueue bool
	// GrantsUpdates says that the policy grants a request only on a node that it Allows, so a container may ask for more room.
	GrantsUpdates bool
	// KeepsOvercommitted spares the containers that a node no longer has room for, whatever the timeout.
	KeepsOvercommitted bool
	// OvercommitByMemory spares them for as long as their memory fits.
	OvercommitByMemory bool
	// A request is raised to Minimum, then to a multiple of Increment, and may not exceed Maximum.
	Minimum, Increment, Maximum model.Resource
}

// Fits reports whether a size fits in some room, by the Rules.
func (c *Cluster) Fits(size, room model.Resource) bool {
	if c.Rules.MemoryOnly {
		return size.Memory <= room.Memory
	}
	return size.FitsIn(room)
}

// MaxAllocation returns the largest container: Rules.Maximum, but no more than the largest node has of each type.
func (c *Cluster) MaxAllocation() model.Resource {
	if len(c.Nodes) == 0 {
		return c.Rules.Maximum
	}
	return c.Rules.Maximum.Min(c.largestNode.Max(c.largestBefore))
}

// CheckSize refuses a request that exceeds a maximum allocation in any type.
func (c *Cluster) CheckSize(size, maximum model.Resource) error {
	return c.CheckSizeInQueue(size, maximum, nil)
}

// CheckSizeInQueue is CheckSize for a maximum that a queue's settings may have lowered, which the refusal then names.
func (c *Cluster) CheckSizeInQueue(size, maximum model.Resource, ofQueue SizeSetting) error {
	if size.FitsIn(maximum) {
		return nil
	}
	return c.sizeRefusal(size, maximum, ofQueue)
}

// Round returns the size that is granted for a request, by the Rules and within a maximum allocation.
func (c *Cluster) Round(size, maximum model.Resource) model.Resource {
	round := func(i int) int64 {
		amount := max(size.Amount(i), c.Rules.Minimum.Amount(i))
		if increment := c.Rules.Increment.Amount(i); increment > 0 {
			amount = (amount + increment - 1) / increment * increment
		}
		return min(amount, maximum.Amount(i))
	}
	rounded := model.Resource{Memory: round(0)}
	if c.Rules.MemoryOnly {
		rounded.VCores = min(rounded.Memory, 1)
		return rounded
	}
	rounded.VCores = round(1)
	for i := range c.Config.ResourceTypes {
		rounded = rounded.With(2+i, round(2+i))
	}
	return rounded
}

// ReadRules returns the minimum and maximum allocation of some settings, with the minimum as the increment.
func ReadRules(settings *model.Settings, resourceTypes []string) Rules {
	bound := func(which string, memory, vcores, custom int64) model.Resource {
		r := model.Resource{
			Memory: settings.Int("yarn.scheduler."+which+"-allocation-mb", memory),
			VCores: settings.Int("yarn.scheduler."+which+"-allocation-vcores", vcores),
		}
		for i, name := range append([]string{"memory-mb", "vcores"}, resourceTypes...) {
			if i >= 2 {
				r = r.With(i, custom)
			}
			r = r.With(i, settings.Int("yarn.resource-types."+name+"."+which+"-allocation", r.Amount(i)))
		}
		return r
	}
	minimum := bound("minimum", 1024, 1, 0)
	return Rules{Minimum: minimum, Increment: minimum, Maximum: bound("maximum", 8192, 4, model.Unbounded().Amount(2))}
}
