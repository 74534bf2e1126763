package reservation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Plan holds the bookings of one queue.
type Plan struct {
	Site
	Rules
	// Capacity is what the queue has to give. Its owner keeps it up to date.
	Capacity resource

	allocations []*Allocation // by arrival, then deadline, then acceptance
	all         load
	byUser      map[string]*load
}

// A load is the sum of some allocations.
type load struct {
	single   profile
	periodic cycle // over the plan's MaxPeriod
}

// An Allocation is a booking that a plan has accepted.
type Allocation struct {
	model.ReservationDefinition
	// ID orders the bookings: a later one has a higher id.
	ID int
	// amounts is over all time or, for a booking that repeats, over one period.
	amounts profile
}

// NewPlan returns an empty plan without capacity.
func NewPlan(site Site, rules Rules) *Plan {
	p := &Plan{Site: site, Rules: rules}
	p.Clear()
	return p
}

// Clear forgets every booking, and returns them.
func (p *Plan) Clear() []*Allocation {
	forgotten := p.allocations
	p.allocations, p.all, p.byUser = nil, p.noLoad(), map[string]*load{}
	return forgotten
}

func (p *Plan) noLoad() load { return load{periodic: cycle{period: p.MaxPeriod}} }

// Book accepts a booking, or says why not.
func (p *Plan) Book(id int, d model.ReservationDefinition, now sim.Time) (*Allocation, error) {
	if err := p.validate(&d, now); err != nil {
		return nil, err
	}
	a, err := p.allocate(id, &d)
	if errors.Is(err, errNoRoom) {
		err = p.explainNoRoom(&d)
	}
	if err != nil {
		return nil, err
	}
	after := slices.IndexFunc(p.allocations, func(other *Allocation) bool {
		return cmp.Or(cmp.Compare(other.Arrival, a.Arrival), cmp.Compare(other.Deadline, a.Deadline)) > 0
	})
	if after < 0 {
		after = len(p.allocations)
	}
	p.allocations = slices.Insert(p.allocations, after, a)
	p.count(plus, a)
	return a, nil
}

var errNoRoom = errors.New("no room")

// allocate lets each agent try in turn, and changes nothing.
func (p *Plan) allocate(id int, d *model.ReservationDefinition) (a *Allocation, err error) {
	free, ok := p.available(d)
	if !ok {
		return nil, fmt.Errorf("more is booked within its window than the %s that the queue now has", InWords(p.Capacity))
	}
	for _, agent := range p.agents() {
		amounts := agent(d, free)
		if amounts == nil {
			err = errNoRoom
			continue
		}
		a = newAllocation(id, d, amounts)
		if err = p.admit(a, free); err == nil {
			break
		}
	}
	return a, err
}

func (p *Plan) explainNoRoom(d *model.ReservationDefinition) error {
	unlimited := *p
	unlimited.HasQuotas = false
	if _, err := unlimited.allocate(0, d); err == nil {
		return fmt.Errorf("user %s may have at most %s booked at a time: see %s", d.User, InWords(p.quota(p.Instantaneous)), p.InstantaneousKey)
	}
	free, _ := unlimited.available(d)
	least := p.Capacity
	for _, point := range free.within(d.Arrival, d.Deadline-1) {
		least = least.Min(point.amount)
	}
	return fmt.Errorf("it does not fit: the queue has %s, of which %s are free at the fullest time of its window: see %s",
		InWords(p.Capacity), InWords(least), p.CapacityKey)
}

func newAllocation(id int, d *model.ReservationDefinition, amounts profile) *Allocation {
	a := &Allocation{ReservationDefinition: *d, ID: id}
	for _, b := range amounts.blocks() {
		if d.Period > 0 {
			// Hadoop loses what lies beyond the end of the period in which the allocation begins.
			start := amounts[0].time - amounts[0].time%d.Period
			b.from, b.to = b.from-start, min(b.to-start, d.Period)
		}
		if b.from < b.to {
			a.amounts = a.amounts.with(plus, b)
		}
	}
	return a
}

func (a *Allocation) within(from, to sim.Time) profile {
	if a.Period > 0 {
		return cycle{a.amounts, a.Period}.within(from, to)
	}
	return a.amounts.within(from, to)
}

// At returns what the booking is due at a time. As in Hadoop, that is nothing after its first deadline, even if it repeats.
func (a *Allocation) At(t sim.Time) resource {
	if t < a.Arrival || t >= a.Deadline {
		return resource{}
	}
	return a.within(t, t).at(t)
}

// IsOpen reports whether a time is within the booking's window, or a repetition of that.
func (a *Allocation) IsOpen(t sim.Time) bool {
	if a.Period > 0 {
		return t >= a.Arrival && (t-a.Arrival)%a.Period < (a.Deadline-a.Arrival)%a.Period
	}
	return t >= a.Arrival && t < a.Deadline
}

