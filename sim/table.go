package sim

import (
	"fmt"
	"slices"
	"strings"
)

// A Rule says what some events do to a T in some states. It has one of three forms.
//   - To, and perhaps Do: the state becomes To, and then Do runs. With Stay instead of To, the state is kept.
//   - Choose and Among: Choose runs in the old state and returns the new one, which must be listed.
//   - Stay alone: the events are ignored.
type Rule[S, E ~uint8, T any] struct {
	From   []S
	On     []E
	To     S
	Stay   bool
	Do     func(*T)
	Choose func(*T) S
	Among  []S
}

// Of returns its arguments as a slice, which keeps rules short.
func Of[T any](items ...T) []T { return items }

// A Table is a state machine for objects of type T, which keep their own state. Runs share it and never
// change it. Build it in an init function: its actions refer back to it.
type Table[S, E ~uint8, T any] struct {
	name           string
	states, events []string
	cells          []cell[S, T] // by state, then event
}

// A cell is the rule for one event in one state.
type cell[S ~uint8, T any] struct {
	do       func(*T)
	choose   func(*T) S
	outcomes uint32 // a bit for each state that it may lead to; none if there is no rule
	to       S
	ignored  bool
}

// A Transition is one step that a machine took. A *T that is a fmt.Stringer names itself as the Subject,
// which shows the state of that moment only while the hook runs.
type Transition struct {
	Machine string
	Subject any
	Edge
}

// An Edge is one step that a machine can take.
type Edge struct {
	From, Event, To string
	Ignored         bool
}

// A Machine describes a Table, for diagrams and tests. Its first state is the initial one.
type Machine struct {
	Name   string
	States []string
	Edges  []Edge
}

var machines []Machine

// Machines describes every table that has been built.
func Machines() []Machine { return slices.Clone(machines) }

// NewTable builds a table. The names of the states and events are separated by blanks, in the order of their values.
// There may be 32 states.
func NewTable[S, E ~uint8, T any](name, states, events string, rules []Rule[S, E, T]) *Table[S, E, T] {
	t := &Table[S, E, T]{name: name, states: strings.Fields(states), events: strings.Fields(events)}
	t.cells = make([]cell[S, T], len(t.states)*len(t.events))
	machine := Machine{Name: name, States: t.states}
	for i := range rules {
		rule := &rules[i]
		for _, from := range rule.From {
			for _, event := range rule.On {
				c := t.cell(from, event)
				if c.outcomes != 0 {
					panic(fmt.Sprintf("%s has two rules for %s at %s", name, t.events[event], t.states[from]))
				}
				*c = cell[S, T]{do: rule.Do, choose: rule.Choose, ignored: rule.Stay && rule.Do == nil}
				for _, to := range rule.outcomes(from) {
					c.to = to
					c.outcomes |= 1 << to
					machine.Edges = append(machine.Edges, t.edge(from, event, to))
				}
			}
		}
	}
	machines = append(machines, machine)
	return t
}

func (r *Rule[S, E, T]) outcomes(from S) []S {
	switch {
	case r.Choose != nil:
		return r.Among
	case r.Stay:
		return []S{from}
	default:
		return []S{r.To}
	}
}

func (t *Table[S, E, T]) cell(state S, event E) *cell[S, T] {
	return &t.cells[int(state)*len(t.events)+int(event)]
}

func (t *Table[S, E, T]) edge(from S, event E, to S) Edge {
	return Edge{t.states[from], t.events[event], t.states[to], t.cell(from, event).ignored}
}

// StateName returns the name of a state.
func (t *Table[S, E, T]) StateName(state S) string { return t.states[state] }

// Fire hands an event to the subject, whose state is kept at the given address.
// An event without a rule is a bug, and panics.
func (t *Table[S, E, T]) Fire(clock *Clock, subject *T, state *S, event E) {
	from := *state
	c := t.cell(from, event)
	to := c.to
	if c.choose != nil {
		to = c.choose(subject)
	}
	*state = to
	if c.outcomes&(1<<to) == 0 || clock.Trace != nil {
		t.checkAndTrace(clock, subject, from, event, to)
	}
	if c.do != nil {
		c.do(subject)
	}
}

// checkAndTrace is the part of Fire that most runs never need.
func (t *Table[S, E, T]) checkAndTrace(clock *Clock, subject *T, from S, event E, to S) {
	switch outcomes := t.cell(from, event).outcomes; {
	case outcomes == 0:
		t.refuse(subject, from, event, "has no rule")
	case outcomes&(1<<to) == 0:
		t.refuse(subject, from, event, "must not go to "+t.states[to])
	default:
		clock.Trace(Transition{t.name, subject, t.edge(from, event, to)})
	}
}

func (t *Table[S, E, T]) refuse(subject *T, from S, event E, problem string) {
	name := ""
	if named, ok := any(subject).(fmt.Stringer); ok {
		name = " " + named.String()
	}
	panic(fmt.Sprintf("%s%s %s on %s at %s", t.name, name, problem, t.events[event], t.states[from]))
}
