package fair

// A reason says why a rule refuses. skip_wake_condition.go knows which of them last, and so let nodes sleep.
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
