package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"yarnsim/results"
	"yarnsim/traces"
)

// This file says what else will be submitted, by what the history did at a like moment.

const (
	minuteMs = 60_000
	dayMs    = 24 * 60 * minuteMs
	// graceMs is how late a recurring job may be, and still be expected.
	graceMs = 2 * minuteMs
	// longestGapMs is the most time between two submissions of a history that has no day missing.
	longestGapMs = dayMs + 60*minuteMs
)

// An arrival is a run of the history that is expected again, later by shiftMs.
type arrival struct {
	*run
	shiftMs int64
}

func (a arrival) atMs() int64 { return a.submitMs() + a.shiftMs }

// An outlook has the arrivals that may come.
type outlook struct {
	*history
	nowMs, horizonMs int64
	targets          []results.Target
	// shifts each lay a stretch of the history over the coming hours. Every future takes one, in turn.
	shifts []int64
	brings map[int64][]arrival // by shift
	// standsFor has the arrivals that stand for others too, with how many times their own work that is.
	standsFor map[arrival]float64
	// daily says that they are whole days. If not, trust is the share of the futures that follow the one shift.
	daily bool
	trust float64
	// periodic are the runs of the jobs that keep a rhythm of their own, which the shifts leave out.
	periodic []arrival
	periods  map[*job]int64
}

func newOutlook(h *history, nowMs, horizonMs int64, targets []results.Target) *outlook {
	o := &outlook{history: h, nowMs: nowMs, horizonMs: horizonMs, targets: targets,
		periods: map[*job]int64{}, brings: map[int64][]arrival{}, standsFor: map[arrival]float64{}}
	if horizonMs == 0 {
		return o
	}
	o.shifts = o.likeDays()
	o.daily = o.shifts != nil
	if !o.daily {
		o.alignByJobs()
	}
	for _, r := range h.runs {
		if r == r.job.runs[0] {
			o.addPeriodic(r.job)
		}
	}
	for _, shift := range o.shifts {
		o.brings[shift] = o.thinned(o.shifted(shift))
	}
	return o
}

// likeDays returns the shifts to the nearest days on which the history has this time of day: the same day of the week if
// it has that twice, and else working days for a working day, and weekends for a weekend.
func (o *outlook) likeDays() (shifts []int64) {
	const (
		leastSpanMs = dayMs * 5 / 6
		mostDays    = 5
	)
	var sameDay, sameKind []int64
	for _, stretch := range o.stretches() {
		first, last := stretch[0].submitMs(), stretch[len(stretch)-1].submitMs()
		if last-first < leastSpanMs {
			continue
		}
		// A day that is not quite whole has no submission near its ends.
		first -= max(0, dayMs-(last-first))
		for days := (o.nowMs-last)/dayMs - 1; o.nowMs-days*dayMs >= first; days++ {
			if then := o.nowMs - days*dayMs; days != 0 && then <= last {
				shifts = append(shifts, days*dayMs)
			}
		}
	}
	slices.SortFunc(shifts, func(a, b int64) int { return cmp.Or(cmp.Compare(max(a, -a), max(b, -b)), cmp.Compare(b, a)) })
	for _, shift := range shifts {
		if shift%(7*dayMs) == 0 {
			sameDay = append(sameDay, shift)
		}
		if isWeekend(o.nowMs-shift) == isWeekend(o.nowMs) {
			sameKind = append(sameKind, shift)
		}
	}
	if len(sameDay) >= 2 {
		shifts = sameDay
	} else if sameKind != nil {
		shifts = sameKind
	}
	return shifts[:min(len(shifts), mostDays)]
}

func isWeekend(epochMs int64) bool {
	day := time.UnixMilli(epochMs).UTC().Weekday()
	return day == time.Saturday || day == time.Sunday
}

// stretches cuts the dated runs where more than a day is missing.
func (o *outlook) stretches() (all [][]*run) {
	dated := slices.DeleteFunc(slices.Clone(o.runs), func(r *run) bool { return !r.isDated })
	from := 0
	for i := range dated {
		if i+1 == len(dated) || dated[i+1].submitMs()-dated[i].submitMs() > longestGapMs {
			all, from = append(all, dated[from:i+1]), i+1
		}
	}
	return all
}

