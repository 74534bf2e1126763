package sim

// A Pulse is a periodic event that sleeps unless it is woken. A beat that is slept through costs
// nothing, yet it keeps the phase and is counted. A pulse lives inside its owner and must not be copied.
type Pulse struct {
	timer     Timer
	running   bool
	sleepless bool
	phase     int32 // in the sweep, while running
	clock     *Clock
	next      Time  // the first beat that is not yet counted
	last      Time  // the last one that is, or Never
	previous  Time  // the one before the latest that has run
	count     int64 // beats before next, whether they ran or not
	period    Time
	handler   Handler
	sweep     *Sweep

	// OnStop, if set, is fired when the pulse stops: to whoever listens for it, it has fallen silent.
	OnStop Handler
}

// Init prepares a stopped pulse. A sleepless one runs every beat.
func (p *Pulse) Init(clock *Clock, kind Kind, index uint64, period Time, sleepless bool, handler Handler) {
	p.clock, p.handler, p.period, p.sleepless = clock, handler, period, sleepless
	p.last = Never
	p.timer.Init(kind, index, (*pulseBeat)(p))
	p.timer.Background = true
}

// Start sets the phase: the next beat is at the given time, and it runs.
func (p *Pulse) Start(first Time) {
	p.catchUp()
	if p.sweep != nil {
		p.sweep.move(p, first)
	}
	p.running = true
	p.next = first
	p.clock.Set(&p.timer, first)
}

// Stop ends the beats until the next Start.
func (p *Pulse) Stop() {
	if !p.running {
		return
	}
	p.catchUp()
	if p.sweep != nil {
		p.sweep.remove(p)
	}
	p.running = false
	p.clock.Cancel(&p.timer)
	if p.OnStop != nil {
		p.OnStop.Fire()
	}
}

// Wake makes the next beat run. Called from a beat, it means the one after.
func (p *Pulse) Wake() {
	if p.running && !p.timer.IsSet() {
		p.catchUp()
		p.clock.Set(&p.timer, p.next)
	}
}

// Skip counts the next beats of a sleepless pulse, and does not run them. Nobody may ask for its Count or Last until they are past.
func (p *Pulse) Skip(beats int64) {
	if p.running {
		p.count += beats
		p.next += Time(beats) * p.period
		p.last = p.next - p.period
		p.clock.Set(&p.timer, p.next)
	}
}

// Running reports whether the pulse is started, asleep or not.
func (p *Pulse) Running() bool { return p.running }

// Period returns the time between beats.
func (p *Pulse) Period() Time { return p.period }

// Count returns how many beats there have been, run or slept through. One that is running counts.
func (p *Pulse) Count() int64 {
	p.catchUp()
	return p.count
}

// Last returns the moment of the latest beat that Count includes. Its time is Never before the first.
func (p *Pulse) Last() Moment {
	p.catchUp()
	return Moment{p.last, p.timer.at.rank}
}

// LastBeforeNow is the time of Last, but leaves out a beat that is running.
func (p *Pulse) LastBeforeNow() Time {
	if p.Last() == p.clock.reached {
		return p.previous
	}
	return p.last
}

// Next returns the time of the first beat that is still to come.
func (p *Pulse) Next() Time {
	p.catchUp()
	return p.next
}

// catchUp counts the beats that were slept through.
func (p *Pulse) catchUp() {
	if !p.running || p.timer.IsSet() {
		return
	}
	passed := p.clock.reached.Time
	if p.clock.reached.rank < p.timer.at.rank {
		passed--
	}
	if passed >= p.next {
		beats := (passed-p.next)/p.period + 1
		p.count += int64(beats)
		p.next += beats * p.period
		p.last = p.next - p.period
	}
}

func (p *Pulse) index() uint32 { return uint32(p.timer.at.rank & indexBits) }

// sleepsThrough reports whether a beat at a time in the pulse's phase would pass without running.
func (p *Pulse) sleepsThrough(beat Time) bool { return !p.timer.IsSet() && p.next <= beat }

func (p *Pulse) beat() {
	p.count++
	p.previous = p.last
	p.last = p.clock.reached.Time
	p.next = p.last + p.period
	if p.sleepless {
		p.clock.Set(&p.timer, p.next)
	}
	p.handler.Fire()
}

// pulseBeat keeps Fire out of Pulse's own methods.
type pulseBeat Pulse

func (b *pulseBeat) Fire() { (*Pulse)(b).beat() }
