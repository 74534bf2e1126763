// Package ties puts things in sequence as Java's collections do. Some of Hadoop's comparisons leave ties or are no
// order at all, and then the collection's own shape decides who comes first.
package ties

// A Heap is a binary heap, like Java's PriorityQueue. container/heap would differ: it asks its questions the other way round.
type Heap[T any] struct {
	// Compare need not be an order, and an item may change while it waits.
	Compare func(a, b T) int
	items   []T
}

// Len returns how many items wait.
func (h *Heap[T]) Len() int { return len(h.items) }

// First returns the item that Pop would take out.
func (h *Heap[T]) First() T { return h.items[0] }

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	i := len(h.items)
	h.items = append(h.items, item)
	for ; i > 0 && h.Compare(item, h.items[(i-1)/2]) < 0; i = (i - 1) / 2 {
		h.items[i] = h.items[(i-1)/2]
	}
	h.items[i] = item
}

// Pop takes out the first item.
func (h *Heap[T]) Pop() T {
	size := len(h.items) - 1
	top := h.items[0]
	last := h.items[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && h.Compare(h.items[child], h.items[child+1]) > 0 {
			child++
		}
		if h.Compare(last, h.items[child]) <= 0 {
			break
		}
		h.items[i] = h.items[child]
		i = child
	}
	h.items[i] = last
	clear(h.items[size:]) // so that what has left can be freed
	h.items = h.items[:size]
	return top
}
