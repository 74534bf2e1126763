package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/commands/check"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/model"
)

// A Review is what check says of a draft. With mistakes, its queues and nodes are those of as much as loads.
type Review struct {
	OK          bool      `json:"ok"`
	Findings    []Finding `json:"findings"`
	Scheduler   string    `json:"scheduler"`
	Nodes       int       `json:"nodes"`
	Cluster     string    `json:"cluster"`
	NodesListed bool      `json:"nodes_listed,omitempty"`
	Racks       []string  `json:"racks,omitempty"`
	Queues      []Queue   `json:"queues"`
	Settings    []Setting `json:"settings"`
}

// A Finding is a message, and the field of the draft or the queue beside which it belongs.
type Finding struct {
	Level   string `json:"level"`
	Message string `json:"message"`
	Field   string `json:"field,omitempty"`
	Queue   string `json:"queue,omitempty"`
}

// The levels of a finding.
const (
	isError   = "error"
	isWarning = "warning"
	isNote    = "note"
)

func mistakeIn(field string, err error) Finding {
	return Finding{Level: isError, Message: err.Error(), Field: field}
}

// A loadedDraft is a draft, and as much of it as loads.
type loadedDraft struct {
	*loaded
	draft    Draft
	inputs   *inputs
	mistakes []Finding
	// These are set by findQueues.
	rows, rowsBefore []check.Queue
	onDemand         []string
	countsOnDemand   bool
}

func (b *Bench) loadDraft(ctx context.Context, d Draft) (*loadedDraft, error) {
	in, err := b.currentInputs(ctx)
	if err != nil {
		return nil, err
	}
	d = d.over(draftOf(b.start))
	edits, mistakes := readDraft(d, in.workload.OriginMs)
	most, blames, err := b.loadMost(ctx, in, edits)
	if err != nil {
		return nil, noLongerLoads(err)
	}
	for _, blamed := range blames {
		if blamed.field == settingsField {
			mistakes = append(mistakes, d.place(isError, blamed.err))
		} else {
			mistakes = append(mistakes, mistakeIn(blamed.field, blamed.err))
		}
	}
	return &loadedDraft{loaded: most, draft: d, inputs: in, mistakes: mistakes}, nil
}

// Check reviews a draft. It runs nothing.
func (b *Bench) Check(ctx context.Context, d Draft) (*Review, error) {
	l, err := b.loadDraft(ctx, d)
	if err != nil {
		return nil, err
	}
	r := &Review{OK: len(l.mistakes) == 0, Findings: append([]Finding{}, l.mistakes...), Scheduler: l.report.Scheduler, Settings: []Setting{}}
	for _, warning := range l.report.Warnings {
		r.Findings = append(r.Findings, d.place(isWarning, warning))
	}
	for _, assumption := range added(l.inputs.resolved.Assumptions, l.resolved.Assumptions) {
		r.Findings = append(r.Findings, Finding{Level: isNote, Message: "Assumed: " + assumption + "."})
	}
	r.Findings = append(r.Findings, b.judgeTargets(l)...)
	r.describeNodes(l.resolved.Nodes)
	values := l.values()
	b.findQueues(l)
	r.Queues = l.queues(values)
	r.Findings = append(r.Findings, l.onDemandNotes()...)
	r.Findings = append(r.Findings, l.doubtfulMoves()...)
	r.NodesListed = l.setup.Inputs.Cluster != "" || l.setup.Inputs.NodeGroups != nil
	for _, key := range sortedKeys(d.Settings) {
		r.Settings = append(r.Settings, values.describe(key))
	}
	return r, nil
}

// place puts a finding about a setting beside the field of the draft that is most likely behind it.
func (d Draft) place(level string, err error) Finding {
	found, _ := errors.AsType[model.Finding](err)
	placed := Finding{Level: level, Message: err.Error(), Queue: knob.QueueOf(found.Setting)}
	if found.Setting == "" {
		return placed
	}
	keys := sortedKeys(d.Settings)
	isBehindIt := knob.Same
	parent := queuepath.Parent(placed.Queue)
	if strings.Contains(found.Message, "children of "+parent) { // Hadoop refuses their shares at the last of them
		isBehindIt = areOfSiblings
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !isBehindIt(key, found.Setting) })
	switch len(keys) {
	case 0:
		placed.Field = settingField(found.Setting)
		if placed.Queue != "" { // beside which it stands
			placed.Message = nameOf(found.Setting) + ": " + found.Message
		}
	case 1:
		placed.Field, placed.Message, placed.Queue = settingField(keys[0]), found.Message, knob.QueueOf(keys[0])
	default:
		placed.Message, placed.Queue = found.Message, parent
	}
	return placed
}

// areOfSiblings reports whether two keys name the same setting of queues with the same parent.
func areOfSiblings(a, b string) bool {
	first, isOfQueue := capacityconf.ParseKey(a)
	second, _ := capacityconf.ParseKey(b)
	first.Queue, second.Queue = queuepath.Parent(first.Queue), queuepath.Parent(second.Queue)
	return isOfQueue && first == second
}

func (r *Review) describeNodes(nodes []model.NodeSpec) {
	const mostRacks = 50
	var total model.Resource
	for _, node := range nodes {
		total = total.Plus(node.Capacity)
		if rack := cmp.Or(node.Rack, "default-rack"); len(r.Racks) < mostRacks && !slices.Contains(r.Racks, rack) {
			r.Racks = append(r.Racks, rack)
		}
	}
	r.Nodes = len(nodes)
	r.Cluster = fmt.Sprintf("%s with %s and %s", human.Plural(len(nodes), "node"), human.Memory(total.Memory), human.Plural(total.VCores, "vcore"))
}
