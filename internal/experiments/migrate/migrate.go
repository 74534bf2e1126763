// Package migrate turns a Fair configuration into a Capacity one that behaves the same on a workload.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/climb"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/results"
)

const (
	mostRounds = 8
	// A change must take this share off the score, and this much, or it may only fit chance.
	leastGain, leastStep = 0.07, 0.01
	// perValue is what each changed value adds to the score, for the same reason.
	perValue = 0.002
)

// A Question is what to migrate. Its Inputs have the Fair configuration.
type Question struct {
	experiments.Setup
	// Against, if set, is somebody else's conversion to judge too. Its files are laid over the operator's.
	Against string
	// To, if set, is the version of Hadoop that Capacity is to run on. Otherwise that is the one of the Inputs, as for Fair.
	To string

	Progress func(runs int, trying string)
}

// An Answer says how the conversion behaves.
type Answer struct {
	results.Basis
	Likeness
	// Losers are the queues that are much slower than under Fair, or that leave applications incomplete.
	Losers []results.Shift `json:"losers"`
	// MustRename counts the applications that Capacity refuses until they name their queue otherwise, as they do in its runs.
	MustRename int `json:"must_rename"`
	// Tuned are the values that were changed after converting, to behave more like Fair.
	Tuned        []results.Change `json:"tuned"`
	NoEquivalent []string         `json:"no_equivalent"`
	Against      *Likeness        `json:"against,omitempty"`
	// Chance is how far Fair is from itself under other seeds. There is none with one seed.
	Chance *float64 `json:"chance,omitempty"`
	// Compared has the runs under Fair, under the conversion, and under any other.
	Compared []results.Runs `json:"compared"`
	Apply    confedit.HowTo `json:"apply"`
	Runs     int            `json:"runs"`
	table    runs.Table
}

// Ruling returns the worst of the targets' under the new configuration.
func (a *Answer) Ruling() results.Ruling { return a.Compared[1].Ruling() }

type migration struct {
	Question
	climber   *climb.Climber
	fair      *results.Runs
	converted *conversion
	// target is the release that the files are for, and site the operator's settings as that reads them.
	target  config.ChosenRelease
	site    model.Properties
	scratch string
	answer  *Answer
}

