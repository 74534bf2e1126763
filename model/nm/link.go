package nm

import (
	"container/heap"

	"yarnsim/sim"
)

// A link is one direction of a node's network, which its transfers share equally. All of them move alike, so it
// keeps one count of what each has been carried, and a change costs no more than a heap's.
type link struct {
	clock     *sim.Clock
	mbPerMs   float64
	transfers transferHeap
	carried   float64 // for each transfer, up to since
	since     sim.Time
	timer     sim.Timer // the end of the first transfer
}

// A transfer is the part of a fetch that one link carries.
type transfer struct {
	fetch *fetch
	link  *link // nil unless it is under way
	mb    float64
	end   float64 // it is over when the link has carried this
	place int     // in the heap
}

func (l *link) init(n *node, rank uint64) {
	l.clock = n.all.clock
	l.mbPerMs = n.spec.Bandwidth() / float64(sim.Second)
	l.timer.Init(sharingStep, n.rank(rank), l)
}

func (l *link) add(t *transfer, of *fetch, mb float64) {
	l.advance()
	*t = transfer{fetch: of, link: l, mb: mb, end: l.carried + mb}
	heap.Push(&l.transfers, t)
	l.setTimer()
}

// remove gives the transfer up, if it is under way, and returns the share of it that was left.
func (t *transfer) remove() float64 {
	l := t.link
	if l == nil {
		return 0
	}
	l.advance()
	heap.Remove(&l.transfers, t.place)
	t.link = nil
	l.setTimer()
	return min(1, max(0, t.end-l.carried)/t.mb)
}

// Fire ends the transfers that are complete.
func (l *link) Fire() {
	l.advance()
	for len(l.transfers) > 0 && l.timeToFirstEnd() == 0 {
		t := heap.Pop(&l.transfers).(*transfer)
		t.link = nil
		t.fetch.transferEnded()
	}
	l.setTimer()
}

func (l *link) advance() {
	now := l.clock.Now()
	if len(l.transfers) == 0 {
		l.carried = 0 // which keeps its precision
	} else {
		l.carried += float64(float64(now-l.since)*l.mbPerMs) / float64(len(l.transfers))
	}
	l.since = now
}

func (l *link) timeToFirstEnd() sim.Time {
	return roundUp(float64((l.transfers[0].end-l.carried)*float64(len(l.transfers))) / l.mbPerMs)
}

func (l *link) setTimer() {
	if len(l.transfers) == 0 {
		l.clock.Cancel(&l.timer)
	} else {
		l.clock.Set(&l.timer, l.clock.Now()+l.timeToFirstEnd())
	}
}

// A transferHeap has the transfer that ends first on top.
type transferHeap []*transfer

func (h transferHeap) Len() int           { return len(h) }
func (h transferHeap) Less(i, j int) bool { return h[i].end < h[j].end }

func (h transferHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i, j
}

func (h *transferHeap) Push(item any) {
	t := item.(*transfer)
	t.place = len(*h)
	*h = append(*h, t)
}

func (h *transferHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	*h = (*h)[:last]
	return t
}
