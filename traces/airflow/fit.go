package airflow

import (
	"fmt"
	"slices"
	"time"

	"yarnsim/internal/text/human"
)

const (
	// Time zones differ by quarters of an hour, and are at most 14 hours from UTC.
	zoneStepMs  = 15 * 60_000
	zoneSteps   = 14 * 4
	mostSampled = 2000 // tries, for each of which every zone is tried
)

// checkFit refuses an export that matches nothing, or that matches only by chance because its times are shifted.
func (m *matcher) checkFit(members []*member) error {
	firstMs, lastMs := members[0].SubmitMs, members[len(members)-1].SubmitMs
	if firstMs < firstEpochMs {
		return fmt.Errorf("%s: the applications' times have no date, so they cannot be set beside Airflow's; write submit_ms as a timestamp", m.export.name)
	}
	sample := m.sample(func(try) bool { return true })
	if hits, _ := fit(sample, 0); hits > 0 {
		// An export that only overlaps the history of an hourly DAG would seem to fit better some hours off.
		sample = m.sample(func(t try) bool { return t.startMs <= lastMs && t.lastMs() >= firstMs })
	}
	if shiftMs := likelyShift(sample); shiftMs != 0 {
		direction := "behind"
		if shiftMs < 0 {
			direction = "ahead of"
		}
		return fmt.Errorf("%s: its times seem to be %s %s the applications'; a time with no zone is read as UTC, so export them in UTC or with their time zone",
			m.export.name, human.Duration(max(shiftMs, -shiftMs)), direction)
	}
	if m.Applications() > 0 {
		return nil
	}
	return fmt.Errorf("%s: none of its %s matches an application: %s", m.export.name, human.Plural(m.Instances, "task instance"), m.whyNoMatch(firstMs, lastMs))
}

func (m *matcher) whyNoMatch(firstMs, lastMs int64) string {
	var fromMs, toMs int64 = never, 0
	for _, t := range m.tries {
		if t.startMs != never {
			fromMs, toMs = min(fromMs, t.startMs), max(toMs, t.startMs)
		}
		if t.endMs != never {
			toMs = max(toMs, t.endMs)
		}
	}
	const mend = "add a column application_id or application_name, or tag the applications with dag_id, task_id and run_id"
	switch {
	case fromMs == never:
		return "start_date is empty in every row"
	case m.Ambiguous > 0:
		return fmt.Sprintf("%s could each be of several; %s", human.Plural(m.Ambiguous, "application"), mend)
	case toMs < firstMs || fromMs > lastMs:
		return fmt.Sprintf("they ran from %s to %s, and the applications were submitted from %s to %s; export the same days, and check the time zone",
			utc(fromMs), utc(toMs), utc(firstMs), utc(lastMs))
	case len(m.pools) > 0:
		return "the applications that name a task were submitted while it did not run; check the time zone, and that both are of one cluster and the same days"
	default:
		return "no application's id, tags or name points to a task; " + mend
	}
}

func utc(ms int64) string { return time.UnixMilli(ms).UTC().Format("2006-01-02 15:04 UTC") }

// A probe is a try, and the submissions that could be its own but for their time.
type probe struct {
	try
	submits []int64
}

// sample spreads over the wanted tries to which any application points.
func (m *matcher) sample(wanted func(try) bool) (sample []probe) {
	submits := map[*row][][]int64{}
	for p := range m.pools {
		for _, t := range p.tries {
			submits[t.row] = append(submits[t.row], p.submits)
		}
	}
	tries := slices.DeleteFunc(slices.Clone(m.tries), func(t try) bool {
		return submits[t.row] == nil || t.startMs == never || t.lastMs() == never || !wanted(t)
	})
	for i := 0; i < len(tries); i += 1 + len(tries)/mostSampled {
		for _, own := range submits[tries[i].row] {
			sample = append(sample, probe{tries[i], own})
		}
	}
	return sample
}

// likelyShift returns what must be added to the export's times, or 0 unless that fits more than twice as many tries.
// Of two shifts that fit as many, it takes the one with which the submissions come sooner after the starts.
func likelyShift(sample []probe) (bestMs int64) {
	asGiven, _ := fit(sample, 0)
	most, leastLagMs := 2*asGiven, int64(0)
	for steps := int64(-zoneSteps); steps <= zoneSteps; steps++ {
		hits, lagMs := fit(sample, steps*zoneStepMs)
		if hits > most || hits == most && lagMs < leastLagMs {
			bestMs, most, leastLagMs = steps*zoneStepMs, hits, lagMs
		}
	}
	return bestMs
}

// fit counts the tries that hold a submission once they are shifted, and adds up how late in them that comes.
func fit(sample []probe, shiftMs int64) (hits int, lagMs int64) {
	for _, p := range sample {
		fromMs := p.startMs + shiftMs - slackMs
		next, _ := slices.BinarySearch(p.submits, fromMs)
		if next < len(p.submits) && p.submits[next] <= p.lastMs()+shiftMs {
			hits++
			lagMs += p.submits[next] - fromMs
		}
	}
	return hits, lagMs
}
