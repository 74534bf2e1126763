package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/internal/commands"
	"yarnsim/traces/source"
)

// workloadFlags are the flags that cut, scale and change a trace, which every command that takes one shares.
type workloadFlags struct {
	cmd  *cobra.Command
	spec source.Spec
}

func addWorkloadFlags(cmd *cobra.Command) *workloadFlags {
	f := &workloadFlags{cmd: cmd}
	set := cmd.Flags()
	set.StringVar(&f.spec.From, "from", "", "count what is submitted from this `TIME` on: 6h after the start, a time of day, or a timestamp")
	set.StringVar(&f.spec.To, "to", "", "count what is submitted before this `TIME`; the rest of the trace still takes its room")
	set.StringVar(&f.spec.WarmUp, "warm-up", "", "to save time, leave out work that is over this much `TIME` before --from; without --from, do not count the first TIME")
	set.StringSliceVar(&f.spec.Queues, "only-queue", nil, "keep what is submitted to this `QUEUE` or below it; repeatable")
	f.spec.Load = 1
	set.Var((*factor)(&f.spec.Load), "load", "scale the work in each queue by this `FACTOR`, keeping the daily shape")
	set.StringArrayVar(&f.spec.WhatIf, "what-if", nil, "change some applications, by a `'SCOPE: CHANGE'` such as 'user=ann: load=1.3'. The changes are drop, load=1.3, shift=2h, queue=root.x, memory=8GiB or 0.5x, duration=1.2x, copy=TEAM and PROPERTY=VALUE; repeatable")
	set.BoolVar(&f.spec.SkipDamaged, "skip-damaged", false, skipDamagedHelp)
	return f
}

const skipDamagedHelp = "leave out history that cannot be read, instead of stopping"

// check refuses --load 0, which a source.Spec would take for no scaling.
func (f *workloadFlags) check() error {
	if f.spec.Load == 0 {
		return commands.Usagef("--load is 0; write a factor above 0, such as 1.5")
	}
	return nil
}

// trace returns the workload that the TRACE arguments and the flags name.
func (f *workloadFlags) trace(paths []string) commands.Trace {
	trace := commands.Trace{Spec: f.spec, Expected: describesRun(f.cmd)}
	trace.Paths = paths
	return trace
}

// describesRun reports whether a flag is given that may change the answer. Then the trace may have been forgotten.
func describesRun(cmd *cobra.Command) (describes bool) {
	cmd.Flags().Visit(func(flag *pflag.Flag) { describes = describes || !slices.Contains(outputFlags, flag.Name) })
	return describes
}