// Steps lists the times at which At changes.
func (a *Allocation) Steps() (steps []model.ReservationStep) {
	var last resource
	note := func(t sim.Time) {
		if amount := a.At(t); amount != last {
			steps, last = append(steps, model.ReservationStep{Time: t, Amount: amount}), amount
		}
	}
	for _, point := range a.within(a.Arrival, a.Deadline) {
		note(max(point.time, a.Arrival))
	}
	note(a.Deadline)
	return steps
}

// nextChange returns the first time after t at which At or IsOpen may change.
func (a *Allocation) nextChange(t sim.Time) sim.Time {
	switch {
	case t < a.Arrival:
		return a.Arrival
	case t < a.Deadline:
		if points := a.within(t, a.Deadline); points.upTo(t) < len(points) {
			return min(points[points.upTo(t)].time, a.Deadline)
		}
		return a.Deadline
	case a.Period == 0:
		return forever
	}
	opened := t - (t-a.Arrival)%a.Period
	if a.IsOpen(t) {
		return opened + a.Deadline - a.Arrival
	}
	return opened + a.Period
}

// count adds an allocation to the loads, or subtracts it.
func (p *Plan) count(op operator, a *Allocation) {
	own := p.loadOf(a.User)
	p.all.count(op, a)
	own.count(op, a)
	if own.single.isZero() {
		own.single = nil
	}
	if own.periodic.once.isZero() {
		own.periodic.once = nil
	}
}

func (p *Plan) loadOf(user string) *load {
	if p.byUser[user] == nil {
		p.byUser[user] = new(p.noLoad())
	}
	return p.byUser[user]
}

func (l *load) count(op operator, a *Allocation) {
	for _, b := range a.amounts.blocks() {
		if a.Period == 0 {
			l.single = l.single.with(op, b)
			continue
		}
		for start := sim.Time(0); start < l.periodic.period; start += a.Period {
			l.periodic.once = l.periodic.once.with(op, block{start + b.from, start + b.to, b.amount})
		}
	}
}

func (l *load) at(t sim.Time) resource { return l.single.at(t).Plus(l.periodic.at(t)) }

func (l *load) within(from, to sim.Time) profile {
	sum, _ := merge(plus, l.single, l.periodic.within(from, to), from, to)
	return sum
}

// available returns what a booking may take within its window: for one that repeats, the least of all repetitions.
// It fails if the plan is overbooked there.
func (p *Plan) available(d *model.ReservationDefinition) (profile, bool) {
	free, ok := p.availableOnce(d.User, d.Arrival, d.Deadline)
	for later := d.Period; ok && later > 0 && later < p.MaxPeriod; later += d.Period {
		var again profile
		again, ok = p.availableOnce(d.User, d.Arrival+later, d.Deadline+later)
		free, _ = merge(p.least(), free, again.shifted(-later), d.Arrival, d.Deadline)
	}
	return free, ok
}

func (p *Plan) availableOnce(user string, from, to sim.Time) (free profile, ok bool) {
	free, ok = merge(takeOut, constant(from, p.Capacity), p.all.single, from, to)
	if ok {
		free, ok = merge(takeOut, free, p.all.periodic.within(from, to), from, to)
	}
	return p.withinQuota(free, user, from, to), ok
}

// least takes the whole of the amount that the calculator finds smaller.
func (p *Plan) least() operator {
	return operator{join: func(a, b resource) resource { return p.Calculator.Min(p.Capacity, a, b) }}
}

// Open returns the bookings that have a queue at a time, by arrival.
func (p *Plan) Open(t sim.Time) []*Allocation {
	return slices.DeleteFunc(slices.Clone(p.allocations), func(a *Allocation) bool { return !a.IsOpen(t) })
}

func (p *Plan) remove(a *Allocation) {
	p.allocations = slices.DeleteFunc(p.allocations, func(other *Allocation) bool { return other == a })
	p.count(minus, a)
}

// archivedAt is when a booking no longer counts for the sharing policy. Hadoop then forgets even one that repeats.
func (p *Plan) archivedAt(a *Allocation) sim.Time {
	if p.HasQuotas {
		return a.Deadline + p.Window
	}
	return a.Deadline
}

// Archive forgets the bookings that are over, and returns them.
func (p *Plan) Archive(now sim.Time) []*Allocation {
	over := slices.DeleteFunc(slices.Clone(p.allocations), func(a *Allocation) bool { return p.archivedAt(a) > now })
	for _, a := range over {
		p.remove(a)
	}
	return over
}

// NextChange returns the first time after t at which Open, Archive or an allocation's At may answer differently.
func (p *Plan) NextChange(t sim.Time) (next sim.Time, found bool) {
	next = forever
	for _, a := range p.allocations {
		next = min(next, a.nextChange(t), p.archivedAt(a))
	}
	return next, next != forever
}
