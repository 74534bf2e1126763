package workbench

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/scenario"
	"yarnsim/model"
	"yarnsim/traces"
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
		l.workload, err = b.whatIfs.apply(ctx, in.plain, l.setup.Trace.WhatIf)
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
	if nodesOf(l.resolved) > max(mostNodes, nodesOf(in.resolved)) {
		return nil, errTooManyNodes
	}
	l.report = check.Run(l.setup.Inputs, check.Options{Workload: l.workload})
	if len(l.report.Errors) > 0 {
		return nil, l.report.Errors[0]
	}
	return l, l.begin(ctx)
}

// nodesOf counts those that events add too.
func nodesOf(r *config.Resolved) int { return len(r.Nodes) + scenario.NodesAdded(r.Events) }

// begin plays the first millisecond, before which the actors check their settings and the events.
func (l *loaded) begin(ctx context.Context) error {
	brief := l.resolved.Scenario
	brief.Until = 1
	if config.IsCommand(brief.Scheduler) { // which must not be started for each key that is typed
		brief.Scheduler = "fifo"
	}
	_, err := yarnsim.Simulate(ctx, &brief, l.workload, model.NopObserver{}, yarnsim.Hooks{})
	return err
}

// A blame is the error that an edit brings.
type blame struct {
	field string
	err   error
}

// loadMost leaves out the edits that keep the others from loading, and after a few of those all that come later.
// The error is that of the user's files alone.
func (b *Bench) loadMost(ctx context.Context, in *inputs, edits []edit) (*loaded, []blame, error) {
	const mostBlames = 3
	var blames []blame
	for {
		l, err := b.load(ctx, in, edits)
		if err == nil || len(edits) == 0 || ctx.Err() != nil {
			return l, blames, err
		}
		blamed := sort.Search(len(edits)-1, func(last int) bool {
			_, ofFewer := b.load(ctx, in, edits[:last+1])
			err = cmp.Or(ofFewer, err)
			return ofFewer != nil
		})
		blames = append(blames, blame{edits[blamed].field, err})
		edits = slices.Delete(edits, blamed, blamed+1)
		if len(blames) >= mostBlames {
			edits = edits[:blamed]
		}
	}
}
