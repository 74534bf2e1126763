package sim

// CircleHours is for how many hours on end a run must have only setbacks before it is said to go in circles.
const CircleHours = 6

// circles tells a run that undoes all its own work from one that is only slow.
type circles struct {
	hours    int    // that have begun since the last achievement; each begins with a setback
	since    Time   // the start of the latest
	sequence uint64 // of the last timer that was set before it
	cause    string // of that setback
}

// Achieve notes that some work is done for good.
func (c *Clock) Achieve() { c.circles.hours = 0 }

// SetBack notes that preemption has thrown some work away.
func (c *Clock) SetBack() { c.SetBackBy("") }

// CircleCause returns what SetBackBy was told when the latest hour of setbacks began.
func (c *Clock) CircleCause() string { return c.circles.cause }

// SetBackBy is SetBack for another cause, which is given as a clause.
func (c *Clock) SetBackBy(cause string) {
	k := &c.circles
	if k.hours > 0 && c.Now() < k.since+Hour {
		return
	}
	if k.hours > 0 && c.hasPromiseFrom(k.sequence) {
		k.hours = 0 // something is still under way, and may end the setbacks
	}
	*k = circles{hours: k.hours + 1, since: c.Now(), sequence: c.sequence, cause: cause}
}

// hasPromiseFrom reports whether a timer that promises progress has been set since no later than a sequence number.
func (c *Clock) hasPromiseFrom(sequence uint64) bool {
	for t := range c.agenda.timers {
		if !t.Background && t.sequence <= sequence {
			return true
		}
	}
	return false
}

// InCircles reports whether, for CircleHours, there have been setbacks, no achievement, and no promise that has held for an hour.
func (c *Clock) InCircles() bool { return c.circles.hours > CircleHours }
