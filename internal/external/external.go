// Package external runs a scheduling policy that is a program of its own. The two speak JSON lines,
// over the program's standard input and output or over a socket, as docs/protocol.md describes.
package external

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

const (
	// version changes only if a program that ignores unknown fields would break.
	version = 1

	execPrefix, socketPrefix = "exec:", "socket:"
)

// Lookup is schedulers.Lookup that also takes "exec:COMMAND" and "socket:PATH". The factory then starts or calls the program.
// Call stop when the run is over, and say whether it has failed: it returns once the program has done, with an error
// if that had to be killed or has failed.
func Lookup(ctx context.Context, name string) (factory schedulers.Factory, stop func(failed bool) error, err error) {
	if !IsProgram(name) {
		factory, err = schedulers.Lookup(name)
		return factory, func(bool) error { return nil }, err
	}
	p := &program{ctx: ctx, name: name}
	return p.start, p.stop, nil
}

// Inspectable is schedulers.Lookup for a factory that is only to read its settings, so no program is started.
func Inspectable(name string) (schedulers.Factory, error) {
	if IsProgram(name) {
		return simple.Policy{}.New, nil
	}
	return schedulers.Lookup(name)
}

// IsProgram reports whether a scheduler's name is a command to run, or a socket to call.
func IsProgram(name string) bool {
	return strings.HasPrefix(name, execPrefix) || strings.HasPrefix(name, socketPrefix)
}

// A start is the first message, and a greeting the answer to it.
type start struct {
	Type       string            `json:"type"`
	Protocol   int               `json:"protocol"`
	Seed       uint64            `json:"seed"`
	Resources  []string          `json:"resources"` // the order of every list of amounts
	MemoryOnly bool              `json:"memory_only"`
	Minimum    []int64           `json:"minimum"`
	Settings   map[string]string `json:"settings"`
}

type greeting struct {
	Protocol int      `json:"protocol"`
	Oracle   bool     `json:"oracle"`
	Changes  bool     `json:"changes"`
	Settings []string `json:"settings"` // those that it reads
}

// A program is the other side of one run.
type program struct {
	ctx     context.Context
	name    string
	talk    *conversation
	cluster *schedulers.Cluster
	oracle  bool
	turns   *turns // nil unless it has asked for changes
}

func (p *program) start(cluster *schedulers.Cluster) (_ schedulers.Scheduler, err error) {
	p.cluster = cluster
	simple.ReadRules(cluster)
	path, isSocket := strings.CutPrefix(p.name, socketPrefix)
	patience, hello := patienceOf(cluster.Settings, isSocket), p.hello()
	if err := cluster.Settings.Err(); err != nil {
		return nil, err
	}
	if isSocket {
		p.talk, err = callSocket(p.ctx, path)
	} else {
		p.talk, err = startProcess(p.ctx, strings.TrimPrefix(p.name, execPrefix), patience)
	}
	if err != nil {
		return nil, p.blame(err)
	}
	answer, err := p.greet(hello)
	if err != nil {
		return nil, p.blame(err)
	}
	p.talk.patience = patience
	p.oracle = answer.Oracle
	if answer.Changes {
		p.turns = newTurns(p)
		return simple.Policy{Decide: p.turns.decide, Observe: p.turns.observe, Oracle: p.oracle}.New(cluster)
	}
	return simple.Policy{Place: newOffers(p).place, Oracle: p.oracle}.New(cluster)
}

func (p *program) hello() start {
	c := p.cluster
	hello := start{Type: "start", Protocol: version, Seed: c.Seed, Resources: append([]string{"memory_mb", "vcores"}, c.Config.ResourceTypes...),
		MemoryOnly: c.Rules.MemoryOnly, Minimum: p.amounts(c.Round(model.Resource{}, c.Rules.Maximum)), Settings: map[string]string{}}
	for _, key := range c.Settings.Keys(catalog.ProgramPrefix) {
		value := c.Settings.String(key, "")
		if value == secret.Hidden {
			c.Settings.Refuse(key, catalog.SecretRefusal)
		}
		hello.Settings[strings.TrimPrefix(key, catalog.ProgramPrefix)] = value
	}
	return hello
}

func (p *program) greet(hello start) (answer greeting, err error) {
	if err := p.talk.ask(hello, &answer); err != nil {
		return answer, err
	}
	if answer.Protocol != version {
		return answer, fmt.Errorf(`speaks protocol %d; its first answer must be {"protocol": %d}`, answer.Protocol, version)
	}
	for _, name := range slices.Sorted(maps.Keys(hello.Settings)) {
		if !slices.Contains(answer.Settings, name) {
			p.cluster.Settings.Warn(catalog.ProgramPrefix+name, "is not among the settings that the policy says it reads: %.200q", answer.Settings)
		}
	}
	return answer, nil
}

func (p *program) stop(failed bool) error {
	if p.talk == nil {
		return nil
	}
	if p.turns != nil && !failed {
		p.turns.end()
	}
	if err := p.talk.stop(); err != nil {
		return p.blame(err)
	}
	return nil
}

func (p *program) blame(err error) error {
	return fmt.Errorf("the policy %q %w", secret.CommandLine(strings.TrimPrefix(p.name, execPrefix)), err)
}

// must stops the run at an error, by a panic, as a Scheduler's methods return none.
func (p *program) must(err error) {
	if err != nil {
		panic(p.blame(err))
	}
}

func (p *program) amounts(r model.Resource) []int64 {
	list := make([]int64, 2+len(p.cluster.Config.ResourceTypes))
	for i := range list {
		list[i] = r.Amount(i)
	}
	return list
}
