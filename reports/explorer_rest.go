package reports

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file sums up the applications that a large report leaves out, so that its charts and figures still count them.

// The rest is summed in so many steps of time, for so many queues, and for so many users within those.
const (
	restSteps  = 150
	restQueues = 40
	restUsers  = 100
)

type owner struct{ queue, user string }

// A lump is what some applications lost, held and asked for in each step.
type lump struct {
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
	step sim.Time
	all  map[owner]*lump
}

func (run *packedRun) packRest(r *results.Result, rest []*results.App, sharers int) {
	s := &r.Summary
	sums := lumps{legend: run.legend, step: s.Interval * sim.Time(max(1, divideUp(r.Timeline.Intervals*sharers, restSteps))), all: map[owner]*lump{}}
	queues := largestOwners(rest, restQueues, func(a *results.App) owner { return owner{queue: a.Queue} })
	users := largestOwners(rest, restUsers, func(a *results.App) owner { return owner{a.Queue, a.User} })
	for _, a := range rest {
		queue, user := owner{queue: a.Queue}, owner{a.Queue, a.User}
		if !queues[queue] {
			queue = owner{}
		}
		if !users[user] {
			user = queue
		}
		sums.addHoldings(sums.of(user).holdings, a.Holdings)
		sums.addHoldings(sums.of(queue).asks, a.Asks)
		if !a.WarmUp {
			sums.addSpans(queue, a)
		}
	}
	byName := func(a, b owner) int { return cmp.Or(cmp.Compare(a.queue, b.queue), cmp.Compare(a.user, b.user)) }
	for _, who := range slices.SortedFunc(maps.Keys(sums.all), byName) {
		run.Rest = append(run.Rest, sums.pack(who))
	}
	run.leaveOut("It lists %s of %s: those that suffered most and the largest. The other %s are counted in the charts and sums, in steps of %s, "+
		"and the tables beside this file have them all.", human.Count(len(run.Apps)), human.Plural(len(r.Apps), "application"), human.Count(len(rest)), human.Duration(sums.step))
	run.packSample(rest, sampledApps/sharers)
}

func largestOwners(apps []*results.App, most int, of func(*results.App) owner) map[owner]bool {
	var owners []owner
	sizes := map[owner]int64{}
	for _, a := range apps {
		if sizes[of(a)] == 0 {
			owners = append(owners, of(a))
		}
		sizes[of(a)] += 1 + a.MemoryMBMs
	}
	slices.SortStableFunc(owners, func(a, b owner) int { return cmp.Compare(sizes[b], sizes[a]) })
	largest := map[owner]bool{}
	for _, who := range first(owners, most) {
		largest[who] = true
	}
	return largest
}

func (l *lumps) of(who owner) *lump {
	if l.all[who] == nil {
		l.all[who] = &lump{map[spanKey]float64{}, map[holdingKey]*holdingSum{}, map[holdingKey]*holdingSum{}}
	}
	return l.all[who]
}

// steps yields those that a period touches, with the time that it has in each.
func (l *lumps) steps(from, to sim.Time) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		to = min(to, l.result.Summary.End)
		for step := max(0, int(from/l.step)); sim.Time(step)*l.step < to; step++ {
			if !yield(step, float64(l.period(step).Within(results.Period{From: from, To: to}).Length())) {
				return
			}
		}
	}
}

func (l *lumps) period(step int) results.Period {
	return results.Period{From: sim.Time(step) * l.step, To: min(sim.Time(step+1)*l.step, l.result.Summary.End)}
}

// addSpans forgets whatever would make a row for each user, or for each of the smaller queues.
func (l *lumps) addSpans(who owner, a *results.App) {
	sums := l.of(who).spans
	for _, span := range a.Spans {
		part := model.Part{Kind: span.Kind, Cause: span.Cause, Partition: span.Partition}
		if who.queue != "" {
			part.Setting, part.Queue = span.Setting, span.Queue
		}
		room := noRoom
		if lacked, _ := l.result.RoomOf(a, &part); lacked.User == "" {
			room = l.room(a, &part)
		}
		key, pace := spanKey{part: l.part(&part), room: room}, float64(span.Length)/float64(span.To-span.From)
		for step, length := range l.steps(span.From, span.To) {
			key.step = step
			sums[key] += float64(pace * length)
		}
	}
}

func (l *lumps) addHoldings(sums map[holdingKey]*holdingSum, holdings []model.Holding) {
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
			for resource := range l.result.Summary.Resources {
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
		period := l.period(key.step)
		spans.add(key.part, key.room, model.Span{From: period.From, To: period.To, Length: sim.Time(math.Round(sums.spans[key]))})
	}
	return packedApp{Queue: who.queue, User: who.user, Times: [3]sim.Time{0, 0, l.result.Summary.End},
		Spans: spans.cells, Holdings: l.packHoldings(l.means(sums.holdings)), Asks: l.packHoldings(l.means(sums.asks))}
}

func (l *lumps) means(sums map[holdingKey]*holdingSum) (holdings []model.Holding) {
	inOrder := func(a, b holdingKey) int { return cmp.Or(a.step-b.step, cmp.Compare(a.partition, b.partition)) }
	for _, key := range slices.SortedFunc(maps.Keys(sums), inOrder) {
		sum, period := sums[key], l.period(key.step)
		h := model.Holding{Partition: key.partition, From: period.From, To: period.To, AMMB: int64(math.Round(sum.am)), IdleMB: int64(math.Round(sum.idle))}
		for resource := range l.result.Summary.Resources {
			h.Held = h.Held.With(resource, int64(math.Round(sum.held[resource])))
		}
		holdings = append(holdings, h)
	}
	return holdings
}

// A packedSample has the measures of the rest, for figures and distributions. Each row stands for Weight applications.
type packedSample struct {
	Weight float64     `json:"weight"`
	Queues []string    `json:"queues"`
	Rows   page.Floats `json:"rows"` // the time since the submission before, queue, start, duration
}

func (run *packedRun) packSample(rest []*results.App, most int) {
	counted := slices.DeleteFunc(slices.Clone(rest), func(a *results.App) bool { return a.WarmUp })
	slices.SortStableFunc(counted, func(a, b *results.App) int {
		return cmp.Or(cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Submitted, b.Submitted))
	})
	size := min(len(counted), most)
	if size == 0 {
		return
	}
	sample := &packedSample{Weight: float64(len(counted)) / float64(size)}
	// One is drawn from each run of neighbours, so that each queue and hour has its share. Every n-th one might always be the same recurring job.
	random, queues := sim.Stream(0, "sample of a report", 0), map[string]int{}
	var latest sim.Time
	for i := range size {
		from, to := i*len(counted)/size, (i+1)*len(counted)/size
		a := counted[from+random.IntN(to-from)]
		if _, known := queues[a.Queue]; !known {
			queues[a.Queue] = len(sample.Queues)
			sample.Queues = append(sample.Queues, a.Queue)
		}
		sample.Rows = append(sample.Rows, float64(a.Submitted-latest), float64(queues[a.Queue]), figureOf(results.Start, a), figureOf(results.Duration, a))
		latest = a.Submitted
	}
	run.Sample = sample
	if size < len(counted) {
		run.leaveOut("Counts and percentiles take a random sample of %s for those others, so they are close but not exact. summary.json has the exact ones.", human.Count(size))
	}
}
