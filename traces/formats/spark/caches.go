package spark

import (
	"cmp"
	"slices"

	"yarnsim/traces"
)

// A cacheIndex follows the cached RDDs through the steps, in their order.
type cacheIndex struct {
	holders map[int][]*step // by RDD: the steps that have cached some of it since it was last dropped
	kept    map[*step]int   // how many of the RDDs that a step cached have not been dropped
	latest  *step           // of the steps so far, the one that ends last
}

// linkData puts each step after those whose cached partitions or shuffles it reads.
func linkData(log *eventLog, steps []*step) {
	x := cacheIndex{holders: map[int][]*step{}, kept: map[*step]int{}}
	drops := log.unpersisted
	for _, s := range steps {
		for len(drops) > 0 && drops[0].stagesBefore <= s.position {
			x.drop(drops[0].rdd)
			drops = drops[1:]
		}
		x.link(s)
		if x.latest == nil || s.end >= x.latest.end {
			x.latest = s
		}
	}
	for _, dropped := range drops {
		x.drop(dropped.rdd)
	}
}

func (x *cacheIndex) drop(rdd int) {
	for _, s := range x.holders[rdd] {
		x.kept[s]--
		if x.kept[s] == 0 {
			x.latest.uncaches = append(x.latest.uncaches, s)
		}
	}
	delete(x.holders, rdd)
}

// source returns the step that had cached all of an RDD when another was submitted, or nil.
func (x *cacheIndex) source(rdd *rddInfo, reader *step) *step {
	for _, s := range x.holders[rdd.ID] {
		if s.isWhole() && s.end <= reader.submitted {
			return s
		}
	}
	return nil
}

// link walks back from a step's last RDD, and stops at those that are cached. The step lists the RDDs and
// the shuffles behind them too, but it does not read those.
func (x *cacheIndex) link(s *step) {
	unvisited := map[int]*rddInfo{}
	for i := range s.rdds {
		unvisited[s.rdds[i].ID] = &s.rdds[i]
	}
	var aligned, unaligned []*step
	needed := map[int]bool{}
	for queue := []int{s.rdd}; len(queue) > 0; queue = queue[1:] {
		rdd := unvisited[queue[0]]
		if rdd == nil {
			continue
		}
		delete(unvisited, rdd.ID)
		if rdd.isPersisted() {
			switch source := x.source(rdd, s); {
			case source == nil:
				s.caches = true
				x.holders[rdd.ID] = append(x.holders[rdd.ID], s)
				x.kept[s]++
			case len(source.tasks) == rdd.Partitions && s.rdds[0].Partitions == rdd.Partitions:
				aligned = append(aligned, source)
				continue
			default: // a union or a coalesce numbers the partitions anew
				unaligned = append(unaligned, source)
				continue
			}
		}
		for _, parent := range rdd.Parents {
			needed[parent] = true
		}
		queue = append(queue, rdd.Parents...)
	}
	s.readsCache = aligned != nil || unaligned != nil
	if s.readsCache {
		s.shuffles = slices.DeleteFunc(s.shuffles, func(parent *step) bool { return !needed[parent.rdd] })
	}
	s.waitFor(s.shuffles, traces.Shuffle)
	s.waitFor(aligned, traces.Cache)
	s.waitFor(unaligned, traces.Order)
}

func (s *step) cacheSources() (sources []*step) {
	for _, input := range s.inputs {
		if input.kind == traces.Cache {
			sources = append(sources, input.from)
		}
	}
	return sources
}

// A block is a cached partition.
type block struct {
	source    *step
	partition int32
}

// noticeMs is how long after an executor's end the driver may log its removal.
const noticeMs = 2000

// blockHolders says where each block is.
type blockHolders map[block]*executor

func (h blockHolders) isMissing(b block, reader *run) bool {
	holder := h[b]
	return holder == nil || holder.removed != 0 && holder != reader.executor && holder.removed <= min(reader.finish, reader.launch+noticeMs)
}

// restore returns the blocks that a task of a step had to compute before its own work, which its executor then holds.
func (h blockHolders) restore(s *step, r *run) (computed []block) {
	for _, source := range s.cacheSources() {
		b := block{source, r.partition}
		if h.isMissing(b, r) {
			h[b] = r.executor
			computed = append(append(computed, b), h.restore(source, r)...)
		}
	}
	return computed
}

// recomputed returns, for each task that found cached partitions gone with their executors, those partitions.
func recomputed(steps []*step) map[*run][]block {
	type success struct {
		*run
		of *step
	}
	var successes []success
	for _, s := range steps {
		if !s.caches && s.cacheSources() == nil {
			continue
		}
		for _, st := range append([]*stage{s.stage}, s.reruns...) {
			for i := range st.runs {
				if st.runs[i].outcome == succeeded {
					successes = append(successes, success{&st.runs[i], s})
				}
			}
		}
	}
	slices.SortStableFunc(successes, func(a, b success) int { return cmp.Compare(a.launch, b.launch) })
	holders := blockHolders{}
	found := map[*run][]block{}
	for _, task := range successes {
		if computed := holders.restore(task.of, task.run); computed != nil {
			found[task.run] = computed
		}
		if own := (block{task.of, task.partition}); task.of.caches && holders.isMissing(own, task.run) {
			holders[own] = task.executor
		}
	}
	return found
}

// takeOutRecomputation shortens each task by the time that the partitions which it computed again took at first,
// but not below the median of its stage's other tasks.
func takeOutRecomputation(steps []*step) {
	found := recomputed(steps)
	if len(found) == 0 {
		return
	}
	for _, s := range steps {
		usualMs, _ := medianOf(s.tasks, func(r *run) (int64, bool) { return r.workMs, found[r] == nil })
		for _, r := range s.tasks {
			var againMs int64
			for _, b := range found[r] {
				if b.partition >= 0 && int(b.partition) < len(b.source.tasks) {
					againMs += b.source.tasks[b.partition].workMs
				}
			}
			// A task that was much quicker than that found a replica, or a block that had been moved.
			if 2*r.workMs >= againMs {
				r.shrinkTo(max(r.workMs-againMs, min(r.workMs, usualMs)))
			}
		}
	}
}

// shrinkTo takes a part of a task's work away, with as much of its CPU time and of its wait for input.
func (r *run) shrinkTo(workMs int64) {
	share := shareLeft(r.workMs, r.workMs-workMs)
	r.cpu.insideMs *= share
	r.cpu.outsideMs *= share
	r.waitMs = int64(share * float64(r.waitMs))
	r.workMs = workMs
}
