package fair

import "slices"

// An orderIndex keeps sibling queues or applications in their policy's order.
type orderIndex[T any] []*orderEntry[T]

// An orderEntry lives inside its owner. Its key is the one with which it was last put in an index.
type orderEntry[T any] struct {
	sortKey
	owner  *T
	listed bool
}

// put adds an entry, or moves it to suit a new key.
func (x *orderIndex[T]) put(e *orderEntry[T], key policyKey) {
	if !e.listed {
		e.policyKey = key
		e.listed = true
		*x = slices.Insert(*x, x.search(&e.sortKey), e)
		return
	}
	if key == e.policyKey {
		return
	}
	entries := *x
	from := x.indexOf(e)
	e.policyKey = key
	to := from
	switch {
	case from > 0 && e.before(&entries[from-1].sortKey):
		to = entries[:from-1].search(&e.sortKey)
		copy(entries[to+1:], entries[to:from])
	case from+1 < len(entries) && entries[from+1].before(&e.sortKey):
		to = from + 1 + entries[from+2:].search(&e.sortKey)
		copy(entries[from:], entries[from+1:to+1])
	}
	entries[to] = e
}

// remove does nothing for an entry that is not listed.
func (x *orderIndex[T]) remove(e *orderEntry[T]) {
	if e.listed {
		i := x.indexOf(e)
		*x = slices.Delete(*x, i, i+1)
		e.listed = false
	}
}

// rekey gives every entry a new key at once.
func (x orderIndex[T]) rekey(keyOf func(*T) policyKey) {
	for _, e := range x {
		e.policyKey = keyOf(e.owner)
	}
	slices.SortFunc(x, func(a, b *orderEntry[T]) int {
		if a.before(&b.sortKey) {
			return -1
		}
		return 1
	})
}

func (x orderIndex[T]) indexOf(e *orderEntry[T]) int {
	const shortList = 48 // up to here, comparing pointers beats comparing keys
	if len(x) <= shortList {
		return slices.Index(x, e)
	}
	return x.search(&e.sortKey)
}

// search returns how many entries come before a key.
func (x orderIndex[T]) search(key *sortKey) int {
	low, high := 0, len(x)
	for low < high {
		middle := (low + high) / 2
		if x[middle].before(key) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// takeFirst is one step in merging some indexes: it shortens the one that has the first entry, and returns
// that entry's owner. It returns nil when all are empty.
func takeFirst[T any](indexes []orderIndex[T]) *T {
	first := -1
	for i, x := range indexes {
		if len(x) > 0 && (first < 0 || x[0].before(&indexes[first][0].sortKey)) {
			first = i
		}
	}
	if first < 0 {
		return nil
	}
	owner := indexes[first][0].owner
	indexes[first] = indexes[first][1:]
	return owner
}
