package yarnsim_test

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// tellStatements adds the spans, holdings, asks and stages to what must be the same in every run of a case.
func (w *witness) tellStatements() {
	for app, statement := range w.outcome.Statements {
		for _, span := range statement.Spans {
			w.told = append(w.told, fmt.Sprintf("%d: %+v, %d ms from %d to %d", app, *span.Part, span.Length, span.From, span.To))
		}
		for _, holding := range slices.Concat(statement.Holdings, statement.Asks) {
			w.told = append(w.told, holding)
		}
		for _, stage := range statement.Stages {
			w.told = append(w.told, stage)
		}
	}
}

// checkSpans holds the parts of each application's time to its life and its waits, and its holdings to its containers.
func (w *witness) checkSpans() error {
	heldMBMs := map[model.AppID]float64{}
	for _, c := range slices.Concat(w.ended, w.corrections) {
		heldMBMs[c.App] += float64(c.Room().Memory) * float64(w.orEnd(c.Released)-c.Allocated)
	}
	for i := range w.apps {
		app := &w.apps[i]
		statement := &w.outcome.Statements[app.ID]
		if app.Submitted == sim.Never {
			continue
		}
		if err := w.checkParts(app, statement.Spans); err != nil {
			return fmt.Errorf("the time of %s: %w", w.workload.Apps[app.ID].ID, err)
		}
		for _, stage := range statement.Stages {
			if stage.From < app.Submitted || stage.To < stage.From || stage.To > w.outcome.End {
				return fmt.Errorf("the stage %+v of %s is outside its life", stage, w.workload.Apps[app.ID].ID)
			}
		}
		if slices.ContainsFunc(statement.Asks, func(ask model.Holding) bool { return ask.Held.Memory < 0 || ask.Held.VCores < 0 }) {
			return fmt.Errorf("%s has asked for less than nothing", w.workload.Apps[app.ID].ID)
		}
		if err := checkHoldings(statement.Holdings, heldMBMs[app.ID]); err != nil {
			return fmt.Errorf("the holdings of %s: %w", w.workload.Apps[app.ID].ID, err)
		}
	}
	return nil
}

// checkUse holds what the queues used to what the containers held, also while the ResourceManager was away.
func (w *witness) checkUse() error {
	used, held := map[string]int64{}, map[string]int64{}
	for queue, changes := range w.usage {
		var before int64
		for _, change := range changes {
			used[queue] += (change.value.Used.Memory - before) * int64(w.outcome.End-change.at)
			before = change.value.Used.Memory
		}
	}
	for _, c := range slices.Concat(w.ended, w.corrections) {
		held[w.queues[c.Queue]] += c.Room().Memory * int64(w.orEnd(c.Released)-c.Allocated)
	}
	for _, queue := range w.queues {
		if used[queue] != held[queue] {
			return fmt.Errorf("%s used %d MB-ms, and its containers held %d", queue, used[queue], held[queue])
		}
	}
	return nil
}

func (w *witness) orEnd(moment sim.Time) sim.Time {
	if moment == sim.Never {
		return w.outcome.End
	}
	return moment
}

func (w *witness) checkParts(app *model.AppReport, spans []model.Span) error {
	from, to := app.Submitted, w.orEnd(app.Finished)
	if w.workload.Apps[app.ID].PooledSession { // it outlives each of its applications
		to = w.outcome.End
	}
	var all, unexplained sim.Time
	for _, span := range spans {
		if span.From < from || span.To > to || span.Length <= 0 || span.Length > span.To-span.From {
			return fmt.Errorf("%d ms from %d to %d do not lie in its life, from %d to %d", span.Length, span.From, span.To, from, to)
		}
		all += span.Length
		if span.Kind == model.Waiting {
			unexplained += span.Length
		}
	}
	for _, wait := range app.Waits {
		unexplained -= wait.Length
	}
	switch {
	case all != to-from:
		return fmt.Errorf("its parts add up to %d ms of its %d", all, to-from)
	case unexplained > 0:
		return fmt.Errorf("its parts have %d ms more of waiting than its waits", unexplained)
	default:
		return nil
	}
}

func checkHoldings(holdings []model.Holding, wantMBMs float64) error {
	var got, rounding float64
	for _, h := range holdings {
		if h.IdleMB < 0 || h.AMMB < 0 || h.AMMB+h.IdleMB > h.Held.Memory+1 {
			return fmt.Errorf("%+v has more in its parts than in all", h)
		}
		got += float64(h.Held.Memory) * float64(h.To-h.From)
		rounding += float64(h.To-h.From) / 2
	}
	if math.Abs(got-wantMBMs) > rounding {
		return fmt.Errorf("they come to %.0f MB-ms, and its containers to %.0f", got, wantMBMs)
	}
	return nil
}
