package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A job is one run with every file read, so that it means the same on any machine.
type job struct {
	Scenario *config.Resolved
	Change   change
	Day      int      // the drawn day to run, if any
	Warnings []string // of the change
	Queues   []string // if set, each application is submitted to this queue
}

// shown returns values of the axes as outputs have them. A scheduler's command may hold a secret.
func shown(values []string) []string {
	values = slices.Clone(values)
	for i := range values {
		values[i] = secret.Scheduler(values[i])
	}
	return values
}

// A change is what the axes make of the workload.
type change struct {
	Load   float64
	WhatIf string // or ""
}

func (c change) of(workload *traces.Workload) (*traces.Workload, error) {
	workload, err := shape.Load(workload, c.Load, shape.LoadSeed)
	if err != nil || c.WhatIf == "" {
		return workload, err
	}
	return shape.WhatIf(workload, c.WhatIf)
}

// digestOf changes with the applications, and with which of them are counted or have totals only.
func digestOf(w *traces.Workload) string {
	return fmt.Sprintln(w.Digest(), results.BasisOf(w).TotalsOnly, w.MeasureFromMs, w.MeasureToMs, w.CopyMark, w.LeftOut, w.Day)
}

// key changes with anything that the job's result depends on.
func (j job) key(workloadDigest string) (string, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{j, workloadDigest, programStamp()})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// run takes the workload with the job's change made, and the history if the job has a day.
func (j job) run(ctx context.Context, workload *traces.Workload, history *shape.History) runs.Row {
	if j.Queues != nil {
		workload = new(*workload)
		workload.Apps = slices.Clone(workload.Apps)
		for i, queue := range j.Queues {
			workload.Apps[i].Queue = queue
		}
	}
	if j.Day > 0 {
		workload = shape.Day{History: history, Number: j.Day}.Of(workload)
	}
	result, err := yarnsim.Run(ctx, j.Scenario, workload, yarnsim.Options{Warnings: j.Warnings})
	if err != nil {
		return runs.Row{Error: err.Error()}
	}
	return runs.Of(&result.Summary)
}