// alignByJobs looks for one shift under which most of the latest submissions repeat those of the history.
func (o *outlook) alignByJobs() {
	type match struct {
		job     *job
		shiftMs int64
	}
	var matches []match
	jobs := 0
	for _, r := range o.runs {
		if r.isListed || r.job.listedMs == nil || r.job.isLoose && len(r.job.runs) > 1 {
			continue
		}
		matches = append(matches, match{r.job, r.job.listedMs[len(r.job.listedMs)-1] - r.submitMs()})
		if !slices.ContainsFunc(r.job.runs, func(other *run) bool { return !other.isListed && other.submitMs() < r.submitMs() }) {
			jobs++
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.shiftMs, b.shiftMs) })
	var best []match
	for from, to := 0, 0; from < len(matches); from++ {
		for to < len(matches) && matches[to].shiftMs-matches[from].shiftMs <= graceMs {
			to++
		}
		if to-from > len(best) {
			best = matches[from:to]
		}
	}
	if votes := len(best); votes > 0 && 2*votes >= jobs {
		o.shifts, o.trust = []int64{best[votes/2].shiftMs}, float64(votes)/(float64(votes)+0.5)
	}
}

// addPeriodic expects a job that comes at a steady interval, unless an earlier day shows it at the right times anyway.
func (o *outlook) addPeriodic(j *job) {
	times := slices.Clone(j.listedMs)
	for _, r := range j.runs {
		if len(r.AfterApps) > 0 || !r.isDated || r.Type == traces.Service {
			return
		}
		times = append(times, r.submitMs())
	}
	slices.Sort(times)
	times = slices.Compact(times)
	period, examples := periodOf(times), j.examples(0)
	if period == 0 || examples == nil || o.daily && dayMs%period == 0 {
		return
	}
	o.periods[j] = period
	// It has stopped if the history goes on for long without it.
	last := times[len(times)-1]
	since := countBefore(o.runs, last+5*period/2)
	if since < len(o.runs) && o.runs[since].submitMs() < last+5*period/2+dayMs {
		return
	}
	from := o.nowMs - min(graceMs, period/4)
	for at := from + ((last-from)%period+period)%period; at <= o.nowMs+o.horizonMs; at += period {
		if !j.isListedWithin(at, period/2) {
			like := examples[len(o.periodic)%len(examples)]
			o.periodic = append(o.periodic, arrival{like, at - like.submitMs()})
		}
	}
}

