package reservation

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/model"
	"yarnsim/sim"
)

// midnight is where the tests' hours count from.
const midnight = 20_000 * day

func hour(h int) sim.Time { return midnight + sim.Time(h)*sim.Hour }

func containers(n int) resource { return resource{Memory: 1024, VCores: 1}.Times(n) }

// A desk is a plan of ten containers that numbers its bookings.
type desk struct {
	*Plan
	t    *testing.T
	made int
}

func newDesk(t *testing.T) *desk {
	rules := DefaultRules()
	rules.Calculator, rules.MaxAllocation = calc.Calculator{Types: 2}, containers(4)
	rules.CapacityKey, rules.InstantaneousKey, rules.AverageKey = "capacity", "instantaneous", "average"
	p := NewPlan(ReadSite(model.NewSettings(nil)), rules)
	p.Capacity = containers(10)
	return &desk{Plan: p, t: t}
}

// ask is for n containers at once, for some hours between two others.
func ask(n, hours, from, to int) model.ReservationDefinition {
	return model.ReservationDefinition{User: "ann", Arrival: hour(from), Deadline: hour(to), Size: containers(1), Containers: n, Gang: n, Duration: sim.Time(hours) * sim.Hour}
}

func changed(d model.ReservationDefinition, change func(*model.ReservationDefinition)) model.ReservationDefinition {
	change(&d)
	return d
}

func singly(d *model.ReservationDefinition) { d.Gang = 1 }
func daily(d *model.ReservationDefinition)  { d.Period = day }
func byBob(d *model.ReservationDefinition)  { d.User = "bob" }

// accepts holds a booking to its steps, each written as hour=containers.
func (d *desk) accepts(definition model.ReservationDefinition, want string) *Allocation {
	d.t.Helper()
	d.made++
	a, err := d.Book(d.made, definition, midnight)
	if err != nil {
		d.t.Fatalf("refused: %v; want %s", err, want)
	}
	var steps []string
	for _, step := range a.Steps() {
		steps = append(steps, fmt.Sprintf("%d=%d", (step.Time-midnight)/sim.Hour, step.Amount.Memory/1024))
	}
	if got := strings.Join(steps, " "); got != want {
		d.t.Errorf("planned %s; want %s", got, want)
	}
	return a
}

func (d *desk) refuses(definition model.ReservationDefinition, want string) {
	d.t.Helper()
	if _, err := d.Book(0, definition, midnight); err == nil || !strings.Contains(err.Error(), want) {
		d.t.Errorf("got %v; want a refusal with %q", err, want)
	}
}

func TestWhatNoPlanCouldTakeIsRefused(t *testing.T) {
	d := newDesk(t)
	d.refuses(ask(1, 1, -2, 0), "deadline has passed")
	d.refuses(ask(1, 3, 0, 2), "until its deadline")
	d.refuses(ask(11, 1, 0, 2), "at once")
	d.refuses(changed(ask(1, 1, 0, 25), daily), "repeats every")
	d.refuses(changed(ask(1, 1, 0, 2), func(d *model.ReservationDefinition) { d.Period = 5 * sim.Hour }), maxPeriodKey)
	d.refuses(changed(ask(3, 1, 0, 2), func(d *model.ReservationDefinition) { d.Gang = 2 }), "gangs of 2")
	d.refuses(changed(ask(1, 1, 0, 2), func(d *model.ReservationDefinition) { d.Size = containers(5) }), "maximum allocation")
}

func TestTheAlignedAgentFillsTheLeastLoadedSlots(t *testing.T) {
	d := newDesk(t)
	d.accepts(ask(4, 1, 0, 3), "0=4 1=0")
	d.accepts(ask(2, 1, 0, 3), "1=2 2=0")
	d.accepts(changed(ask(6, 1, 0, 3), singly), "1=2 2=4 3=0")
}

func TestTheGreedyAgentPacksOneEndOfTheWindow(t *testing.T) {
	d := newDesk(t)
	d.OnlyGreedy = true
	d.accepts(changed(ask(14, 1, 0, 6), singly), "0=10 1=4 2=0")
	d.Early = false
	d.accepts(changed(ask(14, 1, 0, 6), singly), "4=4 5=10 6=0")
}

