package sim

// A Handler is what a timer or a pulse runs.
type Handler interface{ Fire() }

// Func makes a Handler of a function.
type Func func()

// Fire calls f.
func (f Func) Fire() { f() }

// A Timer is one event that can be set, moved and cancelled without allocating. It lives inside
// its owner, and must not be copied while it is set.
type Timer struct {
	at       Moment
	sequence uint64 // of its setting among all of the run; 0 while it is not set
	handler  Handler
	// Background marks a timer that promises no progress, so a run may be called stuck while it is
	// set. It may only change while the timer is not set.
	Background bool
}

// Init says where the timer ranks within a millisecond, and what it runs. The index has 56 bits.
func (t *Timer) Init(kind Kind, index uint64, handler Handler) {
	t.at.rank = rankOf(kind, index)
	t.handler = handler
}

// IsSet reports whether the timer has yet to fire.
func (t *Timer) IsSet() bool { return t.sequence != 0 }

// Time returns the time for which the timer was last set.
func (t *Timer) Time() Time { return t.at.Time }
