package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"yarnsim/internal/text/human"
)

const (
	againstLine = "%-7s %-9s %9s %9s %6s %6s %6s\n"
	pairs       = 11
)

// benchAgainstBuild prints the CPU time of this build over that of another. The two run at once on one core, and so
// take turns every few milliseconds: a shared machine's swings, which are slower, then fall on both alike.
func (w workshop) benchAgainstBuild(ctx context.Context, out io.Writer, shape, scheduler, folder, other string) error {
	var ratios []float64
	var ourPeak, theirPeak int64
	for range pairs {
		var ours, theirs cost
		var both errgroup.Group
		both.Go(func() (err error) {
			ours, err = timeOnFirstCore(ctx, w.yarnsim, folder, "ours")
			return err
		})
		both.Go(func() (err error) {
			theirs, err = timeOnFirstCore(ctx, other, folder, "theirs")
			return err
		})
		if err := both.Wait(); err != nil {
			return err
		}
		ratios = append(ratios, theirs.rate()/ours.rate())
		ourPeak = max(ourPeak, ours.peakMB)
		theirPeak = max(theirPeak, theirs.peakMB)
	}
	slices.Sort(ratios)
	ratio := func(rank int) string { return fmt.Sprintf("%.3f", ratios[rank]) }
	_, err := fmt.Fprintf(out, againstLine, shape, scheduler, human.Memory(ourPeak), human.Memory(theirPeak),
		ratio(pairs/2), ratio(0), ratio(pairs-1))
	return err
}

func timeOnFirstCore(ctx context.Context, yarnsim, folder, name string) (cost, error) {
	out := filepath.Join(folder, name)
	defer os.RemoveAll(out)
	run := simulation(ctx, yarnsim, folder, out)
	pinned := exec.CommandContext(ctx, "taskset", append([]string{"--cpu-list", "0"}, run.Args...)...)
	return measure(pinned, filepath.Join(out, "containers.parquet"))
}
