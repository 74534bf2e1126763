package cli

import (
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/experiments"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [TRACE... | RESULT...]",
		Short: "Run schedulers, configurations or releases side by side, and say who gains and who loses",
		Long: `Compare runs a trace under Hadoop's schedulers, or under those named, or under several
configurations or releases of Hadoop. Given result folders, it compares those. The first is the
one to beat, so only the others fail the command when they miss a --target.

With --what-if and nothing else to compare, it sets the trace as it is against the changed one.
Several traces run together as one workload, unless you add --each-trace.

Between two releases, it reruns the trace to find the behaviours that are the reason.
A scheduler that has no queue file gets the nearest equivalent of the one that has.`,
		Example: `  yarnsim compare trace.parquet --nodes 200 --seeds 5 --out comparison
  yarnsim compare trace.parquet --conf conf --conf proposed --no-worse-than 10% --format markdown
  yarnsim compare trace.parquet --conf conf --nodes 200 --what-if 'name=backfill: drop'
  yarnsim compare trace.parquet --conf conf --hadoop-version 3.1 --hadoop-version 3.4
  yarnsim compare trace.parquet --nodes 200 --federation -D yarnsim.federation.subclusters=4
  yarnsim compare monday.parquet tuesday.parquet friday.parquet --each-trace --nodes 200
  yarnsim compare before after`,
	}
	flags := addExperimentFlags(cmd, 1, "write report.html, comparison.json and each result to this `DIR`", "scheduler", "conf")
	flags.addDaysFlags()
	format := addFormatFlags(cmd)
	schedulers := cmd.Flags().StringArray("scheduler", nil, "a scheduler's `NAME`: "+schedulerChoices()+"; repeatable (default: Hadoop's three and any that this program adds, or with several --conf the one that each names)")
	confs := cmd.Flags().StringArray("conf", nil, "a `DIR` that holds Hadoop's XML; repeatable")
	federation := cmd.Flags().Bool("federation", false, "set the nodes as one cluster against the same nodes in their sub-clusters")
	worse := cmd.Flags().String("no-worse-than", "", "give exit status 3 if a queue gets slower by more than this `PERCENT` beyond chance, such as 10%; it makes 5 the default of --seeds")
	eachTrace := cmd.Flags().Bool("each-trace", false, "run each TRACE on its own, and pair the scenarios trace by trace")
	allowReleases(cmd, "a `RELEASE` of Hadoop; repeatable (default: as the configuration or the trace says, else 3.4.1)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		noWorseThan, err := parseWorse(*worse, cmd.Flags().Changed("no-worse-than"))
		if err != nil {
			return err
		}
		if *eachTrace && (cmd.Flags().Changed("seeds") || cmd.Flags().Changed("days")) {
			return commands.Usagef("--each-trace pairs the scenarios by trace, so it takes neither --seeds nor --days; give more traces")
		}
		if noWorseThan != nil && !cmd.Flags().Changed("seeds") {
			flags.seeds = gateSeeds
		}
		if slices.ContainsFunc(args, commands.IsResult) {
			if err := refuseRunFlags(cmd, "format", "json", "out", "target", "no-worse-than"); err != nil {
				return err
			}
			return format.answer(commands.CompareResults(cmd.Context(), args, flags.scenario.targets, noWorseThan, flags.out, newWatcher(cmd)))
		}
		*schedulers = splitSchedulers(*schedulers)
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		setup.EachTrace = *eachTrace
		contest := experiments.Contest{Schedulers: *schedulers, Confs: *confs, Federation: *federation, NoWorseThan: noWorseThan}
		contest.Releases = takeReleases(&setup)
		return format.answer(commands.Compare(cmd.Context(), setup, contest, newWatcher(cmd)))
	}
	return cmd
}

// gateSeeds are enough to tell chance, without which a gate would fail at random.
const gateSeeds = 5

// parseWorse reads the value of --no-worse-than, and returns nil if that is not given.
func parseWorse(text string, given bool) (*float64, error) {
	if !given {
		return nil, nil
	}
	percent, isPercent, err := parseNumber(text)
	if err != nil || !isPercent || !(percent >= 0 && percent <= 10_000) {
		return nil, commands.Usagef("--no-worse-than takes a percentage with its sign, such as 10%%")
	}
	return new(percent / 100), nil
}

// splitSchedulers also takes "fair,capacity". A command keeps its commas.
func splitSchedulers(values []string) (names []string) {
	for _, value := range values {
		if config.IsCommand(value) {
			names = append(names, value)
		} else {
			names = append(names, strings.Split(value, ",")...)
		}
	}
	return names
}

// refuseRunFlags refuses all flags but those named, for a command that is given results.
func refuseRunFlags(cmd *cobra.Command, allowed ...string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(allowed, flag.Name) {
			err = commands.Usagef("--%s describes a run, and these results have been run already", flag.Name)
		}
	})
	return err
}