func TestTheGreedyAgentFindsAGapThatNoSlotFits(t *testing.T) {
	d := newDesk(t)
	d.accepts(ask(10, 1, 0, 1), "0=10 1=0")
	d.accepts(ask(10, 1, 3, 4), "3=10 4=0")
	d.accepts(ask(10, 2, 0, 4), "1=10 3=0")
	d.refuses(ask(1, 1, 0, 4), "does not fit")
}

func TestVCoresMustFitThoughTheCalculatorCountsOnlyMemory(t *testing.T) {
	d := newDesk(t)
	d.refuses(changed(ask(6, 1, 0, 1), func(d *model.ReservationDefinition) { d.Size.VCores = 2 }), "does not fit")
}

func TestAUserIsHeldToTheInstantaneousQuota(t *testing.T) {
	d := newDesk(t)
	d.Instantaneous = 0.5
	d.accepts(ask(4, 1, 0, 1), "0=4 1=0")
	d.refuses(ask(2, 1, 0, 1), "see instantaneous")
	d.accepts(changed(ask(5, 1, 0, 1), byBob), "0=5 1=0")
	d.HasQuotas = false
	d.accepts(changed(ask(1, 1, 0, 1), byBob), "0=1 1=0")
}

func TestAUserIsHeldToTheAverageQuota(t *testing.T) {
	d := newDesk(t)
	d.Average = 0.25
	d.refuses(ask(10, 7, 0, 7), "see average")
	d.accepts(ask(10, 4, 0, 4), "0=10 4=0")
	d.refuses(ask(10, 4, 10, 14), "see average")
	d.accepts(changed(ask(10, 4, 10, 14), byBob), "10=10 14=0")
	d.accepts(ask(10, 4, 30, 34), "30=10 34=0")
}

func TestARepeatingBookingBlocksEveryDayAndIsServedOnce(t *testing.T) {
	d := newDesk(t)
	a := d.accepts(changed(ask(8, 4, 2, 6), daily), "2=8 6=0")
	d.refuses(ask(3, 1, 51, 52), "does not fit")
	d.accepts(ask(3, 1, 54, 55), "54=3 55=0")
	if !a.IsOpen(hour(27)) || a.IsOpen(hour(31)) || !a.At(hour(27)).IsZero() {
		t.Errorf("on the second day it is open at 3:00 (%t) and 7:00 (%t), with %v", a.IsOpen(hour(27)), a.IsOpen(hour(31)), a.At(hour(27)))
	}
	if early, due := d.Archive(hour(30)-1), d.Archive(hour(30)); len(early) != 0 || len(due) != 1 {
		t.Errorf("%d are archived before a day has passed since the first deadline, and %d then", len(early), len(due))
	}
	d.accepts(ask(3, 1, 51, 52), "51=3 52=0")
}

func TestARepeatingBookingEndsAtMidnight(t *testing.T) {
	newDesk(t).accepts(changed(ask(8, 4, 22, 26), daily), "22=8 24=0")
}

func TestTheReplannerDropsTheLatestWithinItsWindow(t *testing.T) {
	d := newDesk(t)
	d.accepts(ask(4, 2, 0, 2), "0=4 2=0")
	latest := d.accepts(ask(4, 2, 0, 2), "0=4 2=0")
	d.accepts(ask(9, 1, 2, 3), "2=9 3=0")
	d.Capacity = containers(5)
	if dropped := d.Replan(hour(0)); len(dropped) != 1 || dropped[0] != latest {
		t.Errorf("it drops %v; want only the second", dropped)
	}
	d.refuses(ask(1, 1, 0, 3), "more is booked")
}

func TestNothingChangesBeforeTheNextChange(t *testing.T) {
	d := newDesk(t)
	all := []*Allocation{d.accepts(changed(ask(3, 1, 2, 6), daily), "2=3 3=0"), d.accepts(changed(ask(7, 1, 1, 4), singly), "1=4 2=0 3=3 4=0")}
	view := func(at sim.Time) string { return fmt.Sprint(len(d.Open(at)), all[0].At(at), all[1].At(at)) }
	for now := midnight; ; {
		d.Archive(now)
		next, found := d.NextChange(now)
		if !found {
			if now != hour(30) {
				t.Errorf("the last change is at hour %d; want 30", (now-midnight)/sim.Hour)
			}
			return
		}
		for at := now; at < next; at += sim.Minute {
			if view(at) != view(now) {
				t.Fatalf("%s becomes %s at %d, before %d", view(now), view(at), at, next)
			}
		}
		now = next
	}
}
