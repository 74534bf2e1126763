package config

import (
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// A RandomFault is an action that strikes at random, as it is written down.
type RandomFault struct {
	Action string `json:"action" yaml:"action"`
	Target string `json:"target,omitempty" yaml:"target,omitempty"` // empty for every node or application
	Value  string `json:"value,omitempty" yaml:"value,omitempty"`
	// Every is the mean time from the end of one fault to the next, for each node, rack or application.
	Every  Span   `json:"every_ms" yaml:"every"`
	Lasts  Span   `json:"lasts_ms,omitempty" yaml:"lasts,omitempty"`
	Per    string `json:"per,omitempty" yaml:"per,omitempty"` // "rack" makes the nodes of a rack fail together
	From   Span   `json:"from_ms,omitempty" yaml:"from,omitempty"`
	Until  Span   `json:"until_ms,omitempty" yaml:"until,omitempty"`
	source model.Source
}

func (r *resolver) readFaults() error {
	for _, f := range r.in.Faults {
		action, per := strings.ToLower(f.Action), strings.ToLower(f.Per)
		switch {
		case action == "":
			return refusal(f.source, "this fault has no action; give one, such as node-down")
		case action == refreshQueues || action == refreshNodes:
			return refusal(f.source, "%s cannot come at random; put it under timeline", action)
		case f.Every <= 0:
			return refusal(f.source, "this fault needs the mean time between two of its kind, such as every: 30d")
		case per != "" && per != "node" && per != "rack":
			return refusal(f.source, "per must be node or rack, not %q", f.Per)
		case f.Until != 0 && f.Until <= f.From:
			return refusal(f.source, "until must be later than from")
		}
		r.Faults = append(r.Faults, Event{At: sim.Time(f.From), Action: action, Target: f.Target, Value: f.Value, Lasts: sim.Time(f.Lasts),
			Every: sim.Time(f.Every), Until: sim.Time(f.Until), PerRack: per == "rack", Source: f.source})
	}
	return nil
}
