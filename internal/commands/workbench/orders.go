package workbench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/plan"
	"yarnsim/internal/experiments/tune"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// This file turns an order into the call that its command line makes.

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

const scenarioFile = "scenario.yaml"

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
	t, err := b.try(ctx, o.Draft)
	switch {
	case err != nil:
		return nil, nil, err
	case len(t.mistakes) > 0:
		return nil, nil, refuse(ErrInvalid, "the draft has a mistake: %s", strings.TrimPrefix(t.mistakes[0].Field+": "+t.mistakes[0].Message, ": "))
	case o.Kind != Run && len(t.setup.Inputs.Targets) == 0:
		return nil, nil, refuse(ErrInvalid, "%s needs a target, which says what must hold; add one such as p95(start) < 60s", o.Kind)
	case o.Kind != Run && t.setup.Trace.Day > 0:
		return nil, nil, refuse(ErrInvalid, "%s is for a trace, and this is one of its drawn days; serve the trace itself", o.Kind)
	case o.Kind == Run:
		err = b.ensureBaseline(t.inputs)
	}
	if err != nil {
		return nil, nil, err
	}
	name := cmp.Or(o.Name, strings.Join(t.draft.changesFrom(draftOf(b.start)), ", "), "no changes")
	j, err := b.add(record{Job: Job{Kind: o.Kind, Name: shortened(name), Draft: t.draft}, Stamp: t.inputs.stamp})
	if err != nil {
		return nil, nil, err
	}
	return j, func(ctx context.Context, w commands.Watcher) error {
		if err := b.prepare(j, t); err != nil {
			return err
		}
		return b.perform(ctx, j, t.setup, w)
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
	return j, func(ctx context.Context, w commands.Watcher) error { return b.perform(ctx, j, s, w) }, err
}

func hasOdds(target string) bool {
	parsed, err := results.ParseTargets([]string{target})
	return err == nil && parsed[0].OnDays > 0
}

// prepare writes the files that a job of a draft needs or gives, apart from its command's.
func (b *Bench) prepare(j *job, t *trial) error {
	switch {
	case j.Kind == Run:
		made, err := j.writePatch(t)
		b.change(func() { j.Patch = made })
		return err
	case j.Kind == Tune && t.setup.Inputs.Conf == "": // tune changes files, so it gets the assumed queues as those
		t.setup.Inputs.Conf = j.path("conf")
		return confedit.WriteNeeded(t.setup.Inputs.Conf, &t.resolved.Scenario)
	}
	return nil
}

func (b *Bench) perform(ctx context.Context, j *job, s commands.Setup, w commands.Watcher) (err error) {
	s.Out = j.output
	s.Command, err = j.commandOf(s)
	if err != nil {
		return err
	}
	b.change(func() { j.Command = s.Command })
	var answer *commands.Answer
	switch j.Kind {
	case Plan:
		s.Seeds = commands.SearchSeeds
		answer, err = commands.Plan(ctx, s, plan.Question{}, w)
	case Tune:
		s.Seeds = commands.SearchSeeds
		answer, err = commands.Tune(ctx, s, tune.Question{}, w)
	default:
		answer, err = commands.Run(ctx, s, commands.EventLog{}, w)
	}
	if err != nil {
		return err
	}
	return b.keep(j, answer, len(s.Inputs.Targets) > 0)
}

// commandOf returns the command line that gives a setup. What no flag can say goes in a file of the job.
func (j *job) commandOf(s commands.Setup) (string, error) {
	words := []string{"yarnsim", string(j.Kind)}
	if j.Kind == baseline {
		words[1] = string(Run)
	}
	flags, scenario, err := s.Inputs.Flags()
	if err != nil {
		return "", err
	}
	words = slices.Concat(words, s.Trace.Args(), flags)
	if s.Days > 0 {
		words = append(words, "--days", strconv.Itoa(s.Days))
	}
	if scenario != nil {
		words = append(words, "--scenario", j.path(scenarioFile))
		err = os.WriteFile(j.path(scenarioFile), scenario, 0o666)
	}
	return results.WithoutSecrets(human.Command(words)), err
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
