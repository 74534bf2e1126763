package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

// setupFlags make a commands.Setup, which every command that simulates takes.
type setupFlags struct {
	cmd       *cobra.Command
	scenario  *scenarioFlags
	workload  *workloadFlags
	out       string
	tables    choice
	seeds     seedCount
	days, day seedCount
}

// addSetupFlags gives a command --out, the workload's flags, and the scenario's except those named.
func addSetupFlags(cmd *cobra.Command, outUsage string, except ...string) *setupFlags {
	f := &setupFlags{
		cmd:      cmd,
		scenario: addScenarioFlags(cmd, except...),
		workload: addWorkloadFlags(cmd),
		tables:   choice{words: []string{"parquet", "csv"}},
	}
	cmd.Flags().StringVarP(&f.out, "out", "o", "", outUsage)
	return f
}

func (f *setupFlags) addTablesFlag() {
	f.cmd.Flags().Var(&f.tables, "tables", "the format of the tables in --out")
}

// addDaysFlags comes after any --seeds.
func (f *setupFlags) addDaysFlags() {
	set := f.cmd.Flags()
	set.Var(&f.days, "days", "run on so many plausible days, drawn from the trace (default: none, or enough for a target with 'on 95% of days')")
	if set.Lookup("seeds") != nil { // each day has a seed of its own
		f.cmd.MarkFlagsMutuallyExclusive("days", "seeds")
	}
}

// addDayFlag comes after addDaysFlags.
func (f *setupFlags) addDayFlag() {
	f.cmd.Flags().Var(&f.day, "day", "run the drawn day with this number alone, to keep or explain it")
	f.cmd.MarkFlagsMutuallyExclusive("days", "day")
}

// addExperimentFlags is addSetupFlags for a command of many runs, which also takes --tables and --seeds.
func addExperimentFlags(cmd *cobra.Command, seeds seedCount, outUsage string, except ...string) *setupFlags {
	f := addSetupFlags(cmd, outUsage, except...)
	f.addTablesFlag()
	f.seeds = seeds
	addSeedsFlag(cmd, &f.seeds)
	return f
}

func (f *setupFlags) setup(paths []string) (commands.Setup, error) {
	in, err := f.scenario.inputs() // which hides the secrets that the command line would show
	if err != nil {
		return commands.Setup{}, err
	}
	if err := f.workload.check(); err != nil {
		return commands.Setup{}, err
	}
	trace := f.workload.trace(paths)
	trace.Day = int(f.day)
	return commands.Setup{
		Trace: trace, Inputs: in, Command: commandLine(f.cmd, paths),
		Seeds: int(f.seeds), Days: int(f.days), Out: f.out, Tables: f.tables.String(),
	}, nil
}
