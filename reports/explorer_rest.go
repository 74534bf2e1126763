package reports

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file sums up the applications that a large report leaves out, so that its charts and figures still count them.

// The rest is summed in so many steps of time for the largest queues, and for the largest users within queues.
// The other queues share smallSteps.
const (
	restSteps   = 150
	largeQueues = 30
	largeUsers  = 80
	smallQueues = 2_000
	smallSteps  = 4_000
)

type owner struct{ queue, user string }

// A lump is what some applications lost, held and asked for in each step.
type lump struct {
	step, end      sim.Time
	resources      int
	spans          map[spanKey]float64
	holdings, asks map[holdingKey]*holdingSum
}

type spanKey struct{ step, part, room int }

type holdingKey struct {
	step      int
	partition string
}

type holdingSum struct {
	held     [2 + model.MaxCustomTypes]float64
	am, idle float64
}

type lumps struct {
	*legend
	all map[owner]*lump
}

func (run *packedRun) packRest(r *results.Result, rest []*results.App, sharers int) {
	ofQueue, ofUser := func(a *results.App) owner { return owner{queue: a.Queue} }, func(a *results.App) owner { return owner{a.Queue, a.User} }
	queues, users := largestOwners(rest, ofQueue), first(largestOwners(rest, ofUser), largeUsers)
	large := first(queues, largeQueues)
	small := first(queues[len(large):], smallQueues/sharers)
	stepFor := func(steps int) sim.Time {
		return r.Summary.Interval * sim.Time(max(1, divideUp(r.Timeline.Intervals, max(1, steps/sharers))))
	}
	step, smallStep := stepFor(restSteps), stepFor(min(restSteps, smallSteps/max(1, len(small))))

	sums := lumps{legend: run.legend, all: map[owner]*lump{}}
	sums.open(step, slices.Concat(large, users, []owner{{}}))
	sums.open(smallStep, small)
	for _, a := range rest {
		queue := cmp.Or(sums.all[ofQueue(a)], sums.all[owner{}])
		user := cmp.Or(sums.all[ofUser(a)], queue)
		user.addHoldings(user.holdings, a.Holdings)
		queue.addHoldings(queue.asks, a.Asks)
		if !a.WarmUp {
			sums.addSpans(queue, a, slices.Contains(large, ofQueue(a)))
		}
	}
	byName := func(a, b owner) int { return cmp.Or(cmp.Compare(a.queue, b.queue), cmp.Compare(a.user, b.user)) }
	for _, who := range slices.SortedFunc(maps.Keys(sums.all), byName) {
		run.Rest = append(run.Rest, sums.pack(who))
	}

	run.leaveOut("It lists %s of %s: those that suffered most and the largest. The other %s are counted in the charts and sums, in steps of %s, "+
		"and the result's tables have them all.", human.Count(len(run.Apps)), human.Plural(len(r.Apps), "application"), human.Count(len(rest)), human.Duration(step))
	if smallStep > step {
		run.leaveOut("In %s those steps are of %s.", human.Plural(len(small), "smaller queue"), human.Duration(smallStep))
	}
	if lumped := len(queues) - len(large) - len(small); lumped > 0 {
		run.leaveOut("In the %s smallest queues they count only towards the whole cluster.", human.Count(lumped))
	}
	run.packSample(rest, sampledApps/sharers)
}

// largestOwners returns all the owners of some applications, from the one that held most.
func largestOwners(apps []*results.App, of func(*results.App) owner) (owners []owner) {
	sizes := map[owner]int64{}
	for _, a := range apps {
		if sizes[of(a)] == 0 {
			owners = append(owners, of(a))
		}
		sizes[of(a)] += 1 + a.MemoryMBMs
	}
	slices.SortStableFunc(owners, func(a, b owner) int { return cmp.Compare(sizes[b], sizes[a]) })
	return owners
}

func (l *lumps) open(step sim.Time, owners []owner) {
	s := &l.result.Summary
	for _, who := range owners {
		l.all[who] = &lump{step, s.End, len(s.Resources), map[spanKey]float64{}, map[holdingKey]*holdingSum{}, map[holdingKey]*holdingSum{}}
	}
}

// steps yields those that a period touches, with the time that it has in each.
func (l *lump) steps(from, to sim.Time) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		to = min(to, l.end)
		for step := max(0, int(from/l.step)); sim.Time(step)*l.step < to; step++ {
			if !yield(step, float64(l.period(step).Within(results.Period{From: from, To: to}).Length())) {
				return
			}
		}
	}
}

func (l *lump) period(step int) results.Period {
	return results.Period{From: sim.Time(step) * l.step, To: min(sim.Time(step+1)*l.step, l.end)}
}

// addSpans forgets whatever would make a row for each user, or for each of the smaller queues.
func (l *lumps) addSpans(sums *lump, a *results.App, isLarge bool) {
	for _, span := range a.Spans {
		part := model.Part{Kind: span.Kind, Cause: span.Cause, Partition: span.Partition}
		if isLarge {
			part.Setting, part.Queue = span.Setting, span.Queue
		}
		room := noRoom
		if lacked, _ := l.result.RoomOf(a, &part); lacked.User == "" {
			room = l.room(a, &part)
		}
		key, pace := spanKey{part: l.part(&part), room: room}, float64(span.Length)/float64(span.To-span.From)
		for step, length := range sums.steps(span.From, span.To) {
			key.step = step
			sums.spans[key] += float64(pace * length)
		}
	}
}

func (l *lump) addHoldings(sums map[holdingKey]*holdingSum, holdings []model.Holding) {
	for i := range holdings {
		h := &holdings[i]
		for step, length := range l.steps(h.From, h.To) {
			key, share := holdingKey{step, h.Partition}, length/float64(l.period(step).Length())
			sum := sums[key]
			if sum == nil {
				sum = &holdingSum{}
				sums[key] = sum
			}
			sum.am += float64(share * float64(h.AMMB))
			sum.idle += float64(share * float64(h.IdleMB))
			for resource := range l.resources {
				sum.held[resource] += float64(share * float64(h.Held.Amount(resource)))
			}
		}
	}
}

func (l *lumps) pack(who owner) packedApp {
	sums := l.all[who]
	var spans spanRows
	inOrder := func(a, b spanKey) int { return cmp.Or(a.step-b.step, a.part-b.part, a.room-b.room) }
	for _, key := range slices.SortedFunc(maps.Keys(sums.spans), inOrder) {
		period := sums.period(key.step)
		spans.add(key.part, key.room, model.Span{From: period.From, To: period.To, Length: sim.Time(math.Round(sums.spans[key]))})
	}
	return packedApp{Queue: who.queue, User: who.user, Times: [3]sim.Time{0, 0, l.result.Summary.End},
		Spans: spans.cells, Holdings: l.packHoldings(sums.means(sums.holdings)), Asks: l.packHoldings(sums.means(sums.asks))}
}

func (l *lump) means(sums map[holdingKey]*holdingSum) (holdings []model.Holding) {
	inOrder := func(a, b holdingKey) int { return cmp.Or(a.step-b.step, cmp.Compare(a.partition, b.partition)) }
	for _, key := range slices.SortedFunc(maps.Keys(sums), inOrder) {
		sum, period := sums[key], l.period(key.step)
		h := model.Holding{Partition: key.partition, From: period.From, To: period.To, AMMB: int64(math.Round(sum.am)), IdleMB: int64(math.Round(sum.idle))}
		for resource := range l.resources {
			h.Held = h.Held.With(resource, int64(math.Round(sum.held[resource])))
		}
		holdings = append(holdings, h)
	}
	return holdings
}
