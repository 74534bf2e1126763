// Package cli is yarnsim's command line: flags in, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"yarnsim/cli/internal/collector"
	"yarnsim/internal/commands"
	"yarnsim/internal/files/input"
	"yarnsim/internal/text/plain"
	"yarnsim/internal/version"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitMissed = 3
)

// Main runs the command line and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	collector.Pace()
	stopTracking := input.Track()
	defer stopTracking()
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	// A second interrupt ends the process at once.
	context.AfterFunc(ctx, stop)

	root := newRoot()
	started := false // whatever fails before a command starts is a matter of usage
	for _, command := range root.Commands() {
		run := command.RunE
		command.RunE = func(cmd *cobra.Command, operands []string) error {
			started = true
			printWarnings(cmd, overridden(cmd, args))
			return run(cmd, operands)
		}
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	message := strings.TrimSpace(strings.ReplaceAll(err.Error(), "\n\t", "\n  ")) // cobra indents its suggestions with a tab
	fmt.Fprintf(stderr, "yarnsim: %s\n", plain.Lines(message))
	switch {
	case errors.Is(err, commands.ErrMissed), errors.Is(err, commands.ErrCannotTell), errors.Is(err, commands.ErrWorse):
		return exitMissed
	case !started || errors.As(err, &commands.UsageError{}):
		fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	default:
		return exitFailed
	}
}

// stopSignals end a command, which first removes its unfinished output. Under nohup a hang-up stays ignored.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "yarnsim",
		Short: "Simulate a Hadoop YARN cluster: its own decisions, on a virtual clock",
		Long: `yarnsim plays a workload on a simulated Hadoop YARN cluster, under your own Hadoop XML.
It says why work waited, and what to change.

Exit status: 0 done, 1 bad input or a failed run, 2 wrong usage, 3 a target was missed,
totals cannot tell whether it is met, or a queue fails --no-worse-than.`,
		Example: `  yarnsim run --out today
  yarnsim explain today --try
  yarnsim run trace.parquet --conf /etc/hadoop/conf --nodes 200`,
		Version:       version.Full(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("yarnsim {{.Version}}\n")
	group := func(title string, members ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range members {
			command.GroupID = title
			completeFlags(command)
			wordArgumentErrors(command)
		}
		root.AddCommand(members...)
	}
	group("Simulate and explain", newRun(), newServe(), newExplain(), newForecast(), newCompare(), newUsage(), newReport(), newCheck())
	group("Search for an answer", newPlan(), newTune(), newMigrate(), newSweep())
	group("Work with traces", newImport(), newCollect(), newInspect(), newGenerate(), newCalibrate(), newAnonymize())
	group("More", newStates(), newCompletion(), newSweepJob())
	root.SetHelpCommandGroupID("More")
	return root
}

// wordArgumentErrors shows what a command takes, where cobra would only count.
func wordArgumentErrors(command *cobra.Command) {
	check := command.Args
	command.Args = func(cmd *cobra.Command, args []string) error {
		if check != nil && check(cmd, args) != nil {
			return commands.Usagef("the arguments do not fit; write %s", cmd.UseLine())
		}
		return nil
	}
}

// optionalArg returns nil if the argument is left out.
func optionalArg(args []string, index int) *string {
	if index >= len(args) {
		return nil
	}
	return &args[index]
}
