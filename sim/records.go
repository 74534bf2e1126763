package sim

// Records is a table that knows each of its records by an id. The room of one that is removed serves a
// later record, and yet the old id never names that. A pointer to a record is good until it is removed,
// so whatever may outlive the record keeps its id. The zero value is ready.
type Records[T any] struct {
	pages []*[recordsInPage]slot[T] // a record never moves
	slots uint32
	free  []uint32
}

const recordsInPage = 256

type slot[T any] struct {
	generation uint32 // it moves when a record comes, and when it goes
	record     T
}

// A RecordID names one record of one table. The zero value names none.
type RecordID struct{ slot, generation uint32 }

func (r *Records[T]) slot(i uint32) *slot[T] { return &r.pages[i/recordsInPage][i%recordsInPage] }

// Add makes a blank record.
func (r *Records[T]) Add() (RecordID, *T) {
	i := r.takeSlot()
	s := r.slot(i)
	s.generation++
	return RecordID{i, s.generation}, &s.record
}

func (r *Records[T]) takeSlot() uint32 {
	if last := len(r.free) - 1; last >= 0 {
		i := r.free[last]
		r.free = r.free[:last]
		return i
	}
	if r.slots%recordsInPage == 0 {
		r.pages = append(r.pages, new([recordsInPage]slot[T]))
	}
	r.slots++
	return r.slots - 1
}

// Get returns a record, or nil if it has been removed.
func (r *Records[T]) Get(id RecordID) *T {
	if id.slot >= r.slots || r.slot(id.slot).generation != id.generation {
		return nil
	}
	return &r.slot(id.slot).record
}

// Remove takes a record out. To remove one twice is a bug, and panics.
func (r *Records[T]) Remove(id RecordID) {
	if r.Get(id) == nil {
		panic("a record is removed that is not in its table")
	}
	*r.slot(id.slot) = slot[T]{generation: id.generation + 1}
	r.free = append(r.free, id.slot)
}

// Len returns how many records the table holds.
func (r *Records[T]) Len() int { return int(r.slots) - len(r.free) }
