package model

import (
	"fmt"

	"yarnsim/sim"
)

// An AttemptID names one try at running an application. Attempts count from 1.
type AttemptID struct {
	App     AppID
	Attempt int32
}

// A ContainerID names a container. Numbers count from 1 within an attempt, and reservations use them up.
type ContainerID struct {
	AttemptID
	Number int32
}

func (id ContainerID) String() string {
	return fmt.Sprintf("container_%04d_%02d_%06d", id.App+1, id.Attempt, id.Number)
}

// A Container is the token of a grant, which messages carry by pointer. It is the part of the
// ResourceManager's record that the other actors see, and it never comes to stand for another container.
type Container struct {
	ID ContainerID
	// Record finds the rest of the record in the ResourceManager's table, for as long as that has it.
	Record     sim.RecordID
	Node       NodeID
	Host, Rack ResourceName
	RequestKey
	Peak   Peak   // the ApplicationMaster sets it before the start
	Task   TaskID // likewise, if the container is for one task alone
	Fault  Fault  // see Blame
	Slowed bool   // some of its work began on a slow node
	// Opportunistic is its type by the ResourceManager's word. The key has the type that was asked for.
	Opportunistic bool
	Size          Resource // as granted
	Shell         Shell    // set at the start
	// Expires is the last moment at which it may be started. It is 0, for no limit, until the ResourceManager hands it out.
	Expires sim.Time

	activity activity
}

// A Peak is the most memory that a process really uses. Either figure is 0 if it is unknown.
type Peak struct{ MB, VirtualMB int32 }

// Max returns the larger of each figure.
func (p Peak) Max(other Peak) Peak {
	return Peak{max(p.MB, other.MB), max(p.VirtualMB, other.VirtualMB)}
}

// An ExitStatus is a container's exit code, with YARN's values.
type ExitStatus int16

// The exit statuses.
const (
	ExitSuccess        ExitStatus = 0
	ExitFailure        ExitStatus = 1
	ExitAborted        ExitStatus = -100 // released, expired, on a lost node, or of an ended attempt
	ExitDisksFailed    ExitStatus = -101
	ExitPreempted      ExitStatus = -102
	ExitExceededMemory ExitStatus = -104 // also for virtual memory, which every ApplicationMaster treats alike
	ExitKilledByAM     ExitStatus = -105
	ExitKilledByRM     ExitStatus = -106
	ExitInvalid        ExitStatus = -1000 // its process never ran
)

// A ContainerStatus says how a container ended.
type ContainerStatus struct {
	Container *Container
	Exit      ExitStatus
}
