package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/trial"
	"yarnsim/internal/text/human"
	"yarnsim/reports"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces/source"
)

// A Subject is what to explain: a result folder, or some of its applications or of its time.
type Subject struct {
	Result string
	// App is an application's id or name, or a pattern for several. Nil means the whole result.
	App *string
	// From and To bound the time, as they do a trace's.
	From, To string
}

// A reading is a Subject that has been read. Its apps are nil for the whole result.
type reading struct {
	result *results.Result
	apps   []*results.App
	period results.Period
}

func (s Subject) read() (r reading, err error) {
	r.result, err = results.Read(s.Result)
	if err != nil {
		return r, err
	}
	r.period, err = s.periodIn(&r.result.Summary)
	if err != nil || s.App == nil {
		return r, err
	}
	r.apps, err = r.result.Find(*s.App)
	if err != nil {
		return r, err
	}
	r.apps = r.result.Workflows().During(r.apps, r.period)
	if counted := slices.DeleteFunc(slices.Clone(r.apps), func(a *results.App) bool { return a.WarmUp }); len(counted) > 0 {
		r.apps = counted // a job's runs outside the window only take their room
	}
	if len(r.apps) == 0 {
		return r, fmt.Errorf("no application with the id or name %q was due or running in that time", *s.App)
	}
	return r, nil
}

func (r reading) examine() *reports.Evidence {
	if r.apps == nil {
		return reports.Examine(r.result, r.period)
	}
	return reports.ExamineApps(r.result, r.apps, r.period)
}

func (s Subject) periodIn(summary *results.Summary) (results.Period, error) {
	from, err := source.Moment("--from", s.From, summary.OriginMs, int64(results.Always.From))
	if err != nil {
		return results.Always, UsageError{Cause: err}
	}
	to, err := source.Moment("--to", s.To, summary.OriginMs, int64(results.Always.To))
	period := results.Period{From: sim.Time(from), To: sim.Time(to)}
	switch {
	case err != nil:
		return period, UsageError{Cause: err}
	case period.Length() <= 0:
		return period, Usagef("--to must be later than --from and than the start of the run")
	case period != results.Always && period.From >= summary.End:
		return period, Usagef("--from is after the end of the run, which lasts %s", human.Duration(summary.End))
	default:
		return period, nil
	}
}

// TryCommand returns the command line of Try.
func (s Subject) TryCommand() string {
	words := []string{"yarnsim", "explain", s.Result}
	if s.App != nil {
		words = append(words, *s.App)
	}
	if s.From != "" {
		words = append(words, "--from", s.From)
	}
	if s.To != "" {
		words = append(words, "--to", s.To)
	}
	return human.Command(append(words, "--try"))
}

// These are the data of an answer about a whole result, and about some of its applications.
type (
	explanation struct {
		results.Summary
		*reports.Evidence
	}
	story struct {
		results.Basis
		results.AppStats
		*reports.Evidence
	}
)

// Explain says where the time went, and who held the room.
func Explain(subject Subject) (*Answer, error) {
	r, err := subject.read()
	if err != nil {
		return nil, err
	}
	summary := &r.result.Summary
	if r.period != results.Always && !summary.KeepsSpans {
		return nil, errors.New("--from and --to need spans, and this result has only the totals of its waits; run it again")
	}
	answer, evidence := &Answer{}, r.examine()
	if r.apps == nil {
		answer.Page, answer.Data = reports.Explain(evidence), explanation{*summary, evidence}
	} else {
		answer.Page, answer.Data = reports.Story(evidence), story{summary.Basis, r.result.Describe(r.apps), evidence}
	}
	if summary.Inputs.QueuesFrom == "" && !config.IsCommand(summary.Scheduler) {
		answer.Page.Textf("To try changes: %s", subject.TryCommand())
	}
	return answer, nil
}

// Try runs a result's workload again with the changes that its evidence calls for, under so many seeds.
// Unless out is empty, it writes the result's report there, with the trials.
func Try(ctx context.Context, subject Subject, seeds int, out string, w Watcher) (*Answer, error) {
	r, err := subject.read()
	if err != nil {
		return nil, err
	}
	if config.IsCommand(r.result.Summary.Scheduler) {
		return nil, errors.New("--try would run this result's policy again, and a file cannot name a command or a socket; try changes with sweep")
	}
	output, err := beginTrialOutput(out, subject.Result)
	if err != nil {
		return nil, err
	}
	defer output.discard()
	runner, err := runnerOf(ctx, &r.result.Summary, w)
	if err != nil {
		return nil, err
	}
	runner.Seeds = seeds
	question := trial.Question{Stored: r.result, Apps: r.apps, Period: r.period, Runner: runner}
	if len(r.apps) == 1 {
		question.Focus = r.apps[0].ID
	} else if subject.App != nil {
		question.Focus = *subject.App
	}
	defer w.EndProgress()
	advice, err := question.Try(ctx)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Page: reports.Advice(advice), Data: advice, Warnings: advice.Warnings}
	if out == "" {
		return answer, nil
	}
	return answer, output.commit(reports.Report(r.examine(), advice), advice)
}

// runnerOf returns a runner with the workload that a stored result ran.
func runnerOf(ctx context.Context, stored *results.Summary, w Watcher) (experiments.Runner, error) {
	spec := stored.Inputs.Located().Trace
	if spec.Digest == "" {
		return experiments.Runner{}, errors.New("this result does not say which trace it ran; make one with 'yarnsim run --out DIR'")
	}
	trace, err := openWorkload(ctx, spec, w)
	if err != nil {
		return experiments.Runner{}, err
	}
	return experiments.Runner{Workload: trace.Workload, Progress: runsProgress(w)}, nil
}
