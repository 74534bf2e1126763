package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/web/page"
)

// experimentFlags are those that sweep, plan, tune and migrate share.
type experimentFlags struct {
	cmd      *cobra.Command
	scenario *scenarioFlags
	workload *workloadFlags
	format   *formatFlags
	tables   *choice
	seeds    *seedCount
	out      string
}

func addExperimentFlags(cmd *cobra.Command, seeds seedCount, outUsage string, except ...string) *experimentFlags {
	f := &experimentFlags{cmd: cmd, scenario: addScenarioFlags(cmd, except...), workload: addWorkloadFlags(cmd),
		format: addFormatFlags(cmd), tables: addTablesFlag(cmd), seeds: addSeedsFlag(cmd, seeds)}
	cmd.Flags().StringVarP(&f.out, "out", "o", "", outUsage)
	return f
}

// open reads the inputs. The checks come before the trace, which may take long.
func (f *experimentFlags) open(args []string, checks ...func(config.Inputs) error) (experiments.Setup, error) {
	in, err := f.scenario.inputs()
	for _, check := range checks {
		if err == nil {
			err = check(in)
		}
	}
	if err != nil {
		return experiments.Setup{}, err
	}
	trace, err := f.workload.open(args)
	if err != nil {
		return experiments.Setup{}, err
	}
	return experiments.Setup{Workload: trace.Workload, Warnings: trace.Warnings, Inputs: in, Seeds: int(*f.seeds),
		Out: f.out, Tables: f.tables.String(), Command: commandLine(f.cmd, args)}, nil
}

func (f *experimentFlags) answer(brief *page.Page, data any, warnings []string, met bool) error {
	f.format.warn(warnings)
	if err := f.format.print(brief, data); err != nil || met {
		return err
	}
	return errMissed
}
