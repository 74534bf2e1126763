package sim

// CircleHours is for how many hours on end a run must have only setbacks before it is said to go in circles.
const CircleHours = 6

// circles tells a run that undoes all its own work from one that is only slow.
type circles struct {
	hours    int    // that have begun since the last achievement; each begins with a setback
	since    Time   // the start of the latest
	sequence uint64 // of the last timer that was set before it
}

// Achieve notes that some work is done for good.
func (c *Clock) Achieve() { c.circles.hours = 0 }

// SetBack notes that some work has been thrown away.
func (c *Clock) SetBack() {
	k := &c.circles
	if k.hours > 0 && c.Now() < k.since+Hour {
		return
	}
	outlasts := func(t *Timer) bool { return !t.Background && t.sequence <= k.sequence }
	if k.hours > 0 && c.agenda.has(outlasts) {
		k.hours = 0 // something is still under way, and may end the setbacks
	}
	k.hours, k.since, k.sequence = k.hours+1, c.Now(), c.sequence
}

// InCircles reports whether, for CircleHours, there have been setbacks, no achievement, and no promise that has held for an hour.
func (c *Clock) InCircles() bool { return c.circles.hours > CircleHours }
