package forecast

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

// A Forecast is the answer. Its times count from NowMs.
type Forecast struct {
	results.Basis
	NowMs     int64 `json:"now_ms"`
	Futures   int   `json:"futures"`
	HorizonMs int64 `json:"horizon_ms"`
	// HeldMB is what the live applications hold of the cluster's MemoryMB, and PendingMB what more they ask for.
	Nodes     int   `json:"nodes"`
	MemoryMB  int64 `json:"memory_mb"`
	HeldMB    int64 `json:"held_mb"`
	PendingMB int64 `json:"pending_mb"`
	// Clears is when none of the live applications waits any more, for room or behind a limit.
	Clears Range `json:"backlog_clears_ms"`
	// Stuck says why it never does, if nothing can go on.
	Stuck       string     `json:"stuck,omitempty"`
	Apps        []App      `json:"apps"` // in the order of their submission
	Expected    []Expected `json:"expected"`
	Deadlines   []Deadline `json:"deadlines"` // the most at risk first
	Targets     []Target   `json:"targets"`
	Trials      []Trial    `json:"trials,omitempty"` // the best first
	Assumptions []string   `json:"assumptions"`

	// triedFutures is how many of the futures the trials have, or 0 if none were asked for.
	triedFutures int
	// unexplained counts the applications that have long waited to start, and would do so at once.
	unexplained int
}

// An App is a live application.
type App struct {
	ID        string `json:"app_id"`
	Name      string `json:"name"`
	User      string `json:"user"`
	Queue     string `json:"queue"`
	HeldMB    int64  `json:"held_mb"`
	PendingMB int64  `json:"pending_mb"`
	// Start is when its AM gets a container. It is nil if that has one.
	Start     *Range `json:"start_ms"`
	Remaining Range  `json:"remaining_ms"`
	Basis     Basis  `json:"basis"`
	// WaitsFor and Setting are the cause of its longest wait to come, and Failure says why it would not finish.
	WaitsFor string `json:"waits_for,omitempty"`
	Setting  string `json:"setting,omitempty"`
	Failure  string `json:"failure,omitempty"`
}

// An Expected is an application that most futures expect to be submitted.
type Expected struct {
	Name   string `json:"name"`
	User   string `json:"user"`
	Queue  string `json:"queue"`
	Submit Range  `json:"submit_ms"`
}

// A Deadline is that of a live application, or of an expected one, which has no ID.
type Deadline struct {
	ID     string  `json:"app_id,omitempty"`
	Name   string  `json:"name"`
	DueMs  int64   `json:"due_ms"`
	Finish Range   `json:"finish_ms"`
	Missed float64 `json:"chance_missed"`
}

// A Target is met if it is in nine futures of ten.
type Target struct {
	Target  string          `json:"target"`
	Met     bool            `json:"met"`
	Chance  float64         `json:"chance_met"`
	Measure results.Measure `json:"measure"`
	Value   Range           `json:"value"`
	// DueMs is the moment that a time of day in the target was taken for: the first, if it stands for several.
	DueMs *int64 `json:"due_ms,omitempty"`
}

// A start within promptMs is at once, and a wait of longWaitMs is more than any cluster's own delay.
const promptMs, longWaitMs = 10_000, 2 * minuteMs

// likely is the share of the futures that a range holds, and that must meet a target or a deadline.
const likely = 0.9

// AtRisk reports whether it is missed too often to count on.
func (d *Deadline) AtRisk() bool { return d.Missed > 1-likely }

// Met reports whether every target is.
func (f *Forecast) Met() bool {
	return !slices.ContainsFunc(f.Targets, func(t Target) bool { return !t.Met })
}

// A Range holds a figure nine times in ten. An end that is infinite lies beyond the forecast.
type Range struct{ Low, Median, High float64 }

// rangeOf sorts the values, of which there must be some.
func rangeOf(values []float64) Range {
	slices.Sort(values)
	// A further value falls into any of the gaps around these with the same chance.
	outside := max(1, (len(values)+1)/20) - 1
	return Range{values[outside], values[len(values)/2], values[len(values)-1-outside]}
}

