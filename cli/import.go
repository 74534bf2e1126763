package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
	"yarnsim/traces/formats"
)

func newImport() *cobra.Command {
	request := commands.ImportRequest{Importer: formats.NewImporter()}
	cmd := &cobra.Command{
		Use:   "import PATH... -o TRACE",
		Short: "Turn a cluster's history, or another tool's workload, into a trace",
		Long: `Import reads files and folders, tells their formats by their content, and opens gzip, zstd and zip.
Sources join by application id. It says what was measured and what had to be estimated.
A PATH may also be the address of a ResourceManager, of its standby, of Knox or of a Timeline Server.
From a ResourceManager, or from its saved replies, it also writes the nodes and queues.

From clusters:  ResourceManager REST apps (JSON, XML), ResourceManager logs, the Timeline
                Server's application history, Timeline Service v2, MapReduce job history
                (.jhist with _conf.xml), Spark event logs, Tez history (simple, protobuf,
                the Timeline Server's, or the AM's log as 'yarn logs' gives it)
From elsewhere: SWIM, SLS, SYNTH, Rumen, DynoYARN, SWF, Alibaba 2017 and 2018, the Workflow
                Trace Archive, OpenDC, and yarnsim's own traces`,
		Example: `  yarnsim import apps.json history/done spark-logs -o trace.parquet
  yarnsim import hadoop-yarn-resourcemanager.log* -o trace.csv --skip-damaged
  yarnsim import apps.json --airflow task_instances.csv -o trace.parquet
  yarnsim import http://rm:8088 -o trace.parquet
  yarnsim import --conf /etc/hadoop/conf --cacert ca.pem -o trace.parquet`,
		Args: func(cmd *cobra.Command, args []string) error {
			if request.Conf != "" {
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
	}
	set := cmd.Flags()
	set.StringVarP(&request.Out, "out", "o", "", "write the trace to this `FILE`, .parquet or .csv; without it, only say what would be imported")
	set.StringVar(&request.ClusterOut, "cluster-out", "", "write a ResourceManager's nodes and settings to this `DIR` (default: beside the trace, as NAME-cluster)")
	set.StringVar(&request.Airflow, "airflow", "", "link applications into workflows by this `FILE`, an export of Airflow's task instances")
	set.BoolVar(&request.InferWorkflows, "infer-workflows", false, "chain each user's back-to-back applications, so that a late one delays the next")
	set.BoolVar(&request.Importer.SkipDamaged, "skip-damaged", false, skipDamagedHelp)
	set.BoolVar(&request.Importer.Strict, "strict", false, "stop also at a file that is no history")
	cmd.MarkFlagsMutuallyExclusive("skip-damaged", "strict")
	set.Var((*config.Megabytes)(&request.Importer.MaxUnpackedMB), "max-unpacked", "the most that one compressed file may unpack to")
	set.AddGoFlagSet(request.Importer.Options)
	set.StringVar(&request.Conf, "conf", "", "also read the ResourceManagers that yarn-site.xml in this `DIR` names")
	addConnectionFlags(cmd, &request.Connection)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Sources = args
		imported, err := commands.Import(cmd.Context(), request, newWatcher(cmd))
		if imported == nil {
			return err
		}
		return cmp.Or(err, printImported(cmd.OutOrStdout(), request, imported))
	}
	return cmd
}

func printImported(out io.Writer, request commands.ImportRequest, imported *commands.Imported) error {
	if err := imported.Result.WriteSummary(out); err != nil {
		return err
	}
	if request.InferWorkflows {
		fmt.Fprintf(out, "\nInferred %s with %s from users' back-to-back applications; check the after_apps column.\n",
			human.Plural(imported.Chains, "chain"), human.Plural(imported.Links, "link"))
	}
	fmt.Fprintln(out)
	if request.Out == "" {
		fmt.Fprintln(out, "No trace was written; add -o trace.parquet.")
	}
	if imported.WroteTrace {
		fmt.Fprintf(out, "Wrote %s.\n", plain.Text(request.Out))
	}
	if cluster := imported.Cluster; cluster != nil {
		fmt.Fprintf(out, "Wrote %s to %s. To replay:\n  %s\n", cluster.Content, plain.Text(cluster.Dir), plain.Text(cluster.ReplayCommand))
	}
	return nil
}
