package spark

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// A step is a stage that ran, with the old cluster's delays taken out.
type step struct {
	*stage
	durations  []int64 // of its tasks, in order of launch
	start, end int64   // when the driver had it ready, and when its last task ended
	after      []*step
}

// maxAfterJobs bounds the concurrent jobs that a job is taken to wait for. The latest are kept.
const maxAfterJobs = 16

// stepsOf returns the stages that ran tasks, in Spark's order of priority: by job, then by number.
func stepsOf(log *eventLog) []*step {
	var steps []*step
	var finishes []int64
	for _, id := range slices.Sorted(maps.Keys(log.stages)) {
		for _, r := range log.stages[id].runs {
			finishes = append(finishes, r.finish)
		}
	}
	slices.Sort(finishes)
	for _, id := range slices.Sorted(maps.Keys(log.stages)) {
		if s := newStep(log.stages[id], finishes); s != nil {
			steps = append(steps, s)
		}
	}
	// An edge always leads to a step that started earlier, so there is no cycle.
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.start, b.start) })
	linkShuffles(log, steps)
	linkJobs(steps)
	slices.SortFunc(steps, func(a, b *step) int { return cmp.Or(cmp.Compare(a.job, b.job), cmp.Compare(a.id, b.id)) })
	return steps
}

// newStep keeps one success for each task, and the attempts that threw an exception, since those would
// throw anywhere. It returns nil if that leaves none. Finishes holds the end of every task of the log.
func newStep(s *stage, finishes []int64) *step {
	runs := s.runs
	s.runs = nil
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.launch, b.launch) })
	result := &step{stage: s}
	done := map[[2]int32]bool{}
	for _, r := range runs {
		task := [2]int32{r.stageAttempt, r.index}
		redone := done[task] || s.size > 0 && len(done) >= s.size
		if r.outcome == interrupted || redone || r.launch <= 0 || r.finish < r.launch {
			continue
		}
		if r.outcome == succeeded {
			done[task] = true
		}
		if result.durations == nil {
			result.start = readyTime(s, runs[0], finishes)
		}
		result.durations = append(result.durations, r.finish-r.launch)
		result.end = max(result.end, r.finish)
	}
	if result.durations == nil {
		return nil
	}
	return result
}

// readyTime returns when a stage could have started. The time from its submission to its first task is
// the driver's own, unless that task waited for an executor to be added or for a slot to be freed.
func readyTime(s *stage, first run, finishes []int64) int64 {
	submitted := cmp.Or(s.submitted, s.jobStart, first.launch)
	next, _ := slices.BinarySearch(finishes, submitted+1)
	if first.executorAdded > submitted || next < len(finishes) && finishes[next] <= first.launch {
		return submitted
	}
	return max(submitted, first.launch)
}

// linkShuffles puts each step after those whose output it reads. A job that reads an earlier job's
// shuffle lists a skipped stage with a new number, which computes the same RDD as the one that ran.
func linkShuffles(log *eventLog, steps []*step) {
	byID, byRDD := map[int]*step{}, map[int]*step{}
	for _, s := range steps {
		for _, id := range s.parents {
			parent := byID[id]
			if skipped := log.stages[id]; parent == nil && skipped != nil {
				parent = byRDD[skipped.rdd]
			}
			s.waitFor(parent)
		}
		byID[s.id] = s
		if !s.isResult && s.rdd >= 0 {
			byRDD[s.rdd] = s
		}
	}
}

func (s *step) waitFor(other *step) {
	if other != nil && !slices.Contains(s.after, other) {
		s.after = append(s.after, other)
	}
}

// linkJobs puts the first steps of each job after the jobs that had ended when it was submitted: the
// log does not say which of them the program waited for.
func linkJobs(steps []*step) {
	ends := jobEnds(steps)
	for _, s := range steps {
		if slices.ContainsFunc(s.after, func(parent *step) bool { return parent.job == s.job }) {
			continue
		}
		submitted := min(cmp.Or(s.jobStart, s.start), s.start)
		for _, last := range frontier(ends, submitted) {
			if last.start < s.start {
				s.waitFor(last)
			}
		}
	}
}

// jobEnds returns the step that ended each job, in order of that end.
func jobEnds(steps []*step) []*step {
	last := map[int]*step{}
	for _, s := range steps {
		if last[s.job] == nil || s.end >= last[s.job].end {
			last[s.job] = s
		}
	}
	return slices.SortedFunc(maps.Values(last), func(a, b *step) int {
		return cmp.Or(cmp.Compare(a.end, b.end), cmp.Compare(a.id, b.id))
	})
}

// frontier returns those of ends that were over by a time, less those that another of them already follows.
func frontier(ends []*step, by int64) []*step {
	over := sort.Search(len(ends), func(i int) bool { return ends[i].end > by })
	first, latestStart := over, int64(0)
	for first > 0 && over-first < maxAfterJobs && ends[first-1].end > latestStart {
		first--
		latestStart = max(latestStart, ends[first].jobStart)
	}
	return ends[first:over]
}
