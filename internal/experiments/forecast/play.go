package forecast

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// An outcome is how one future went.
type outcome struct {
	*future
	lives    []life // by role
	clearsMs float64
	verdicts []judged // by target
	// result is kept of the first future alone, as the evidence for what to try.
	result *results.Result
}

// A life is an application's moments, from the present. One that did not come within the forecast is infinite.
type life struct {
	submitMs, startMs, finishMs float64
	dueMs                       float64 // infinite without a deadline
	// failure is why it ended without its work done.
	failure string
	// waitsFor is the cause of its longest wait, or nil.
	waitsFor *model.Part
}

func (l life) isLate() bool { return l.finishMs > l.dueMs }

type judged struct {
	results.Verdict
	due *sim.Time
	err error
}

// inParallel calls a function for each number below count, on all cores.
func inParallel(parent context.Context, count int, do func(i int) error) error {
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	return cmp.Or(group.Wait(), parent.Err())
}

func (s *study) play(ctx context.Context, scenario *config.Resolved, futures []*future) ([]*outcome, error) {
	outcomes := make([]*outcome, len(futures))
	var mutex sync.Mutex
	done := 0
	err := inParallel(ctx, len(futures), func(i int) error {
		own := *scenario
		own.Seed, own.Nudge = own.Seed+uint64(i), false // a nudge would shuffle the line
		result, err := yarnsim.Run(ctx, &own, futures[i].workload, yarnsim.Options{Once: true})
		if err != nil {
			return err
		}
		outcomes[i] = s.outcomeOf(futures[i], result)
		if i == 0 {
			outcomes[i].result = result
		}
		mutex.Lock()
		defer mutex.Unlock()
		if done++; s.Progress != nil {
			s.Progress(float64(done), len(futures))
		}
		return nil
	})
	return outcomes, err
}

func (s *study) outcomeOf(f *future, result *results.Result) *outcome {
	o := &outcome{future: f}
	byID := map[string]*results.App{}
	for i := range result.Apps {
		byID[result.Apps[i].ID] = &result.Apps[i]
	}
	var live []*results.App
	asTheyWere := *result
	asTheyWere.Apps = nil
	for i := range f.cast {
		r, app := &f.cast[i], byID[f.cast[i].id]
		life := lifeOf(app)
		if r.subject == nil && r.after == nil { // even if the run has ended before
			life.submitMs = float64(max(0, r.like.atMs()-s.Present.NowMs))
		}
		if due := r.deadlineMs(); due != nil {
			life.dueMs = float64(*due - s.Present.NowMs)
		}
		o.lives = append(o.lives, life)
		if r.subject != nil {
			live = append(live, app)
		}
		asTheyWere.Apps = append(asTheyWere.Apps, r.withItsPast(*app, s.Present.NowMs))
	}
	o.clearsMs = clearsAt(live, result.Summary.End)
	for _, target := range s.targets {
		target.MayStartLateBy = 3 * sim.Hour
		verdicts, err := asTheyWere.Judge([]results.Target{target})
		if err != nil {
			verdicts = make([]results.Verdict, 1)
		}
		o.verdicts = append(o.verdicts, judged{verdicts[0], target.FirstDue(&asTheyWere), err})
	}
	return o
}

func lifeOf(app *results.App) life {
	moment := func(at sim.Time) float64 {
		if at == sim.Never {
			return math.Inf(1)
		}
		return float64(at)
	}
	l := life{submitMs: moment(app.Submitted), startMs: moment(app.AMAllocated), finishMs: math.Inf(1), dueMs: math.Inf(1)}
	if app.State == results.Finished {
		l.finishMs = float64(app.Finished)
	} else if app.Ended() {
		l.failure = app.Diagnostics
	}
	parts := results.Parts(results.Stretches([]*results.App{app}, results.Always))
	if at := slices.IndexFunc(parts, func(p results.PartTotal) bool { return isBacklog(&p.Part) }); at >= 0 {
		l.waitsFor = &parts[at].Part
	}
	return l
}

// withItsPast gives an application the submission, start and deadline that targets go by. They may lie before the present.
func (r *role) withItsPast(app results.App, nowMs int64) results.App {
	fromNow := func(epochMs int64) sim.Time {
		if at := sim.Time(epochMs - nowMs); at != sim.Never {
			return at
		}
		return 0
	}
	if r.subject != nil {
		app.Submitted = fromNow(r.subject.StartedMs)
	}
	if r.subject != nil && r.subject.hasStarted() {
		app.AMAllocated = fromNow(r.subject.startedMs())
	}
	if due := r.deadlineMs(); due != nil {
		app.Deadline = new(sim.Time(*due - nowMs))
	}
	return app
}

// isBacklog tells a wait for room or behind a limit from one for the next heartbeat.
func isBacklog(part *model.Part) bool { return part.Cause.IsLackOfRoom() || part.Cause.IsLimit() }

// lacksMuch is false of an application that has nine tenths of what it wants during a wait.
func lacksMuch(app *results.App, wait model.Span) bool {
	during := func(holdings []model.Holding) (mb float64) {
		for _, h := range holdings {
			mb += float64(h.Held.Memory) * float64(max(0, min(h.To, wait.To)-max(h.From, wait.From)))
		}
		return mb / float64(max(1, wait.To-wait.From))
	}
	share := float64(wait.Length) / float64(max(1, wait.To-wait.From))
	return 9*during(app.Asks) > share*during(app.Holdings)
}

// clearsAt returns the start of the first quarter of an hour in which none of some applications is in the backlog.
func clearsAt(apps []*results.App, end sim.Time) float64 {
	const quiet = 15 * sim.Minute // a shorter lull may lie between two stages
	var waits []model.Span
	for _, app := range apps {
		for _, span := range app.Spans {
			if isBacklog(span.Part) && lacksMuch(app, span) {
				waits = append(waits, span)
			}
		}
	}
	slices.SortFunc(waits, func(a, b model.Span) int { return cmp.Compare(a.From, b.From) })
	var clears sim.Time
	for _, wait := range waits {
		if wait.From >= clears+quiet {
			break
		}
		clears = max(clears, wait.To)
	}
	if clears > 0 && clears >= end {
		return math.Inf(1)
	}
	return float64(clears)
}
