package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/sweep"
)

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [TRACE...] --vary KEY=VALUES",
		Short: "Run a grid of settings, sizes and loads, and write one table of the runs",
		Long: `Sweep runs every combination of the values given. A key is any property, or one of scheduler,
conf, cluster, events, nodes, node-memory, node-vcores, racks, load and what-if. What-ifs have
semicolons between them, and "none" is the trace as it is.

After an interruption, the same command with the same --out goes on where it stopped. With
--target, the exit status is 3 if no combination meets every target.`,
		Example: `  yarnsim sweep trace.parquet --vary scheduler=capacity,fair --vary nodes=100..500:100 --seeds 5 --out grid
  yarnsim sweep trace.parquet --conf conf --vary 'root.etl maxResources=40%;81920 mb, 40 vcores' --out grid
  yarnsim sweep trace.parquet --nodes 200 --vary 'what-if=name=backfill: drop; root.etl: load=1..2:0.25'
  yarnsim sweep trace.parquet --vary load=1..3:0.1 --out grid --engine spark --spark-arg=--master=yarn`,
	}
	flags := addExperimentFlags(cmd, 1, "write the runs table and report.html to this `DIR`")
	flags.addDaysFlags()
	format := addFormatFlags(cmd)
	vary := cmd.Flags().StringArray("vary", nil, "`KEY=VALUES`, as a,b,c or as 100..500:100; repeatable")
	engine := &choice{words: []string{"local", "spark"}}
	spark := &sweep.Spark{}
	cmd.Flags().Var(engine, "engine", "where to run: on this machine's cores, or as a Spark job")
	cmd.Flags().StringArrayVar(&spark.Args, "spark-arg", nil, "an `ARGUMENT` for spark-submit, such as --master=yarn; repeatable")
	cmd.Flags().StringVar(&spark.Binary, "spark-binary", "", "the yarnsim `FILE` for the executors, if their system is not this one's")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var grid sweep.Sweep
		for _, text := range *vary {
			axis, err := sweep.ParseAxis(text)
			if err != nil {
				return commands.Usagef("--vary %v", err)
			}
			grid.Axes = append(grid.Axes, axis)
		}
		switch {
		case engine.String() == "spark":
			grid.Spark = spark
		case len(spark.Args) > 0 || spark.Binary != "":
			return commands.Usagef("--spark-arg and --spark-binary go with --engine spark")
		}
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		return format.answer(commands.Sweep(cmd.Context(), setup, grid, newWatcher(cmd)))
	}
	return cmd
}

func newSweepJob() *cobra.Command {
	return &cobra.Command{
		Use:    "sweep-job ARCHIVE NUMBER",
		Short:  "Run one job of a sweep, on a Spark executor",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := strconv.Atoi(args[1])
			if err != nil {
				return commands.UsageError{Cause: err}
			}
			return sweep.RunShipped(cmd.Context(), args[0], number, cmd.OutOrStdout())
		},
	}
}
