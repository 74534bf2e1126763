package model

// A Reach is what the ResourceManager finds when it connects to a node.
type Reach uint8

// The ways in which that goes.
const (
	NodeAnswers Reach = iota
	NodeRefuses       // the machine is there, and its NodeManager is not or is barred
	NodeSilent        // the machine is dead, and the caller waits until its timeout
)
