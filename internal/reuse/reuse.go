// Package reuse lets the records of one container serve the next. They are most of what a run allocates.
//
// Nothing may point to a record that is reused. So it takes a reservation that has ended or a task that has
// succeeded, which leave nothing pending, and the word of each who has held it. Only this module's own policies and
// frameworks give it. No container is reused under --every-heartbeat, with which the tests compare every run.
//
// Clear a list of containers before its room is reused: a pointer left behind would come to hold some later application in memory.
package reuse

import (
	"yarnsim/internal/prefetch"
	"yarnsim/model"
)

// mostSpare keeps a pool from holding on to all the records of the busiest moment.
const mostSpare = 1 << 13

// A Pool holds blank records. The zero value is ready.
type Pool[T any] struct{ spare []*T }

// Get returns a blank record.
func (p *Pool[T]) Get() *T {
	last := len(p.spare) - 1
	if last < 0 {
		return new(T)
	}
	record := p.spare[last]
	if p.spare[last], p.spare = nil, p.spare[:last]; last > 0 {
		prefetch.Whole(p.spare[last-1])
	}
	return record
}

// Put takes a record to which nothing points any more, and blanks it.
func (p *Pool[T]) Put(record *T) {
	var blank T
	if *record = blank; len(p.spare) < mostSpare {
		p.spare = append(p.spare, record)
	}
}

// Lists lends room to lists that are mostly empty. The zero value is ready.
type Lists[T any] struct{ spare [][]T }

// Append is append, and gives a nil list room that another has left.
func (l *Lists[T]) Append(list []T, item T) []T {
	if last := len(l.spare) - 1; list == nil && last >= 0 {
		list, l.spare[last], l.spare = l.spare[last], nil, l.spare[:last]
	}
	return append(list, item)
}

// longestSpare keeps each spare list from growing, in time, as long as the longest of all.
const longestSpare = 256

// Empty makes a list nil, and keeps its room.
func (l *Lists[T]) Empty(list *[]T) {
	if *list != nil && cap(*list) <= longestSpare {
		clear(*list)
		l.spare = append(l.spare, (*list)[:0])
	}
	*list = nil
}

// A Forgetter lets go of containers. It is one of these:
//   - a policy that keeps no pointer to one that has ended, unless it has set its Data;
//   - a process that reaches its Shell only through the token;
//   - the Shell of a container whose NodeManager has given up its own record.
type Forgetter interface{ ForgetsContainers() }

// A Record is what the ResourceManager keeps of a container.
type Record interface {
	// Retire reports whether the record is given up for reuse.
	Retire() bool
}

// Retire is called by a framework that has heard of a container's end and is done with it.
// After true the token is blank, and nobody calls its process again.
func Retire(token *model.Container) bool {
	record, ok := token.RM.(Record)
	return ok && record.Retire()
}
