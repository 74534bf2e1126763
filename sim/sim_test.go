package sim_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"yarnsim/sim"
)

func wantPanic(t *testing.T, message string, f func()) {
	t.Helper()
	defer func() {
		if got := recover(); got != message {
			t.Errorf("panic %v, want %q", got, message)
		}
	}()
	f()
}

func TestEventsOfAllTypesAreFirstInFirstOut(t *testing.T) {
	var dispatcher sim.Dispatcher
	var got []string
	words := sim.Register(&dispatcher, func(word string) { got = append(got, word) })
	numbers := sim.Register(&dispatcher, func(n int) {
		words.Post(fmt.Sprint("after ", n))
		dispatcher.Drain()
		got = append(got, fmt.Sprint(n))
	})
	numbers.Post(1)
	words.Post("a")
	numbers.Post(2)
	dispatcher.Drain()
	if want := []string{"1", "a", "2", "after 1", "after 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type door struct {
	state, next uint8
	opened      int
}

func (*door) String() string { return "front" }

func TestATableRefusesWhatItDoesNotList(t *testing.T) {
	const shut, open, broken, push, pull, knock uint8 = 0, 1, 2, 0, 1, 2
	table := sim.NewTable("Door", "SHUT OPEN BROKEN", "PUSH PULL KNOCK", []sim.Rule[uint8, uint8, door]{
		{From: sim.Of(shut), On: sim.Of(push), To: open, Do: func(d *door) { d.opened++ }},
		{From: sim.Of(open), On: sim.Of(knock), Stay: true},
		{From: sim.Of(open), On: sim.Of(pull), Choose: func(d *door) uint8 { return d.next }, Among: sim.Of(shut, open)},
	})
	clock, d := sim.NewClock(), &door{}
	var steps []sim.Edge
	clock.Trace = func(step sim.Transition) { steps = append(steps, step.Edge) }
	for _, event := range sim.Of(push, knock, pull) {
		table.Fire(clock, d, &d.state, event)
	}
	want := []sim.Edge{{From: "SHUT", Event: "PUSH", To: "OPEN"}, {From: "OPEN", Event: "KNOCK", To: "OPEN", Ignored: true}, {From: "OPEN", Event: "PULL", To: "SHUT"}}
	if !slices.Equal(steps, want) || d.opened != 1 {
		t.Errorf("took %v and opened %d times, want %v and once", steps, d.opened, want)
	}
	wantPanic(t, "Door front has no rule on PULL at SHUT", func() { table.Fire(clock, d, &d.state, pull) })
	d.state, d.next = open, broken
	wantPanic(t, "Door front must not go to BROKEN on PULL at OPEN", func() { table.Fire(clock, d, &d.state, pull) })
}

func TestAFailedStartStopsWhatHadStartedInReverse(t *testing.T) {
	var log []string
	service := func(name string, err error) *sim.Service {
		return &sim.Service{Name: name,
			OnStart: func() error { log = append(log, "start "+name); return err },
			OnStop:  func() { log = append(log, "stop "+name) }}
	}
	refusal := errors.New("no")
	all := &sim.Service{Name: "all", Children: sim.Of(service("a", nil), service("b", nil), service("c", refusal), service("d", nil))}
	if err := all.Start(); err == nil {
		t.Error("started before Init")
	}
	if err := errors.Join(all.Init(), all.Start()); !errors.Is(err, refusal) || all.State() != sim.Stopped {
		t.Errorf("error %v in state %v", err, all.State())
	}
	if want := []string{"start a", "start b", "start c", "stop b", "stop a"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}

func TestAStreamDependsOnItsSeedPurposeAndKeysAlone(t *testing.T) {
	first := sim.Stream(1, "a", 1).Uint64()
	if again := sim.Stream(1, "a", 1).Uint64(); again != first {
		t.Errorf("drew %d and then %d", first, again)
	}
	if slices.Contains(sim.Of(sim.Stream(2, "a", 1).Uint64(), sim.Stream(1, "b", 1).Uint64(), sim.Stream(1, "a", 2).Uint64()), first) {
		t.Error("another stream draws the same")
	}
}