// periodOf returns the round time that lies between most of some moments, or 0.
func periodOf(times []int64) int64 {
	if len(times) < 3 {
		return 0
	}
	gaps := make([]int64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	slices.Sort(gaps)
	usual := gaps[(len(gaps)-1)/2]
	// The longer it is, the more a start may wander.
	unit := int64(5000)
	switch {
	case usual > dayMs*5/6:
		unit = dayMs
	case usual > dayMs/6:
		unit = 60 * minuteMs
	case usual > 2*minuteMs:
		unit = minuteMs
	}
	period := int64(math.Round(float64(usual)/float64(unit))) * unit
	steady := 0
	for _, gap := range gaps {
		if 20*distance(gap, period) <= period {
			steady++
		}
	}
	if steady < 2 || 3*steady < 2*len(gaps) {
		return 0
	}
	return period
}

func (j *job) isListedWithin(atMs, ms int64) bool {
	from, _ := slices.BinarySearch(j.listedMs, atMs-ms)
	return from < len(j.listedMs) && j.listedMs[from] < atMs+ms
}

// hasCome reports whether the job has been submitted already for the turn that the arrival stands for.
func (a arrival) hasCome(nowMs int64) bool {
	turnMs := int64(dayMs)
	if at := countBefore(a.job.runs, a.submitMs()); at > 0 {
		turnMs = min(turnMs, a.submitMs()-a.job.runs[at-1].submitMs())
	}
	// A collected folder has today's runs among the earlier ones.
	today := nearest(a.job.runs, a.atMs())
	return a.job.isListedWithin(a.atMs(), turnMs/2) ||
		today != a.run && today.isDated && today.submitMs() <= nowMs && distance(today.submitMs(), a.atMs()) < turnMs/2
}

// shiftOf returns the shift of one of some futures, and false if that expects only the periodic jobs.
func (o *outlook) shiftOf(future, futures int) (int64, bool) {
	if o.shifts == nil || !o.daily && quantile(future, futures) > o.trust {
		return 0, false
	}
	return o.shifts[future%len(o.shifts)], true
}

// shifted returns what a shift brings. Past the end of the history, the day before stands in.
func (o *outlook) shifted(shiftMs int64) (arrivals []arrival) {
	from := o.nowMs - graceMs
	for ; from < o.nowMs+o.horizonMs; shiftMs += dayMs {
		to := o.nowMs + o.horizonMs
		if o.daily {
			to = min(to, o.endOfStretch(from-shiftMs)+shiftMs)
		}
		for _, r := range o.between(from-shiftMs, to-shiftMs) {
			a := arrival{r, shiftMs}
			if o.isStillToCome(a) {
				arrivals = append(arrivals, a)
			}
		}
		if to <= from {
			break
		}
		from = to
	}
	return arrivals
}

func (o *outlook) isStillToCome(a arrival) bool {
	switch {
	case o.periods[a.job] > 0 || a.Type == traces.Service:
		return false
	case o.daily && a.job.isLoose && a.atMs() < o.nowMs: // only a job of the timetable can be late
		return false
	case !o.daily && a.isListed: // it is of the present itself
		return false
	default:
		return !a.hasCome(o.nowMs)
	}
}

// endOfStretch returns the last submission before the history breaks off.
func (o *outlook) endOfStretch(fromMs int64) int64 {
	end := fromMs
	for _, r := range o.between(fromMs, math.MaxInt64) {
		if r.submitMs()-end > longestGapMs || end > fromMs+o.horizonMs+graceMs {
			break
		}
		end = r.submitMs()
	}
	return end
}

// between returns the runs that were submitted after one moment, and up to another.
func (h *history) between(fromMs, toMs int64) []*run {
	after := func(ms int64) int {
		at, _ := slices.BinarySearchFunc(h.runs, ms, func(r *run, ms int64) int { return cmp.Or(cmp.Compare(r.submitMs(), ms), -1) })
		return at
	}
	return h.runs[after(fromMs):max(after(fromMs), after(toMs))]
}

// likeMoments returns those of the history that the shifts lay over a moment.
func (o *outlook) likeMoments(ms int64) (moments []int64) {
	for _, shift := range o.shifts {
		moments = append(moments, ms-shift)
	}
	return moments
}

// counterpart returns the run that stands for a live application in the history's workflows and deadlines, or false.
func (o *outlook) counterpart(s *subject, shiftMs int64, isShifted bool) (arrival, bool) {
	const mostLateMs = dayMs / 4
	thenMs := s.StartedMs
	if isShifted {
		thenMs -= shiftMs
	}
	like := nearest(s.job.runs, thenMs)
	if like == nil || len(like.followers) == 0 && like.DeadlineMs == nil {
		return arrival{}, false
	}
	// A late start does not move a deadline, so the shift of the whole day is preferred to its own.
	own := s.StartedMs - like.submitMs()
	days := int64(math.Round(float64(own)/dayMs)) * dayMs
	switch {
	case o.periods[s.job] > 0 && o.periods[s.job] < dayMs:
		return arrival{like, own}, true
	case isShifted && distance(own, shiftMs) < mostLateMs:
		return arrival{like, shiftMs}, true
	case like.isDated && days != 0 && distance(own, days) < mostLateMs:
		return arrival{like, days}, true
	default:
		return arrival{like, own}, true
	}
}
