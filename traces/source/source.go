// Package source turns what a user names as TRACE, and how they want it shaped, into a workload.
package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"yarnsim/internal/human"
	"yarnsim/traces"
	"yarnsim/traces/formats"
	"yarnsim/traces/native"
	"yarnsim/traces/shape"
)

// A Spec says how to get a workload. A result folder keeps it as JSON, to load the same one again.
type Spec struct {
	// Paths are native traces, and files and folders of any format that can be imported.
	// None means the built-in example.
	Paths []string `json:"paths,omitempty"`
	// From and To bound the submissions that are kept: a time since the start, such as 6h, or a timestamp.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// WarmUp is how much of the time before From is run as well, without being counted.
	WarmUp string   `json:"warm_up,omitempty"`
	Queues []string `json:"queues,omitempty"`
	Load   float64  `json:"load,omitempty"` // 0 means 1
	// Digest, if set, is that of the workload before shaping, and Open refuses any other.
	Digest string `json:"digest,omitempty"`
}

// Opened is a workload, and what the user should know about it.
type Opened struct {
	Workload *traces.Workload
	Warnings []string
	// Spec gives the same workload again, from any working directory, or fails.
	Spec Spec
}

// Check finds what is wrong with the shaping whatever the trace is, so that none is read in vain.
func (s Spec) Check() error {
	if s.Load != 0 {
		if _, err := shape.Load(&traces.Workload{}, s.Load, 0); err != nil {
			return err
		}
	}
	const anyOrigin = 1
	_, warmUpErr := moment("--warm-up", s.WarmUp, 0, 0)
	_, fromErr := moment("--from", s.From, anyOrigin, 0)
	_, toErr := moment("--to", s.To, anyOrigin, 0)
	return errors.Join(warmUpErr, fromErr, toErr)
}

// Open reads and shapes the workload. Progress, which may be nil, is told of the bytes imported.
func (s Spec) Open(ctx context.Context, progress func(done, total int64)) (*Opened, error) {
	w, warnings, err := s.read(ctx, progress)
	if err != nil {
		return nil, err
	}
	opened := &Opened{Warnings: warnings, Spec: s}
	opened.Spec.Digest, opened.Spec.Paths = w.Digest(), nil
	if s.Digest != "" && s.Digest != opened.Spec.Digest {
		return nil, fmt.Errorf("%s has changed since that run; run it again", s.name())
	}
	for _, path := range s.Paths {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		opened.Spec.Paths = append(opened.Spec.Paths, path)
	}
	opened.Workload, err = s.shape(w)
	return opened, err
}

func (s Spec) read(ctx context.Context, progress func(done, total int64)) (*traces.Workload, []string, error) {
	if len(s.Paths) == 0 {
		return traces.Example(), nil, nil
	}
	// A lone trace needs no joining, which would hold it in memory twice; and it may come through a pipe.
	if info, err := os.Stat(s.Paths[0]); err == nil && len(s.Paths) == 1 && !info.IsDir() {
		if !info.Mode().IsRegular() || native.IsFile(s.Paths[0]) {
			return traces.ReadFile(s.Paths[0])
		}
	}
	im := formats.NewImporter()
	im.Progress = progress
	result, err := im.Import(ctx, s.Paths)
	if err != nil {
		return nil, nil, err
	}
	var warnings []string
	for _, skipped := range result.Skipped {
		for _, path := range s.Paths {
			if skipped.Name == path { // a file that was asked for by name must not go missing from a run
				return nil, nil, skipped
			}
		}
		warnings = append(warnings, "skipped "+skipped.Error())
	}
	const most = 10
	if warnings = append(warnings, result.Warnings...); len(warnings) > most {
		warnings = append(warnings[:most], fmt.Sprintf("and %d more about the trace; 'yarnsim import' says more", len(warnings)-most))
	}
	return result.Workload, warnings, nil
}

// shape scales the load before it cuts the window, so that a window is a part of the whole scaled day.
func (s Spec) shape(w *traces.Workload) (_ *traces.Workload, err error) {
	if len(s.Queues) > 0 {
		if w, err = shape.Queues(w, s.Queues); err != nil {
			return nil, err
		}
	}
	if s.Load != 0 {
		if w, err = shape.Load(w, s.Load, 1); err != nil {
			return nil, err
		}
	}
	if s.From == "" && s.To == "" && s.WarmUp == "" {
		return w, nil
	}
	warmUp, warmUpErr := moment("--warm-up", s.WarmUp, 0, 0)
	from, fromErr := moment("--from", s.From, w.OriginMs, w.Apps[0].SubmitMs+warmUp)
	to, toErr := moment("--to", s.To, w.OriginMs, math.MaxInt64)
	if err := errors.Join(warmUpErr, fromErr, toErr); err != nil {
		return nil, err
	}
	return shape.Window(w, from, to, warmUp)
}

var timestampLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// moment reads a time since the start or, if the trace has a calendar, a timestamp.
func moment(flag, text string, originMs, otherwise int64) (int64, error) {
	if text == "" {
		return otherwise, nil
	}
	if ms, err := human.ParseDuration(text); err == nil {
		return ms, nil
	}
	if originMs == 0 {
		return 0, fmt.Errorf("%s is %q; write a length of time, such as 90m, 6h or 2d (a timestamp is for --from and --to on a trace with dates)", flag, text)
	}
	for _, layout := range timestampLayouts {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t.UnixMilli() - originMs, nil
		}
	}
	return 0, fmt.Errorf("%s is %q; write a time since the start, such as 6h, or a timestamp, such as 2024-03-01T14:30:00Z", flag, text)
}

func (s Spec) name() string {
	if len(s.Paths) == 0 {
		return "the built-in example"
	}
	return strings.Join(s.Paths, ", ")
}

// Args returns the words that name this workload on a command line.
func (s Spec) Args() []string {
	args := append([]string(nil), s.Paths...)
	for _, flag := range [][2]string{{"--from", s.From}, {"--to", s.To}, {"--warm-up", s.WarmUp}} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	for _, queue := range s.Queues {
		args = append(args, "--only-queue", queue)
	}
	if s.Load != 0 && s.Load != 1 {
		args = append(args, "--load", strconv.FormatFloat(s.Load, 'f', -1, 64))
	}
	return args
}
