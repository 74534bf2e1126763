// Package external runs a scheduling policy that is a program of its own. The two speak JSON lines
// over the program's standard input and output, as docs/protocol.md describes.
package external

import (
	"context"
	"fmt"
	"strings"
	"time"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

// Lookup is schedulers.Lookup that also takes "exec:COMMAND". The factory then starts the program.
// Call stop when the run is over, however it ends: it returns once the program is gone, with an error
// if that had to be killed or has failed.
func Lookup(ctx context.Context, name string) (factory schedulers.Factory, stop func() error, err error) {
	command, isProgram := strings.CutPrefix(name, prefix)
	if !isProgram {
		factory, err = schedulers.Lookup(name)
		return factory, func() error { return nil }, err
	}
	p := &policy{ctx: ctx, command: command, declined: map[model.NodeID]decline{}}
	return p.start, p.stop, nil
}

// Inspectable is schedulers.Lookup for a factory that is only to read its settings, so no program is started.
func Inspectable(name string) (schedulers.Factory, error) {
	if IsProgram(name) {
		return simple.Policy{}.New, nil
	}
	return schedulers.Lookup(name)
}

// IsProgram reports whether a scheduler's name is a command to run.
func IsProgram(name string) bool { return strings.HasPrefix(name, prefix) }

const prefix = "exec:"

// A policy puts the offers of a simple.Policy to a program.
type policy struct {
	ctx       context.Context
	command   string
	process   *process
	cluster   *schedulers.Cluster
	oracle    bool
	declined  map[model.NodeID]decline
	deferrals deferrals
}

// A decline is the latest offer of a node that the program turned down. It holds until something changes.
type decline struct {
	changes uint64 // Cluster.Changes at the time
	until   sim.Time
}

func (p *policy) start(cluster *schedulers.Cluster) (_ schedulers.Scheduler, err error) {
	p.cluster = cluster
	patience := cluster.Settings.Millis(timeoutKey, 30*sim.Second, 1)
	if err := cluster.Settings.Err(); err != nil {
		return nil, err
	}
	if p.process, err = startProcess(p.ctx, p.command, time.Duration(min(patience, 24*sim.Hour))*time.Millisecond); err != nil {
		return nil, p.blame(err)
	}
	var answer greeting
	hello := start{Type: "start", Protocol: version, Seed: cluster.Seed, Resources: append([]string{"memory_mb", "vcores"}, cluster.Config.ResourceTypes...)}
	if err := p.process.ask(hello, &answer); err != nil {
		return nil, p.blame(err)
	}
	if answer.Protocol != version {
		return nil, p.blame(fmt.Errorf(`speaks protocol %d; its first answer must be {"protocol": %d}`, answer.Protocol, version))
	}
	p.oracle = answer.Oracle
	return simple.Policy{Place: p.place, Oracle: p.oracle}.New(cluster)
}

func (p *policy) stop() error {
	if p.process == nil {
		return nil
	}
	if err := p.process.stop(); err != nil {
		return p.blame(err)
	}
	return nil
}

func (p *policy) blame(err error) error {
	return fmt.Errorf("the policy %q %w", secret.CommandLine(p.command), err)
}

// place panics with an error to stop the run, as a Scheduler's methods return none.
func (p *policy) place(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
	now := p.cluster.Clock.Now()
	if last, was := p.declined[node.ID]; was && last.changes == p.cluster.Changes && now < last.until {
		return nil
	}
	var answer decision
	if err := p.process.ask(p.describe(node, jobs), &answer); err != nil {
		panic(p.blame(err))
	}
	job, err := answer.pick(jobs, node)
	if err != nil {
		panic(p.blame(err))
	}
	if job == nil {
		until := sim.EndOfTime
		if answer.AskAgainAt != nil {
			until = *answer.AskAgainAt
			p.deferrals.promise(p.cluster.Clock, p.cluster.Changes, until)
		}
		p.declined[node.ID] = decline{p.cluster.Changes, until}
	}
	return job
}
