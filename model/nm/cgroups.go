package nm

import (
	"math"
	"strings"

	"yarnsim/model"
)

// This file is Hadoop's CGroupsCpuResourceHandlerImpl, and what the kernel makes of the limits that it sets.

// The switches of cgroups, and of their strict usage.
const (
	CPUEnabledKey = "yarn.nodemanager.resource.cpu.enabled"
	StrictCPUKey  = "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage"
)

const (
	executorKey   = "yarn.nodemanager.container-executor.class"
	handlerKey    = "yarn.nodemanager.linux-container-executor.resources-handler.class"
	percentageKey = "yarn.nodemanager.resource.percentage-physical-cpu-limit"

	linuxExecutor = "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor"
)

// CanHaveCgroups reports whether the nodes have the one executor that sets them up, which is not Hadoop's default.
func CanHaveCgroups(settings *model.Settings) bool {
	return strings.HasSuffix(settings.String(executorKey, ""), "LinuxContainerExecutor")
}

type cgroups struct {
	enabled bool
	strict  bool    // a container is held to its share even when cores are idle
	portion float64 // of a node's cores, for all containers together
}

func readCgroups(settings *model.Settings) cgroups {
	percentage := settings.Int(percentageKey, 100)
	if percentage <= 0 {
		settings.Refuse(percentageKey, "must be above 0, not %d", percentage)
	}
	strict := settings.Bool(StrictCPUKey, false)
	asked := settings.Bool(CPUEnabledKey, false) || strings.HasSuffix(settings.String(handlerKey, ""), "CgroupsLCEResourcesHandler")
	if asked && !CanHaveCgroups(settings) {
		settings.Warn(executorKey, "must be %s for cgroups, so the nodes have none", linuxExecutor)
		return cgroups{portion: 1}
	}
	if !asked {
		const needs = "has no effect without cgroups, which need %s and the LinuxContainerExecutor"
		if strict {
			settings.Warn(StrictCPUKey, needs, CPUEnabledKey)
		}
		if settings.IsTyped(percentageKey) {
			settings.Warn(percentageKey, needs, CPUEnabledKey)
		}
		return cgroups{portion: 1}
	}
	return cgroups{enabled: true, strict: strict, portion: float64(min(max(percentage, 1), 100)) / 100}
}

// divideByContainer shares the cores among the containers by their vcores, and each container's among its tasks.
func (p *processor) divideByContainer() {
	all := p.node.all
	all.shares, all.groups = all.shares[:0], all.groups[:0]
	for i := range p.shares {
		if t := p.shares[i].task; t == t.container.firstComputing() {
			all.groups = append(all.groups, t.container)
			all.shares = append(all.shares, p.shareOf(t.container))
		}
	}
	level := waterLevel(all.shares, p.node.cores)
	for _, c := range all.groups {
		p.divideWithin(c, min(float64(level*c.weight()), c.quota()))
	}
}

func (c *container) firstComputing() *task {
	t := c.tasks
	for t.phase != computing {
		t = t.sibling
	}
	return t
}

func (c *container) vcores() float64 { return float64(max(1, c.token.Size.VCores)) }

// weight leaves an opportunistic container only the cores that others do not want.
func (c *container) weight() float64 {
	if c.token.Opportunistic {
		return 2.0 / 1024
	}
	return c.vcores()
}

// quota returns the most cores that the container may use.
func (c *container) quota() float64 {
	n := c.node
	if !n.all.cgroups.strict {
		return math.Inf(1)
	}
	return float64(c.vcores()*n.cores) / float64(n.spec.Capacity.VCores)
}

func (p *processor) shareOf(c *container) share {
	wants := 0.0
	for t := c.tasks; t != nil; t = t.sibling {
		if t.phase == computing {
			wants += t.cores
		}
	}
	return share{wants: min(wants, c.quota()), weight: c.weight()}
}

func (p *processor) divideWithin(c *container, cores float64) {
	all := p.node.all
	all.shares = all.shares[:0]
	for t := c.tasks; t != nil; t = t.sibling {
		if t.phase == computing {
			all.shares = append(all.shares, p.shares[t.share])
		}
	}
	level := waterLevel(all.shares, cores)
	for t := c.tasks; t != nil; t = t.sibling {
		if t.phase == computing {
			p.grant(&p.shares[t.share], level)
		}
	}
}
