// Package sls reads the inputs of Hadoop's Scheduler Load Simulator: its own traces, and SYNTH specifications.
package sls

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// Format returns the format of traces.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "SLS",
		Recognize: func(_ *importer.File, head []byte) bool { return foreign.HasKey(head, "job.tasks") },
		Read:      read,
	}
}

type job struct {
	ID       json.RawMessage `json:"job.id"` // text or a number
	Type     string          `json:"am.type"`
	OldType  string          `json:"yarn.sls.am.type"`
	StartMs  *foreign.Number `json:"job.start.ms"`
	EndMs    foreign.Number  `json:"job.end.ms"`
	Queue    string          `json:"job.queue.name"`
	User     string          `json:"job.user"`
	Label    string          `json:"job.label.expression"`
	Count    foreign.Number  `json:"job.count"`
	MemoryMB foreign.Number  `json:"am.memory-mb"`
	VCores   foreign.Number  `json:"am.vcores"`
	Tasks    []container     `json:"job.tasks"`
}

type container struct {
	Type       string          `json:"container.type"`
	Host       string          `json:"container.host"`
	Count      foreign.Number  `json:"count"`
	StartMs    *foreign.Number `json:"container.start.ms"`
	EndMs      *foreign.Number `json:"container.end.ms"`
	DurationMs *foreign.Number `json:"container.duration.ms"`
	DelayMs    foreign.Number  `json:"container.request.delay"`
	MemoryMB   foreign.Number  `json:"container.memory-mb"`
	VCores     foreign.Number  `json:"container.vcores"`
	Execution  string          `json:"container.execution.type"`
}

const defaultMemoryMB = 1024

// execution returns the type of a container, which is guaranteed if none is named.
func execution(name string) (traces.Execution, error) {
	if kind, known := traces.ParseExecution(name); name == "" || known && kind <= traces.Opportunistic {
		return kind, nil
	}
	return traces.Guaranteed, fmt.Errorf("the execution type is %.40q; write GUARANTEED or OPPORTUNISTIC", name)
}

// appType returns the framework that stands for one of SLS's application masters.
func appType(name string) (string, error) {
	switch name {
	case "", "mapreduce":
		return traces.MapReduce, nil
	case "dag":
		return traces.Generic, nil
	case "stream":
		return traces.Service, nil
	}
	return "", fmt.Errorf("the type is %.40q; write mapreduce, dag or stream", name)
}

func read(file *importer.File, out *importer.Output) error {
	uses, rows := map[string]int{}, 0
	return foreign.Objects(file, func(j *job) error {
		if j.StartMs == nil && j.Tasks == nil {
			return nil // such as the object that gives num.nodes
		}
		app, err := j.app()
		if err != nil {
			return err
		}
		copies := max(1, int(j.Count.Amount()))
		rows += copies * max(1, len(app.Tasks))
		if rows > foreign.MaxRows {
			return fmt.Errorf("with it the trace has more than %s rows, which is the limit; lower job.count", human.Count(foreign.MaxRows))
		}
		for id := app.ID; copies > 0; copies-- {
			uses[id]++
			if uses[id] > 1 {
				app.ID = fmt.Sprintf("%s#%d", id, uses[id])
			}
			app.Tasks = slices.Clone(app.Tasks)
			given := importer.Basis{Trust: importer.Measured, Note: "as written"}
			if err := foreign.Add(out, importer.Part{App: app, Submission: given, Work: given}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j *job) app() (app traces.App, err error) {
	if j.StartMs == nil {
		return app, errors.New("it has no job.start.ms; add one")
	}
	app = traces.App{
		ID: importer.ApplicationID(cmp.Or(strings.Trim(string(j.ID), `"`), "job")), SubmitMs: j.StartMs.Whole(), Queue: j.Queue, User: cmp.Or(j.User, "default"),
		AMMemoryMB: cmp.Or(j.MemoryMB.Amount(), defaultMemoryMB), AMVCores: j.VCores.Amount(), AMLabel: j.Label,
	}
	app.Type, err = appType(cmp.Or(j.Type, j.OldType))
	if err != nil {
		return app, err
	}
	if j.EndMs > *j.StartMs {
		app.Recorded = &traces.Recorded{FinishMs: new(j.EndMs.Whole()), State: "FINISHED"}
	}
	for _, c := range j.Tasks {
		t := traces.Tasks{Stage: c.Type, Count: max(1, c.Count.Amount()), MemoryMB: c.MemoryMB.Amount(), VCores: c.VCores.Amount(), Label: j.Label}
		switch {
		case c.DurationMs != nil:
			t.DurationMs = c.DurationMs.Whole()
		case c.StartMs != nil && c.EndMs != nil:
			t.DurationMs = c.EndMs.Whole() - c.StartMs.Whole()
		default:
			return app, errors.New("a container has no duration; give it container.duration.ms, or container.start.ms and container.end.ms")
		}
		if t.Execution, err = execution(c.Execution); err != nil {
			return app, err
		}
		if c.Host != "" {
			t.Hosts = []string{foreign.Host(c.Host)}
		}
		// Only the dag master knows delays. A delay belongs to a stage, so each gets its own.
		if app.Type == traces.Generic && c.DelayMs > 0 {
			t.DelayMs = c.DelayMs.Whole()
			t.Stage = fmt.Sprintf("%s+%dms", t.Stage, t.DelayMs)
		}
		app.Tasks = append(app.Tasks, t)
	}
	return app, nil
}
