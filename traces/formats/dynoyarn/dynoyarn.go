// Package dynoyarn reads the workload specifications of DynoYARN.
package dynoyarn

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// Format returns the format.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "DynoYARN",
		Recognize: func(_ *importer.File, head []byte) bool { return foreign.HasKey(head, "resourceRequestSpecs") },
		Read: func(file *importer.File, out *importer.Output) error {
			return foreign.Objects(file, func(a *application) error { return a.add(out) })
		},
	}
}

type application struct {
	AppID, Queue, User, NodeLabel string
	SubmitTime                    *foreign.Number
	ApplicationTags               []string
	AMResourceRequest             resource
	ResourceRequestSpecs          []request
}

type resource struct{ MemoryMB, VCores foreign.Number }

type request struct {
	NumInstances, AverageRuntime foreign.Number
	Runtimes                     []foreign.Number
	Resource                     resource
}

// add makes a generic application whatever its appType, because DynoYARN runs the requests in turn.
func (a *application) add(out *importer.Output) error {
	if a.SubmitTime == nil {
		return errors.New("it has no submitTime; add one")
	}
	part := importer.Part{
		App: traces.App{
			ID: a.AppID, Type: traces.Generic, Queue: a.Queue, User: a.User, Tags: strings.Join(a.ApplicationTags, ","), SubmitMs: a.SubmitTime.Whole(),
			AMMemoryMB: a.AMResourceRequest.MemoryMB.Amount(), AMVCores: a.AMResourceRequest.VCores.Amount(), AMLabel: a.NodeLabel,
		},
		Submission: importer.Basis{Trust: importer.Measured},
		Work:       importer.Basis{Trust: importer.Measured, Note: "requests one after another"},
	}
	var after []string
	for i, r := range a.ResourceRequestSpecs {
		row := traces.Tasks{
			Stage: fmt.Sprintf("request%d", i+1), After: after, Label: a.NodeLabel,
			MemoryMB: r.Resource.MemoryMB.Amount(), VCores: r.Resource.VCores.Amount(),
		}
		instances, times := int(r.NumInstances.Amount()), r.Runtimes
		if r.AverageRuntime != 0 || len(times) == 0 {
			times = []foreign.Number{r.AverageRuntime}
		} else if len(times) != instances {
			part.Warnings = append(part.Warnings, fmt.Sprintf(
				"request %d has numInstances %d and %d runtimes; numInstances decides, and the runtimes are used in turn", i+1, instances, len(times)))
		}
		for turn, time := range times {
			row.Count, row.DurationMs = int32((instances+len(times)-1-turn)/len(times)), time.Whole()
			part.Tasks = append(part.Tasks, row)
		}
		after = []string{row.Stage}
	}
	return foreign.Add(out, part)
}
