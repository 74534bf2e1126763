package cli

import (
	"time"

	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/commands"
)

func newCollect() *cobra.Command {
	request := commands.CollectRequest{MaxMB: 10 << 10}
	every := config.Span(30_000)
	cmd := &cobra.Command{
		Use:   "collect [URL...] --out DIR",
		Short: "Poll a running cluster for weeks, to record its demand, nodes and queues over time",
		Long: `Collect asks the ResourceManager what each application holds and asks for, and notes its nodes and
queue settings whenever they change. It only reads. Name each ResourceManager of the cluster, or --conf.
It runs until it is stopped, and goes on where it left off when it is started again.
Import, run and calibrate read the folder, also while it is being written.`,
		Example: `  yarnsim collect http://rm1:8088 http://rm2:8088 --out polls
  yarnsim collect http://rm:8088 --out polls --once
  yarnsim import polls -o trace.parquet`,
	}
	set := cmd.Flags()
	set.StringVarP(&request.Out, "out", "o", "", "collect into this `DIR`, which is new, empty or collected into before")
	set.StringVar(&request.Conf, "conf", "", "find the ResourceManagers in this `DIR` of Hadoop's XML")
	set.Var(&every, "every", "the time between two polls")
	set.Lookup("every").DefValue = "30s"
	set.Var((*config.Megabytes)(&request.MaxMB), "max-size", "stop with an error when the folder is this large")
	set.BoolVar(&request.Once, "once", false, "poll once and end, as for cron")
	cmd.MarkFlagsMutuallyExclusive("every", "once")
	addConnectionFlags(cmd, &request.Connection)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Addresses, request.Every = args, time.Duration(every)*time.Millisecond
		return commands.Collect(cmd.Context(), request, newWatcher(cmd))
	}
	return cmd
}
