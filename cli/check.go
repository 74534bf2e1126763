package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/commands/check"
)

type checkFlags struct {
	scenario *scenarioFlags
	options  check.Options
	format   *formatFlags
	strict   bool
}

func newCheck() *cobra.Command {
	f := &checkFlags{}
	cmd := &cobra.Command{
		Use:   "check --conf DIR",
		Short: "Say whether a configuration loads, and what each queue really gets",
		Long: `Check needs no trace. It refuses what the ResourceManager would refuse to start on, and warns of
what loads but cannot be meant, and of scheduling settings that yarnsim does not model. For each queue
it prints the guarantee, the maximum, the most that one user can hold, and how many
ApplicationMasters (AMs) can run. With --previous, it first prints what each queue gains and loses.`,
		Example: `  yarnsim check --conf /etc/hadoop/conf --nodes 200
  yarnsim check --conf proposed --previous /etc/hadoop/conf --strict --format markdown`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.scenario = addScenarioFlags(cmd, "events", "target", "seed", "until", "every-heartbeat", "check-invariants")
	set := cmd.Flags()
	set.Lookup("nodes").Usage = "how many equal nodes (default 10)"
	set.StringVar(&f.options.Previous, "previous", "", "the `DIR` that is in use now: say what each queue gains and loses, and apply the stricter rules of a refresh")
	set.Var(&f.options.AMMemory, "am-memory", "the size of the AMs that are counted (default: MapReduce's)")
	set.BoolVar(&f.strict, "strict", false, "give exit status 1 for a warning too")
	f.format = addFormatFlags(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, _ []string) error {
	in, err := f.scenario.inputs()
	if err != nil {
		return err
	}
	answer, err := commands.Check(in, f.options, f.strict)
	if err != nil {
		return err
	}
	// The warnings are in the JSON, but not on the page.
	if !f.format.isJSON() {
		printWarnings(cmd, answer.Warnings)
	}
	return f.format.print(answer)
}
