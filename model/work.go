package model

import "yarnsim/sim"

// Work is what a process hands its NodeManager to run. Its delay, its fetch and its length follow one another.
type Work struct {
	// Delay is the same on every node.
	Delay sim.Time
	Fetch Fetch
	// Length is how long the work takes by itself, on a node of the usual speed. It may be Endless.
	Length sim.Time
	// Part, unless it is 0, is the share of the length after which the process stops short.
	Part float64

	// Cores is how many it keeps busy meanwhile, if KnowsCores. Otherwise it neither slows other work nor is slowed.
	Cores      float64
	KnowsCores bool
	// VCores may be busy besides. They slow nothing, and are only counted in NodeUse.
	VCores int32
	// Use is its application's, and must be set if it knows its cores or fetches.
	Use *Use
	// Stage is set for a task's own work.
	Stage *Stage
}

// Endless is the length of work that goes on until its process ends, as a service's does.
const Endless = sim.EndOfTime

// A Fetch is the copying of earlier tasks' output.
type Fetch struct {
	MB float64
	// RemoteMB is the part that lies on other nodes, and so comes through the link of the task's own.
	RemoteMB float64
	// SentMB is the part of that which Sender holds, the node that takes longest to send its share.
	SentMB float64
	Sender NodeID
}

// A Task is work in a process that stays, such as an executor. It lives inside its owner, and may be run again once it has ended.
type Task struct {
	// Done fires when the work is. The owner prepares it.
	Done sim.Timer
	// These are for the NodeManager to set and read.
	BusyVCores int32
	Running    bool
	Stage      *Stage
}

// Use is what an application's tasks have really used of their nodes.
type Use struct {
	CPU                  float64 // cores times milliseconds
	ShuffleMB, NetworkMB float64 // all that they fetched, and the part that came from other nodes
	// Crowding and Copying are the milliseconds of the application's own time that went on waiting for cores, and on
	// fetching. Each millisecond is split evenly among the tasks that ran in it.
	Crowding, Copying float64

	running int
	perTask float64 // the milliseconds that a task would have had if it had always run
	since   sim.Time
}

// Join counts a task as running, and returns a mark for Leave.
func (u *Use) Join(now sim.Time) (mark float64) {
	u.advance(now)
	u.running++
	return u.perTask
}

// Leave returns the task's part of the application's time since it joined.
func (u *Use) Leave(now sim.Time, mark float64) float64 {
	u.advance(now)
	u.running--
	return u.perTask - mark
}

func (u *Use) advance(now sim.Time) {
	if u.running > 0 {
		u.perTask += float64(now-u.since) / float64(u.running)
	}
	u.since = now
}

// NodeUse is what all tasks have really used of all nodes.
type NodeUse struct {
	// CPU and NetworkMB are as in Use, but only from the start of the time that is counted.
	CPU, NetworkMB float64
	// BusyVCores is the Work.VCores of the running tasks, times milliseconds.
	// Excess is the part of it for which their nodes had no core.
	BusyVCores, Excess float64
	// PeakVCores were busy at once on the most crowded node, which has PeakCores.
	PeakVCores int64
	PeakCores  float64
}