// Migrate answers the question.
func (q Question) Migrate(ctx context.Context) (*Answer, error) {
	a := &Answer{Tuned: []results.Change{}, table: runs.Table{Keys: climb.Keys, Targets: q.Inputs.Targets}}
	m := &migration{Question: q, answer: a,
		climber: &climb.Climber{Runner: experiments.Runner{Workload: q.Workload, Seeds: q.Seeds}, Table: &a.table, Progress: q.Progress}}
	dir, err := outdir.BeginOrScratch(q.Out, q.Inputs.Conf)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	m.scratch, err = os.MkdirTemp("", "yarnsim-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(m.scratch)
	if err := m.runFair(ctx); err != nil {
		return nil, err
	}
	if err := m.convertAndTune(ctx); err != nil {
		return nil, err
	}
	tuned := m.converted.with(a.Tuned)
	a.Likeness, err = m.judge(ctx, "capacity", tuned, dir.Path("conf"), filepath.Join(q.Out, "conf"))
	if err != nil {
		return nil, err
	}
	a.Apply, err = m.writeScript(tuned, dir.Path(confedit.ScriptFile))
	if err != nil {
		return nil, err
	}
	if err := m.judgeTheirs(ctx); err != nil {
		return nil, err
	}
	a.Losers = losers(m.fair, &a.Compared[1])
	a.Basis = q.Basis(runs.Warnings(m.fair, &a.Compared[1]))
	a.Hadoop = m.target
	a.Runs = len(a.table.Rows)
	if q.Out == "" {
		return a, nil
	}
	return a, a.table.Write(dir, q.Tables, a.report(q.Command), a)
}

func (m *migration) runFair(ctx context.Context) error {
	m.Inputs.Scheduler = "fair"
	scenario, err := m.Inputs.Resolve(m.Workload)
	switch {
	case err != nil:
		return err
	case scenario.Hadoop.Allocations.Source.File == model.Assumed:
		return fmt.Errorf("%s has no file for the Fair scheduler, so there is nothing to migrate", m.Inputs.Conf)
	case scenario.HasOwnFiles():
		return errors.New("some sub-clusters have their own files; migrate each by itself, with its files and its nodes")
	case slices.ContainsFunc(scenario.Events, func(e config.Event) bool { return e.Hadoop != nil }):
		return errors.New("a refresh-queues event brings another Fair configuration; leave it out, and migrate that one by itself")
	}
	m.climber.Part = "fair"
	m.fair, err = m.climber.RunOne(ctx, "", m.Inputs)
	if err != nil {
		return err
	}
	if m.fair.Summaries[0].Totals.Finished == 0 {
		return errors.New("no application finishes under Fair, so there is nothing to hold a conversion to; 'yarnsim run' says why")
	}
	m.fair.Name = "fair"
	m.answer.Compared = []results.Runs{*m.fair}
	if len(m.fair.Repeats) > 0 {
		m.answer.Chance = new(chance(m.fair))
	}
	return m.convert(scenario)
}

// convert writes the settings for the target, and has the workload name its queues as that needs.
func (m *migration) convert(fair *config.Resolved) error {
	target := fair
	if m.To != "" {
		in, err := m.Inputs.WithVersion(m.To)
		if err != nil {
			return err
		}
		in.Scheduler = "fifo" // which needs no file that the release might refuse
		in.Properties = withoutFairs(in.Properties)
		target, err = in.Resolve(m.Workload)
		if err != nil {
			return err
		}
	}
	var err error
	m.target, m.site = target.Release, target.Hadoop.Site
	m.converted, err = newConversion(fair, m.fair.Result, target.Hadoop.Release)
	if err != nil {
		return err
	}
	if !m.converted.takesRules() {
		resubmitted := m.converted.resubmitted(m.Workload, m.fair.Result.Apps)
		for i := range resubmitted.Apps {
			if resubmitted.Apps[i].Queue != m.Workload.Apps[i].Queue {
				m.answer.MustRename++
			}
		}
		m.Workload, m.climber.Runner.Workload = resubmitted, resubmitted
	}
	return nil
}

// under returns the inputs with a folder for Capacity, and without the flags that only Fair reads.
func (m *migration) under(conf string) config.Inputs {
	in := m.Inputs.WithRelease(m.target)
	in.Scheduler, in.Conf, in.Properties = "capacity", conf, withoutFairs(in.Properties)
	return in.OnClusterOf(m.converted.scenario)
}

func withoutFairs(properties map[string]string) map[string]string {
	properties = maps.Clone(properties)
	maps.DeleteFunc(properties, func(key, _ string) bool {
		_, isElement := fairconf.ParseSetting(key)
		return isElement || strings.HasPrefix(key, fairconf.Prefix)
	})
	return properties
}

func (m *migration) convertAndTune(ctx context.Context) error {
	m.answer.NoEquivalent = append([]string{}, m.converted.lost...)
	if err := m.writeConf(m.converted.settings, filepath.Join(m.scratch, "converted")); err != nil {
		return err
	}
	c := m.climber
	c.Part, c.Start = "converted", m.under(filepath.Join(m.scratch, "converted"))
	c.Score = func(r *results.Runs) float64 { return likeness(m.fair, r, m.converted.renamed).score() }
	states, err := c.Try(ctx, nil)
	if err != nil {
		return fmt.Errorf("the converted configuration does not load: %w", err)
	}
	best, err := m.tune(ctx, states[0])
	if err != nil {
		return err
	}
	m.answer.Tuned = append(m.answer.Tuned, best.Changes...)
	return nil
}

func (m *migration) tune(ctx context.Context, best *climb.State) (*climb.State, error) {
	for range mostRounds {
		if best.Score < leastStep {
			break
		}
		moves, err := m.moves(best)
		if err != nil {
			return nil, err
		}
		var sets [][]results.Change
		for _, move := range moves {
			sets = append(sets, best.After(move))
		}
		states, err := m.climber.Try(ctx, sets...)
		if err != nil || len(states) == 0 {
			return best, err
		}
		for _, state := range states {
			state.Score += perValue * float64(len(state.Changes))
		}
		next := slices.MinFunc(states, func(a, b *climb.State) int { return cmp.Compare(a.Score, b.Score) })
		if best.Score-next.Score < max(leastStep, leastGain*best.Score) {
			break
		}
		best = next
	}
	return best, nil
}

// judge writes the files, runs what is written, and adds that to the comparison.
func (m *migration) judge(ctx context.Context, name string, s settings, dir, shownAs string) (Likeness, error) {
	if err := m.writeConf(s, dir); err != nil {
		return Likeness{}, err
	}
	m.climber.Part = name
	written, err := m.climber.RunOne(ctx, "", m.under(dir))
	if err != nil {
		return Likeness{}, fmt.Errorf("%s", strings.ReplaceAll(err.Error(), dir, shownAs))
	}
	runs.Relocate(written, dir, shownAs)
	written.Name = name
	m.answer.Compared = append(m.answer.Compared, *written)
	return likeness(m.fair, written, m.converted.renamed), nil
}

// judgeTheirs takes only their settings, since fs2cs writes a yarn-site.xml that is meant to be merged.
func (m *migration) judgeTheirs(ctx context.Context) error {
	if m.Against == "" {
		return nil
	}
	theirs, err := config.Inputs{Conf: m.Against, Scheduler: "capacity"}.WithRelease(m.target).Resolve(m.Workload)
	if err != nil {
		return err
	}
	if capacityconf.AreAssumed(theirs.Hadoop.Capacity) {
		return fmt.Errorf("%s has no queues for the Capacity scheduler", m.Against)
	}
	c := &conversion{release: m.converted.release}
	for _, key := range slices.Sorted(maps.Keys(theirs.Hadoop.Capacity)) {
		if property := theirs.Hadoop.Capacity[key]; property.Source.File != model.Assumed {
			c.set(key, property.Value)
		}
	}
	l, err := m.judge(ctx, m.Against, c.settings, filepath.Join(m.scratch, "theirs"), m.Against)
	m.answer.Against = &l
	return err
}
