package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// What-ifs may take a workload to mostApps, or to mostGrowth times its size if that is more.
const (
	mostApps   = 500_000
	mostGrowth = 3
)

// loaded is a setup on which a run would start.
type loaded struct {
	setup    commands.Setup
	workload *traces.Workload
	resolved *config.Resolved
	report   *check.Report
}

// load makes some edits, and returns the error with which a run would then be refused.
func (b *Bench) load(ctx context.Context, in *inputs, edits []edit) (_ *loaded, err error) {
	l := &loaded{setup: withoutLists(b.start), workload: in.workload}
	for _, e := range edits {
		e.apply(&l.setup)
	}
	if !slices.Equal(l.setup.Trace.WhatIf, b.start.Trace.WhatIf) {
		l.workload, err = changed(in.plain, l.setup.Trace.WhatIf)
		if err != nil {
			return nil, err
		}
		if in.resolved.CountAssumed && l.setup.Inputs.Nodes == 0 { // or the cluster would grow with the work
			l.setup.Inputs.Nodes = config.Count(len(in.resolved.Nodes))
		}
	}
	l.resolved, err = l.setup.Inputs.Resolve(l.workload)
	if err != nil {
		return nil, err
	}
	l.report = check.Run(l.setup.Inputs, check.Options{Workload: l.workload})
	if len(l.report.Errors) > 0 {
		return nil, l.report.Errors[0]
	}
	return l, l.begin(ctx)
}

func changed(w *traces.Workload, whatIfs []string) (*traces.Workload, error) {
	most := max(mostApps, mostGrowth*len(w.Apps))
	for _, text := range whatIfs {
		apps, err := shape.AppsAfter(w, text)
		if err != nil {
			return nil, err
		}
		if apps > float64(most) {
			return nil, fmt.Errorf("that makes more than the %s which the workbench runs; the command line takes more", human.Plural(most, "application"))
		}
		w, err = shape.WhatIf(w, text)
		if err != nil {
			return nil, err
		}
	}
	return w, nil
}

// begin plays the first millisecond, before which the actors check their settings and the events.
func (l *loaded) begin(ctx context.Context) error {
	scenario := l.resolved.Scenario
	scenario.Until = 1
	if isProgram(scenario.Scheduler) { // which must not be started for each key that is typed
		scenario.Scheduler = "fifo"
	}
	_, err := yarnsim.Simulate(ctx, &scenario, l.workload, model.NopObserver{}, yarnsim.Hooks{})
	return err
}

// A refusal is the error that an edit brings.
type refusal struct {
	field string
	err   error
}

// loadMost leaves out the edits that keep the others from loading, and after a few of those all that come later.
// The error is that of the user's files alone.
func (b *Bench) loadMost(ctx context.Context, in *inputs, edits []edit) (*loaded, []refusal, error) {
	const mostRefusals = 3
	var refusals []refusal
	for {
		l, err := b.load(ctx, in, edits)
		if err == nil || len(edits) == 0 || ctx.Err() != nil {
			return l, refusals, err
		}
		blamed := sort.Search(len(edits)-1, func(last int) bool {
			_, ofFewer := b.load(ctx, in, edits[:last+1])
			err = cmp.Or(ofFewer, err)
			return ofFewer != nil
		})
		refusals = append(refusals, refusal{edits[blamed].field, err})
		edits = slices.Delete(edits, blamed, blamed+1)
		if len(refusals) >= mostRefusals {
			edits = edits[:blamed]
		}
	}
}
