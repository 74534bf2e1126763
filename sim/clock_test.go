package sim_test

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"yarnsim/sim"
)

type firing struct {
	at    sim.Time
	kind  sim.Kind
	index uint64
}

func runAll(clock *sim.Clock, until sim.Time) {
	for clock.Step(until) {
		continue
	}
}

// The calendar and the heap must agree with a plain sort, whatever is moved or cancelled.
func TestTimersFireInOrderOfTimeKindAndIndex(t *testing.T) {
	for seed := range uint64(20) {
		random, clock := rand.New(rand.NewPCG(seed, 0)), sim.NewClock()
		var got, want []firing
		for index := range uint64(300) {
			timer, kind := &sim.Timer{}, sim.Kind(random.IntN(3))
			timer.Init(kind, index^21, sim.Func(func() { got = append(got, firing{clock.Now(), kind, index ^ 21}) }))
			for range 1 + random.IntN(2) {
				clock.Set(timer, sim.Time(random.IntN(8))*[]sim.Time{1, sim.Minute, sim.Hour}[random.IntN(3)])
			}
			if random.IntN(5) == 0 {
				clock.Cancel(timer)
			} else {
				want = append(want, firing{timer.Time(), kind, index ^ 21})
			}
		}
		runAll(clock, 24*sim.Hour)
		slices.SortFunc(want, func(a, b firing) int {
			return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
		})
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: fired %v, want %v", seed, got, want)
		}
	}
}

// The same while timers set and cancel one another, from the same millisecond to centuries ahead.
func TestARunningClockMatchesASearchForTheFirstTimer(t *testing.T) {
	type setting struct {
		firing
		sequence, timer int
	}
	byOrder := func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index), cmp.Compare(a.sequence, b.sequence))
	}
	for seed := range uint64(10) {
		random, clock, timers := rand.New(rand.NewPCG(seed, 0)), sim.NewClock(), make([]sim.Timer, 200)
		var plain []setting
		sequence, fired := 0, 0
		change := func() {
			i := random.IntN(len(timers))
			plain = slices.DeleteFunc(plain, func(s setting) bool { return s.timer == i })
			if random.IntN(4) == 0 {
				clock.Cancel(&timers[i])
				return
			}
			at := clock.Now() + sim.Time(random.Int64N(1<<random.IntN(45)))
			sequence++
			plain = append(plain, setting{firing{at, sim.Kind(i % 3), uint64(i % 5)}, sequence, i})
			clock.Set(&timers[i], at)
		}
		for i := range timers {
			timers[i].Init(sim.Kind(i%3), uint64(i%5), sim.Func(func() {
				want := slices.MinFunc(plain, byOrder)
				if want.timer != i || want.at != clock.Now() {
					t.Fatalf("seed %d: timer %d fired at %d, want %+v", seed, i, clock.Now(), want)
				}
				plain = slices.DeleteFunc(plain, func(s setting) bool { return s == want })
				if fired++; fired < 5000 {
					for range random.IntN(20) {
						change()
					}
				}
			}))
		}
		for range 300 { // a caller may stop anywhere, and set timers then
			change()
			until := clock.Now() + sim.Time(random.IntN(500))
			runAll(clock, until)
			if len(plain) > 0 && slices.MinFunc(plain, byOrder).at <= until {
				t.Fatalf("seed %d: a timer was left before %d", seed, until)
			}
		}
		if runAll(clock, sim.EndOfTime); len(plain) > 0 || fired < 5000 {
			t.Fatalf("seed %d: %d timers fired, and %d never did", seed, fired, len(plain))
		}
	}
}

func TestACancelledTimerLetsGoOfItsOwner(t *testing.T) {
	clock, first := sim.NewClock(), weak.Pointer[sim.Timer]{}
	for i := range 100_000 {
		timer := clock.At(1000*sim.Hour, 0, 0, func() {})
		if clock.Cancel(timer); i == 0 {
			first = weak.Make(timer)
		}
	}
	if runtime.GC(); first.Value() != nil {
		t.Error("the clock still holds the first of 100,000 cancelled timers")
	}
	runtime.KeepAlive(clock)
}

func TestThePastCannotBeScheduled(t *testing.T) {
	clock := sim.NewClock()
	clock.SkipTo(10)
	wantPanic(t, "a timer is set for 9 ms, which is before 10 ms", func() { clock.At(9, 0, 0, func() {}) })
}

func TestOnlyForegroundTimersPromiseProgress(t *testing.T) {
	clock := sim.NewClock()
	var pulse sim.Pulse
	pulse.Init(clock, 0, 0, 10, true, sim.Func(func() {}))
	pulse.Start(0)
	clock.At(25, 0, 1, func() {})
	if _, stalled := clock.StalledSince(); stalled {
		t.Fatal("stalled with a timer set")
	}
	runAll(clock, 100)
	if since, stalled := clock.StalledSince(); !stalled || since != 25 {
		t.Fatalf("stalled %t since %d, want since 25", stalled, since)
	}
}

type needed map[uint64]bool

func (n needed) Idle() bool              { return len(n) == 0 }
func (n needed) Needs(index uint32) bool { return n[uint64(index)] }

// Sleeping pulses must do their work at the same moments, and count as many beats, as ones that never sleep.
func TestSleepingPulsesMatchSleeplessOnes(t *testing.T) {
	play := func(seed uint64, sleepless bool) (log []int64) {
		random, clock, wanted := rand.New(rand.NewPCG(seed, 0)), sim.NewClock(), needed{}
		sweeps := []*sim.Sweep{sim.NewSweep(clock, 1, 70, wanted), sim.NewSweep(clock, 1, 70, wanted)}
		pulses, woken := make([]sim.Pulse, 8), make([]bool, 8)
		for i := range pulses {
			p := &pulses[i]
			p.Init(clock, 1, uint64(i), 70, sleepless, sim.Func(func() {
				if woken[i] || wanted[uint64(i)] {
					log = append(log, int64(clock.Now()), int64(i), p.Count())
				}
				woken[i] = false
				delete(wanted, uint64(i))
			}))
			sweeps[i%(1+int(seed%2))].Add(p)
			p.Start(sim.Time(random.IntN(70)))
		}
		for step := range uint64(200) {
			i, action, delay := random.IntN(8), random.IntN(5), sim.Time(1+random.IntN(100))
			clock.At(sim.Time(random.IntN(500))*10, sim.Kind(2*random.IntN(2)), step, func() {
				switch p := &pulses[i]; action {
				case 0:
					woken[i] = true
					p.Wake()
				case 1:
					wanted[uint64(i)] = true
				case 2:
					p.Start(clock.Now() + delay)
				case 3:
					p.Stop()
				default:
					log = append(log, p.Count(), int64(p.Last().Time))
				}
			})
		}
		runAll(clock, 6000)
		return log
	}
	for seed := range uint64(50) {
		if asleep, awake := play(seed, false), play(seed, true); len(awake) < 50 || !slices.Equal(asleep, awake) {
			t.Fatalf("seed %d:\nasleep %v\nawake  %v", seed, asleep, awake)
		}
	}
}
