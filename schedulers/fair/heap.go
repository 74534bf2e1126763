package fair

// A heap is a binary heap that breaks ties as Java's priority queues do, which decides two of
// Hadoop's orders. container/heap would differ: it asks its questions the other way round.
type heap[T any] struct {
	items []T
	// compare need not be an order, and an item may change while it waits.
	compare func(a, b T) int
}

func (h *heap[T]) push(item T) {
	i := len(h.items)
	h.items = append(h.items, item)
	for ; i > 0 && h.compare(item, h.items[(i-1)/2]) < 0; i = (i - 1) / 2 {
		h.items[i] = h.items[(i-1)/2]
	}
	h.items[i] = item
}

func (h *heap[T]) pop() T {
	size := len(h.items) - 1
	top, last := h.items[0], h.items[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && h.compare(h.items[child], h.items[child+1]) > 0 {
			child++
		}
		if h.compare(last, h.items[child]) <= 0 {
			break
		}
		h.items[i], i = h.items[child], child
	}
	h.items[i] = last
	h.items = h.items[:size]
	return top
}
