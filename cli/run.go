package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"yarnsim"
	"yarnsim/internal/text/human"
	"yarnsim/reports"
	"yarnsim/results"
	"yarnsim/sim"
)

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [TRACE...]",
		Short: "Simulate a workload, and say how each queue fared and why work waited",
		Long: `Run replays a trace on a simulated cluster. With no trace it runs a built-in example.
What you leave out is assumed to suit the trace, and the summary says what that was.`,
		Example: `  yarnsim run
  yarnsim run trace.parquet --conf /etc/hadoop/conf --nodes 200 --out today
  yarnsim run trace.parquet --conf conf --target 'root.etl: p95(start) < 60s' --format markdown`,
	}
	scenarioFlags, workloadFlags, format := addScenarioFlags(cmd), addWorkloadFlags(cmd), addFormatFlags(cmd)
	out := cmd.Flags().StringP("out", "o", "", "write the tables, summary.json and report.html to this `DIR`")
	tables, log := addTablesFlag(cmd), addLogFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := scenarioFlags.inputs()
		if err != nil {
			return err
		}
		trace, err := workloadFlags.open(args)
		if err != nil {
			return err
		}
		scenario, err := in.Resolve(trace.Workload)
		if err != nil {
			return err
		}
		options := yarnsim.Options{
			Out: *out, Tables: tables.String(), Report: reportInSpentMemory,
			Inputs: provenance(cmd, args, trace.Spec, in), Warnings: trace.Warnings,
		}
		progress := newBar(cmd)
		options.Hooks.Progress = func(now sim.Time, ended int) {
			progress.show(float64(ended)/float64(len(trace.Workload.Apps)), "%s simulated", human.Duration(now))
		}
		var result *results.Result
		err = log.around(trace.Workload, &options.Hooks, func() (err error) {
			result, err = yarnsim.Run(cmd.Context(), scenario, trace.Workload, options)
			return err
		})
		progress.clear()
		if err != nil {
			return err
		}
		summary := &result.Summary
		format.warn(summary.Warnings)
		if err := format.print(withFirstFailure(reports.Summary(summary), result), summary); err != nil {
			return err
		}
		if !summary.TargetsMet() {
			return errMissed
		}
		return nil
	}
	return cmd
}

// withFirstFailure adds a cause, which the summary does not hold. Without --out it is the only place to learn one.
func withFirstFailure(answer *reports.Page, result *results.Result) *reports.Page {
	failed := result.Select(func(a *results.App) bool { return a.State == results.Failed })
	if len(failed) > 0 {
		answer.Heading("What failed")
		answer.List(failed[0].ID + ": " + failed[0].Diagnostics)
	}
	if len(failed) > 1 {
		answer.Textf("And %s more, which 'yarnsim explain' finds in the folder of --out.", human.Count(len(failed)-1))
	}
	return answer
}

// reportInSpentMemory first collects the simulation, which is over. That costs less than the system takes to hand out fresh memory.
func reportInSpentMemory(result *results.Result) ([]byte, error) {
	runtime.GC()
	return reports.HTML(result)
}
