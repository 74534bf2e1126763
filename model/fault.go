package model

import "fmt"

// A Fault is a kind of failure that costs containers. No actor decides by it: it is kept for the results.
type Fault uint8

// The kinds of failure.
const (
	NoFault              Fault = iota
	FaultCrash                 // a node died
	FaultRack                  // a whole rack did
	FaultReboot                // a node died, and started again by itself
	FaultPartition             // a node lost touch with the ResourceManager
	FaultUnhealthy             // its health check failed
	FaultDisk                  // its disks did
	FaultShutdown              // its NodeManager was stopped or restarted
	FaultDecommission          // it was taken out of the cluster
	FaultResize                // it was made too small for its containers
	FaultMemory                // the container exceeded its memory
	FaultAM                    // its ApplicationMaster failed for no fault of a node
	FaultRMRestart             // the ResourceManager restarted or failed over
	FaultSpot                  // the cloud took a spot node back
	FaultVirtualMemory         // the container exceeded its virtual memory
	FaultEvicted               // it was opportunistic, and its node needed the room for a guaranteed one
	FaultDequeued              // it was opportunistic, and its node's queue was too long
	FaultLocalization          // its node failed to download its files
	FaultContainerToken        // its node refused it, as its token was too old
	FaultDelegationToken       // its application's token for HDFS had expired
	FaultPorts                 // its ApplicationMaster found no free port
	FaultDiskFull              // the disks of its node filled up
	FaultRMPause               // the ResourceManager was paused for so long that it took the living for dead
	FaultSubCluster            // a whole sub-cluster went down
)

func (f Fault) String() string {
	return [...]string{"", "crash", "rack", "reboot", "partition", "unhealthy", "disk", "shutdown", "decommission", "resize",
		"memory", "am", "rm-restart", "spot", "virtual-memory", "evicted", "dequeued",
		"localization", "container-token", "delegation-token", "ports", "disk-full", "rm-pause", "subcluster"}[f]
}

// ComesByItself reports whether no event of a scenario is behind the fault.
func (f Fault) ComesByItself() bool {
	return f == FaultMemory || f >= FaultVirtualMemory && f <= FaultDiskFull
}

// KilledForMemory reports whether its node has killed the container for its memory, whatever the exit status.
func (c *Container) KilledForMemory() bool {
	return c.Fault == FaultMemory || c.Fault == FaultVirtualMemory
}

// MemoryNote ends a message about a container that its node has killed for its memory. It is empty for any other.
func (c *Container) MemoryNote() string {
	switch c.Fault {
	case FaultMemory:
		return fmt.Sprintf(": it used %d MB in a container of %d MB", c.Peak.MB, c.Size.Memory)
	case FaultVirtualMemory:
		return fmt.Sprintf(": it used %d MB of virtual memory in a container of %d MB (yarn.nodemanager.vmem-pmem-ratio)",
			max(c.Peak.MB, c.Peak.VirtualMB), c.Size.Memory)
	default:
		return ""
	}
}

// MemoryAdvice is MemoryNote, and what would make the container large enough: a setting or, if that is "", the task's own request.
func (c *Container) MemoryAdvice(setting string) string {
	switch {
	case c.Fault != FaultMemory:
		return c.MemoryNote()
	case setting == "":
		return c.MemoryNote() + ", so the task must ask for more"
	default:
		return c.MemoryNote() + " (" + setting + ")"
	}
}

// Blame notes the failure that has doomed a container, unless an earlier one had.
func (c *Container) Blame(fault Fault) {
	if c.Fault == NoFault {
		c.Fault = fault
	}
}
