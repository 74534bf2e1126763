package shape

import (
	"cmp"
	"errors"
	"slices"

	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// This file divides a history into days, and its workflows into the runs of jobs and the rest.

const (
	hourMs = 3_600_000
	dayMs  = 24 * hourMs
	// mostOfADayMs is the span from which a trace stands for a whole day.
	mostOfADayMs = 18 * hourMs
	// A history of under fewDays has too few runs at each time of day, so those of nearby times stand in too.
	fewDays = 7
)

// A History is a workload from which days can be drawn.
type History struct {
	// apps have their submit_ms raised to their turn.
	apps []traces.App
	// Its days follow each other from beginMs on. A trace that is much shorter than a day is one, of its own length.
	beginMs, lengthMs int64
	days              int
	busyDays          []int // those on which anything begins

	runs []*run // all workflows, in order of time
	jobs []*job
	rest [][]*run // by day, in order of time: what belongs to no job

	jobLikeness, restLikeness likeness
}

// A run is a workflow, or an application that stands alone, with its times if nothing waits.
type run struct {
	flow
	startMs, endMs int64
}

// isStanding reports whether it outlasts a day, as a service does. It then stays where it is in the history.
func (r *run) isStanding() bool { return r.endMs-r.startMs > dayMs+hourMs }

// A job is the runs of one traces.Job that come back day after day.
type job struct {
	runs  []*run   // in order of time
	byDay [][]*run // the same
	// isPeriodic says that it runs at even intervals through the day.
	isPeriodic bool
}

// NewHistory takes the counted part of a workload as the history.
func NewHistory(w *traces.Workload) (*History, error) {
	w = inTurn(w)
	h := &History{apps: w.Apps}
	endMs := earliestEnds(w.Apps, workflow.Of(w.Apps))
	for _, f := range workflows(w.Apps) {
		r := &run{flow: f, startMs: w.Apps[f.apps[0]].SubmitMs}
		for _, i := range f.apps {
			r.endMs = max(r.endMs, endMs[i])
		}
		h.runs = append(h.runs, r)
	}
	slices.SortFunc(h.runs, func(a, b *run) int { return cmp.Compare(a.apps[0], b.apps[0]) })
	counted := slices.DeleteFunc(slices.Clone(h.runs), func(r *run) bool { return !w.Counts(&w.Apps[r.apps[0]]) })
	if len(counted) == 0 || spanOf(counted) <= mostOfADayMs && spanOf(h.runs) > mostOfADayMs {
		return nil, errors.New("days are drawn from the window, and this one is less than a day; widen it, and limit a target with submitted=01:00..06:00 instead")
	}
	h.findDays(w, counted)
	h.sort(slices.DeleteFunc(counted, func(r *run) bool { return h.dayOf(r.startMs) < 0 }))
	h.jobLikeness, h.restLikeness = likenessOf(h.workOfJobs(), h.days), likenessOf(h.workOfBlocks(), h.days)
	return h, nil
}

func spanOf(runs []*run) int64 { return runs[len(runs)-1].startMs - runs[0].startMs }

// findDays takes the latest whole days, from one full hour to the next.
func (h *History) findDays(w *traces.Workload, counted []*run) {
	firstMs, lastMs := counted[0].startMs, counted[len(counted)-1].startMs
	if spanOf(counted) <= mostOfADayMs {
		h.beginMs, h.lengthMs, h.days = firstMs, max(period(Counted(w)), lastMs-firstMs+1), 1
		return
	}
	// A cluster's history also has what began long before it and ran on. It is whole only from the first run to end.
	wholeFromMs := slices.MinFunc(counted, func(a, b *run) int { return cmp.Compare(a.endMs, b.endMs) }).startMs
	h.lengthMs, h.days = dayMs, int((lastMs-wholeFromMs)/dayMs)
	if h.days == 0 || lacksLittle(counted, wholeFromMs, h.days) {
		h.days++
	}
	fullHour := func(ms int64) int64 { return ms - (w.OriginMs+ms)%hourMs }
	h.beginMs = max(fullHour(firstMs), fullHour(lastMs)+hourMs-int64(h.days)*dayMs)
}

// lacksLittle reports whether one more day would lack under a tenth of a day's runs. That day begins before the history
// is whole, and the other days show how many runs those hours usually have.
func lacksLittle(runs []*run, wholeFromMs int64, days int) bool {
	beginMs := runs[len(runs)-1].startMs + 1 - int64(days+1)*dayMs
	present, usual := len(between(runs, beginMs, wholeFromMs)), 0
	for day := range int64(days) {
		usual += len(between(runs, beginMs+(day+1)*dayMs, wholeFromMs+(day+1)*dayMs))
	}
	return 10*(usual-days*present) < len(runs)
}

// Days returns on how many days of the history anything begins.
func (h *History) Days() int { return len(h.busyDays) }

func (h *History) beginOf(day int) int64 { return h.beginMs + int64(day)*h.lengthMs }

// dayOf returns -1 for a moment before the first day.
func (h *History) dayOf(ms int64) int {
	if ms < h.beginMs {
		return -1
	}
	return min(h.days-1, int((ms-h.beginMs)/h.lengthMs))
}

// hourOf returns in which twenty-fourth of its day a moment lies.
func (h *History) hourOf(ms int64) int { return int((ms - h.beginMs) % h.lengthMs * 24 / h.lengthMs) }

// sort gives each run to a job or to the rest.
func (h *History) sort(runs []*run) {
	names, byName := traces.JobsOf(h.apps), map[traces.Job]*job{}
	var all []*job
	for _, r := range runs {
		day := h.dayOf(r.startMs)
		h.busyDays = append(h.busyDays, day)
		if r.isStanding() {
			continue
		}
		name := h.jobOf(r, names)
		if byName[name] == nil {
			byName[name] = &job{}
			all = append(all, byName[name])
		}
		byName[name].runs = append(byName[name].runs, r)
	}
	h.busyDays = slices.Compact(h.busyDays)
	var rest []*run
	for _, j := range all {
		if h.recurs(j) {
			j.byDay = h.byDay(j.runs)
			h.jobs = append(h.jobs, j)
		} else {
			rest = append(rest, j.runs...)
		}
	}
	slices.SortFunc(rest, func(a, b *run) int { return cmp.Compare(a.apps[0], b.apps[0]) })
	h.rest = h.byDay(rest)
}

// jobOf names a workflow by the least of its first steps, which may race each other.
func (h *History) jobOf(r *run, names traces.Jobs) traces.Job {
	var roots []traces.Job
	for _, i := range r.apps {
		if app := &h.apps[i]; len(app.AfterApps) == 0 && app.ParentApp == "" {
			roots = append(roots, names.Of(app))
		}
	}
	return slices.MinFunc(roots, traces.Job.Compare)
}

func (h *History) byDay(runs []*run) [][]*run {
	days := make([][]*run, h.days)
	for _, r := range runs {
		day := h.dayOf(r.startMs)
		days[day] = append(days[day], r)
	}
	return days
}

// recurs tells a job from what came on one day only, and from a stream such as one user's queries. It sets isPeriodic.
// With a single day of history, what is no stream is taken to come every day.
func (h *History) recurs(j *job) bool {
	const leastHours, leastOfAStream = 4, 6 // a day
	days, hours := map[int]bool{}, map[int]bool{}
	for _, r := range j.runs {
		days[h.dayOf(r.startMs)], hours[h.hourOf(r.startMs)] = true, true
	}
	isSpread := len(hours) >= leastHours
	j.isPeriodic = isSpread && len(j.runs) >= leastHours*len(days) && isEven(j.runs)
	isStream := isSpread && len(j.runs) >= leastOfAStream*len(days) && !j.isPeriodic
	return !isStream && (len(days) > 1 || len(h.busyDays) == 1)
}

// isEven reports whether three quarters of the intervals between runs are within a fifth of their median.
func isEven(runs []*run) bool {
	gaps := make([]int64, len(runs)-1)
	for i := range gaps {
		gaps[i] = runs[i+1].startMs - runs[i].startMs
	}
	slices.Sort(gaps)
	all, median := len(gaps), gaps[len(gaps)/2]
	even := slices.DeleteFunc(gaps, func(gap int64) bool { return 5*max(gap-median, median-gap) > median })
	return median > 0 && 4*len(even) >= 3*all
}

func workOfRuns(runs []*run) (sum float64) {
	for _, r := range runs {
		sum += r.work
	}
	return sum
}

// between returns the runs that start from one moment until before another, of some that are in order.
func between(runs []*run, fromMs, toMs int64) []*run {
	first := func(ms int64) int {
		at, _ := slices.BinarySearchFunc(runs, ms, func(r *run, ms int64) int { return cmp.Compare(r.startMs, ms) })
		return at
	}
	return runs[first(fromMs):first(toMs)]
}
