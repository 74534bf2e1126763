package fair

// A reason says why a rule refuses. skip_wake_condition.go asks the rules of reservation for theirs, to let nodes sleep.
// It restates the first four as bounds on a node's room, so a change to one of those rules needs a change there.
type reason uint8

const (
	notRefused reason = iota

	nothingRequested // the request has been satisfied or withdrawn
	largerThanNode
	overMaxShare // of the queue or an ancestor
	overAMShare

	belowReservationThreshold
	notStarved
	tooManyReservations
	outranked // under absolute priority
	nodeAlreadyReserved
	nodePreemptedForApp
)
