package spark

import "slices"

// median returns the lower middle value, or false if there is none. It sorts the values.
func median[V int64 | float64](values []V) (V, bool) {
	if len(values) == 0 {
		return 0, false
	}
	slices.Sort(values)
	return values[(len(values)-1)/2], true
}

// medianOf is the median of a measure, over the runs that have it.
func medianOf(runs []*run, measure func(*run) (int64, bool)) (int64, bool) {
	var values []int64
	for _, r := range runs {
		if value, has := measure(r); has {
			values = append(values, value)
		}
	}
	return median(values)
}

// anyWithin reports whether one of some sorted times is after one moment, and no later than another.
func anyWithin(times []int64, after, until int64) bool {
	next, _ := slices.BinarySearch(times, after+1)
	return next < len(times) && times[next] <= until
}

// fetchRetryMs is the default of spark.shuffle.io.retryWait, and so the least that a fetch loses by a retry.
const fetchRetryMs = 5000

// takeOutFetchRetries cuts a task's wait for its input to what is usual in its stage, if an executor was lost or a
// fetch failed while it ran. Any other wait is the time that the data takes.
func takeOutFetchRetries(log *eventLog, steps []*step) {
	slices.Sort(log.losses)
	disturbed := func(r *run) bool { return anyWithin(log.losses, r.launch, r.finish) }
	for _, s := range steps {
		usualMs, known := medianOf(s.tasks, func(r *run) (int64, bool) { return r.waitMs, !disturbed(r) })
		if !known {
			usualMs, _ = medianOf(s.tasks, func(r *run) (int64, bool) { return r.waitMs, true })
		}
		for _, r := range s.tasks {
			if lostMs := min(r.waitMs-usualMs, r.runMs); lostMs >= fetchRetryMs && disturbed(r) {
				r.workMs -= lostMs
				r.runMs -= lostMs
				r.waitMs -= lostMs
			}
		}
	}
}

// isCold reports whether the task was launched before its executor had finished any.
func (r *run) isCold() bool { return r.launch < r.executor.firstFinish }

// overheadMs is the task's time outside its run, which is mostly the fetching and loading of its code.
func (r *run) overheadMs() int64 { return r.workMs - r.runMs }

func warmOverhead(r *run) (int64, bool) { return r.overheadMs(), r.runMs >= 0 && !r.isCold() }
func warmRun(r *run) (int64, bool)      { return r.runMs, r.runMs >= 0 && !r.isCold() }
func coldOverhead(r *run) (int64, bool) { return r.overheadMs(), r.runMs >= 0 && r.isCold() }
func coldRun(r *run) (int64, bool)      { return r.runMs, r.runMs >= 0 && r.isCold() }

// maxRunWarmUp bounds the warm-up within a task's run, as a multiple of that outside it. A larger difference between
// cold and warm tasks is taken for skew: the first tasks of a scan read its largest files.
const maxRunWarmUp = 2

// runWarmUp returns that multiple for an application, from the stages that have both cold and warm tasks.
func runWarmUp(steps []*step) float64 {
	var multiples []float64
	for _, s := range steps {
		coldMs, hasCold := medianOf(s.tasks, coldRun)
		warmMs, hasWarm := medianOf(s.tasks, warmRun)
		if !hasCold || !hasWarm {
			continue
		}
		coldOverheadMs, _ := medianOf(s.tasks, coldOverhead)
		warmOverheadMs, _ := medianOf(s.tasks, warmOverhead)
		if coldOverheadMs > warmOverheadMs {
			multiples = append(multiples, float64(coldMs-warmMs)/float64(coldOverheadMs-warmOverheadMs))
		}
	}
	multiple, _ := median(multiples)
	return min(max(multiple, 0), maxRunWarmUp)
}

// takeOutWarmUp shortens the cold tasks, whose number depends on how many executors came and went. It returns what
// an executor's first task lost, as the median over the executors.
func takeOutWarmUp(steps []*step) (warmUpMs int64) {
	var all []*run
	for _, s := range steps {
		all = append(all, s.tasks...)
	}
	anyOverheadMs, _ := medianOf(all, warmOverhead)
	multiple := runWarmUp(steps)
	first := map[*executor]*run{}
	lostMs := map[*run]int64{}
	for _, s := range steps {
		usualOverheadMs, hasWarm := medianOf(s.tasks, warmOverhead)
		usualRunMs, _ := medianOf(s.tasks, warmRun)
		for _, r := range slices.Concat(s.tasks, s.failures) {
			if !r.isCold() || r.runMs < 0 {
				continue
			}
			if !hasWarm {
				usualOverheadMs, usualRunMs = anyOverheadMs, r.runMs/2
			}
			outsideMs := max(0, r.overheadMs()-usualOverheadMs)
			insideMs := min(int64(multiple*float64(outsideMs)), max(0, r.runMs-usualRunMs))
			lostMs[r] = outsideMs + insideMs
			r.cpu.outsideMs *= shareLeft(r.overheadMs(), outsideMs)
			r.cpu.insideMs *= shareLeft(r.runMs, insideMs)
			r.workMs -= lostMs[r]
			if earlier := first[r.executor]; earlier == nil || r.launch < earlier.launch {
				first[r.executor] = r
			}
		}
	}
	var ofFirst []int64
	for _, r := range first {
		ofFirst = append(ofFirst, lostMs[r])
	}
	warmUpMs, _ = median(ofFirst)
	return warmUpMs
}
