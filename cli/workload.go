package cli

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"yarnsim/internal/plain"
	"yarnsim/internal/table"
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
	set.StringVar(&f.spec.From, "from", "", "keep what is submitted from this `TIME` on: 6h after the start, or a timestamp")
	set.StringVar(&f.spec.To, "to", "", "keep what is submitted before this `TIME`")
	set.StringVar(&f.spec.WarmUp, "warm-up", "", "also run this much `TIME` before --from, without counting it")
	set.StringSliceVar(&f.spec.Queues, "only-queue", nil, "keep what is submitted to this `QUEUE` or below it; repeatable")
	set.Float64Var(&f.spec.Load, "load", 1, "scale the number of applications by this `FACTOR`, keeping the daily shape")
	return f
}

// open loads the workload that the TRACE arguments and the flags name, and prints its warnings.
func (f *workloadFlags) open(paths []string) (*source.Opened, error) {
	spec := f.spec
	spec.Paths = paths
	if spec.Load == 0 {
		return nil, usagef("--load is 0; write a factor above 0, such as 1.5")
	}
	if spec.Load == 1 {
		spec.Load = 0
	}
	if err := spec.Check(); err != nil {
		return nil, usageError{err}
	}
	return openWorkload(f.cmd, spec)
}

// openWorkload is open for a specification that was stored.
func openWorkload(cmd *cobra.Command, spec source.Spec) (*source.Opened, error) {
	progress, done := readingProgress(cmd)
	opened, err := spec.Open(cmd.Context(), progress)
	done()
	if err != nil {
		return nil, err
	}
	for _, warning := range opened.Warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", plain.Text(warning))
	}
	return opened, nil
}

// readingProgress draws a bar of the bytes read if standard error is a terminal. Done takes it away.
func readingProgress(cmd *cobra.Command) (progress func(read, total int64), done func()) {
	stderr, isFile := cmd.ErrOrStderr().(*os.File)
	if !isFile || !term.IsTerminal(int(stderr.Fd())) {
		return nil, func() {}
	}
	var bar *progressbar.ProgressBar
	// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
	progress = func(read, total int64) {
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription("reading"),
				progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set64(read)
	}
	return progress, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}

// checkTraceOut refuses a wrong --out for a trace before the long part begins.
func checkTraceOut(path string, inputs []string) error {
	if path == "" {
		return usagef("--out is missing; add -o trace.parquet")
	}
	if _, err := table.FormatOf(path); err != nil {
		return usageError{err}
	}
	out, err := os.Stat(path)
	isOut := func(input string) bool {
		in, err := os.Stat(input)
		return err == nil && os.SameFile(in, out)
	}
	if err == nil && slices.ContainsFunc(inputs, isOut) {
		return usagef("%s is both read and written; give --out another name", path)
	}
	return nil
}
