package model

import "yarnsim/sim"

// A Kind is one of the things that an application's time goes on.
type Kind uint8

// The kinds. Where several hold, the lowest counts. Upstream, Crowding and Copying are found only after a run.
const (
	NoKind       Kind = iota
	Upstream          // the applications before it in its workflow
	Waiting           // for the scheduler
	HeldBack          // by a setting of its own
	Launching         // of its AM or of a task's container
	Redone            // work that preemption or a fault has undone
	Working           // its tasks run
	Crowding          // they lack cores
	Copying           // they fetch their input
	Unnoticed         // the ResourceManager has yet to hear that its AM has died, or else the last tasks that ran
	ForChildren       // a launcher stays for the applications that it has submitted
	BetweenTasks      // its own code runs, or it pauses
	Kinds             // is how many there are
)

func (k Kind) String() string {
	return [...]string{"", "upstream", "waiting", "held-back", "launching", "redone", "working", "crowding", "copying",
		"unnoticed", "children", "between-tasks"}[k]
}

// A Part is what some of an application's time went on.
type Part struct {
	Kind Kind
	// Cause, Setting and Queue are those of a wait's Refusal. A part that is HeldBack has only a Setting.
	Cause          Cause
	Setting, Queue string
	Partition      string // that it waited for
	// AlsoCause, AlsoSetting and AlsoQueue are another limit that refused it meanwhile. One of its own has no cause.
	AlsoCause              Cause
	AlsoSetting, AlsoQueue string
}

var plainParts = func() (parts [Kinds]Part) {
	for kind := range Kinds {
		parts[kind].Kind = kind
	}
	return parts
}()

// PlainPart returns the part that has nothing but a kind.
func PlainPart(kind Kind) *Part { return &plainParts[kind] }

// A Span is the time that one part had between two moments. That is all of it, unless parts took turns there.
type Span struct {
	*Part    // shared, and never changed
	From, To sim.Time
	Length   sim.Time
}

// IsWhole reports whether the span had all the time between its ends.
func (s *Span) IsWhole() bool { return s.Length == s.To-s.From }

// A book holds the spans of one application. Parts may take turns many times a second, so the
// turns of one part are joined within a slice of time.
type book struct {
	all      *Accounts
	began    sim.Time
	finished bool
	running  sim.Time
	spans    []Span
	latest   []latestSpan // one for each part that it has had
}

type latestSpan struct {
	index    int
	sliceEnd sim.Time
}

// sliceEnd returns the end of the slice in which a moment lies. Slices follow the clock, and grow
// with the application's age, so that a long backlog costs little.
func (b *book) sliceEnd(at sim.Time) sim.Time {
	const day = 24 * sim.Hour
	var slice sim.Time
	switch age := at - b.began; {
	case age < 10*sim.Minute:
		slice = sim.Minute
	case age < sim.Hour:
		slice = 5 * sim.Minute
	case age < 6*sim.Hour:
		slice = 15 * sim.Minute
	case age < 7*day:
		slice = sim.Hour
	default:
		slice = day
	}
	sinceMidnight := (sim.Time(b.all.originMs)%day + day + at) % day
	return at + slice - sinceMidnight%slice
}

func (b *book) run(length sim.Time) {
	if b != nil && !b.finished {
		b.running += length
	}
}

func (b *book) add(part *Part, from, to, length sim.Time) {
	if b.finished || length == 0 {
		return
	}
	for i := range b.latest {
		latest := &b.latest[i]
		span := &b.spans[latest.index]
		if span.Kind != part.Kind || span.Part != part && *span.Part != *part {
			continue
		}
		if to <= latest.sliceEnd || span.Length+length == to-span.From {
			span.To = to
			span.Length += length
		} else {
			*latest = b.begin(Span{span.Part, from, to, length})
		}
		return
	}
	b.latest = append(b.latest, b.begin(Span{b.all.shared(part), from, to, length}))
}

func (b *book) begin(span Span) latestSpan {
	if b.spans == nil {
		const usualParts = 4
		b.spans, b.latest = make([]Span, 0, usualParts), make([]latestSpan, 0, usualParts)
	}
	b.spans = append(b.spans, span)
	return latestSpan{len(b.spans) - 1, b.sliceEnd(span.From)}
}

// shared returns the run's one copy of a part.
func (all *Accounts) shared(part *Part) *Part {
	if plain := PlainPart(part.Kind); plain == part {
		return plain
	}
	known := all.parts[*part]
	if known == nil {
		known = new(*part)
		all.parts[*part] = known
	}
	return known
}
