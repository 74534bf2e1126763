package commands

import (
	"context"
	"errors"

	"yarnsim/internal/experiments"
	"yarnsim/internal/text/human"
	"yarnsim/reports"
	"yarnsim/results"
)

// A Subject is what to explain: a result folder, or some of its applications.
type Subject struct {
	Result string
	// App is an application's id or name, or a pattern for several. Nil means the whole result.
	App *string
}

func (s Subject) read() (*results.Result, []*results.App, error) {
	result, err := results.Read(s.Result)
	if err != nil || s.App == nil {
		return result, nil, err
	}
	apps, err := result.Find(*s.App)
	return result, apps, err
}

func (s Subject) tryCommand() string {
	words := []string{"yarnsim", "explain", s.Result}
	if s.App != nil {
		words = append(words, *s.App)
	}
	return human.Command(append(words, "--try"))
}

// A story is the data of an answer about some applications.
type story struct {
	results.Basis
	results.AppStats
}

// Explain says why work waited.
func Explain(subject Subject) (*Answer, error) {
	result, apps, err := subject.read()
	if err != nil {
		return nil, err
	}
	answer := &Answer{Page: reports.Explain(result), Data: result.Summary}
	waits := result.Summary.Totals.Waits
	if apps != nil {
		stats := result.Describe(apps)
		answer = &Answer{Page: reports.Story(result, apps), Data: story{result.Summary.Basis, stats}}
		waits = stats.Waits
	}
	if len(waits) > 0 && result.Summary.Inputs.QueuesFrom == "" {
		answer.Page.Textf("To try changes: %s", subject.tryCommand())
	}
	return answer, nil
}

// Try runs a result's workload again with each of the top settings changed, under so many seeds.
func Try(ctx context.Context, subject Subject, seeds int, w Watcher) (*Answer, error) {
	result, apps, err := subject.read()
	if err != nil {
		return nil, err
	}
	spec := result.Summary.Inputs.Located().Trace
	if spec.Digest == "" {
		return nil, errors.New("this result does not say which trace it ran; make one with 'yarnsim run --out DIR'")
	}
	trace, err := openWorkload(ctx, spec, w)
	if err != nil {
		return nil, err
	}
	runner := experiments.Runner{Workload: trace.Workload, Seeds: seeds, Progress: runsProgress(w)}
	defer w.EndProgress()
	advice, err := runner.Try(ctx, result, results.LongestWaiter(apps))
	if err != nil {
		return nil, err
	}
	return &Answer{Page: reports.Advice(advice), Data: advice, Warnings: advice.Warnings}, nil
}
