package sim_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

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

// The wheel and the heaps must agree with a plain sort, whatever is moved or cancelled.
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
func (n needed) Needs(index uint64) bool { return n[index] }

// Sleeping pulses must do their work at the same moments, and count as many beats, as ones that never sleep.
func TestSleepingPulsesMatchSleeplessOnes(t *testing.T) {
	play := func(seed uint64, sleepless bool) (log []int64) {
		random, clock, wanted := rand.New(rand.NewPCG(seed, 0)), sim.NewClock(), needed{}
		sweep, pulses, woken := sim.NewSweep(clock, 70, wanted), make([]sim.Pulse, 8), make([]bool, 8)
		for i := range pulses {
			p := &pulses[i]
			p.Init(clock, 1, uint64(i), 70, sleepless, sim.Func(func() {
				if woken[i] || wanted[uint64(i)] {
					log = append(log, int64(clock.Now()), int64(i), p.Count())
				}
				woken[i] = false
				delete(wanted, uint64(i))
			}))
			sweep.Add(p)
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
