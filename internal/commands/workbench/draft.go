package workbench

import (
	"cmp"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/commands"
)

// A Draft is a scenario as it is typed. Its scheduler, settings and nodes are laid over those that the workbench was
// started with. Its lists stand in place of those, so that an item can be taken out too. A list that is nil stays as it was.
type Draft struct {
	Scheduler  string            `json:"scheduler,omitempty"`
	Settings   map[string]string `json:"settings,omitempty"`
	Nodes      string            `json:"nodes,omitempty"`
	NodeMemory string            `json:"node_memory,omitempty"`
	NodeVCores string            `json:"node_vcores,omitempty"`
	WhatIf     []string          `json:"what_if,omitzero"`
	Targets    []string          `json:"targets,omitzero"`
	Timeline   []Step            `json:"timeline,omitzero"`
	Faults     []Fault           `json:"faults,omitzero"`
}

// A Step is a config.Step as it is typed.
type Step struct {
	At string `json:"at,omitempty"`
	Action
}

// A Fault is a config.RandomFault as it is typed.
type Fault struct {
	Action
	Every string `json:"every,omitempty"`
	Per   string `json:"per,omitempty"`
	From  string `json:"from,omitempty"`
	Until string `json:"until,omitempty"`
}

// An Action is what a step or a fault does.
type Action struct {
	Name   string `json:"action,omitempty"`
	Target string `json:"target,omitempty"`
	Value  string `json:"value,omitempty"`
	Lasts  string `json:"lasts,omitempty"`
}

// draftOf returns the draft that changes nothing. It leaves out the steps that name folders, which no draft can change.
func draftOf(s commands.Setup) Draft {
	d := Draft{WhatIf: s.Trace.WhatIf, Targets: s.Inputs.Targets}
	for _, step := range s.Inputs.Timeline {
		if !step.NamesFolder() {
			d.Timeline = append(d.Timeline, Step{step.At.Words(), Action{step.Action, step.Target, step.Value, wordsOf(step.Lasts)}})
		}
	}
	for _, f := range s.Inputs.Faults {
		d.Faults = append(d.Faults, Fault{Action{f.Action, f.Target, f.Value, wordsOf(f.Lasts)}, wordsOf(f.Every), f.Per, wordsOf(f.From), wordsOf(f.Until)})
	}
	return d
}

// over returns the draft with the lists that it leaves out taken from the first one.
func (d Draft) over(first Draft) Draft {
	d.WhatIf, d.Targets = givenOr(d.WhatIf, first.WhatIf), givenOr(d.Targets, first.Targets)
	d.Timeline, d.Faults = givenOr(d.Timeline, first.Timeline), givenOr(d.Faults, first.Faults)
	return d
}

func givenOr[T any](list, otherwise []T) []T {
	if list == nil {
		return otherwise
	}
	return list
}

func wordsOf(span config.Span) string {
	if span == 0 {
		return ""
	}
	return span.Words()
}

// withoutLists returns a setup without all that a draft's lists stand in place of.
func withoutLists(s commands.Setup) commands.Setup {
	s.Trace.WhatIf, s.Inputs.Targets, s.Inputs.Faults = nil, nil, nil
	s.Inputs.Timeline = slices.DeleteFunc(slices.Clone(s.Inputs.Timeline), func(step config.Step) bool { return !step.NamesFolder() })
	if len(s.Inputs.Timeline) == 0 {
		s.Inputs.Timeline = nil
	}
	return s
}

// changesFrom says in a few words how a draft differs from the first one.
func (d Draft) changesFrom(first Draft) (changes []string) {
	add := func(value, before, after string) {
		if value != "" {
			changes = append(changes, before+value+after)
		}
	}
	add(d.Scheduler, "", " scheduler")
	add(d.Nodes, "", " nodes")
	add(d.NodeMemory, "nodes of ", "")
	add(d.NodeVCores, "nodes of ", " vcores")
	for _, text := range added(first.WhatIf, d.WhatIf) {
		add(text, "", "")
	}
	for _, text := range added(d.WhatIf, first.WhatIf) {
		add(text, "without ", "")
	}
	for _, step := range added(first.Timeline, d.Timeline) {
		add(step.Name, "", " at "+step.At)
	}
	for _, step := range added(d.Timeline, first.Timeline) {
		add(step.Name, "without ", " at "+step.At)
	}
	for _, fault := range added(first.Faults, d.Faults) {
		add(fault.Name, "", " every "+fault.Every)
	}
	for _, fault := range added(d.Faults, first.Faults) {
		add(fault.Name, "without random ", "")
	}
	for _, key := range sortedKeys(d.Settings) {
		add(shortKey(key), "", "="+cmp.Or(d.Settings[key], "unset"))
	}
	return changes
}

// added returns the items that only the later list has.
func added[T comparable](earlier, later []T) []T {
	return slices.DeleteFunc(slices.Clone(later), func(item T) bool { return slices.Contains(earlier, item) })
}