func rangeOver[T any](all []T, figure func(T) float64) Range {
	values := make([]float64, len(all))
	for i, each := range all {
		values[i] = figure(each)
	}
	return rangeOf(values)
}

// MarshalJSON writes what lies beyond the forecast as null.
func (r Range) MarshalJSON() ([]byte, error) {
	finite := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	return json.Marshal(struct {
		Low    *float64 `json:"low"`
		Median *float64 `json:"median"`
		High   *float64 `json:"high"`
	}{finite(r.Low), finite(r.Median), finite(r.High)})
}

func (s *study) summarize(scenario *config.Resolved, outcomes []*outcome) (f *Forecast, err error) {
	f = &Forecast{NowMs: s.Present.NowMs, Futures: len(outcomes), HorizonMs: s.HorizonMs, Nodes: len(scenario.Nodes),
		Apps: []App{}, Clears: clears(outcomes), Expected: expected(outcomes), Deadlines: deadlines(outcomes)}
	if s.Try {
		f.triedFutures = len(toTry(outcomes))
	}
	if math.IsInf(f.Clears.Median, 1) {
		f.Stuck = outcomes[0].result.Summary.StuckReason
	}
	var warnings []string
	for _, finding := range scenario.Warnings {
		if lacks := scenario.Hadoop.Site[model.ConfLacksKey]; lacks.Value != "" && finding.Source == lacks.Source {
			warnings = append(warnings, "the replies lack "+lacks.Value+"; name the cluster's own files with --conf")
		} else {
			warnings = append(warnings, finding.Error())
		}
	}
	f.Basis = results.BasisOf(&traces.Workload{LeftOut: s.leftOut()}, s.Warnings, warnings)
	f.Hadoop = scenario.Release
	for _, node := range scenario.Nodes {
		f.MemoryMB += node.Capacity.Memory
	}
	for i, subject := range s.subjects {
		f.Apps = append(f.Apps, s.appOf(i, outcomes))
		f.HeldMB, f.PendingMB = f.HeldMB+subject.now.HeldMB, f.PendingMB+subject.now.PendingMB
		if start := f.Apps[i].Start; start != nil && start.High < promptMs && subject.ElapsedMs > longWaitMs {
			f.unexplained++
		}
	}
	f.Assumptions = slices.Concat([]string{s.outlook.inWords()}, s.inferred, scenario.Assumptions)
	if s.grain > 1 {
		f.Assumptions = append(f.Assumptions, fmt.Sprintf("for speed, every %d nodes are played as one, and so are up to %[1]d containers of a wide application", s.grain))
	}
	if s.leastTurnoverMs >= minuteMs {
		f.Assumptions = append(f.Assumptions, "for speed, short tasks give their containers back only every "+human.Duration(s.leastTurnoverMs))
	}
	f.Targets, err = s.judge(outcomes)
	return f, err
}

func (s *study) leftOut() []string {
	if s.History == nil {
		return nil
	}
	return s.History.LeftOut
}

func clears(outcomes []*outcome) Range {
	return rangeOver(outcomes, func(o *outcome) float64 { return o.clearsMs })
}

func (s *study) appOf(i int, outcomes []*outcome) App {
	subject := s.subjects[i]
	app := App{ID: subject.ID, Name: subject.Name, User: subject.User, Queue: subject.Queue, Basis: subject.basis,
		HeldMB: subject.now.HeldMB, PendingMB: subject.now.PendingMB}
	app.Remaining = rangeOver(outcomes, func(o *outcome) float64 { return o.lives[i].finishMs })
	if !subject.hasStarted() {
		app.Start = new(rangeOver(outcomes, func(o *outcome) float64 { return o.lives[i].startMs }))
	}
	waits, most, waited := map[model.Part]int{}, 0, 0
	for _, o := range outcomes {
		life := &o.lives[i]
		app.Failure = cmp.Or(app.Failure, life.failure)
		if life.waitsFor == nil {
			continue
		}
		waited++
		waits[*life.waitsFor]++
		if waits[*life.waitsFor] > most {
			most, app.WaitsFor, app.Setting = waits[*life.waitsFor], life.waitsFor.Cause.String(), life.waitsFor.Setting
		}
	}
	if isRare := 2*waited < len(outcomes); isRare {
		app.WaitsFor, app.Setting = "", ""
	}
	return app
}

