package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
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
	// A backlog is the work of a cluster 10 or 100 times as large. The later --nodes counts, and only for generate.
	{"backlog", [2]load{
		{"200", "--daily-swing 0 --duration 10m --containers 200000 --utilisation 1 --nodes 2000"},
		{"200", "--daily-swing 0 --duration 10m --containers 2000000 --utilisation 1 --nodes 20000"}}},
	{"queues", [2]load{{"1000", "--duration 2h --utilisation 1.2 --queues 100"}, {"1000", "--duration 2h --utilisation 1.2 --queues 1000"}}},
	{"nodes", [2]load{{"1000", "--duration 24h"}, {"10000", "--duration 24h"}}},
}

const scaleLine = "%-11s %-9s %11s %11s %10s %10s %7s\n"

func scaleCommand() *cobra.Command {
	var names, schedulers []string
	cmd := &cobra.Command{
		Use:     "scale",
		Short:   "Print what ten times the trace, the backlog, the queues, the nodes or an extreme shape costs yarnsim",
		Example: "  go run ./conformance scale --grow trace,queues\n  go run ./conformance scale --grow shapes",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringSliceVar(&names, "grow", []string{"trace", "backlog", "queues", "nodes"},
		"what to grow: "+growChoices()+"; nodes takes many minutes")
	cmd.Flags().StringSliceVar(&schedulers, "schedulers", []string{"capacity", "fair"}, "the schedulers")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		trials, err := chooseTrials(names, schedulers)
		if err != nil {
			return err
		}
		return inWorkshop(ctx, func(w workshop) error {
			fmt.Fprintf(out, scaleLine, "grows", "scheduler", "containers", "CPU seconds", "per second", "peak", "cost")
			for _, t := range trials {
				small, large, err := w.timeTrial(ctx, t)
				if err != nil {
					return err
				}
				for _, c := range []cost{small, large} {
					fmt.Fprintf(out, scaleLine, t.name, t.scheduler, human.Count(c.containers), fmt.Sprintf("%.2f", c.cpuSeconds),
						human.Count(int64(c.rate())), human.Memory(c.peakMB), fmt.Sprintf("×%.1f", c.cpuSeconds/small.cpuSeconds))
				}
			}
			return nil
		})
	}
	return cmd
}

// A trial is a growth or a shape under one scheduler.
type trial struct {
	name, scheduler string
	// prepare writes the inputs at one of the two sizes, 0 or 1, and returns the arguments of yarnsim that run them.
	prepare func(ctx context.Context, w workshop, step int) ([]string, error)
}

func growChoices() string {
	var names []string
	for _, g := range growths {
		names = append(names, g.name)
	}
	for _, s := range shapes {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ") + ", or shapes for all from " + shapes[0].name + " on"
}

func chooseTrials(names, schedulers []string) (trials []trial, err error) {
	for _, name := range names {
		before := len(trials)
		for _, scheduler := range schedulers {
			trials = append(trials, trialsNamed(name, scheduler)...)
		}
		if len(trials) == before {
			return nil, fmt.Errorf("--grow has %q, which names nothing that runs under %s; write %s", name, strings.Join(schedulers, " or "), growChoices())
		}
	}
	return trials, nil
}

func trialsNamed(name, scheduler string) (trials []trial) {
	for _, g := range growths {
		if name == g.name {
			trials = append(trials, trial{g.name, scheduler, g.prepare})
		}
	}
	for _, s := range shapes {
		if (name == s.name || name == "shapes") && (s.capacity == nil || scheduler == "capacity") {
			trials = append(trials, trial{s.name, scheduler, s.prepare})
		}
	}
	return trials
}

func (g growth) prepare(ctx context.Context, w workshop, step int) ([]string, error) {
	l := g.sizes[step]
	trace := filepath.Join(w.scratch, fmt.Sprint(step, ".parquet"))
	generate := append([]string{"generate", "--nodes", l.nodes, "--out", trace}, strings.Fields(l.flags)...)
	_, err := output(exec.CommandContext(ctx, w.yarnsim, generate...))
	return []string{"run", trace, "--nodes", l.nodes,
		"-D", "yarn.scheduler.capacity.maximum-applications=10000000"}, err // or it would turn a long backlog away
}

func (s shape) prepare(_ context.Context, w workshop, step int) ([]string, error) {
	return s.write(w.scratch, [2]int{1, 10}[step])
}

func (w workshop) timeTrial(ctx context.Context, t trial) (small, large cost, err error) {
	out := filepath.Join(w.scratch, "result")
	var runs [2]func() (cost, error)
	for step := range runs {
		args, err := t.prepare(ctx, w, step)
		if err != nil {
			return small, large, err
		}
		args = append(args, "--scheduler", t.scheduler, "--out", out)
		runs[step] = func() (cost, error) {
			return measure(exec.CommandContext(ctx, w.yarnsim, args...), filepath.Join(out, "containers.parquet"))
		}
	}
	small, meanErr := meanAround(runs[0], func() { large, err = runs[1]() })
	return small, large, cmp.Or(meanErr, err)
}
