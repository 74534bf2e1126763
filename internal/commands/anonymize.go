package commands

import (
	"context"

	"yarnsim/internal/commands/anonymize"
	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/text/human"
)

// Anonymized describes the copy that Anonymize has written.
type Anonymized struct {
	Replaced int // names
	Dropped  int // settings that yarnsim does not read
	// HasWindow says that the copy also holds applications that are not counted.
	HasWindow   bool
	Assumptions []string
	// RunCommand is the command line that runs the copy.
	RunCommand string
}

// Anonymize writes a copy of a run's inputs, with every name replaced, to the setup's folder.
// If mapping is set, it also writes each name and its pseudonym to that file.
func Anonymize(ctx context.Context, s Setup, mapping string, w Watcher) (*Anonymized, error) {
	if err := checkAnonymizeOutputs(s.Out, mapping); err != nil {
		return nil, err
	}
	dir, err := outdir.Begin(s.Out)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	if err := anonymize.CheckFolder(s.Out, dir); err != nil {
		return nil, err
	}
	trace, err := s.Trace.open(ctx, w)
	if err != nil {
		return nil, err
	}
	w.Warn(trace.Warnings)
	resolved, err := s.Inputs.Resolve(trace.Workload)
	if err != nil {
		return nil, err
	}
	anonymous, err := anonymize.New(ctx, trace.Workload, &resolved.Scenario)
	if err != nil {
		return nil, err
	}
	if err := anonymous.Write(dir); err != nil {
		return nil, err
	}
	if err := confedit.WriteRelease(dir.Path("conf"), resolved.Release); err != nil {
		return nil, err
	}
	if mapping != "" {
		if err := anonymous.WriteMapping(mapping); err != nil {
			return nil, err
		}
	}
	if err := dir.Commit(); err != nil {
		return nil, err
	}
	run := append([]string{"yarnsim", "run"}, anonymous.RunArgs(s.Out)...)
	return &Anonymized{
		Replaced:    anonymous.Replaced(),
		Dropped:     anonymous.Dropped,
		HasWindow:   trace.Workload.MeasureFromMs > 0 || trace.Workload.MeasureToMs > 0,
		Assumptions: resolved.Assumptions,
		RunCommand:  human.Command(run),
	}, nil
}

func checkAnonymizeOutputs(out, mapping string) error {
	if out == "" {
		return Usagef("--out is missing; name a folder for the copy")
	}
	if mapping == "" {
		return nil
	}
	if input.IsWithin(mapping, out) {
		return Usagef("--mapping is inside --out, and would be shared with it; put it elsewhere")
	}
	if _, err := table.FormatOf(mapping); err != nil {
		return UsageError{err}
	}
	return nil
}
