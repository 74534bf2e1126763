package rm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/model/reservation"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// followerRank puts the plan follower after the scheduler's monitors, and its alarm just before it.
const followerRank = 1 << 32

// The planFollower keeps the children of each reservable queue in line with its plan: Hadoop's
// AbstractSchedulerPlanFollower. It sleeps through the rounds that would change nothing.
type planFollower struct {
	*reservationSystem
	pulse sim.Pulse
	// alarm wakes the pulse for the next change of a plan. It promises progress while applications may be waiting for that.
	alarm sim.Timer
	// After a restart it leaves the nodes recoveryWait to come back, and so does nothing before resumes.
	recoveryWait, resumes sim.Time
}

func (f *planFollower) start(s *reservationSystem, settings *model.Settings) {
	f.reservationSystem = s
	f.recoveryWait = readDelay(settings, "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 10*sim.Second, -1)
	f.pulse.Init(s.rm.clock, model.SchedulerMonitor, followerRank, s.site.Step, s.rm.scheduler.EveryHeartbeat, f)
	f.pulse.Start(0)
	f.alarm.Init(model.SchedulerMonitor, followerRank-1, sim.Func(f.pulse.Wake))
	s.rm.scheduler.SetPlanFollower(&f.pulse)
}

// Fire is one round.
func (f *planFollower) Fire() {
	if f.rm.restarts.down || f.rm.restarts.frozen || f.rm.clock.Now() < f.resumes {
		f.pulse.Wake()
		return
	}
	f.findPlans()
	for _, p := range f.plans {
		f.synchronize(p)
	}
	f.setAlarm()
}

func (f *planFollower) setAlarm() {
	f.rm.clock.Cancel(&f.alarm)
	var changes []sim.Time
	for _, p := range f.plans {
		if change, found := p.NextChange(f.site.RoundUp(f.now())); found {
			changes = append(changes, change)
		}
	}
	if changes == nil {
		return
	}
	// A round looks at its own epoch time, rounded up to a step.
	earliest := f.site.RoundUp(slices.Min(changes)) - f.site.Step + 1
	f.alarm.Background = !slices.ContainsFunc(f.plans, f.isServing)
	f.rm.clock.Set(&f.alarm, f.site.RoundUp(earliest-f.origin))
}

// appArrived keeps the run from being called stuck while an application waits in a later window of a booking that repeats.
func (s *reservationSystem) appArrived(app *schedulers.App) {
	if s == nil {
		return
	}
	if r, now := app.Reservation, s.rm.clock.Now(); r.QueueName() != "" && r.Period > 0 && now >= r.Deadline {
		closes := now + r.Period - (now-r.Deadline)%r.Period
		s.rm.clock.At(closes, model.SchedulerMonitor, followerRank-2, func() {})
	}
}

// isServing reports whether some booking is in its first window.
func (f *planFollower) isServing(p *plan) bool {
	now := f.site.RoundUp(f.now())
	return slices.ContainsFunc(p.Open(now), func(a *reservation.Allocation) bool { return now < a.Deadline })
}

func (p *plan) defaultChild() string { return schedulers.DefaultChild(queuepath.Name(p.queue.Path())) }

// synchronize makes, sizes and removes the children of one plan's queue.
func (f *planFollower) synchronize(p *plan) {
	now, before := f.site.RoundUp(f.now()), p.entitlements()
	p.Capacity = p.queue.Capacity()
	open := p.Open(now)
	defaultChild := p.queue.Child(p.defaultChild())
	f.replanIfOverbooked(p, open, now)

	wanted := map[string]bool{queuepath.Name(defaultChild.Path): true}
	for _, a := range open {
		wanted[f.bookings[a.ID].ID] = true
	}
	for _, child := range p.queue.Children() {
		if !wanted[queuepath.Name(child.Path)] {
			f.expire(p, child, defaultChild)
		}
	}

	p.queue.SetEntitlement(defaultChild, 0)
	var given float32
	for _, a := range f.shrinkingFirst(p, open, now) {
		fraction := f.fractionOf(p, a.At(now))
		p.queue.SetEntitlement(p.queue.Child(f.bookings[a.ID].ID), fraction)
		given += fraction
	}
	p.queue.SetEntitlement(defaultChild, 1-given)

	f.archive(p, now)
	if !maps.Equal(before, p.entitlements()) {
		p.queue.Apply()
		f.pulse.Wake()
	}
}

func (f *planFollower) replanIfOverbooked(p *plan, open []*reservation.Allocation, now sim.Time) {
	var booked model.Resource
	for _, a := range open {
		booked = booked.Plus(a.At(now))
	}
	if p.Calculator.Less(f.rm.scheduler.Total, p.Capacity, booked) {
		f.drop(p.Replan(f.now()), fmt.Sprintf("the queue shrank to %s, and the latest bookings go first", reservation.InWords(p.Capacity)))
		f.pulse.Wake()
	}
}

// expire moves a child's applications to the default one if it may, and kills those that stay.
func (f *planFollower) expire(p *plan, child, defaultChild *schedulers.Queue) {
	f.pulse.Wake() // the child may outlast this round
	p.queue.Expire(child)
	killed := false
	for _, scheduled := range p.queue.Apps(child) {
		a, why := f.rm.apps.get(scheduled.ID), "reservation-move-on-expiry is false"
		if p.moveOnExpiry {
			err := a.moveInScheduler(defaultChild.Path)
			if err == nil {
				continue
			}
			why = "it could not be moved: " + err.Error()
		}
		a.kill("killed at the end of its reservation, since " + why)
		killed = true
	}
	if !killed {
		p.queue.Remove(child)
	}
}

// shrinkingFirst orders bookings by how much their queues grow, so that the entitlements never add up to more than all.
func (f *planFollower) shrinkingFirst(p *plan, open []*reservation.Allocation, now sim.Time) []*reservation.Allocation {
	held := map[string]model.Resource{}
	for _, child := range p.queue.Children() {
		_, held[queuepath.Name(child.Path)] = p.queue.Entitlement(child)
	}
	growth := func(a *reservation.Allocation) model.Resource { return a.At(now).Minus(held[f.bookings[a.ID].ID]) }
	slices.SortStableFunc(open, func(a, b *reservation.Allocation) int {
		x, y := growth(a), growth(b)
		return cmp.Or(cmp.Compare(x.Memory, y.Memory), cmp.Compare(x.VCores, y.VCores))
	})
	return open
}

func (f *planFollower) fractionOf(p *plan, amount model.Resource) float32 {
	if p.Capacity.Memory <= 0 || p.Capacity.VCores <= 0 {
		return 0
	}
	return p.Calculator.Divide(f.rm.scheduler.Total, amount, p.Capacity)
}

func (f *planFollower) archive(p *plan, now sim.Time) {
	for _, a := range p.Archive(now) {
		if a.Period > 0 {
			f.bookings[a.ID].Decide(f.rm.clock.Now(), model.ReservationDropped, "Hadoop archives a booking that repeats as if it did not: leave out reservation_period_ms")
			f.pulse.Wake()
		}
	}
}

func (p *plan) entitlements() map[*schedulers.Queue]float32 {
	all := map[*schedulers.Queue]float32{}
	for _, child := range p.queue.Children() {
		all[child], _ = p.queue.Entitlement(child)
	}
	return all
}
