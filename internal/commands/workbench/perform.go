package workbench

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/plan"
	"yarnsim/internal/experiments/tune"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// This file makes the call that a job's command line makes.

const scenarioFile = "scenario.yaml"

var errFilesChanged = errors.New("your files changed while it waited or ran, so it was dropped; start it again")

// onSameFiles fails a job unless the files are as they were at its order, since its command reads them again.
func (b *Bench) onSameFiles(ctx context.Context, j *job, work func() error) error {
	check := func() error {
		in, err := b.currentInputs(ctx)
		if err == nil && in.stamp != j.Stamp {
			return errFilesChanged
		}
		return err
	}
	if err := check(); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return check()
}

func (b *Bench) performDraft(ctx context.Context, j *job, l *loadedDraft, w commands.Watcher) error {
	s := l.setup
	if j.Kind == Tune && s.Inputs.Conf == "" { // tune changes files, so it gets the assumed queues as those
		s.Inputs.Conf = j.path("conf")
		if err := confedit.WriteNeeded(s.Inputs.Conf, &l.resolved.Scenario); err != nil {
			return err
		}
	}
	answer, err := b.perform(ctx, j, s, w)
	if err != nil {
		return err
	}
	if j.Kind != Plan {
		if err := b.addPatch(j, l, answer); err != nil {
			return err
		}
	}
	return b.keep(j, answer, len(s.Inputs.Targets) > 0)
}

func (b *Bench) perform(ctx context.Context, j *job, s commands.Setup, w commands.Watcher) (_ *commands.Answer, err error) {
	s.Out = j.output
	s.Command, err = j.commandOf(s)
	if err != nil {
		return nil, err
	}
	b.change(func() { j.Command = s.Command })
	switch j.Kind {
	case Plan:
		s.Seeds = commands.SearchSeeds
		return commands.Plan(ctx, s, plan.Question{}, w)
	case Tune:
		s.Seeds = commands.SearchSeeds
		return commands.Tune(ctx, s, tune.Question{}, w)
	}
	return commands.Run(ctx, s, commands.EventLog{}, w)
}

// commandOf returns the command line that gives a setup. What no flag can say goes in a file of the job.
func (j *job) commandOf(s commands.Setup) (string, error) {
	words := []string{"yarnsim", string(j.Kind)}
	if j.Kind == baseline || j.Kind == storedResult {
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
