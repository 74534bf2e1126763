package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

const sharingLine = "%-7s %-9s %11s %12s %12s %6s\n"

// benchSharing prints what a case costs as it is, and when its tasks compete. The two take turns, so both meet the machine's swings.
func (w workshop) benchSharing(ctx context.Context, out io.Writer, shape, scheduler, folder string, taskCores float64) error {
	sharing := folder + "-sharing"
	if err := copyWithUse(folder, sharing, taskCores); err != nil {
		return err
	}
	var sums [2]cost
	for turn := range 20 {
		c, err := w.timeYarnsim(ctx, []string{folder, sharing}[turn%2])
		if err != nil {
			return err
		}
		sums[turn%2].containers += c.containers
		sums[turn%2].cpuSeconds += c.cpuSeconds
	}
	plain, shared := sums[0].rate(), sums[1].rate()
	_, err := fmt.Fprintf(out, sharingLine, shape, scheduler, human.Count(sums[0].containers/10),
		human.Count(int64(plain)), human.Count(int64(shared)), fmt.Sprintf("%.2f", plain/shared))
	return err
}

// copyWithUse copies a case. Its tasks then keep some cores busy, and those of a later stage fetch 1 GiB.
func copyWithUse(from, to string, taskCores float64) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	path := filepath.Join(to, "trace.csv")
	workload, _, err := traces.ReadFile(path)
	if err != nil {
		return err
	}
	for _, app := range workload.Apps {
		for i := range app.Tasks {
			row := &app.Tasks[i]
			row.CPUMs = new(int64(float64(row.DurationMs) * taskCores))
			row.PeakMemoryMB = row.MemoryMB / 2
			if row.Stage == "reduce" || len(row.After) > 0 {
				row.ShuffleMB = 1024
			}
		}
	}
	return workload.WriteFile(path)
}
