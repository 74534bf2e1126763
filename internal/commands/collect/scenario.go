package collect

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/files/table"
	"yarnsim/traces"
	"yarnsim/traces/formats/collected"
)

// An event is a row of a scenario's events file.
type event struct {
	atMs                  int64
	action, target, value string
}

// A timeline is what happens to a cluster after the start of its trace.
type timeline struct {
	events   []event
	files    map[string][]byte // that the events name
	warnings []string          // of what events cannot say
}

func (t *timeline) warnf(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// Cluster returns the nodes and settings of collected folders as they were at the start of their
// trace, or else as they were first seen. Its scenario has each later change as an event.
func Cluster(dirs []string, w *traces.Workload) (*livecluster.Snapshot, error) {
	dirs, err := oldestFirst(dirs)
	if err != nil {
		return nil, err
	}
	var nodes nodeHistory
	var settings settingsHistory
	var version string
	for _, dir := range dirs {
		err := collected.Walk(dir, func(poll *collected.Poll) {
			nodes.add(poll.AtMs, poll.Nodes)
			settings.add(poll.AtMs, poll.Settings)
			version = cmp.Or(version, poll.HadoopVersion)
		})
		if err != nil {
			return nil, err
		}
	}
	t := &timeline{files: map[string][]byte{}}
	// Queues come first, since a node may join a partition that they have just gained.
	firstSettings := settings.from(w, t)
	firstNodes := nodes.from(w.OriginMs, t)
	t.dropUnknownLabels(firstNodes, settings)
	snapshot := livecluster.Collected(firstNodes, firstSettings, version)
	snapshot.Warnings = append(snapshot.Warnings, t.warnings...)
	if len(t.events) > 0 {
		snapshot.AddEvents(eventsTable(t.events), t.files)
	}
	return snapshot, nil
}

// dropUnknownLabels takes out the moves to a partition that a run would refuse.
func (t *timeline) dropUnknownLabels(first *collected.Nodes, settings settingsHistory) {
	known := map[string]bool{"": true}
	t.events = slices.DeleteFunc(t.events, func(e event) bool {
		if e.action != "node-label" {
			return false
		}
		if _, judged := known[e.value]; !judged {
			hasIt := func(node collected.Node) bool { return labelOf(node) == e.value }
			known[e.value] = slices.ContainsFunc(first.Node, hasIt) || settings.hasCapacityIn(e.value)
			if !known[e.value] {
				t.warnf("no queue had a capacity in the partition %.80q, so its nodes stay where they were", e.value)
			}
		}
		return !known[e.value]
	})
}

func oldestFirst(dirs []string) ([]string, error) {
	begun := map[string]time.Time{}
	for _, dir := range dirs {
		segments, err := collected.Segments(dir)
		if err != nil {
			return nil, err
		}
		if len(segments) > 0 {
			begun[dir] = segments[0].Begun
		}
	}
	return slices.SortedStableFunc(slices.Values(dirs), func(a, b string) int { return begun[a].Compare(begun[b]) }), nil
}

// eventsTable gives dates, which stay right for a trace that begins earlier because it has other sources too.
func eventsTable(events []event) []byte {
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.atMs, b.atMs) })
	var text bytes.Buffer
	rows := table.NewWriter(&text, table.CSV, []table.Column{{Name: "time_ms"}, {Name: "action"}, {Name: "target"}, {Name: "value"}})
	for _, e := range events {
		rows.Text(time.UnixMilli(e.atMs).UTC().Format("2006-01-02T15:04:05.000Z"))
		rows.Text(e.action)
		rows.Text(e.target)
		rows.Text(e.value)
		rows.EndRow()
	}
	_ = rows.Close() // a buffer takes all
	return text.Bytes()
}