// A turn is one application as several futures have it.
type turn struct {
	*role
	lives []life
}

// turns groups the roles that fit over the futures. An expected one is known by its job, and how many of that came before it.
func turns(outcomes []*outcome, fits func(*role) bool) (all []*turn) {
	type key struct {
		subject *subject
		job     *job
		nth     int
	}
	byKey := map[key]*turn{}
	for _, o := range outcomes {
		earlier := map[*job]int{}
		for i := range o.cast {
			r := &o.cast[i]
			if !fits(r) {
				continue
			}
			k := key{subject: r.subject}
			if r.subject == nil {
				k.job, k.nth = r.like.job, earlier[r.like.job]
				earlier[k.job]++
			}
			if byKey[k] == nil {
				byKey[k] = &turn{role: r}
				all = append(all, byKey[k])
			}
			byKey[k].lives = append(byKey[k].lives, o.lives[i])
		}
	}
	return slices.DeleteFunc(all, func(t *turn) bool { return 2*len(t.lives) < len(outcomes) })
}

func expected(outcomes []*outcome) []Expected {
	found := []Expected{}
	for _, t := range turns(outcomes, func(r *role) bool { return r.subject == nil }) {
		submit := rangeOver(t.lives, func(l life) float64 { return l.submitMs })
		found = append(found, Expected{t.like.Name, t.like.User, t.like.Queue, submit})
	}
	slices.SortStableFunc(found, func(a, b Expected) int { return cmp.Compare(a.Submit.Median, b.Submit.Median) })
	return found
}

func deadlines(outcomes []*outcome) []Deadline {
	found := []Deadline{}
	for _, t := range turns(outcomes, func(r *role) bool { return r.deadlineMs() != nil }) {
		d := Deadline{Name: t.submitted().Name, DueMs: int64(rangeOver(t.lives, func(l life) float64 { return l.dueMs }).Median)}
		if t.subject != nil {
			d.ID = t.id
		}
		d.Finish = rangeOver(t.lives, func(l life) float64 { return l.finishMs })
		missed := slices.DeleteFunc(slices.Clone(t.lives), func(l life) bool { return !l.isLate() })
		d.Missed = float64(len(missed)) / float64(len(t.lives))
		found = append(found, d)
	}
	slices.SortStableFunc(found, func(a, b Deadline) int { return cmp.Or(cmp.Compare(b.Missed, a.Missed), cmp.Compare(a.DueMs, b.DueMs)) })
	return found
}

// judge goes by the futures that have an application of the target. It is an error if none has.
func (s *study) judge(outcomes []*outcome) ([]Target, error) {
	found := []Target{}
	for i := range s.targets {
		var values []float64
		var target Target
		for _, o := range outcomes {
			verdict := o.verdicts[i]
			if verdict.err != nil {
				continue
			}
			value := math.Inf(1)
			if verdict.Value != nil && verdict.Incomplete == 0 {
				value = *verdict.Value
			}
			values, target.Target, target.Measure = append(values, value), verdict.Target, verdict.Measure
			target.DueMs = cmp.Or(target.DueMs, (*int64)(verdict.due))
			if verdict.Met {
				target.Chance++
			}
		}
		if values == nil {
			return nil, fmt.Errorf("%w; a forecast has the live applications, and those that --history leads it to expect within --horizon", outcomes[0].verdicts[i].err)
		}
		target.Chance /= float64(len(values))
		target.Met, target.Value = target.Chance >= likely, rangeOf(values)
		found = append(found, target)
	}
	return found, nil
}
