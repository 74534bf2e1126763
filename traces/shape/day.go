package shape

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// This file draws plausible days from a history.

// A Day is one that is drawn from a history. It depends on nothing but that and its number, which counts from 1.
type Day struct {
	History *History
	Number  int
}

// Draw returns the first so many days.
func (h *History) Draw(count int) []Day {
	days := make([]Day, count)
	for i := range days {
		days[i] = Day{h, i + 1}
	}
	return days
}

// A pick is a run of the history, and how much later it comes in a drawn day.
type pick struct {
	*run
	moveMs int64
}

// Of returns the day as a workload. It takes the applications from w, which is the history or was made of it
// by Load and WhatIf. So the days of two such workloads differ only by what was changed.
//
// The day takes the place of one of the history's, each in turn, and only it is counted. The work before and after it stays.
func (d Day) Of(w *traces.Workload) *traces.Workload {
	h := d.History
	rounds, turn := (d.Number-1)/len(h.busyDays), (d.Number-1)%len(h.busyDays)
	place := h.busyDays[rand.New(rand.NewPCG(uint64(rounds), 0)).Perm(len(h.busyDays))[turn]]
	random := rand.New(rand.NewPCG(uint64(d.Number), 1))

	day := *w
	day.Day, day.MeasureFromMs, day.MeasureToMs = d.Number, max(0, h.beginOf(place)), h.beginOf(place+1)
	c := newCast(h, w)
	for _, p := range slices.Concat(h.drawJobs(place, random), h.drawRest(place, random)) {
		c.add(p, func(*traces.App) bool { return true })
	}
	for _, r := range h.around(place) {
		c.add(pick{run: r}, func(app *traces.App) bool { return r.isStanding() && day.InWindow(app.SubmitMs) })
	}
	return withApps(&day, c.apps, func(i int) bool { return c.counted[i] })
}

// drawJobs gives each job that ran on a day its runs of a like day.
func (h *History) drawJobs(day int, random *rand.Rand) (picks []pick) {
	const reach = 2 // runs before and after
	for _, j := range h.jobs {
		if len(j.byDay[day]) == 0 {
			continue
		}
		lender := h.jobLikeness.lender(day, func(other int) bool { return len(j.byDay[other]) > 0 }, random)
		first := slices.Index(j.runs, j.byDay[lender][0])
		for i, r := range j.byDay[lender] {
			startMs := r.startMs + h.beginOf(day) - h.beginOf(lender)
			if j.isPeriodic && h.days < fewDays {
				near := j.runs[max(0, first+i-reach):min(len(j.runs), first+i+reach+1)]
				r = near[random.IntN(len(near))]
			}
			picks = append(picks, pick{r, startMs - r.startMs})
		}
	}
	return picks
}

// blockMs is long enough to keep a burst whole. With few days it is shorter, since blocks then move by as much.
func (h *History) blockMs() int64 {
	if h.days < fewDays {
		return h.lengthMs / 24
	}
	return h.lengthMs / 8
}

// drawRest fills a day with blocks, each from the same time of a like day.
func (h *History) drawRest(day int, random *rand.Rand) (picks []pick) {
	blockMs := h.blockMs()
	for edgeMs := -random.Int64N(blockMs); edgeMs < h.lengthMs; edgeMs += blockMs {
		fromMs, toMs := max(0, edgeMs), min(h.lengthMs, edgeMs+blockMs)
		lender := h.restLikeness.lender(day, h.isBusy, random)
		sourceMs := h.beginOf(lender)
		if h.days < fewDays {
			sourceMs += random.Int64N(2*blockMs+1) - blockMs
		}
		for _, atMs := range []int64{sourceMs - h.lengthMs, sourceMs, sourceMs + h.lengthMs} { // a day's end leads to its start
			for _, r := range between(h.rest[lender], atMs+fromMs, atMs+toMs) {
				picks = append(picks, pick{r, h.beginOf(day) - atMs})
			}
		}
	}
	return picks
}

