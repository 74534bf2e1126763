package forecast

import (
	"cmp"
	"slices"

	"yarnsim/results"
	"yarnsim/traces"
)

// A run is an application of the history.
type run struct {
	*traces.App
	// originMs makes its times epoch times, if its trace has dates.
	originMs int64
	isDated  bool
	// isListed says that the ResourceManager still lists it, so it is of the present cycle of its job.
	isListed bool
	// held is its megabyte-milliseconds, as recorded or else if nothing waits or idles.
	held      float64
	job       *job
	followers []*run
	launches  bool     // it is the launcher of others
	shapes    []*shape // none until they are needed
}

func (r *run) submitMs() int64 { return r.originMs + r.SubmitMs }

// endMs is when it ended, or would have if nothing held it up.
func (r *run) endMs() int64 {
	if r.Recorded != nil && r.Recorded.FinishMs != nil {
		return r.originMs + *r.Recorded.FinishMs
	}
	return r.submitMs() + r.CriticalPathMs()
}

// isWhole reports whether it shows all the work of its job.
func (r *run) isWhole() bool {
	return r.KilledMs == nil && (r.Recorded == nil || r.Recorded.State == results.Finished || r.Recorded.State == "" && !r.Recorded.Estimated)
}

// A job is what one user submits under one name, again and again.
type job struct {
	runs   []*run // in order of time
	usable []*run // those that may be examples, once they are asked for
	// listedMs are the submissions that the ResourceManager lists, of live applications too, in order of time.
	listedMs []int64
	// isLoose says that its names agree only without their numbers, so its runs may have little in common.
	isLoose bool
}

// A history is the applications that have ended: those of --history, and those that the ResourceManager lists.
type history struct {
	runs  []*run // in order of time
	jobs  map[traces.Job]*job
	names traces.Jobs
	// logs has what the history knows of applications that are still live, by id.
	logs map[string]*traces.App
}

func newHistory(p *Present, given *traces.Workload) *history {
	h := &history{jobs: map[traces.Job]*job{}, names: traces.Jobs{}, logs: map[string]*traces.App{}}
	byID := h.gather(p, given)
	slices.SortStableFunc(h.runs, func(a, b *run) int { return cmp.Compare(a.submitMs(), b.submitMs()) })
	for _, r := range h.runs {
		h.names.Add(r.App)
	}
	for _, a := range p.live {
		h.names.Add(&a.app)
	}
	for _, r := range h.runs {
		r.job, r.held = h.jobOf(r.App), r.MemoryTime()
		if r.Recorded != nil {
			r.held = max(r.held, 1000*float64(r.Recorded.MemorySeconds))
		}
		r.job.runs = append(r.job.runs, r)
		if r.isListed {
			r.job.listedMs = append(r.job.listedMs, r.submitMs())
		}
		for _, id := range r.AfterApps {
			if before := byID[id]; before != nil {
				before.followers = append(before.followers, r)
			}
		}
		if parent := byID[r.ParentApp]; parent != nil {
			parent.launches = true
		}
	}
	for _, a := range p.live {
		j := h.jobOf(&a.app)
		j.listedMs = append(j.listedMs, a.StartedMs)
	}
	for _, j := range h.jobs {
		slices.Sort(j.listedMs)
	}
	return h
}

// gather prefers the given history's account of an application, since the list has only its totals.
func (h *history) gather(p *Present, given *traces.Workload) (byID map[string]*run) {
	byID = map[string]*run{}
	isLive := map[string]bool{}
	for _, a := range p.live {
		isLive[a.ID] = true
	}
	add := func(w *traces.Workload, isListed bool) {
		for i := range w.Apps {
			switch app := &w.Apps[i]; {
			case isLive[app.ID]:
				h.logs[app.ID] = app
			case byID[app.ID] != nil:
				byID[app.ID].isListed = true
			default:
				byID[app.ID] = &run{App: app, originMs: w.OriginMs, isDated: w.OriginMs != 0, isListed: isListed}
				h.runs = append(h.runs, byID[app.ID])
			}
		}
	}
	if given != nil {
		add(given, false)
	}
	add(p.ended, true)
	return byID
}

func (h *history) jobOf(app *traces.App) *job {
	key := h.names.Of(app)
	if h.jobs[key] == nil {
		h.jobs[key] = &job{isLoose: key.IsLoose}
	}
	return h.jobs[key]
}

// examples returns the latest whole runs of a job, and those that were submitted at about some moments. Runs whose tasks were
// measured are preferred. So are those that are not far smaller than what a live one has held already, in megabyte-milliseconds.
func (j *job) examples(held float64, momentsMs ...int64) (examples []*run) {
	const mostSearched, leastShare = 5000, 0.4
	most := 5
	if j.isLoose {
		most = 20
	}
	if j.usable == nil {
		whole := slices.DeleteFunc(slices.Clone(j.runs), func(r *run) bool { return !r.isWhole() })
		j.usable = slices.DeleteFunc(slices.Clone(whole), func(r *run) bool { return r.Recorded != nil && r.Recorded.Estimated })
		if len(j.usable) == 0 {
			j.usable = whole
		}
	}
	for _, r := range slices.Backward(j.usable[max(0, len(j.usable)-mostSearched):]) {
		if len(examples) < most && r.held >= leastShare*held {
			examples = append(examples, r)
		}
	}
	if examples == nil {
		examples = append(examples, j.usable[max(0, len(j.usable)-most):]...)
	}
	for _, ms := range momentsMs {
		if r := nearest(j.usable, ms); r != nil && distance(r.submitMs(), ms) < likeTimeMs && !slices.Contains(examples, r) {
			examples = slices.Insert(examples, 0, r)
		}
	}
	return examples
}

// likeTimeMs is how far a job's submission may wander from day to day.
const likeTimeMs = 30 * minuteMs

// countBefore returns how many runs were submitted before a moment, of some that are in order.
func countBefore(runs []*run, ms int64) int {
	count, _ := slices.BinarySearchFunc(runs, ms, func(r *run, ms int64) int { return cmp.Compare(r.submitMs(), ms) })
	return count
}

// nearest returns the run that was submitted nearest to a moment, of some that are in order, or nil.
func nearest(runs []*run, ms int64) *run {
	at := countBefore(runs, ms)
	around := runs[max(0, at-1):min(len(runs), at+1)]
	if len(around) == 0 {
		return nil
	}
	return slices.MinFunc(around, func(a, b *run) int { return cmp.Compare(distance(a.submitMs(), ms), distance(b.submitMs(), ms)) })
}

func distance(a, b int64) int64 { return max(a-b, b-a) }
