package airflow

import (
	"cmp"
	"slices"
)

// A span is a time in which a step ran.
type span struct {
	fromMs, toMs int64
	step         *step
	instance     *instance // nil if several ran
	tries        int
}

// A timetable finds the steps that ran at a moment. It must be asked in order of time.
type timetable struct {
	coming, begun []*span
}

// newTimetable merges the tries of a step that overlap, so that a thousand mapped instances are one answer.
func newTimetable(tries []try) *timetable {
	tries = slices.DeleteFunc(slices.Clone(tries), func(t try) bool { return t.startMs == never })
	slices.SortStableFunc(tries, func(a, b try) int { return cmp.Compare(a.startMs, b.startMs) })
	table := &timetable{}
	latest := map[*step]*span{}
	for _, t := range tries {
		s := t.instance.step
		own := latest[s]
		if own == nil || own.toMs < t.startMs-slackMs {
			own = &span{fromMs: t.startMs - slackMs, step: s, instance: t.instance}
			latest[s] = own
			table.coming = append(table.coming, own)
		}
		if own.instance != t.instance {
			own.instance = nil
		}
		own.toMs = max(own.toMs, t.lastMs())
		own.tries++
	}
	return table
}

// at returns the spans that hold a moment, but no more than two, which is already too many for a match.
func (t *timetable) at(ms int64) (found []*span) {
	for len(t.coming) > 0 && t.coming[0].fromMs <= ms {
		t.begun = append(t.begun, t.coming[0])
		t.coming = t.coming[1:]
	}
	for len(t.begun) > 0 && len(found) < 2 {
		last := len(t.begun) - 1
		if t.begun[last].toMs >= ms {
			found = append(found, t.begun[last])
		}
		t.begun = t.begun[:last]
	}
	t.begun = append(t.begun, found...)
	return found
}

// A pool is the tries that an application may be of, by some sign that it bears.
type pool struct {
	tries   []try
	submits []int64 // of the applications that bear the sign, in order
	table   *timetable
}

// at is the timetable's. That is made when it is first needed, of the steps that are still to be had.
func (p *pool) at(ms int64, taken map[*step]bool) []*span {
	if p.table == nil {
		p.table = newTimetable(slices.DeleteFunc(slices.Clone(p.tries), func(t try) bool { return taken[t.instance.step] }))
	}
	p.submits = append(p.submits, ms)
	return p.table.at(ms)
}
