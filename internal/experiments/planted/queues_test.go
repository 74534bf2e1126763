package planted

import (
	"slices"
	"strings"
)

func (w *world) drawQueues(d dice) {
	if !w.has[severalQueues] {
		w.queues = []string{"root.default"}
		return
	}
	w.queues = oneOf(d,
		[]string{"root.etl", "root.adhoc"},
		[]string{"root.default", "root.etl", "root.bi"},
		[]string{"root.prod", "root.prod.etl", "root.prod.bi", "root.adhoc"},
		[]string{"root.prod", "root.prod.etl", "root.prod.bi", "root.lab", "root.lab.ml", "root.lab.adhoc"},
	)
}

func parentOf(queue string) string {
	return queue[:strings.LastIndex(queue, ".")]
}

func shortName(queue string) string {
	return queue[strings.LastIndex(queue, ".")+1:]
}

func (w *world) childrenOf(parent string) []string {
	return w.queuesWhere(func(queue string) bool { return parentOf(queue) == parent })
}

func (w *world) siblingsOf(queue string) []string {
	return w.queuesWhere(func(other string) bool { return other != queue && parentOf(other) == parentOf(queue) })
}

func (w *world) leaves() []string {
	return w.queuesWhere(func(queue string) bool { return len(w.childrenOf(queue)) == 0 })
}

func (w *world) queuesWhere(wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(w.queues), func(queue string) bool { return !wanted(queue) })
}

// creatingQueue is the queue under which each user gets a queue of their own, if the world has one.
func (w *world) creatingQueue() string {
	if w.has[createdQueues] || w.has[managedQueues] {
		return w.leaves()[0]
	}
	return ""
}

// homeOf is the queue in which a user usually works.
func (w *world) homeOf(user string) string {
	leaves := w.leaves()
	return w.within(leaves[slices.Index(w.users, user)%len(leaves)], user)
}

// within is where a user's application runs that is meant for leaf.
func (w *world) within(leaf, user string) string {
	if leaf == w.creatingQueue() {
		return leaf + "." + user
	}
	return leaf
}

// drawShares splits 100 percent into parts of a similar size.
func drawShares(d dice, parts int) []int {
	shares := make([]int, parts)
	shares[0] = 100
	for i := 1; i < parts; i++ {
		shares[i] = 100/parts + d.between(-8, 8)
		shares[0] -= shares[i]
	}
	return shares
}
