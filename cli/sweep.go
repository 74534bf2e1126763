package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"yarnsim/internal/experiments/sweep"
	"yarnsim/internal/text/human"
)

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [TRACE...] --vary KEY=VALUES",
		Short: "Run a grid of settings, sizes and loads, and write one table of the runs",
		Long: `Sweep runs every combination of the values given. A key is any property, or one of scheduler,
conf, cluster, events, nodes, node-memory, node-vcores, racks and load.

After an interruption, the same command with the same --out goes on where it stopped. With
--target, the exit status is 3 if no combination meets every target.`,
		Example: `  yarnsim sweep trace.parquet --vary scheduler=capacity,fair --vary nodes=100..500:100 --seeds 5 --out grid
  yarnsim sweep trace.parquet --conf conf --vary 'root.etl maxResources=40%;81920 mb, 40 vcores' --out grid
  yarnsim sweep trace.parquet --vary load=1..3:0.1 --out grid --engine spark --spark-arg=--master=yarn`,
	}
	f := addExperimentFlags(cmd, 1, "write the runs table and report.html to this `DIR`")
	vary := cmd.Flags().StringArray("vary", nil, "`KEY=VALUES`, as a,b,c or as 100..500:100; repeatable")
	engine, spark := &choice{words: []string{"local", "spark"}}, &sweep.Spark{}
	cmd.Flags().Var(engine, "engine", "where to run: on this machine's cores, or as a Spark job")
	cmd.Flags().StringArrayVar(&spark.Args, "spark-arg", nil, "an `ARGUMENT` for spark-submit, such as --master=yarn; repeatable")
	cmd.Flags().StringVar(&spark.Binary, "spark-binary", "", "the yarnsim `FILE` for the executors, if their system is not this one's")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var s sweep.Sweep
		for _, text := range *vary {
			axis, err := sweep.ParseAxis(text)
			if s.Axes = append(s.Axes, axis); err != nil {
				return usagef("--vary %v", err)
			}
		}
		switch {
		case len(s.Axes) == 0:
			return usagef("--vary is missing; say what to vary, such as --vary nodes=100..500:100")
		case engine.String() == "spark":
			s.Spark = spark
		case len(spark.Args) > 0 || spark.Binary != "":
			return usagef("--spark-arg and --spark-binary go with --engine spark")
		}
		var err error
		if s.Setup, err = f.open(args); err != nil {
			return err
		}
		progress := newBar(cmd)
		s.Progress = progress.runs
		answer, err := s.Run(cmd.Context())
		if progress.clear(); err != nil {
			return err
		}
		if answer.Resumed > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Kept %s from the sweep that was interrupted.\n", human.Plural(answer.Resumed, "run"))
		}
		err = f.answer(answer.Page(), answer, answer.Warnings, answer.Met())
		if answer.Failed() > 0 && (err == nil || errors.Is(err, errMissed)) {
			return fmt.Errorf("%s of %s failed", human.Count(answer.Failed()), human.Plural(len(answer.Rows), "run"))
		}
		return err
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
				return usageError{err}
			}
			return sweep.RunShipped(cmd.Context(), args[0], number, cmd.OutOrStdout())
		},
	}
}
