package tez

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/internal/usage"
)

// A vertex is one that has work to replay.
type vertex struct {
	key
	name, stage string
	work        []work
	created     int64 // when the AM first asked for one of its tasks; 0 if unknown
	prunes      bool
	output      output
	taskOutputs map[int]*output
	end         int64 // of the last attempt that did its work, or did it again
}

// A work is an attempt that becomes a row of the trace.
type work struct {
	attempt
	task int
}

// An output is what a vertex, or one of its tasks, gives to those that read it.
type output struct {
	complete int64 // when each task had succeeded once
	// earliest is the soonest that it may have been complete. The Timeline Server does not
	// say whether an attempt that was lost with its node had succeeded.
	earliest int64
	ends     []int64 // of every success, in order, with those that replaced a lost output
}

// vertices returns those of each DAG, in order.
func (h *history) vertices() map[int][]*vertex {
	byDAG := map[int][]*vertex{}
	taken := map[string]bool{}
	keys := slices.SortedFunc(maps.Keys(h.attempts), compareKeys)
	for _, ofVertex := range runs(keys, key.ofVertex) {
		v := h.newVertex(ofVertex)
		if len(v.work) == 0 {
			continue
		}
		// Stages are listed with spaces between them, so they hold none.
		v.stage = fmt.Sprintf("dag%d/%s", v.dag, cmp.Or(strings.Join(strings.Fields(v.name), "_"), "vertex"))
		for taken[v.stage] {
			v.stage += fmt.Sprintf("_%d", v.vertex)
		}
		taken[v.stage] = true
		byDAG[v.dag] = append(byDAG[v.dag], v)
	}
	return byDAG
}

// runs cuts sorted keys into the runs that belong to the same thing.
func runs[T comparable](keys []key, owner func(key) T) (cut [][]key) {
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && owner(keys[n]) == owner(keys[0]) {
			n++
		}
		cut = append(cut, keys[:n])
		keys = keys[n:]
	}
	return cut
}

func (h *history) newVertex(attempts []key) *vertex {
	place := attempts[0].ofVertex()
	v := &vertex{key: place, name: h.vertexNames[place], taskOutputs: map[int]*output{}}
	for _, ofTask := range runs(attempts, func(k key) int { return k.task }) {
		var tries []attempt
		for _, k := range ofTask {
			tries = append(tries, h.attempts[k])
		}
		v.addTask(ofTask[0].task, tries)
	}
	slices.Sort(v.output.ends)
	return v
}

// addTask keeps one success, and the attempts before it that threw an exception, since those would throw anywhere.
func (v *vertex) addTask(task int, tries []attempt) {
	var success attempt
	var ends []int64
	var lost int64
	for _, a := range tries {
		v.created = earlier(v.created, a.created)
		v.prunes = v.prunes || a.prunes
		switch {
		case !a.ran():
		case a.succeeded:
			ends = append(ends, a.end)
			v.end = max(v.end, a.end)
			// Every form knows of the success that stood, and not all of one that was undone.
			if !success.succeeded || success.failed {
				success = a
			}
		case a.lostNode:
			lost = earlier(lost, a.end)
		case a.threw && !success.succeeded:
			v.work = append(v.work, work{a, task})
			v.end = max(v.end, a.end)
		}
	}
	if !success.succeeded {
		return
	}
	slices.Sort(ends)
	v.work = append(v.work, work{success, task})
	own := &output{complete: ends[0], earliest: earlier(ends[0], lost), ends: ends}
	v.taskOutputs[task] = own
	v.output.complete = max(v.output.complete, own.complete)
	v.output.earliest = max(v.output.earliest, own.earliest)
	v.output.ends = append(v.output.ends, ends...)
}

// works returns that of each row. Where rows are paired with another vertex's, a task has one for all its attempts.
func (v *vertex) works(sources []source, paired bool, vcores int32) (rows []usage.Work) {
	var attempts []usage.Attempt
	for _, w := range v.work {
		attempts = append(attempts, w.usage(sources))
	}
	for i, work := range usage.Works(attempts, vcores) {
		if !paired || i == 0 || v.work[i].task != v.work[i-1].task {
			rows = append(rows, usage.Work{})
		}
		rows[len(rows)-1] = rows[len(rows)-1].Plus(work)
	}
	return rows
}

// peakBytes returns the most memory that one of its tasks had when it succeeded.
func (v *vertex) peakBytes() (most int64) {
	for _, w := range v.work {
		if w.succeeded {
			most = max(most, w.used.memoryBytes)
		}
	}
	return most
}

func (w work) usage(sources []source) usage.Attempt {
	ranMs := w.end - w.start
	ownMs := w.ownMs(sources)
	return usage.Attempt{
		RanMs: ranMs, WorkMs: ownMs, FetchMs: w.shuffleMs - (ranMs - ownMs),
		CPUMs: float64(w.used.cpuMs), Bytes: w.used.fetchedBytes, Failed: !w.succeeded,
	}
}

// ownMs returns an attempt's time less its wait for input: one that starts early holds its container, and does nothing.
func (w work) ownMs(sources []source) int64 {
	began := w.start
	for _, s := range sources {
		input := &s.output
		if s.kind == traces.OneToOne {
			input = s.taskOutputs[w.task]
		}
		if input != nil && s.kind != traces.Order {
			began = max(began, input.reached(w.attempt))
		}
	}
	return w.end - began
}

// shuffleLagMs allows for the time between an attempt's start and that of its shuffle.
const shuffleLagMs = 2000

// reached returns when the last of the output that an attempt waited for was there, or 0.
func (o *output) reached(a attempt) int64 {
	// An output that was made again after the attempt had fetched it did not hold it up.
	fetched := a.end
	if a.shuffleMs > 0 {
		fetched = min(fetched, a.start+a.shuffleMs+shuffleLagMs)
	}
	switch {
	case o.earliest <= a.end:
		return max(o.earliest, latestUpTo(o.ends, fetched))
	case a.succeeded && a.shuffleMs == 0: // it needed only a part, and nothing says which
		return 0
	}
	return latestUpTo(o.ends, fetched)
}
