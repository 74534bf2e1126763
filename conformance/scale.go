package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/internal/text/human"
)

// A growth is two generated workloads, of which the second has ten times as much of one thing.
type growth struct {
	name  string
	sizes [2]load
}

// A load is a number of nodes, and the other flags of yarnsim generate.
type load struct{ nodes, flags string }

var growths = []growth{
	{"trace", [2]load{{"1000", "--daily-swing 0 --duration 2h"}, {"1000", "--daily-swing 0 --duration 20h"}}},
	{"backlog", [2]load{
		{"200", "--daily-swing 0 --duration 10m --containers 200000 --utilisation 10"},
		{"200", "--daily-swing 0 --duration 10m --containers 2000000 --utilisation 100"}}},
	{"queues", [2]load{{"1000", "--duration 2h --utilisation 1.2 --queues 100"}, {"1000", "--duration 2h --utilisation 1.2 --queues 1000"}}},
	{"nodes", [2]load{{"1000", "--duration 24h"}, {"10000", "--duration 24h"}}},
}

const scaleLine = "%-8s %-9s %11s %11s %10s %10s %7s\n"

func scaleCommand() *cobra.Command {
	var names, schedulers []string
	cmd := &cobra.Command{
		Use:     "scale",
		Short:   "Print what ten times the trace, the backlog, the queues or the nodes costs yarnsim",
		Example: "  go run ./conformance scale --grow trace,queues",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringSliceVar(&names, "grow", []string{"trace", "backlog", "queues", "nodes"}, "what to grow; nodes takes many minutes")
	cmd.Flags().StringSliceVar(&schedulers, "schedulers", []string{"capacity", "fair"}, "the schedulers")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		return inWorkshop(ctx, func(w workshop) error {
			fmt.Fprintf(out, scaleLine, "grows", "scheduler", "containers", "CPU seconds", "per second", "peak", "cost")
			for _, name := range names {
				i := slices.IndexFunc(growths, func(g growth) bool { return g.name == name })
				if i < 0 {
					return fmt.Errorf("--grow has %q; write trace, backlog, queues or nodes", name)
				}
				for _, scheduler := range schedulers {
					small, large, err := w.timeGrowth(ctx, growths[i], scheduler)
					if err != nil {
						return err
					}
					for _, c := range []cost{small, large} {
						fmt.Fprintf(out, scaleLine, name, scheduler, human.Count(c.containers), fmt.Sprintf("%.1f", c.cpuSeconds),
							human.Count(int64(c.rate())), human.Memory(c.peakMB), fmt.Sprintf("×%.1f", c.cpuSeconds/small.cpuSeconds))
					}
				}
			}
			return nil
		})
	}
	return cmd
}

func (w workshop) timeGrowth(ctx context.Context, g growth, scheduler string) (small, large cost, err error) {
	var runs [2]func() (cost, error)
	for i, l := range g.sizes {
		trace, out := filepath.Join(w.scratch, fmt.Sprint(i, ".parquet")), filepath.Join(w.scratch, "result")
		generate := append([]string{"generate", "--nodes", l.nodes, "--out", trace}, strings.Fields(l.flags)...)
		if _, err := output(exec.CommandContext(ctx, w.yarnsim, generate...)); err != nil {
			return small, large, err
		}
		runs[i] = func() (cost, error) {
			run := exec.CommandContext(ctx, w.yarnsim, "run", trace, "--nodes", l.nodes, "--scheduler", scheduler, "--out", out,
				"-D", "yarn.scheduler.capacity.maximum-applications=10000000") // or it would turn a long backlog away
			return measure(run, filepath.Join(out, "containers.parquet"))
		}
	}
	small, meanErr := meanAround(runs[0], func() { large, err = runs[1]() })
	return small, large, cmp.Or(meanErr, err)
}
