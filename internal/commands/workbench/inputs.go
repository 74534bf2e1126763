package workbench

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/version"
	"yarnsim/traces"
)

// inputs are the user's files as they were last read. They may be edited while the workbench runs, not least by its own patch.
type inputs struct {
	given config.Inputs
	// workload is the one that the workbench was started with, and plain is that before any what-if or drawn day.
	workload, plain *traces.Workload
	digest          string
	traceFiles      string // their names, sizes and times
	resolved        *config.Resolved
	// stamp is the same for all inputs that give the same baseline.
	stamp string
}

// thisProcess stands in a stamp for a policy's program, which may have changed by the next start.
var thisProcess = rand.Text()

// readInputs takes the workloads from earlier inputs, if there are any and the trace's files have not changed.
func readInputs(ctx context.Context, s commands.Setup, earlier *inputs, w commands.Watcher) (_ *inputs, err error) {
	in := &inputs{given: s.Inputs}
	in.traceFiles, err = listFiles(s.Trace.Paths)
	if err != nil {
		return nil, err
	}
	if earlier != nil && earlier.traceFiles == in.traceFiles {
		in.workload, in.plain, in.digest = earlier.workload, earlier.plain, earlier.digest
	} else if err := in.readTrace(ctx, s, w); err != nil {
		return nil, err
	}
	in.resolved, err = s.Inputs.Resolve(in.workload)
	if err != nil {
		return nil, err
	}
	parts := []any{version.Full(), in.digest, s.Trace.Args(), s.Inputs, in.resolved}
	if config.IsCommand(s.Inputs.Scheduler) {
		parts = append(parts, thisProcess)
	}
	sum := sha256.New()
	err = json.NewEncoder(sum).Encode(parts)
	in.stamp = fmt.Sprintf("%.12x", sum.Sum(nil))
	return in, err
}

func (in *inputs) readTrace(ctx context.Context, s commands.Setup, w commands.Watcher) error {
	opened, err := s.OpenTrace(ctx, w)
	if err != nil {
		return err
	}
	in.workload, in.plain, in.digest = opened.Workload, opened.Workload, opened.Spec.Digest
	if len(s.Trace.WhatIf) == 0 && s.Trace.Day == 0 {
		return nil
	}
	s.Trace.WhatIf, s.Trace.Day = nil, 0
	opened, err = s.OpenTrace(ctx, w)
	if err == nil {
		in.plain = opened.Workload
	}
	return err
}

// listFiles passes over what cannot be listed, since reading the trace says why.
func listFiles(paths []string) (string, error) {
	sum := sha256.New()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", fmt.Errorf("%s can be read only once, and each run reads the trace again; save it as a file", path)
		}
		target, _ := filepath.EvalSymlinks(path)
		_ = filepath.WalkDir(target, func(name string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(name); err == nil {
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return string(sum.Sum(nil)), nil
}

func noLongerLoads(err error) error {
	return refuse(ErrConflict, "the files that the workbench was started with no longer load: %v", err)
}

// currentInputs reads the user's files again.
func (b *Bench) currentInputs(ctx context.Context) (*inputs, error) {
	if b.readOnly != nil {
		return nil, refuse(ErrConflict, "nothing can be run: %v", b.readOnly)
	}
	b.reading.Lock()
	defer b.reading.Unlock()
	in, err := readInputs(ctx, b.start, b.inputs, &progress{})
	if err != nil {
		return nil, noLongerLoads(err)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.inputs = in
	return in, nil
}
