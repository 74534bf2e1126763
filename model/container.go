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

// A Container is the token of a grant. Messages carry it by pointer, and each actor keeps its own
// record of the container in its own field, so that nobody looks ids up.
type Container struct {
	ID         ContainerID
	Node       NodeID
	Host, Rack Place
	Priority   int32
	// PeakMemoryMB is what its process will really use, or 0. The ApplicationMaster sets it before the start.
	PeakMemoryMB int32
	Fault        Fault    // see Blame
	Size         Resource // as granted

	RM    any   // the ResourceManager's
	AM    any   // the ApplicationMaster's
	Shell Shell // the NodeManager's; nil before the start
}

// A Process is what a container runs. Its calls are the umbilical from a task to its ApplicationMaster.
// One Process may serve many containers.
type Process interface {
	// Launched is called when the container begins to run, which is at its start unless it must localize.
	Launched(c *Container)
	// Exited is called at the time given to Shell.ExitAt.
	Exited(c *Container)
	// Halted is called instead if the container is stopped or its node dies, even before Launched. Nobody
	// has heard of that yet: it only tells the process to do no more.
	Halted(c *Container)
}

// A Lingerer is a Process that may stay when its work is done.
type Lingerer interface {
	// Lingers is called when the process is about to exit with success. After true it runs on, until the next Shell.ExitAt.
	Lingers(c *Container) bool
}

// A Shell is how a process acts on its own container.
type Shell interface {
	// ExitAt makes the process end by itself at the given time, instead of any set before.
	// It does nothing once the container is halted.
	ExitAt(at sim.Time, status ExitStatus)
	// Stretch returns how long some work takes on this node, which may be a slow one.
	Stretch(work sim.Time) sim.Time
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
	ExitExceededMemory ExitStatus = -104
	ExitKilledByAM     ExitStatus = -105
	ExitKilledByRM     ExitStatus = -106
)

// A ContainerStatus says how a container ended.
type ContainerStatus struct {
	Container *Container
	Exit      ExitStatus
}
