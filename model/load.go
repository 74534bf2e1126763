package model

import "yarnsim/sim"

// A LoadObserver is an Observer that follows the ResourceManager's own work, in a run that gives that a cost.
type LoadObserver interface {
	// ManagerLoaded is called at the end of each millisecond in which the figures moved.
	ManagerLoaded(now sim.Time, load *LoadReport)
}

// A ManagerPart is a part of the ResourceManager with a queue before it.
type ManagerPart uint8

// The handlers of the four RPC servers, the two threads that handle events, and the readers of each server.
const (
	TrackerServer ManagerPart = iota // for nodes
	MasterServer
	ClientServer
	AdminServer
	Dispatcher
	Scheduler
	firstReaders
	ManagerParts = firstReaders + Dispatcher // how many there are
)

// Readers returns the part that reads the calls of a server.
func (p ManagerPart) Readers() ManagerPart { return firstReaders + p }

func (p ManagerPart) String() string {
	return [ManagerParts]string{"node_rpc", "am_rpc", "client_rpc", "admin_rpc", "dispatcher", "scheduler",
		"node_readers", "am_readers", "client_readers", "admin_readers"}[p]
}

// A LoadReport has the queue lengths of now, and totals since the start of the run.
type LoadReport struct {
	Queued     [ManagerParts]int
	BusyMicros [ManagerParts]int64 // the mean over its threads
	Decisions  int64               // containers granted or reserved
	Overflows  int64               // calls that found their queue full, or were turned away
}
