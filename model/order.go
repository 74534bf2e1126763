package model

import "yarnsim/sim"

// The kinds of event, in the order in which those of one millisecond run. Within a kind the
// actor's index decides: a node's id, or an application's.
const (
	ScriptedEvent sim.Kind = iota * 8
	PreemptionKill
	SchedulerUpdate
	SchedulerMonitor
	LivenessCheck
	ManagerStep // the end of an outage, of a write to the state store, or of a call's wait
	AppSubmission
	ContainerExit
	NodeHeartbeat
	MasterStep
	PolicyTurn // of a policy that decides for the whole cluster
	EndOfMillisecond
)
