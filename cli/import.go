package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/plain"
	"yarnsim/internal/table"
	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
)

func init() { commands = append(commands, importCommand) }

type importFlags struct {
	importer *importer.Importer
	out      string
}

func importCommand() *cobra.Command {
	f := &importFlags{importer: formats.NewImporter()}
	cmd := &cobra.Command{
		Use:   "import PATH... -o TRACE",
		Short: "Turn a cluster's history, or another tool's workload, into a trace",
		Long: `Import reads files and folders, tells their formats by their content, and opens gzip, zstd and zip.
Sources join by application id. It says what was measured and what had to be estimated.

From clusters:  ResourceManager REST apps (JSON, XML), ResourceManager logs, MapReduce job
                history (.jhist with _conf.xml), Spark event logs, Tez history
From elsewhere: SWIM, SLS, SYNTH, Rumen, DynoYARN, SWF, Alibaba 2017 and 2018, the Workflow
                Trace Archive, OpenDC, and yarnsim's own traces`,
		Example: `  yarnsim import apps.json history/done spark-logs -o trace.parquet
  yarnsim import hadoop-yarn-resourcemanager.log* -o trace.csv --strict`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	set := cmd.Flags()
	set.StringVarP(&f.out, "out", "o", "", "write the trace to this `FILE`, .parquet or .csv; without it, only say what would be imported")
	set.BoolVar(&f.importer.Strict, "strict", false, "stop at a file that cannot be read, instead of skipping it")
	set.Var((*config.Megabytes)(&f.importer.MaxUnpackedMB), "max-unpacked", "the most that one compressed file may unpack to")
	set.AddGoFlagSet(f.importer.Options)
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.checkOut(paths); err != nil {
		return err
	}
	progress, done := readingProgress(cmd)
	f.importer.Progress, f.importer.Exclude = progress, f.out
	result, err := f.importer.Import(cmd.Context(), paths)
	done()
	if err != nil {
		return err
	}
	for _, message := range result.Messages() {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", plain.Text(message))
	}
	stdout := cmd.OutOrStdout()
	if err := result.WriteSummary(stdout); err != nil {
		return err
	}
	if f.out == "" {
		fmt.Fprintln(stdout, "\nNothing was written; add -o trace.parquet.")
		return nil
	}
	if err := result.Workload.WriteFile(f.out); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "\nWrote %s.\n", plain.Text(f.out))
	return nil
}

// checkOut refuses a wrong --out before the long part begins.
func (f *importFlags) checkOut(paths []string) error {
	if f.out == "" {
		return nil
	}
	if _, err := table.FormatOf(f.out); err != nil {
		return usageError{err}
	}
	out, err := os.Stat(f.out)
	isOut := func(path string) bool {
		in, err := os.Stat(path)
		return err == nil && os.SameFile(in, out)
	}
	if err == nil && slices.ContainsFunc(paths, isOut) {
		return usagef("%s is both read and written; give --out another name", f.out)
	}
	return nil
}
