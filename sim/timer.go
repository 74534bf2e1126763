package sim

// A Handler is what a timer or a pulse runs.
type Handler interface{ Fire() }

// Func makes a Handler of a function.
type Func func()

// Fire calls f.
func (f Func) Fire() { f() }

// A Timer is one event that can be set, moved and cancelled without allocating. It lives inside
// its owner, and must not be copied while it is set.
type Timer struct {
	at             Moment
	sequence       uint64
	handler        Handler
	next, previous *Timer // in the wheel
	position       int32  // in a heap
	place          place
	// Background marks a timer that promises no progress, so a run may be called stuck while it is
	// set. It may only change while the timer is not set.
	Background bool
}

type place uint8

const (
	unset place = iota
	inDue
	inWheel
	inFar
)

// Init says where the timer ranks within a millisecond, and what it runs. The index has 56 bits.
func (t *Timer) Init(kind Kind, index uint64, handler Handler) {
	t.at.rank, t.handler = rankOf(kind, index), handler
}

// IsSet reports whether the timer has yet to fire.
func (t *Timer) IsSet() bool { return t.place != unset }

// Time returns the time for which the timer was last set.
func (t *Timer) Time() Time { return t.at.Time }

func (t *Timer) before(o *Timer) bool {
	if t.at != o.at {
		return t.at.Before(o.at)
	}
	return t.sequence < o.sequence
}

// A timerHeap is a binary heap whose timers know their positions. It is on the path of every
// event, where container/heap's interface calls cost too much.
type timerHeap []*Timer

func (h *timerHeap) add(t *Timer) {
	*h = append(*h, t)
	h.settle(len(*h)-1, t)
}

func (h *timerHeap) remove(i int) *Timer {
	last := len(*h) - 1
	removed, moved := (*h)[i], (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	if i < last {
		h.settle(i, moved)
	}
	return removed
}

// settle puts t where it belongs, starting from the hole at i.
func (h timerHeap) settle(i int, t *Timer) {
	for i > 0 && t.before(h[(i-1)/2]) {
		h.put(i, h[(i-1)/2])
		i = (i - 1) / 2
	}
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(t) {
			break
		}
		h.put(i, h[child])
		i = child
	}
	h.put(i, t)
}

func (h timerHeap) put(i int, t *Timer) { h[i], t.position = t, int32(i) }
