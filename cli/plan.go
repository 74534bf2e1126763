package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/plan"
)

func newPlan() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [TRACE...] --target TARGET",
		Short: "Find the fewest nodes that meet the targets",
		Long: `Plan searches for the smallest cluster that meets every target, and confirms it and its
neighbours under several seeds. A list of nodes keeps its mix as it grows and shrinks.
Where no size helps, it says what is in the way, and the exit status is 3.`,
		Example: `  yarnsim plan trace.parquet --conf conf --target 'p95(start) < 60s' --out plan
  yarnsim plan trace.parquet --target 'max(lateness) < 0s' --shapes prices.csv --racks 4 --survive rack
  yarnsim plan trace.parquet --conf conf --target 'name=billing: max(finish) < 06:00 on 95% of days'
  yarnsim plan trace.parquet --cluster nodes.csv --target 'p95(start) < 60s' --growth-rate 4%`,
	}
	flags := addExperimentFlags(cmd, commands.SearchSeeds, "write the runs table and report.html to this `DIR`")
	flags.addDaysFlags()
	format := addFormatFlags(cmd)
	var q plan.Question
	cmd.Flags().StringVar(&q.Shapes, "shapes", "", "choose the cheapest kind of node from this CSV `FILE` of node,memory_mb,vcores,cost_per_hour")
	survive := cmd.Flags().String("survive", "", "meet the targets with this `LOSS`: a number of nodes, or 'rack'")
	cmd.Flags().BoolVar(&q.Growth, "growth", false, "also find the load at which today's cluster first misses; and with 3 weeks of history, the month, by each queue's own trend")
	rate := cmd.Flags().String("growth-rate", "", "as --growth, and the month at this monthly `PERCENT`, such as 4%")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(setLoss(&q, *survive), setGrowthRate(&q, *rate)); err != nil {
			return err
		}
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		return format.answer(commands.Plan(cmd.Context(), setup, q, newWatcher(cmd)))
	}
	return cmd
}

const maxLost = 10_000

// setLoss reads the value of --survive.
func setLoss(q *plan.Question, text string) error {
	q.LoseRack = strings.EqualFold(text, "rack")
	if text == "" || q.LoseRack {
		return nil
	}
	nodes, err := strconv.Atoi(text)
	if err != nil || nodes < 0 || nodes > maxLost {
		return commands.Usagef("--survive takes a number of nodes up to %d, or 'rack'", maxLost)
	}
	q.LoseNodes = nodes
	return nil
}

// setGrowthRate reads the value of --growth-rate.
func setGrowthRate(q *plan.Question, text string) error {
	if text == "" {
		return nil
	}
	percent, isPercent, err := parseNumber(text)
	if err != nil || !isPercent || !(percent >= 0.01 && percent <= 1000) {
		return commands.Usagef("--growth-rate takes a percentage a month with its sign, such as 4%%")
	}
	q.Growth = true
	q.MonthlyRate = percent / 100
	return nil
}
