package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"yarnsim/internal/files/table"
	"yarnsim/internal/text/human"
)

const benchLine = "%-7s %-9s %11s %12s %10s %11s %10s %7s\n"

func benchCommand() *cobra.Command {
	var shapes, schedulers []string
	var nodes, minutes int
	var alone bool
	var taskCores float64
	var otherBuild string
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Run yarnsim and Hadoop on the same cases, and print containers per CPU second and peak memory",
		Example: "  go run ./conformance bench --shapes steady --schedulers capacity,fair",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringSliceVar(&shapes, "shapes", []string{"steady", "mixed", "capped", "local"}, "the workloads")
	cmd.Flags().StringSliceVar(&schedulers, "schedulers", []string{"fifo", "capacity", "fair"}, "the schedulers")
	cmd.Flags().IntVar(&nodes, "nodes", 1000, "the size of the cluster")
	cmd.Flags().IntVar(&minutes, "minutes", 10, "for how long applications arrive")
	cmd.Flags().BoolVar(&alone, "alone", false, "leave Hadoop out")
	cmd.Flags().Float64Var(&taskCores, "task-cores", 0, "compare yarnsim with itself, when each task keeps so many cores busy and later stages fetch")
	cmd.Flags().StringVar(&otherBuild, "against", "", "compare yarnsim with this other build of it; needs Linux's taskset")
	cmd.MarkFlagsMutuallyExclusive("task-cores", "against")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		sharing := taskCores > 0
		return inWorkshop(ctx, func(w workshop) error {
			if !alone && !sharing && otherBuild == "" { // so that building is not timed
				if _, err := output(w.referee(ctx, "build")); err != nil {
					return err
				}
			}
			size := fmt.Sprintf("on %d nodes with %d minutes of arrivals", nodes, minutes)
			switch {
			case otherBuild != "":
				fmt.Fprintf(out, "CPU time for a container over that of the other build, in %d pairs of runs %s\n", pairs, size)
				fmt.Fprintf(out, againstLine, "shape", "scheduler", "peak", "its peak", "median", "least", "most")
			case sharing:
				fmt.Fprintln(out, "Containers per CPU second of the whole process,", size)
				fmt.Fprintf(out, sharingLine, "shape", "scheduler", "containers", "as it is", "competing", "cost")
			default:
				fmt.Fprintln(out, "Containers per CPU second of the whole process,", size)
				fmt.Fprintf(out, benchLine, "shape", "scheduler", "containers", "yarnsim", "peak", "Hadoop", "peak", "ratio")
			}
			for _, shape := range shapes {
				for _, scheduler := range schedulers {
					folder := filepath.Join(w.scratch, shape+"-"+scheduler)
					if _, err := w.generate(ctx, "bench", shape, scheduler, strconv.Itoa(nodes), strconv.Itoa(minutes), folder); err != nil {
						return err
					}
					var err error
					switch {
					case otherBuild != "":
						err = w.benchAgainstBuild(ctx, out, shape, scheduler, folder, otherBuild)
					case sharing:
						err = w.benchSharing(ctx, out, shape, scheduler, folder, taskCores)
					default:
						err = w.benchAgainstHadoop(cmd, shape, scheduler, folder, alone)
					}
					if err != nil {
						return err
					}
				}
			}
			return ctx.Err()
		})
	}
	return cmd
}

func (w workshop) benchAgainstHadoop(cmd *cobra.Command, shape, scheduler, folder string, alone bool) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	var theirs cost
	var crash error // its FIFO scheduler crashes on some requests for hosts
	ours, err := meanAround(func() (cost, error) { return w.timeYarnsim(ctx, folder) }, func() {
		if !alone {
			theirs, crash = w.timeHadoop(ctx, folder)
		}
	})
	if err != nil {
		return err
	}
	rate, peak, ratio := "-", "-", "-"
	if crash != nil {
		rate = "failed"
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: Hadoop failed: %v\n", filepath.Base(folder), crash)
	} else if !alone {
		rate, peak = human.Count(int64(theirs.rate())), human.Memory(theirs.peakMB)
		ratio = fmt.Sprintf("%.0f", ours.rate()/theirs.rate())
	}
	fmt.Fprintf(out, benchLine, shape, scheduler, human.Count(ours.containers),
		human.Count(int64(ours.rate())), human.Memory(ours.peakMB), rate, peak, ratio)
	return nil
}

// A cost is what one process did and used.
type cost struct {
	containers int64
	cpuSeconds float64
	peakMB     int64
}

func (c cost) rate() float64 { return float64(c.containers) / c.cpuSeconds }

// meanAround returns the mean cost of a short run, made five times before a long one and five times after. A shared
// machine's speed swings by the second, which the long run averages out and a single short one would not.
func meanAround(short func() (cost, error), long func()) (mean cost, err error) {
	const runs = 10
	for i := range runs {
		if i == runs/2 {
			long()
		}
		c, err := short()
		if err != nil {
			return mean, err
		}
		mean = cost{c.containers, mean.cpuSeconds + c.cpuSeconds/runs, max(mean.peakMB, c.peakMB)}
	}
	return mean, nil
}

// timeYarnsim runs it as a user does, with wait causes and the whole result folder written.
func (w workshop) timeYarnsim(ctx context.Context, folder string) (cost, error) {
	out := filepath.Join(folder, "yarnsim")
	return measure(simulation(ctx, w.yarnsim, folder, out), filepath.Join(out, "containers.parquet"))
}

// timeHadoop runs it at its best: with Java's own hash tables and the optimising compiler.
func (w workshop) timeHadoop(ctx context.Context, folder string) (cost, error) {
	out := filepath.Join(folder, "hadoop")
	cmd := w.referee(ctx, "record", folder, out)
	cmd.Env = append(os.Environ(), "STOCK=true", "JAVA_OPTS="+cmp.Or(os.Getenv("JAVA_OPTS"), "-Xmx5g"))
	return measure(cmd, filepath.Join(out, "containers.csv"))
}

// measure runs a program that writes a table of containers.
func measure(cmd *exec.Cmd, containers string) (cost, error) {
	if _, err := output(cmd); err != nil {
		return cost{}, err
	}
	state := cmd.ProcessState
	c := cost{cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(), peakMB: peakMB(state)}
	rows, err := table.Open(containers)
	if err != nil {
		return c, err
	}
	defer rows.Close()
	for rows.Next() {
		c.containers++
	}
	return c, rows.Err()
}
