// Package policytest holds any scheduling policy to what must be true of all of them.
package policytest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
)

// endless is far longer than any case needs, even to be called stuck.
const endless = 12 * sim.Hour

// Check plays small workloads of every framework under a scheduler, some with failures, and returns
// the first thing that is wrong. The name is a registered one, or "exec:COMMAND". It checks that:
//
//   - the cluster's totals add up after every event, and the policy's hook CheckInvariants finds nothing;
//   - no application starves: each ends, and one that meets no failure finishes;
//   - a second run is the same as the first;
//   - so is one that executes every heartbeat.
//
// Every case leaves the cluster idle for long enough that any order of service can finish the work.
func Check(ctx context.Context, scheduler string) error {
	for _, c := range cases() {
		if err := c.check(ctx, scheduler); err != nil {
			return fmt.Errorf("%s, with %s: %w", scheduler, c.name, err)
		}
	}
	return nil
}

func (c *testCase) check(ctx context.Context, scheduler string) error {
	inputs := c.inputs
	inputs.Scheduler, inputs.AllowCommand, inputs.Until, inputs.CheckInvariants = scheduler, true, config.Span(endless), true
	resolved, err := inputs.Resolve(c.workload)
	if err != nil {
		return err
	}
	scenario := resolved.Scenario
	first, err := c.play(ctx, &scenario)
	if err != nil {
		return err
	}
	if err := c.checkEnds(first); err != nil {
		return err
	}
	scenario.CheckInvariants = false
	again, err := c.play(ctx, &scenario)
	if err = cmp.Or(err, first.differsFrom(again)); err != nil {
		return fmt.Errorf("a second run differs (look for the order of a map, a global, or the wall clock): %w", err)
	}
	scenario.EveryHeartbeat = true
	every, err := c.play(ctx, &scenario)
	if err = cmp.Or(err, first.differsFrom(every)); err != nil {
		return fmt.Errorf("executing every heartbeat changes the result (look for a node that the Pacer lets sleep and the policy needs): %w", err)
	}
	return nil
}

func (c *testCase) play(ctx context.Context, scenario *config.Scenario) (*journal, error) {
	j := &journal{workload: c.workload, nodes: map[model.NodeID]string{}}
	_, err := yarnsim.Simulate(ctx, scenario, c.workload, j, yarnsim.Hooks{})
	return j, err
}

func (c *testCase) checkEnds(j *journal) error {
	for _, app := range j.apps {
		id := c.workload.Apps[app.ID].ID
		open := slices.IndexFunc(app.Waits, func(wait model.Wait) bool { return wait.Open })
		switch {
		case app.State == "FINISHED":
		case open >= 0:
			return fmt.Errorf("%s starves: it is left waiting for a container of %v, with the cause %v", id, app.Waits[open].Need, app.Waits[open].Cause)
		case app.Finished == sim.Never:
			return fmt.Errorf("%s never ends: it is left %s", id, app.State)
		case len(c.inputs.Timeline) == 0:
			return fmt.Errorf("%s is %s, though nothing fails: %s", id, app.State, app.Diagnostics)
		}
	}
	return nil
}
