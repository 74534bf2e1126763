// Conformance compares yarnsim with real Hadoop. Run it from inside the repository; see README.md.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	root := &cobra.Command{Use: "conformance", Short: "Compare yarnsim with real Hadoop", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(agreeCommand(), checkCommand(), benchCommand(), scaleCommand(), keepCommand(), unpackCommand())
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

// A workshop holds the programs that a command runs, and a folder for what they write.
type workshop struct {
	source  string // this folder
	scratch string
	yarnsim string
}

// inWorkshop builds yarnsim as it is released, does the work, and clears up.
func inWorkshop(ctx context.Context, work func(workshop) error) error {
	source, err := sourceFolder(ctx)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "yarnsim-conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	w := workshop{source, scratch, filepath.Join(scratch, "yarnsim")}
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", w.yarnsim, "yarnsim/cmd/yarnsim")); err != nil {
		return err
	}
	return work(w)
}

func sourceFolder(ctx context.Context) (string, error) {
	return output(exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", "yarnsim/conformance"))
}

func (w workshop) generate(ctx context.Context, args ...string) (string, error) {
	return output(exec.CommandContext(ctx, "python3", append([]string{"-B", filepath.Join(w.source, "generator")}, args...)...))
}

// referee returns a call of one of the scripts that build and run Hadoop.
func (w workshop) referee(ctx context.Context, script string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, filepath.Join(w.source, "hadoop", script), args...)
}

// output runs a program. If it fails, the error holds the start of what it complained of.
func output(cmd *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %.1000s", filepath.Base(cmd.Path), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(text)), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
