package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/results"
)

// An Order asks for a job. A try has no draft: it is Of a job's result, and may name an application or a time.
type Order struct {
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Draft  Draft  `json:"draft"`
	Of     int    `json:"of"`
	App    string `json:"app"`
	FromMs int64  `json:"from_ms"`
	ToMs   int64  `json:"to_ms"`
}

// Start takes an order, and returns its job at once.
func (b *Bench) Start(ctx context.Context, o Order) (Job, error) {
	b.ordering.Lock()
	defer b.ordering.Unlock()
	if err := b.checkRoom(); err != nil {
		return Job{}, err
	}
	var j *job
	var work task
	var err error
	switch o.Kind {
	case Run, Plan, Tune:
		j, work, err = b.addOfDraft(ctx, o)
	case Try:
		j, work, err = b.addTry(o)
	default:
		err = refuse(ErrInvalid, "there is no kind of job %.40q: use run, plan, tune or try", o.Kind)
	}
	if err != nil {
		return Job{}, err
	}
	b.launch(j, work)
	return b.Job(j.ID)
}

func (b *Bench) addOfDraft(ctx context.Context, o Order) (*job, task, error) {
	l, err := b.loadDraft(ctx, o.Draft)
	switch {
	case err != nil:
		return nil, nil, err
	case len(l.mistakes) > 0:
		return nil, nil, refuse(ErrInvalid, "the draft has a mistake: %s", strings.TrimPrefix(l.mistakes[0].Field+": "+l.mistakes[0].Message, ": "))
	case o.Kind != Run && len(l.setup.Inputs.Targets) == 0:
		return nil, nil, refuse(ErrInvalid, "%s needs a target, which says what must hold; add one such as p95(start) < 60s", o.Kind)
	case o.Kind != Run && l.setup.Trace.Day > 0:
		return nil, nil, refuse(ErrInvalid, "%s is for a trace, and this is one of its drawn days; serve the trace itself", o.Kind)
	case o.Kind == Run:
		err = b.ensureBaseline(l.inputs)
	}
	if err != nil {
		return nil, nil, err
	}
	name := cmp.Or(o.Name, strings.Join(l.draft.changesFrom(draftOf(b.start)), ", "), "no changes")
	if o.Name == "" && o.Kind != Run { // whose targets are met only with what it finds
		name = fmt.Sprintf("%s from %s", o.Kind, name)
	}
	j, err := b.add(record{Job: Job{Kind: o.Kind, Name: shortened(name), Draft: l.draft}, Stamp: l.inputs.stamp})
	if err != nil {
		return nil, nil, err
	}
	return j, func(ctx context.Context, w commands.Watcher) error {
		return b.onSameFiles(ctx, j, func() error { return b.performDraft(ctx, j, l, w) })
	}, nil
}

func shortened(name string) string {
	const most = 120
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return name
}

// ensureBaseline starts one if the files have changed since the last, so that a run is never set against other files than its own.
func (b *Bench) ensureBaseline(in *inputs) error {
	var known *job
	b.change(func() { known = b.baselineOf(in.stamp) })
	if known != nil {
		return nil
	}
	j, work, err := b.addBaseline(in)
	if err == nil {
		b.launch(j, work)
	}
	return err
}

// addBaseline makes one whole run, which can be shown at any moment, even where a target asks for the odds of many days.
func (b *Bench) addBaseline(in *inputs) (*job, task, error) {
	s := b.start
	s.Days = 0
	s.Inputs.Targets = slices.DeleteFunc(slices.Clone(s.Inputs.Targets), hasOdds)
	j, err := b.add(record{Job: Job{Kind: baseline, Name: "as it is", Draft: draftOf(b.start)}, Stamp: in.stamp})
	return j, func(ctx context.Context, w commands.Watcher) error {
		return b.onSameFiles(ctx, j, func() error {
			answer, err := b.perform(ctx, j, s, w)
			if err != nil {
				return err
			}
			return b.keep(j, answer, len(s.Inputs.Targets) > 0)
		})
	}, err
}

func hasOdds(target string) bool {
	parsed, err := results.ParseTargets([]string{target})
	return err == nil && parsed[0].OnDays > 0
}

func (b *Bench) addTry(o Order) (*job, task, error) {
	of, _, err := b.ended(o.Of)
	if err != nil {
		return nil, nil, err
	}
	if !of.hasResult() {
		return nil, nil, refuse(ErrInvalid, "job %d has no whole run in which to look for remedies", o.Of)
	}
	subject, name := commands.Subject{Result: of.output}, fmt.Sprintf("remedies for job %d", of.ID)
	if o.App != "" {
		subject.App, name = &o.App, fmt.Sprintf("remedies for %s in job %d", o.App, of.ID)
	}
	if o.FromMs > 0 {
		subject.From = config.Span(o.FromMs).Words()
	}
	if o.ToMs > 0 {
		subject.To = config.Span(o.ToMs).Words()
	}
	j, err := b.add(record{Job: Job{Kind: Try, Name: shortened(cmp.Or(o.Name, name)), Draft: of.Draft, Of: of.ID, Command: subject.TryCommand()}, Stamp: of.Stamp})
	return j, func(ctx context.Context, w commands.Watcher) error {
		answer, err := commands.Try(ctx, subject, 1, j.output, w)
		if err != nil {
			return err
		}
		return b.keep(j, answer, false)
	}, err
}
