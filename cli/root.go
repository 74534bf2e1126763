// Package cli is yarnsim's command line: flags in, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"yarnsim/internal/plain"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitMissed = 3
)

// errMissed is returned by a command that has printed its answer, in which a target was missed.
var errMissed = errors.New("a target was missed")

// A usageError is a wrong use of flags or arguments that only the command itself can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// commands holds the constructor of each command; the command's own file adds it.
var commands []func() *cobra.Command

// Main runs the command line and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt ends the process at once.
	context.AfterFunc(ctx, stop)

	root := &cobra.Command{
		Use:           "yarnsim",
		Short:         "Simulate a Hadoop YARN cluster: its own decisions, on a virtual clock",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	started := false // whatever fails before a command starts is a matter of usage
	for _, newCommand := range commands {
		command := newCommand()
		run := command.RunE
		command.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return run(cmd, args)
		}
		root.AddCommand(command)
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	fmt.Fprintf(stderr, "yarnsim: %s\n", plain.Lines(err.Error()))
	switch {
	case errors.Is(err, errMissed):
		return exitMissed
	case !started || errors.As(err, &usageError{}):
		fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	default:
		return exitFailed
	}
}
