package ipc

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

const (
	hadoopIPC     = "org.apache.hadoop.ipc."
	fairCallQueue = hadoopIPC + "FairCallQueue"
	// mostLevels is where the default weights, which double, overflow in Hadoop.
	mostLevels = 31
)

// QueueRules are the settings of one server's call queue.
type QueueRules struct {
	// FairKey is the setting that asks for FairCallQueue or DecayRpcScheduler, or "".
	FairKey string

	capacities []int // of each sub-queue. Only FairCallQueue has several.
	weights    []int
	decay      *decayRules // nil gives every call the first level
	backsOff   bool
	refusal    Failure
}

// ReadQueueRules is for the server on a port, with some handlers that each need some microseconds for a call.
func ReadQueueRules(settings *model.Settings, port string, handlers int, callMicros int64) *QueueRules {
	own := namespaceOf(port)
	r := &QueueRules{refusal: Busy, weights: []int{1}}
	r.capacities = []int{handlers * int(readCount(settings, "ipc.server.handler.queue.size", 100, 1))}
	r.backsOff = settings.Bool(own.key("backoff.enable"), false) || settings.Bool("ipc.backoff.enable", false)
	if settings.Bool(own.orShared(settings, "callqueue.overflow.trigger.failover"), false) {
		r.refusal = SentOn
	}
	queueKey, schedulerKey := own.orShared(settings, "callqueue.impl"), own.orShared(settings, "scheduler.impl")
	fair := isClass(settings, queueKey, fairCallQueue, "java.util.concurrent.LinkedBlockingQueue")
	decays := isClass(settings, schedulerKey, hadoopIPC+"DecayRpcScheduler", hadoopIPC+"DefaultRpcScheduler")
	if fair && queueKey == own.key("callqueue.impl") && schedulerKey != own.key("scheduler.impl") {
		decays = true // only the setting of one port brings the scheduler with it
	}
	if !fair && !decays {
		return r
	}
	levels := readLevels(settings, own)
	if decays {
		r.FairKey = schedulerKey
		r.decay = readDecayRules(settings, own, levels, callMicros)
	} else {
		settings.Warn(queueKey, "gives all calls the same priority without a scheduler: set %s to %sDecayRpcScheduler", schedulerKey, hadoopIPC)
	}
	if fair {
		r.FairKey = queueKey
		r.divide(settings, own, levels)
	}
	return r
}

func readLevels(settings *model.Settings, own namespace) int {
	key := own.orOlder(settings, "scheduler.priority.levels", "priority-levels")
	levels := readCount(settings, key, 4, 1)
	if levels > mostLevels {
		settings.Refuse(key, "must be at most %d, not %d", mostLevels, levels)
		return 1
	}
	return int(levels)
}

// divide makes FairCallQueue's sub-queues. The first gets the room that does not divide.
func (r *QueueRules) divide(settings *model.Settings, own namespace, levels int) {
	r.weights = make([]int, levels)
	for level := range r.weights {
		r.weights[level] = 1 << (levels - 1 - level)
	}
	r.weights = readWeights(settings, own.key("faircallqueue.multiplexer.weights"), r.weights)

	shares := readWeights(settings, own.key("callqueue.capacity.weights"), slices.Repeat([]int{1}, levels))
	room, total := r.capacities[0], 0
	for _, share := range shares {
		total += share
	}
	if room < total {
		settings.Refuse(r.FairKey, "a queue of %d calls cannot be divided into %d parts: raise ipc.server.handler.queue.size or the number of handlers", room, total)
		room = total
	}
	r.capacities = make([]int, levels)
	for level, share := range shares {
		r.capacities[level] = room / total * share
	}
	r.capacities[0] += room % total
}

// A CallQueue is Hadoop's CallQueueManager, with its queue and its scheduler. Level 0 has the highest priority.
type CallQueue[T any] struct {
	rules       *QueueRules
	queues      [][]T
	length      int
	multiplexer multiplexer
	scheduler   *decayScheduler // nil gives every call the first level
}

// NewCallQueue returns the queue of a server that starts now. The times that its methods are given must not go back.
func NewCallQueue[T any](rules *QueueRules, now sim.Time) *CallQueue[T] {
	q := &CallQueue[T]{rules: rules, queues: make([][]T, len(rules.capacities)), multiplexer: newMultiplexer(rules.weights)}
	if rules.decay != nil {
		q.scheduler = newDecayScheduler(rules.decay, now)
	}
	return q
}

// Len returns how many calls wait.
func (q *CallQueue[T]) Len() int { return q.length }

// KnowsCallers reports whether it matters who calls.
func (q *CallQueue[T]) KnowsCallers() bool { return q.scheduler != nil }

// Level returns the priority of a call that has just been read.
func (q *CallQueue[T]) Level(caller string, now sim.Time) int {
	if q.scheduler == nil {
		return 0
	}
	return q.scheduler.levelOf(caller, now)
}

// Served counts a call against its caller. It has taken some time, in the queue and with its handler.
func (q *CallQueue[T]) Served(caller string, level int, took, now sim.Time) {
	if q.scheduler != nil {
		q.scheduler.addResponseTime(caller, level, took, now)
	}
}

// An Admission is what becomes of a call that is put into a queue.
type Admission uint8

// The admissions.
const (
	Queued     Admission = iota
	Blocked              // its reader waits with it, until Resume takes it
	TurnedAway           // its caller is told Refusal
)

// Refusal returns what a caller is told who is turned away.
func (q *CallQueue[T]) Refusal() Failure { return q.rules.refusal }

// Put queues a call at its level or, if that is full, at the first later one that has room.
func (q *CallQueue[T]) Put(call T, level int, now sim.Time) Admission {
	if q.rules.backsOff && q.scheduler != nil && q.scheduler.shouldBackOff(level, now) {
		return TurnedAway
	}
	for i := min(level, len(q.queues)-1); i < len(q.queues); i++ {
		if q.offer(call, i) {
			return Queued
		}
	}
	if q.rules.backsOff {
		return TurnedAway
	}
	return Blocked
}

// Resume queues a call that was blocked, if it can. Such a call waits for the last sub-queue, whatever its level.
func (q *CallQueue[T]) Resume(call T) bool { return q.offer(call, len(q.queues)-1) }

func (q *CallQueue[T]) offer(call T, i int) bool {
	if len(q.queues[i]) == q.rules.capacities[i] {
		return false
	}
	q.queues[i] = append(q.queues[i], call)
	q.length++
	return true
}

// Take returns a call from the sub-queue whose turn it is or, if that is empty, from the first that is not. Some call must wait.
func (q *CallQueue[T]) Take() T {
	i := q.multiplexer.next()
	if len(q.queues[i]) == 0 {
		i = slices.IndexFunc(q.queues, func(queue []T) bool { return len(queue) > 0 })
	}
	call := q.queues[i][0]
	clear(q.queues[i][:1])
	q.queues[i] = q.queues[i][1:]
	q.length--
	return call
}

// A multiplexer is Hadoop's WeightedRoundRobinMultiplexer. Each sub-queue has as many turns in a row as its weight.
type multiplexer struct {
	weights       []int
	current, left int
}

func newMultiplexer(weights []int) multiplexer {
	return multiplexer{weights: weights, left: weights[0]}
}

func (m *multiplexer) next() int {
	turn := m.current
	m.left--
	if m.left == 0 {
		m.current = (m.current + 1) % len(m.weights)
		m.left = m.weights[m.current]
	}
	return turn
}
