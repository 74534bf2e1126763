package workbench

import (
	"context"
	"fmt"
	"slices"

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

// loadMost loads as many of the edits as it can, in their order. It returns the first that it cannot, with its error.
// If not even none of them loads, the first result is nil.
func (b *Bench) loadMost(ctx context.Context, in *inputs, edits []edit) (most *loaded, blamed edit, mistake error) {
	for count := len(edits); count >= 0 && ctx.Err() == nil; count-- {
		l, err := b.load(ctx, in, edits[:count])
		if err == nil {
			return l, blamed, mistake
		}
		blamed, mistake = edit{}, err
		if count > 0 {
			blamed = edits[count-1]
		}
	}
	return nil, blamed, mistake
}
