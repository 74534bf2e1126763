package results

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file follows an application's time back through its workflow, since a late application is often innocent.

// Due returns when an application was due: when the critical path to its submission began.
func (w *Workflows) Due(a *App) sim.Time { return w.firstOnPath(a).Submitted }

func (w *Workflows) firstOnPath(a *App) *App {
	if w.began == nil {
		w.began = w.beginnings()
	}
	if began, linked := w.began[a]; linked {
		return began
	}
	return a
}

// OwnParts returns parts that add up to an application's time within a period, from when it was due until it or the run ended.
func (w *Workflows) OwnParts(a *App, period Period) []PartTotal {
	parts := Parts([]Stretch{{a, period}})
	upstream := Period{w.Due(a), w.result.Summary.orEnd(a.Submitted)}.Within(period)
	if w.Due(a) != sim.Never && upstream.Length() > 0 {
		parts = append(parts, PartTotal{Part: model.Part{Kind: model.Upstream}, Length: upstream.Length(), Period: upstream,
			Apps: []*App{a}, Worst: a, WorstLength: upstream.Length()})
	}
	return rankParts(parts)
}

// During returns those of some applications that were due or alive at some time in a period.
func (w *Workflows) During(apps []*App, period Period) []*App {
	if period == Always {
		return apps
	}
	return slices.DeleteFunc(slices.Clone(apps), func(a *App) bool {
		return w.Due(a) == sim.Never || w.Due(a) >= period.To || w.result.Summary.orEnd(a.Finished) < period.From
	})
}

// Behind returns the stretches, within a period, that decided when some applications ended: their own lives, and
// those of the applications on their critical paths.
func (w *Workflows) Behind(apps []*App, period Period) []Stretch {
	stretches := Stretches(apps, period)
	listed := map[*App]bool{}
	for _, a := range apps {
		listed[a] = true
	}
	walked := map[*App]bool{}
	for _, a := range slices.Backward(apps) { // a later one's path often holds an earlier one's
		if walked[a] {
			continue
		}
		path := w.CriticalPath(a)
		for i, step := range path {
			walked[step] = true
			if listed[step] {
				continue
			}
			listed[step] = true
			stretch := Stretch{step, period}
			if i+1 < len(path) {
				stretch.To = min(stretch.To, w.result.Summary.orEnd(path[i+1].Submitted))
			}
			stretches = append(stretches, stretch)
		}
	}
	return stretches
}
