package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands/anonymize"
	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
)

type anonymizeFlags struct {
	workload     *workloadFlags
	scenario     *scenarioFlags
	out, mapping string
}

func newAnonymize() *cobra.Command {
	f := &anonymizeFlags{}
	cmd := &cobra.Command{
		Use:   "anonymize TRACE... --out DIR",
		Short: "Replace every name in a trace, a cluster and a configuration, so that they can be shared",
		Long: `Anonymize replaces users, groups, queues, labels, hosts, and the ids, names, tags and stages of
applications, and drops every property that yarnsim does not read. Names keep their order, so the
copy gives the same run. Times, sizes and the shape of the queue tree are not hidden.`,
		Example: `  yarnsim anonymize trace.parquet --conf conf --cluster nodes.csv --out shared
  yarnsim anonymize trace.parquet --conf conf --out shared --mapping private.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.workload = addWorkloadFlags(cmd)
	f.scenario = addScenarioFlags(cmd, "scenario", "target", "seed", "until", "every-heartbeat", "check-invariants")
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "write trace.parquet, nodes.csv and conf/ to this `DIR`")
	cmd.Flags().StringVar(&f.mapping, "mapping", "", "also write each name and its pseudonym to this .csv `FILE`, outside --out; only you can read it")
	return cmd
}

func (f *anonymizeFlags) run(cmd *cobra.Command, paths []string) error {
	in, err := f.scenario.inputs()
	if err != nil {
		return err
	}
	if err := f.checkOutputs(); err != nil {
		return err
	}
	dir, err := outdir.Begin(f.out)
	if err != nil {
		return err
	}
	defer dir.Discard()
	if err := anonymize.CheckFolder(f.out, dir); err != nil {
		return err
	}
	opened, err := f.workload.open(paths)
	if err != nil {
		return err
	}
	printWarnings(cmd, opened.Warnings)
	resolved, err := in.Resolve(opened.Workload)
	if err != nil {
		return err
	}
	anonymous, err := anonymize.New(cmd.Context(), opened.Workload, &resolved.Scenario)
	if err != nil {
		return err
	}
	if err := anonymous.Write(dir); err != nil {
		return err
	}
	if f.mapping != "" {
		if err := anonymous.WriteMapping(f.mapping); err != nil {
			return err
		}
	}
	if err := dir.Commit(); err != nil {
		return err
	}
	run := append([]string{"yarnsim", "run"}, anonymous.RunArgs(f.out)...)
	if in.HadoopVersion != "" {
		run = append(run, "--hadoop-version", in.HadoopVersion)
	}
	stdout := cmd.OutOrStdout()
	for _, assumption := range resolved.Assumptions {
		fmt.Fprintf(stdout, "Assumed: %s\n", plain.Text(assumption))
	}
	if w := opened.Workload; w.MeasureFromMs > 0 || w.MeasureToMs > 0 {
		fmt.Fprintln(stdout, "The copy also holds the applications outside the window, since they take their room in a run.")
	}
	fmt.Fprintf(stdout, "Replaced %s and dropped %s that yarnsim does not read. Look the files over, and run them with:\n\n    %s\n",
		human.Plural(anonymous.Replaced(), "name"), human.Plural(anonymous.Dropped, "setting"), plain.Text(human.Command(run)))
	return nil
}

func (f *anonymizeFlags) checkOutputs() error {
	if f.out == "" {
		return usagef("--out is missing; name a folder for the copy")
	}
	if f.mapping == "" {
		return nil
	}
	if inside, err := filepath.Rel(input.RealPath(f.out), input.RealPath(f.mapping)); err == nil && filepath.IsLocal(inside) {
		return usagef("--mapping is inside --out, and would be shared with it; put it elsewhere")
	}
	if _, err := table.FormatOf(f.mapping); err != nil {
		return usageError{err}
	}
	return nil
}
