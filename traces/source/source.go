// Package source turns what a user names as TRACE, and how they want it shaped, into a workload.
package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A Spec says how to get a workload. A result folder keeps it as JSON, to load the same one again.
type Spec struct {
	// Paths are native traces, and files and folders of any format that can be imported.
	// None means the built-in example.
	Paths []string `json:"paths,omitempty"`
	// From and To bound the submissions that are counted: a time since the start, such as 6h, or a timestamp.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// WarmUp limits how much of the time before From is run. Without From, it is the time at the start that is not counted.
	WarmUp string   `json:"warm_up,omitempty"`
	Queues []string `json:"queues,omitempty"`
	Load   float64  `json:"load,omitempty"` // 0 means 1
	// WhatIf are changes to some applications, each as shape.WhatIf reads it. They are made last, in order.
	WhatIf []string `json:"what_if,omitempty"`
	// Day, if set, makes the workload that one of the days which can be drawn from it. They count from 1.
	Day int `json:"day,omitempty"`
	// ForDays asks for the History that days are drawn from, and ForTrends for one if there can be one.
	ForDays, ForTrends bool `json:"-"`
	// SkipDamaged leaves out history that cannot be read, instead of failing.
	SkipDamaged bool `json:"skip_damaged,omitempty"`
	// Rules is the version of the shaping, which Open sets. With a Digest, Open refuses any other.
	Rules int `json:"rules,omitempty"`
	// Digest, if set, is that of the workload before shaping, and Open refuses any other.
	Digest string `json:"digest,omitempty"`
}

// Opened is a workload, and what the user should know about it.
type Opened struct {
	Workload *traces.Workload
	Warnings []string
	// History is the workload before its load and what-ifs, or nil unless the Spec asks for it.
	History *shape.History
	// Spec gives the same workload again, from any working directory, or fails.
	Spec Spec
}

// Open reads and shapes the workload. Progress, which may be nil, is told of the bytes imported.
func (s Spec) Open(ctx context.Context, progress func(done, total int64)) (*Opened, error) {
	w, warnings, err := s.read(ctx, progress)
	if err != nil {
		return nil, err
	}
	opened := &Opened{Warnings: warnings, Spec: s}
	opened.Spec.Digest, opened.Spec.Paths = w.Digest(), nil
	if s.Digest != "" && s.Digest != opened.Spec.Digest { // release 1.0.0 read no estimates, from SWF or any other file
		w = w.WithoutEstimates()
		opened.Spec.Digest = w.Digest()
	}
	if s.Digest != "" && s.Digest != opened.Spec.Digest {
		return nil, fmt.Errorf("%s has changed since that run; run it again", s.name())
	}
	for _, path := range s.Paths {
		path, err = filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		opened.Spec.Paths = append(opened.Spec.Paths, path)
	}
	opened.Spec.Rules = s.rules()
	opened.Workload, opened.History, err = s.shape(w)
	return opened, err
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
	for _, text := range s.WhatIf {
		args = append(args, "--what-if", text)
	}
	if s.Day > 0 {
		args = append(args, "--day", strconv.Itoa(s.Day))
	}
	if s.SkipDamaged {
		args = append(args, "--skip-damaged")
	}
	return args
}
