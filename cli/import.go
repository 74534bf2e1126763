package cli

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
	"yarnsim/traces"
	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
	"yarnsim/traces/shape"
)

type importFlags struct {
	importer        *importer.Importer
	out, clusterOut string
	inferWorkflows  bool
	file            *outdir.File
}

func newImport() *cobra.Command {
	f := &importFlags{importer: formats.NewImporter()}
	cmd := &cobra.Command{
		Use:   "import PATH... -o TRACE",
		Short: "Turn a cluster's history, or another tool's workload, into a trace",
		Long: `Import reads files and folders, tells their formats by their content, and opens gzip, zstd and zip.
Sources join by application id. It says what was measured and what had to be estimated.
A PATH may also be a ResourceManager's address, whose applications, nodes and queues it then reads.

From clusters:  ResourceManager REST apps (JSON, XML), ResourceManager logs, MapReduce job
                history (.jhist with _conf.xml), Spark event logs, Tez history
From elsewhere: SWIM, SLS, SYNTH, Rumen, DynoYARN, SWF, Alibaba 2017 and 2018, the Workflow
                Trace Archive, OpenDC, and yarnsim's own traces`,
		Example: `  yarnsim import apps.json history/done spark-logs -o trace.parquet
  yarnsim import hadoop-yarn-resourcemanager.log* -o trace.csv --skip-damaged
  yarnsim import http://rm:8088 -o trace.parquet`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	set := cmd.Flags()
	set.StringVarP(&f.out, "out", "o", "", "write the trace to this `FILE`, .parquet or .csv; without it, only say what would be imported")
	set.StringVar(&f.clusterOut, "cluster-out", "", "write a ResourceManager's nodes and settings to this `DIR` (default: beside the trace, as NAME-cluster)")
	set.BoolVar(&f.inferWorkflows, "infer-workflows", false, "chain each user's back-to-back applications, so that a late one delays the next")
	set.BoolVar(&f.importer.SkipDamaged, "skip-damaged", false, skipDamagedHelp)
	set.BoolVar(&f.importer.Strict, "strict", false, "stop also at a file that is no history")
	cmd.MarkFlagsMutuallyExclusive("skip-damaged", "strict")
	set.Var((*config.Megabytes)(&f.importer.MaxUnpackedMB), "max-unpacked", "the most that one compressed file may unpack to")
	set.AddGoFlagSet(f.importer.Options)
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, args []string) error {
	if f.out != "" {
		var err error
		if f.file, err = beginTrace(f.out, args); err != nil {
			return err
		}
		defer f.file.Discard()
	}
	paths := slices.DeleteFunc(slices.Clone(args), livecluster.IsAddress)
	if at := slices.IndexFunc(paths, lacksScheme); at >= 0 {
		return fmt.Errorf("%s: there is no such file; for a ResourceManager, write http://%[1]s", paths[at])
	}
	var replies []importer.Reply
	var live *livecluster.Snapshot
	switch addresses := len(args) - len(paths); {
	case addresses > 1:
		return usagef("name one ResourceManager at a time")
	case addresses == 0 && f.clusterOut != "":
		return usagef("--cluster-out needs the address of a ResourceManager, such as http://rm:8088")
	case addresses == 1:
		var err error
		if live, err = livecluster.Fetch(cmd.Context(), args[slices.IndexFunc(args, livecluster.IsAddress)]); err != nil {
			return err
		}
		replies = append(replies, live.Apps)
		printWarnings(cmd, live.Warnings)
	}

	progress := newBar(cmd)
	f.importer.Progress, f.importer.Exclude = progress.reading, f.out
	result, err := f.importer.Import(cmd.Context(), paths, replies...)
	progress.clear()
	if err != nil {
		return err
	}
	printWarnings(cmd, result.Messages())
	stdout := cmd.OutOrStdout()
	if err := result.WriteSummary(stdout); err != nil {
		return err
	}
	workload := result.Workload
	if f.inferWorkflows {
		var chains, links int
		workload, chains, links = shape.InferWorkflows(workload)
		fmt.Fprintf(stdout, "\nInferred %s with %s from users' back-to-back applications; check the after_apps column.\n",
			human.Plural(chains, "chain"), human.Plural(links, "link"))
	}
	fmt.Fprintln(stdout)
	return f.write(stdout, workload, live)
}

// lacksScheme reports whether a path is no file, and looks like host:port.
func lacksScheme(path string) bool {
	_, port, notAddress := net.SplitHostPort(path)
	_, notPort := strconv.Atoi(port)
	_, notFile := os.Stat(path)
	return notAddress == nil && notPort == nil && notFile != nil
}

func (f *importFlags) write(stdout io.Writer, workload *traces.Workload, live *livecluster.Snapshot) error {
	dir := f.clusterOut
	if f.out == "" {
		fmt.Fprintln(stdout, "No trace was written; add -o trace.parquet.")
	} else {
		if err := f.file.Commit(workload.WriteFile); err != nil {
			return err
		}
		fmt.Fprintf(stdout, "Wrote %s.\n", plain.Text(f.out))
		dir = cmp.Or(dir, strings.TrimSuffix(f.out, filepath.Ext(f.out))+"-cluster")
	}
	if live == nil || dir == "" {
		return nil
	}
	if err := live.Save(dir); err != nil {
		return err
	}
	replay := human.Command([]string{"yarnsim", "run", cmp.Or(f.out, "TRACE"), "--scenario", filepath.Join(dir, livecluster.ScenarioFile)})
	fmt.Fprintf(stdout, "Wrote %s to %s. To replay:\n  %s\n", live.Content(), plain.Text(dir), plain.Text(replay))
	return nil
}
