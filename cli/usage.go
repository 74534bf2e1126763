package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/rightsize"
	"yarnsim/results"
)

func newUsage() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage [RESULT | TRACE...]",
		Short: "Say who held, used and paid for what, and try smaller containers",
		Long: `Usage makes the bill of a result folder, or of a trace, which it runs first. It sets the memory and
CPU that were held against what was used, and its groups add up to the cluster's cost.

With --try it proposes a size for each recurring job from its peaks, replays them all, and gives
the settings for each user, the nodes or money saved, and the waits gained.`,
		Example: `  yarnsim usage today --by user --idle guarantee --out bill.csv
  yarnsim usage trace.parquet --conf conf --cluster nodes.csv --by tag=userid --only user=hive
  yarnsim usage today --try --only 'name=notebook_*'`,
	}
	flags := addSetupFlags(cmd, "write to this `PATH`: a file that ends in .csv or .html, or a folder with both and answer.json")
	flags.seeds = 1
	addSeedsFlag(cmd, &flags.seeds)
	format := addFormatFlags(cmd)
	by := cmd.Flags().String("by", "queue", "the `GROUPS` of the bill: queue, user, name, or tag=KEY")
	idle := choice{words: []string{string(results.IdleApart), string(results.IdleByUse), string(results.IdleByGuarantee)}}
	cmd.Flags().Var(&idle, "idle", "list idle capacity apart, or share it out by use or by the queues' guarantees")
	only := cmd.Flags().String("only", "", "list or resize only the applications in this `SCOPE`, such as user=hive or 'name=etl_*'")
	try := cmd.Flags().Bool("try", false, "propose smaller containers for recurring jobs, and replay them")
	headroom := factor(0.2)
	cmd.Flags().Var(&headroom, "headroom", "with --try, the room to leave above a job's highest peak, such as 20%")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkUsageFlags(cmd, *try, slices.ContainsFunc(args, commands.IsResult)); err != nil {
			return err
		}
		if !(headroom >= 0 && headroom <= mostHeadroom) {
			return commands.Usagef("--headroom is a share of the peak from 0 to %d%%; write it as 20%% or 0.2", 100*mostHeadroom)
		}
		grouping, err := results.ParseGrouping(*by)
		if err != nil {
			return commands.UsageError{Cause: err}
		}
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		if *try {
			return format.answer(commands.RightSize(cmd.Context(), setup, rightsize.Question{Headroom: float64(headroom), Only: *only}, newWatcher(cmd)))
		}
		billing := results.Billing{By: grouping, Idle: results.IdlePolicy(idle.String()), Only: *only}
		return format.answer(commands.Usage(cmd.Context(), setup, billing, newWatcher(cmd)))
	}
	return cmd
}

// mostHeadroom is low enough to catch a percentage without its sign.
const mostHeadroom = 4

// checkUsageFlags refuses a flag that would change nothing.
func checkUsageFlags(cmd *cobra.Command, try, isResult bool) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "format", "json", "out", "only", "try":
		case "by", "idle":
			if try {
				err = commands.Usagef("--%s is for the bill, and does not go with --try", flag.Name)
			}
		case "headroom", "seeds", "target":
			if !try {
				err = commands.Usagef("--%s goes with --try", flag.Name)
			}
		default:
			if isResult {
				err = commands.Usagef("--%s describes a run, and this result has been run already; name its trace instead", flag.Name)
			}
		}
	})
	return err
}
