package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/web/server"
)

type serveFlags struct {
	setup     *setupFlags
	port      uint16
	play      string
	maxMemory config.Megabytes
	options   server.Options
}

func newServe() *cobra.Command {
	f := &serveFlags{maxMemory: 4 << 10}
	cmd := &cobra.Command{
		Use:   "serve [TRACE... | RESULT]",
		Short: "Edit the queues in a browser and see who gains, and serve a ResourceManager's web API over a run",
		Long: `Serve runs a trace as run does, or opens a result, and prints the address of a workbench for it.
There you change queues, settings, nodes, faults and targets, run them against the baseline, and take
the patch away. Your own files are never changed. With no argument it opens the built-in example.

The same address has Hadoop's read-only /ws/v1/cluster, /jmx and Prometheus's /metrics, as of any
simulated moment. It listens on this machine only, and the address holds a secret.`,
		Example: `  yarnsim serve
  yarnsim serve trace.parquet --conf conf --nodes 200 --target 'max(lateness) < 0s'
  yarnsim serve today --port 8088 --open-api --at 01:00 --play 60x`,
		RunE: f.run,
	}
	f.setup = addSetupFlags(cmd, "keep the runs in this `DIR` (default: one for this trace, in your cache folder)")
	f.setup.addTablesFlag()
	f.setup.addDaysFlags()
	f.setup.addDayFlag()
	set := cmd.Flags()
	set.Uint16Var(&f.port, "port", 0, "listen on this port `N` of 127.0.0.1 (default: any free one)")
	set.StringVar(&f.options.At, "at", "", "the ResourceManager's API shows this `TIME`: 6h after the start, a time of day, or a timestamp (default: the end, or with --play the start)")
	set.StringVar(&f.play, "play", "", "let that time advance at this `SPEED`, such as 60x")
	set.BoolVar(&f.options.OpenAPI, "open-api", false, "let anyone on this machine read the ResourceManager's API, without the secret")
	set.Var(&f.maxMemory, "max-memory", "stop the page's jobs when the process holds more memory than this")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, args []string) (err error) {
	if slices.ContainsFunc(args, commands.IsResult) {
		if err := refuseRunFlags(cmd, "out", "port", "at", "play", "open-api", "max-memory"); err != nil {
			return err
		}
	}
	f.options.Speed, err = parseSpeed(f.play)
	if err != nil {
		return err
	}
	setup, err := f.setup.setup(args)
	if err != nil {
		return err
	}
	if err := f.options.Check(); err != nil {
		return err
	}
	listener, err := server.Listen(int(f.port)) // before the baseline, which may take long
	if err != nil {
		return err
	}
	defer listener.Close()
	bench, err := workbench.Open(cmd.Context(), setup, int64(f.maxMemory), newWatcher(cmd))
	if err != nil {
		return err
	}
	defer bench.Close()
	s, err := server.New(bench, f.options)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), s.Address(listener))
	newWatcher(cmd).Note(fmt.Sprintf("Open that address in a browser. Runs are kept in %s. Ctrl-C stops the server.", bench.State().Folder))
	return s.Serve(cmd.Context(), listener)
}

// parseSpeed reads the value of --play, and gives 0 for none.
func parseSpeed(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	speed, err := strconv.ParseFloat(strings.TrimRight(text, "xX×"), 64)
	if err != nil || !(speed > 0) || math.IsInf(speed, 0) {
		return 0, commands.Usagef("--play takes how many times as fast as the clock, such as 60x")
	}
	return speed, nil
}
