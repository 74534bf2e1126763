// Package prefetch has the processor load records into its cache before an event needs them.
//
// An event touches some dozens of records that no recent event has. Met one after the other, each costs a
// whole trip to main memory; asked for together, they share one. So the clock takes its next few events,
// and each names the records that it leads to, as those do in turn.
//
// Nothing here changes any state, so no result depends on it. A record that is left out only costs time.
package prefetch

import "unsafe"

// A Record is something that an event will touch, and that leads to more.
type Record interface {
	// Fetch asks for the record's own memory, and reads none of it.
	Fetch()
	// Follow names what the record leads to. It is called later, and should read only what Fetch asked for.
	Follow(q *Queue)
}

// An Index finds the records of the actor with a number.
type Index interface {
	AddRecords(q *Queue, actor uint64)
	// Glance asks for the little that tells whether the actor has anything to do.
	Glance(actor uint64)
}

// A Queue holds the records that have been fetched and not yet followed. The zero value is ready.
type Queue struct {
	records []Record
	seen    [64]uintptr // by a hash of the address
}

// Add fetches a record now, and follows it after those that were added before.
func (q *Queue) Add(r Record) {
	r.Fetch()
	q.records = append(q.records, r)
}

// Offer adds a value if it is a Record.
func (q *Queue) Offer(value any) {
	if r, ok := value.(Record); ok {
		q.Add(r)
	}
}

// Drain follows every record, and those that they add.
func (q *Queue) Drain() {
	for i := 0; i < len(q.records); i++ {
		q.records[i].Follow(q)
	}
	clear(q.records)
	q.records = q.records[:0]
	clear(q.seen[:])
}

// IsNew reports whether a record that many events share is met for the first time since the last Drain. It may say so twice.
func IsNew[T any](q *Queue, p *T) bool {
	address := uintptr(unsafe.Pointer(p))
	slot := &q.seen[(address>>6^address>>12)%uintptr(len(q.seen))]
	isNew := *slot != address
	*slot = address
	return isNew
}

// Whole asks for all of a value. The pointer may be nil.
func Whole[T any](p *T) { load(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Head asks for the fields of a struct that come before an offset. Taking a field's address instead
// would wait for the struct, since Go reads it to check for nil.
func Head[T any](p *T, offset uintptr) { load(unsafe.Pointer(p), offset) }

// longestList is how many bytes of a list are asked for. The processor sees a longer walk coming by itself.
const longestList = 512

// List asks for the items of a slice, and for the place of the next one.
func List[T any](items []T) {
	load(unsafe.Pointer(unsafe.SliceData(items)), min(uintptr(len(items))*unsafe.Sizeof(items[0])+1, longestList))
}
