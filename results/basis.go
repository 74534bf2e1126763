package results

import (
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/traces"
)

// A Basis is what an answer rests on. Every answer begins with one.
type Basis struct {
	// Estimated is the work whose tasks were not measured, and StillRunning that which had not ended when
	// it was recorded. Both are nil in a result of version 1.0.0, which does not say.
	Estimated    *Part `json:"estimated"`
	StillRunning *Part `json:"still_running"`
	// TotalsOnly is the part of Estimated of which only totals are known, or nil if there is none.
	TotalsOnly *TotalsPart `json:"totals_only,omitempty"`
	// Drawn says how its days are drawn from a history, if they are.
	Drawn    string   `json:"drawn,omitempty"`
	LeftOut  []string `json:"left_out"`
	Warnings []string `json:"warnings"`
	// Hadoop is the release whose decisions were made. It is zero if they are of several, and in a result of version 1.0.0.
	Hadoop config.ChosenRelease `json:"hadoop,omitzero"`
}

// A Part is some of a trace's applications, and their share of its memory over time if nothing waits.
type Part struct {
	Apps  int     `json:"apps"`
	Share float64 `json:"share"`
}

// BasisOf returns the basis of an answer about the workload. Each warning is kept once.
func BasisOf(w *traces.Workload, warnings ...[]string) Basis {
	return Basis{
		Estimated:    partOf(w, func(r *traces.Recorded) bool { return r.Estimated }),
		StillRunning: partOf(w, (*traces.Recorded).StillRunning),
		TotalsOnly:   totalsPartOf(w),
		Drawn:        w.Drawn,
		LeftOut:      distinct(w.LeftOut),
		Warnings:     ordered(distinct(warnings...)),
	}
}

// ordered puts first the warning that bears on every time of an answer.
func ordered(warnings []string) []string {
	if at := slices.IndexFunc(warnings, func(warning string) bool { return strings.HasPrefix(warning, tooFewCores) }); at > 0 {
		return slices.Concat(warnings[at:at+1], warnings[:at], warnings[at+1:])
	}
	return warnings
}

// Warn adds warnings before those that it has.
func (b *Basis) Warn(warnings []string) {
	b.Warnings = ordered(slices.Insert(b.Warnings, 0, warnings...))
}

// partOf looks at the counted work, and at all that shares the cluster with it. The greater doubt stands.
func partOf(w *traces.Workload, in func(*traces.Recorded) bool) *Part {
	doubtful := func(app traces.App) bool { return app.Recorded != nil && in(app.Recorded) }
	if !slices.ContainsFunc(w.Apps, doubtful) {
		return &Part{}
	}
	var counted, whole workTally
	for i := range w.Apps {
		app := &w.Apps[i]
		work := app.MemoryTime()
		whole.add(work, doubtful(*app))
		if w.Counts(app) {
			counted.add(work, doubtful(*app))
		}
	}
	return larger(whole.part(), counted.part())
}

type workTally struct {
	apps          int
	doubtful, all float64
}

func (t *workTally) add(work float64, doubtful bool) {
	t.all += work
	if doubtful {
		t.apps++
		t.doubtful += work
	}
}

func (t *workTally) part() *Part {
	return &Part{Apps: t.apps, Share: tidy(t.doubtful / max(t.all, 1))}
}

func distinct(lists ...[]string) []string {
	lines, seen := []string{}, map[string]bool{}
	for _, line := range slices.Concat(lists...) {
		if !seen[line] {
			lines = append(lines, line)
		}
		seen[line] = true
	}
	return lines
}
