package fair

import "slices"

// An orderIndex keeps sibling queues or applications in their policy's order. An entry whose key has changed is only
// moved when the order is next read, because containers come and go more often than that.
type orderIndex[T sibling] struct {
	entries []*orderEntry[T] // sorted by the keys that they hold
	changed []*orderEntry[T] // each with its isChanged set
}

// An orderEntry lives inside its owner, and is in one index at most.
type orderEntry[T sibling] struct {
	index     *orderIndex[T]
	isChanged bool
	owner     T
	key       sortKey
}

func (x *orderIndex[T]) isEmpty() bool { return len(x.entries) == 0 }

// add lists an entry that is in no index.
func (x *orderIndex[T]) add(e *orderEntry[T], owner T) {
	e.index = x
	e.owner = owner
	owner.setSortKey(&e.key)
	x.entries = slices.Insert(x.entries, countBefore(x.entries, &e.key), e)
}

// remove takes an entry out of its index.
func (e *orderEntry[T]) remove() {
	x := e.index
	i := x.indexOf(e)
	x.entries = slices.Delete(x.entries, i, i+1)
	if e.isChanged {
		i = slices.Index(x.changed, e)
		x.changed = slices.Delete(x.changed, i, i+1)
	}
	e.index = nil
	e.isChanged = false
}

// keyChanged says that the owner's key may have changed. It does nothing for an entry that is in no index.
func (e *orderEntry[T]) keyChanged() {
	if e.index != nil && !e.isChanged {
		e.isChanged = true
		e.index.changed = append(e.index.changed, e)
	}
}

func (x *orderIndex[T]) allKeysChanged() {
	for _, e := range x.entries {
		e.keyChanged()
	}
}

// inOrder returns the entries. They hold until the next call, add or remove.
func (x *orderIndex[T]) inOrder() []*orderEntry[T] {
	for i, e := range x.changed {
		x.changed[i] = nil
		e.isChanged = false
		x.move(e)
	}
	x.changed = x.changed[:0]
	return x.entries
}

// move gives an entry its owner's present key, and the place for that.
func (x *orderIndex[T]) move(e *orderEntry[T]) {
	entries := x.entries
	from := x.indexOf(e)
	e.owner.setSortKey(&e.key)
	switch {
	case from > 0 && e.key.before(&entries[from-1].key):
		to := countBefore(entries[:from-1], &e.key)
		copy(entries[to+1:], entries[to:from])
		entries[to] = e
	case from+1 < len(entries) && entries[from+1].key.before(&e.key):
		to := from + 1 + countBefore(entries[from+2:], &e.key)
		copy(entries[from:], entries[from+1:to+1])
		entries[to] = e
	}
}

func (x *orderIndex[T]) indexOf(e *orderEntry[T]) int {
	const shortList = 48 // up to here, comparing pointers beats comparing keys
	if len(x.entries) <= shortList {
		return slices.Index(x.entries, e)
	}
	return countBefore(x.entries, &e.key)
}

// countBefore returns how many of some sorted entries come before a key.
func countBefore[T sibling](entries []*orderEntry[T], key *sortKey) int {
	low, high := 0, len(entries)
	for low < high {
		middle := (low + high) / 2
		if entries[middle].key.before(key) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// takeFirst is one step in merging sorted lists: it takes the first of all their entries off its list.
// It returns nil when all are empty.
func takeFirst[T sibling](lists [][]*orderEntry[T]) *orderEntry[T] {
	first := -1
	for i, list := range lists {
		if len(list) > 0 && (first < 0 || list[0].key.before(&lists[first][0].key)) {
			first = i
		}
	}
	if first < 0 {
		return nil
	}
	e := lists[first][0]
	lists[first] = lists[first][1:]
	return e
}
