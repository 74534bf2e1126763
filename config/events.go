package config

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	refreshQueues = "refresh-queues"
	maxEvents     = 1_000_000
	// MaxRefreshes is the most in a run, since each keeps a whole configuration.
	MaxRefreshes = 2000
	// firstEpochMs is where times stop counting from the start of the run, and are dates, as in a trace.
	firstEpochMs = 100_000_000_000
)

// readEvents puts all events in order of time. Whether an action exists is for the simulator to say.
func (r *resolver) readEvents() error {
	steps, err := r.readEventsFile()
	if err != nil {
		return err
	}
	steps = append(steps, r.in.Timeline...)
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.At, b.At) })
	current, refreshes := r.folder, 0
	for _, step := range steps {
		event := Event{At: sim.Time(step.At), Action: step.Action, Target: step.Target, Value: step.Value, Lasts: sim.Time(step.Lasts), Source: step.source}
		if step.NamesFolder() {
			refreshes++
			if refreshes > MaxRefreshes {
				return refusal(step.source, "a run may refresh its queues and nodes at most %d times", MaxRefreshes)
			}
		}
		switch step.Action {
		case "":
			return refusal(step.source, "this event has no action; give one, such as node-down")
		case refreshQueues:
			current, err = r.refreshed(current, step, &event)
		case refreshNodes:
			event.Hosts = new(model.HostLists)
			*event.Hosts, err = r.refreshedHosts(step)
		}
		if err != nil {
			return err
		}
		r.Events = append(r.Events, event)
	}
	return nil
}

// refreshed returns the files after a step has copied its own over the current ones, and gives the event their configuration.
func (r *resolver) refreshed(current folder, step Step, event *Event) (folder, error) {
	if step.Target == "" {
		return current, refusal(step.source, "%s needs a target: the folder that holds the new files", refreshQueues)
	}
	top, err := openFolder(step.Target)
	if err != nil {
		return current, refusal(step.source, "%s: %v", refreshQueues, err)
	}
	r.addWarnings(top.warnings...)
	if err := r.refuseUnread(top, r.site); err != nil {
		return current, err
	}
	current = current.overlaid(top)
	config, err := r.hadoopConfig(current)
	if err != nil {
		return current, err
	}
	event.Hadoop = &config
	event.SubClusters, err = r.configureSubClusters(current, config, top)
	return current, err
}

func (r *resolver) readEventsFile() ([]Step, error) {
	path := r.in.Events
	if path == "" {
		return nil, nil
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	rows, err := r.openTable(path, bytes.NewReader(text), []string{"time_ms", "action", "target"}, []string{"value", "lasts_ms"})
	if err != nil {
		return nil, err
	}
	columns := columnsOf(rows)
	var steps []Step
	for rows.Next() {
		step := Step{At: r.eventTime(rows, columns("time_ms")), Action: strings.ToLower(rows.Text(columns("action"))),
			Target: rows.Text(columns("target")), Value: rows.Text(columns("value")), source: model.Source{File: path, Line: int(rows.Position())}}
		step.Lasts = Span(rows.IntOr(columns("lasts_ms"), 0))
		if step.Lasts < 0 || step.Lasts > maxTime {
			rows.Reject(columns("lasts_ms"), "write milliseconds, from 0 to 100 years")
		}
		if step.NamesFolder() && step.Target != "" {
			step.Target = beside(path, step.Target)
		}
		steps = append(steps, step)
		if len(steps) > maxEvents {
			rows.Failf("a run may have at most %d events", maxEvents)
		}
	}
	return steps, rows.Err()
}

func (r *resolver) eventTime(rows *table.Reader, column int) Span {
	ms, ok := rows.Millis(column)
	if ms >= firstEpochMs && r.originMs == 0 {
		rows.Reject(column, "that is a date, and the trace has none: write milliseconds from the start")
	} else if ms >= firstEpochMs {
		ms -= r.originMs
	}
	if !ok || ms < 0 || ms > maxTime {
		rows.Reject(column, "write a time between the start of the trace and 100 years later")
	}
	return Span(ms)
}
