package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/results"
	"yarnsim/traces/source"
)

// workloadFlags are the flags that cut and scale a trace, which every command that takes one shares.
type workloadFlags struct {
	cmd  *cobra.Command
	spec source.Spec
}

func addWorkloadFlags(cmd *cobra.Command) *workloadFlags {
	f := &workloadFlags{cmd: cmd}
	set := cmd.Flags()
	set.StringVar(&f.spec.From, "from", "", "count what is submitted from this `TIME` on: 6h after the start, or a timestamp")
	set.StringVar(&f.spec.To, "to", "", "count what is submitted before this `TIME`; the rest of the trace still takes its room")
	set.StringVar(&f.spec.WarmUp, "warm-up", "", "to save time, leave out work that is over this much `TIME` before --from; without --from, do not count the first TIME")
	set.StringSliceVar(&f.spec.Queues, "only-queue", nil, "keep what is submitted to this `QUEUE` or below it; repeatable")
	f.spec.Load = 1
	set.Var((*factor)(&f.spec.Load), "load", "scale the work in each queue by this `FACTOR`, keeping the daily shape")
	set.BoolVar(&f.spec.SkipDamaged, "skip-damaged", false, skipDamagedHelp)
	return f
}

const skipDamagedHelp = "leave out history that cannot be read, instead of stopping"

// open loads the workload that the TRACE arguments and the flags name.
func (f *workloadFlags) open(paths []string) (*source.Opened, error) {
	spec := f.spec
	spec.Paths = paths
	if at := slices.IndexFunc(paths, isResult); at >= 0 {
		return nil, usagef("%s holds a result, not a trace; explain, report and compare read those", paths[at])
	}
	if at := slices.IndexFunc(paths, livecluster.IsAddress); at >= 0 {
		return nil, fmt.Errorf("%s is an address, not a trace; 'yarnsim import ADDRESS -o trace.parquet' makes one of it", paths[at])
	}
	if spec.Load == 0 {
		return nil, usagef("--load is 0; write a factor above 0, such as 1.5")
	}
	if spec.Load == 1 {
		spec.Load = 0
	}
	if err := spec.Check(); err != nil {
		return nil, usageError{err}
	}
	opened, err := openWorkload(f.cmd, spec)
	if err == nil && len(paths) == 0 && describesRun(f.cmd) {
		opened.Warnings = append(opened.Warnings, "no trace is named, so the workload is the built-in example")
	}
	return opened, err
}

// describesRun reports whether a flag is given that may change the answer. Then the trace may have been forgotten.
func describesRun(cmd *cobra.Command) (describes bool) {
	cmd.Flags().Visit(func(flag *pflag.Flag) { describes = describes || !slices.Contains(outputFlags, flag.Name) })
	return describes
}

func isResult(path string) bool { return results.IsFolder(path) || results.IsComparison(path) }

// openWorkload is open for a specification that was stored.
func openWorkload(cmd *cobra.Command, spec source.Spec) (*source.Opened, error) {
	progress := newBar(cmd)
	defer progress.clear()
	return spec.Open(cmd.Context(), progress.reading)
}
