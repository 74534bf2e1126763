package sim

import (
	"fmt"
	"math"
)

// wheelSize is how many milliseconds ahead a timer can be set in constant time.
const wheelSize = 1 << 17

// EndOfTime is later than any event.
const EndOfTime Time = math.MaxInt64 / 4

// A Kind ranks the events of one millisecond: lower kinds run first.
type Kind uint8

// A Moment is a place in the total order of events.
type Moment struct {
	Time Time
	rank uint64 // the kind, then the actor's index
}

// Before reports whether m comes before o.
func (m Moment) Before(o Moment) bool {
	return m.Time < o.Time || m.Time == o.Time && m.rank < o.rank
}

func rankOf(kind Kind, index uint64) uint64 { return uint64(kind)<<56 | index }

// A Clock runs timers in order of time, then kind, then index, and only then of being set.
type Clock struct {
	// Trace, if set, is told of every transition of every state machine.
	Trace func(Transition)

	// reached only grows: a timer that is set for now with a lower rank runs next, but does not move it back.
	reached  Moment
	sequence uint64
	due      timerHeap // the timers of this millisecond
	wheel    []*Timer  // a list for each of the next wheelSize milliseconds
	occupied ring
	inWheel  int
	far      timerHeap
	sweep    *Sweep

	promises     int // pending timers that are not in the background
	lastProgress Time
	circles      circles
}

// NewClock returns a clock at time 0.
func NewClock() *Clock {
	return &Clock{wheel: make([]*Timer, wheelSize), occupied: newRing(wheelSize)}
}

// Now returns the current time.
func (c *Clock) Now() Time { return c.reached.Time }

// Moment returns how far the run has come within the current millisecond.
func (c *Clock) Moment() Moment { return c.reached }

// Progress notes that something has been achieved, which postpones StalledSince.
func (c *Clock) Progress() { c.lastProgress = c.reached.Time }

// StalledSince returns the time of the last progress, if only background timers and pulses are left.
// The firing of any other timer counts as progress.
func (c *Clock) StalledSince() (Time, bool) { return c.lastProgress, c.promises == 0 }

// Step runs the next event, unless there is none up to and including the given time.
func (c *Clock) Step(until Time) bool {
	for {
		next := Moment{Time: until + 1}
		if len(c.due) > 0 {
			next = c.due[0].at
		} else {
			next.Time = min(next.Time, c.nextTime())
		}
		if c.sweep != nil && c.sweep.runBefore(next) {
			return true
		}
		if next.Time > until {
			return false
		}
		if len(c.due) > 0 {
			c.fire(c.due.remove(0))
			return true
		}
		c.enter(next.Time)
	}
}

// SkipTo moves the clock to the end of a millisecond up to which Step has found nothing to run.
func (c *Clock) SkipTo(t Time) { c.reached = Moment{t, math.MaxUint64} }

func (c *Clock) fire(t *Timer) {
	t.place = unset
	c.reached.rank = max(c.reached.rank, t.at.rank)
	if !t.Background {
		c.promises--
		c.lastProgress = c.reached.Time
	}
	t.handler.Fire()
}

// nextTime returns the first later millisecond that has a timer.
func (c *Clock) nextTime() Time {
	next := EndOfTime
	if c.inWheel > 0 {
		next = c.reached.Time + Time(c.occupied.distance(int(c.reached.Time%wheelSize)))
	}
	if len(c.far) > 0 {
		next = min(next, c.far[0].at.Time)
	}
	return next
}

// enter starts a millisecond, and makes its timers due.
func (c *Clock) enter(now Time) {
	c.reached = Moment{Time: now}
	slot := int(now % wheelSize)
	for t := c.wheel[slot]; t != nil; {
		following := t.next
		t.next, t.previous, t.place = nil, nil, inDue
		c.inWheel--
		c.due.add(t)
		t = following
	}
	c.wheel[slot] = nil
	c.occupied.clear(slot)
	for len(c.far) > 0 && c.far[0].at.Time == now {
		t := c.far.remove(0)
		t.place = inDue
		c.due.add(t)
	}
}

// Set makes a timer fire at the given time, instead of any time that it was set for.
func (c *Clock) Set(t *Timer, at Time) {
	if at < c.reached.Time {
		panic(fmt.Sprintf("a timer is set for %d ms, which is before %d ms", at, c.reached.Time))
	}
	c.Cancel(t)
	c.sequence++
	t.at.Time, t.sequence = at, c.sequence
	if !t.Background {
		c.promises++
	}
	switch ahead := at - c.reached.Time; {
	case ahead == 0:
		t.place = inDue
		c.due.add(t)
	case ahead < wheelSize:
		slot := int(at % wheelSize)
		t.place, t.next = inWheel, c.wheel[slot]
		if t.next != nil {
			t.next.previous = t
		}
		c.wheel[slot] = t
		c.occupied.set(slot)
		c.inWheel++
	default:
		t.place = inFar
		c.far.add(t)
	}
}

// Cancel unsets a timer, if it is set.
func (c *Clock) Cancel(t *Timer) {
	switch t.place {
	case unset:
		return
	case inDue:
		c.due.remove(int(t.position))
	case inFar:
		c.far.remove(int(t.position))
	case inWheel:
		c.unlink(t)
	}
	t.place = unset
	if !t.Background {
		c.promises--
	}
}

func (c *Clock) unlink(t *Timer) {
	if t.next != nil {
		t.next.previous = t.previous
	}
	if t.previous != nil {
		t.previous.next = t.next
	} else {
		slot := int(t.at.Time % wheelSize)
		if c.wheel[slot] = t.next; t.next == nil {
			c.occupied.clear(slot)
		}
	}
	t.next, t.previous = nil, nil
	c.inWheel--
}

// At runs a function once. It allocates, so frequent events own a Timer instead.
func (c *Clock) At(at Time, kind Kind, index uint64, action func()) *Timer {
	t := &Timer{}
	t.Init(kind, index, Func(action))
	c.Set(t, at)
	return t
}
