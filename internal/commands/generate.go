package commands

import (
	"context"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/traces"
	"yarnsim/traces/generate"
	"yarnsim/traces/shape"
)

// Generated counts what Generate has written.
type Generated struct {
	Apps  int
	Tasks int64
}

// Generate writes a synthetic trace to the file out. If like names a trace, it resamples that one,
// and takes only the duration and the seed from the options.
func Generate(ctx context.Context, options generate.Options, like Trace, out string, w Watcher) (*Generated, error) {
	file, err := beginTrace(out, like.Paths)
	if err != nil {
		return nil, err
	}
	defer file.Discard()
	if err := options.Check(); err != nil {
		return nil, UsageError{err}
	}
	workload, err := drawWorkload(ctx, options, like, w)
	if err != nil {
		return nil, err
	}
	if err := file.Commit(workload.WriteFile); err != nil {
		return nil, err
	}
	generated := &Generated{Apps: len(workload.Apps)}
	for i := range workload.Apps {
		generated.Tasks += workload.Apps[i].TaskCount()
	}
	return generated, nil
}

func drawWorkload(ctx context.Context, options generate.Options, like Trace, w Watcher) (*traces.Workload, error) {
	if len(like.Paths) == 0 {
		if len(like.Args()) > 0 {
			return nil, Usagef("--from, --to, --warm-up, --only-queue, --load, --what-if and --skip-damaged are for the trace of --like; without one, use --duration and --utilisation")
		}
		return options.Workload(ctx)
	}
	opened, err := like.open(ctx, w)
	if err != nil {
		return nil, err
	}
	w.Warn(opened.Warnings)
	return shape.Resample(opened.Workload, options.DurationMs, options.Seed)
}

// beginTrace refuses a wrong file for a trace before the long part begins.
func beginTrace(path string, inputs []string) (*outdir.File, error) {
	if path == "" {
		return nil, Usagef("--out is missing; add -o trace.parquet")
	}
	if _, err := table.FormatOf(path); err != nil {
		return nil, UsageError{err}
	}
	for _, named := range inputs {
		input.Note(named)
	}
	return outdir.BeginFile(path, outdir.Trace)
}
