package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's ContainersMonitorImpl, which kills the processes that take more memory than their containers have.

type monitor struct {
	interval sim.Time // 0 if it is off
	physical bool
	// virtualRatio is the virtual memory that a container may have for each megabyte of its size; 0 if that is not checked.
	virtualRatio float64
	elastic      bool // see elastic_memory.go
}

func readMonitor(settings *model.Settings) monitor {
	const ratioKey = "yarn.nodemanager.vmem-pmem-ratio"
	m := monitor{physical: settings.Bool("yarn.nodemanager.pmem-check-enabled", true)}
	ratio := settings.Float(ratioKey, 2.1)
	if ratio <= 0.99 {
		settings.Refuse(ratioKey, "must be at least 1, not %g", ratio)
	}
	if settings.Bool("yarn.nodemanager.vmem-check-enabled", true) {
		m.virtualRatio = float64(ratio)
	}
	var bursts bool
	m.elastic, bursts = readElasticControl(settings, m.physical || m.virtualRatio > 0)
	if settings.Bool("yarn.nodemanager.container-monitor.enabled", true) && !bursts {
		m.interval = optionalMillis(settings, "yarn.nodemanager.container-monitor.interval-ms",
			sim.Time(settings.Int("yarn.nodemanager.resource-monitor.interval-ms", 3000)))
	}
	return m
}

// exceeded returns the limit that a process is over by more than a factor, or NoFault. Virtual memory is checked first.
func (c *container) exceeded(factor float64) model.Fault {
	m, peak := &c.node.all.monitor, c.token.Peak
	limit := factor * float64(c.token.Size.Memory)
	switch {
	case m.virtualRatio > 0 && float64(max(peak.VirtualMB, peak.MB)) > limit*m.virtualRatio && (peak.VirtualMB > 0 || !m.physical):
		return model.FaultVirtualMemory
	case m.physical && float64(peak.MB) > limit:
		return model.FaultMemory
	default:
		return model.NoFault
	}
}

// monitor finds a process that is over its limit from its launch: at the first look if it takes
// more than twice the limit, else at the second, since a young process gets some grace.
func (c *container) monitor() {
	n := c.node
	period := n.all.monitor.interval
	if period <= 0 || c.token.Peak == (model.Peak{}) || c.exceeded(1) == model.NoFault {
		return
	}
	due, fault := n.nextCheck(n.all.clock.Now()+1, period), c.exceeded(2)
	if fault == model.NoFault {
		due, fault = due+period, c.exceeded(1)
	}
	n.post(due, overLimit{n.all, c.id, fault})
}

// overLimit is the look that finds the container.
type overLimit struct {
	all   *NodeManagers
	id    sim.RecordID
	fault model.Fault
}

func (e overLimit) Fire() {
	switch c := e.all.live(e.id); {
	case c == nil:
	case c.node.phase == restarting:
		c.node.whenBack = append(c.node.whenBack, monitorAgain(e))
	default:
		c.token.Blame(e.fault)
		c.stop(model.ExitExceededMemory)
	}
}

// monitorAgain follows a restart, which has made the monitor forget what it had seen.
type monitorAgain overLimit

func (e monitorAgain) Fire() {
	if c := e.all.live(e.id); c != nil {
		c.monitor()
	}
}
