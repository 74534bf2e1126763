package model

import "yarnsim/sim"

// A LoadObserver is an Observer that follows the ResourceManager's own work, in a run that gives that a cost.
type LoadObserver interface {
	// ManagerLoaded is called at the end of each millisecond in which the figures moved.
	ManagerLoaded(now sim.Time, load *LoadReport)
}

// A ManagerPart is a part of the ResourceManager with a queue before it.
type ManagerPart uint8

// The three RPC servers, and the thread that handles events and schedules.
const (
	TrackerServer ManagerPart = iota // for nodes
	MasterServer
	ClientServer
	Dispatcher
	ManagerParts // how many there are
)

func (p ManagerPart) String() string {
	return [...]string{"node_rpc", "am_rpc", "client_rpc", "dispatcher"}[p]
}

// A LoadReport has the queue lengths of now, and totals since the start of the run.
type LoadReport struct {
	Queued     [ManagerParts]int
	BusyMicros [ManagerParts]int64 // of a server: the mean over its handlers
	Decisions  int64               // containers granted or reserved
	Overflows  int64               // calls that found their queue full
}
