package sim

// Records is a table that knows each of its records by an id. The room of one that is removed serves a
// later record, and yet the old id never names that. The zero value is ready.
type Records[T any] struct {
	slots []slot[T]
	free  []uint32
}

type slot[T any] struct {
	record     *T
	generation uint32 // how many records it has had
}

// A RecordID names one record of one table. The zero value names none.
type RecordID struct{ slot, generation uint32 }

// Add takes in a record.
func (r *Records[T]) Add(record *T) RecordID {
	i := r.takeSlot()
	s := &r.slots[i]
	s.record = record
	s.generation++
	return RecordID{i, s.generation}
}

func (r *Records[T]) takeSlot() uint32 {
	if len(r.free) == 0 {
		r.slots = append(r.slots, slot[T]{})
		return uint32(len(r.slots) - 1)
	}
	last := len(r.free) - 1
	i := r.free[last]
	r.free = r.free[:last]
	return i
}

// Get returns a record, or nil if it has been removed.
func (r *Records[T]) Get(id RecordID) *T {
	if int(id.slot) >= len(r.slots) || r.slots[id.slot].generation != id.generation {
		return nil
	}
	return r.slots[id.slot].record
}

// Remove takes a record out. To remove one twice is a bug, and panics.
func (r *Records[T]) Remove(id RecordID) {
	if r.Get(id) == nil {
		panic("a record is removed that is not in its table")
	}
	r.slots[id.slot].record = nil
	r.free = append(r.free, id.slot)
}

// Len returns how many records the table holds.
func (r *Records[T]) Len() int { return len(r.slots) - len(r.free) }
