package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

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
  yarnsim plan trace.parquet --cluster nodes.csv --target 'p95(start) < 60s' --growth-rate 4%`,
	}
	f := addExperimentFlags(cmd, 3, "write the runs table and report.html to this `DIR`")
	var q plan.Question
	cmd.Flags().StringVar(&q.Shapes, "shapes", "", "choose the cheapest kind of node from this CSV `FILE` of node,memory_mb,vcores,cost_per_hour")
	survive := cmd.Flags().String("survive", "", "meet the targets with this `LOSS`: a number of nodes, or 'rack'")
	cmd.Flags().BoolVar(&q.Growth, "growth", false, "also find the load at which today's cluster first misses")
	rate := cmd.Flags().String("growth-rate", "", "as --growth, and the month at this monthly `PERCENT`, such as 4%")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.LoseRack = strings.EqualFold(*survive, "rack"); *survive != "" && !q.LoseRack {
			if q.LoseNodes, err = strconv.Atoi(*survive); err != nil || q.LoseNodes < 0 || q.LoseNodes > maxLost {
				return usagef("--survive takes a number of nodes up to %d, or 'rack'", maxLost)
			}
		}
		if *rate != "" {
			percent, isPercent, err := parseNumber(*rate)
			if err != nil || !isPercent || !(percent >= 0.01 && percent <= 1000) {
				return usagef("--growth-rate takes a percentage a month with its sign, such as 4%%")
			}
			q.Growth, q.MonthlyRate = true, percent/100
		}
		if q.Setup, err = f.open(args, needsTarget); err != nil {
			return err
		}
		progress := newBar(cmd)
		q.Progress = progress.search
		answer, err := q.Plan(cmd.Context())
		if progress.clear(); err != nil {
			return err
		}
		return f.answer(answer.Page(), answer, answer.Warnings, answer.Nodes != nil)
	}
	return cmd
}

const maxLost = 10_000
