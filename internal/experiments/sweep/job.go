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
	Load     float64
	Warnings []string // of scaling the load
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

func scaled(workload *traces.Workload, load float64) (*traces.Workload, error) {
	if load == 1 {
		return workload, nil
	}
	return shape.Load(workload, load, 1) // the seed of --load
}

func (j job) repeated(repeat int) job {
	if repeat > 0 && j.Scenario != nil {
		j.Scenario = new(*j.Scenario)
		j.Scenario.Seed, j.Scenario.Nudge = j.Scenario.Seed+uint64(repeat), true
	}
	return j
}

// digestOf changes with the applications, and with which of them are counted or have totals only.
func digestOf(w *traces.Workload) string {
	return fmt.Sprintln(w.Digest(), results.BasisOf(w).TotalsOnly, w.MeasureFromMs, w.MeasureToMs, w.CopyMark, w.LeftOut)
}

// key changes with anything that the job's result depends on.
func (j job) key(workloadDigest string) (string, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{j, workloadDigest, programStamp()})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// run takes the workload at the job's load.
func (j job) run(ctx context.Context, workload *traces.Workload) runs.Row {
	if j.Queues != nil {
		workload = new(*workload)
		workload.Apps = slices.Clone(workload.Apps)
		for i, queue := range j.Queues {
			workload.Apps[i].Queue = queue
		}
	}
	result, err := yarnsim.Run(ctx, j.Scenario, workload, yarnsim.Options{Warnings: j.Warnings})
	if err != nil {
		return runs.Row{Error: err.Error()}
	}
	return runs.Of(&result.Summary)
}
