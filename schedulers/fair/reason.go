package fair

// A reason says why isReservable refuses. From it, mayReserve in skip_wake_condition.go tells how long the refusal
// lasts, and so whether full nodes may sleep. A reason that it does not list keeps them awake, which is always safe.
type reason uint8

const (
	notRefused reason = iota
	belowReservationThreshold
	notStarved
	tooManyReservations
	outranked // under absolute priority
)