func (h *History) isBusy(day int) bool {
	_, found := slices.BinarySearch(h.busyDays, day)
	return found
}

// around returns the runs that share the cluster with a day: those that outlast it, and those of the days before and after.
// How long the earlier ones run on depends on the cluster, so it takes all that cannot be over a day before.
func (h *History) around(day int) (runs []*run) {
	beginMs, endMs := h.beginOf(day), h.beginOf(day+1)
	for _, r := range between(h.runs, 0, endMs+h.lengthMs) {
		isInside := r.startMs >= beginMs && r.startMs < endMs
		if r.endMs >= beginMs-h.lengthMs && (!isInside || r.isStanding()) {
			runs = append(runs, r)
		}
	}
	return runs
}

// A cast gathers the applications of a drawn day.
type cast struct {
	history *History
	// versions has what has become of each application of the history, with its copies.
	versions map[string][]*traces.App
	mark     string
	times    map[*run]int

	apps    []traces.App
	counted []bool
}

func newCast(h *History, w *traces.Workload) *cast {
	c := &cast{history: h, versions: make(map[string][]*traces.App, len(h.apps)), mark: markFor(w.Apps, "@"), times: map[*run]int{}}
	for i := range w.Apps {
		original := w.Apps[i].ID
		if w.CopyMark != "" {
			original, _, _ = strings.Cut(original, w.CopyMark)
		}
		c.versions[original] = append(c.versions[original], &w.Apps[i])
	}
	return c
}

// add keeps a run's ids the first time that it comes. Counts is asked about the history's applications.
func (c *cast) add(p pick, counts func(*traces.App) bool) {
	c.times[p.run]++
	suffix := ""
	if times := c.times[p.run]; times > 1 {
		suffix = c.mark + strconv.Itoa(times)
	}
	for _, i := range p.apps {
		original := &c.history.apps[i]
		for _, version := range c.versions[original.ID] {
			app := copyOf(*version, suffix, p.moveMs)
			app.SubmitMs = max(0, app.SubmitMs) // the first day may begin before the trace does
			c.apps, c.counted = append(c.apps, app), append(c.counted, counts(original))
		}
	}
}

// Describe says what varies from one drawn day to the next, and what a reader must not expect to.
func (h *History) Describe() string {
	var varying, same, rest float64
	var sameJobs int
	for _, j := range h.jobs {
		if len(h.busyDays) > 1 || j.isPeriodic {
			varying += workOfRuns(j.runs)
		} else {
			same, sameJobs = same+workOfRuns(j.runs), sameJobs+1
		}
	}
	for _, runs := range h.rest {
		rest += workOfRuns(runs)
	}
	all := max(1, varying+same+rest)
	length := human.Plural(len(h.busyDays), "day")
	if h.lengthMs != dayMs {
		length = human.Duration(h.lengthMs)
	}
	text := fmt.Sprintf("Days are drawn from %s of history. Jobs that vary as their own runs did have %s of the work, and %s is resampled in blocks.",
		length, human.Percent(varying/all), human.Percent(rest/all))
	if sameJobs > 0 {
		text += fmt.Sprintf(" The other %s is the same on every day, for lack of more runs of %s.", human.Percent(same/all), human.Plural(sameJobs, "job"))
	}
	if standing := len(slices.DeleteFunc(slices.Clone(h.runs), func(r *run) bool { return !r.isStanding() })); standing > 0 {
		text += fmt.Sprintf(" Besides that, what outlasts a day (%s) takes its room, and is counted only on the day that it began.", human.Plural(standing, "run"))
	}
	if len(h.busyDays) < fewDays {
		text += " Under a week cannot show how whole days differ, so real days will miss more often than these."
	}
	if trend, ok := h.wholeTrend(); ok && trend.Low > 0 {
		text += fmt.Sprintf(" Its work grows by %s a month, and --from leaves out the lighter weeks.", human.Percent(trend.Monthly))
	}
	return text
}
