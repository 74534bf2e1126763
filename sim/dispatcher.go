package sim

// A Dispatcher delivers events of many types in the order in which they were posted. It takes no time.
// The zero value is ready.
type Dispatcher struct {
	order     []Handler // the route of each event, since the last Drain
	draining  bool
	delivered int64
}

// A Route carries the events of one type to their handler.
type Route[E any] struct {
	dispatcher *Dispatcher
	handler    func(E)
	events     fifo[E]
}

// Register returns the route by which events reach handler.
func Register[E any](d *Dispatcher, handler func(E)) *Route[E] {
	return &Route[E]{dispatcher: d, handler: handler}
}

// Post queues an event behind those of every route.
func (r *Route[E]) Post(event E) {
	r.events.push(event)
	r.dispatcher.order = append(r.dispatcher.order, (*delivery[E])(r))
}

type delivery[E any] Route[E]

func (d *delivery[E]) Fire() { d.handler(d.events.pop()) }

// Drain delivers events until none is left, those that the handlers post too. Within a handler it does nothing.
func (d *Dispatcher) Drain() {
	if len(d.order) > 0 && !d.draining {
		d.deliver()
	}
}

func (d *Dispatcher) deliver() {
	d.draining = true
	for i := 0; i < len(d.order); i++ {
		d.delivered++
		d.order[i].Fire()
	}
	d.order = d.order[:0]
	d.draining = false
}

// Delivered returns how many events have been handled.
func (d *Dispatcher) Delivered() int64 { return d.delivered }

// A fifo reuses its storage each time that it runs empty.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) push(item T) { q.items = append(q.items, item) }

func (q *fifo[T]) pop() T {
	var zero T
	item := q.items[q.head]
	q.items[q.head] = zero
	q.head++
	if q.head == len(q.items) {
		q.items, q.head = q.items[:0], 0
	}
	return item
}
