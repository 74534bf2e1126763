package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
	"yarnsim/traces/generate"
)

type generateFlags struct {
	generate.Options
	workload *workloadFlags
	like     []string
	out      string

	cpuShare, estimates, deadlines factor
}

// modelFlags describe a made-up workload, so they have no meaning beside --like.
var modelFlags = []string{"nodes", "node-memory", "utilisation", "containers", "mix", "queues", "users", "tail", "arrivals", "daily-swing", "peak",
	"cpu-share", "shuffle", "memory-use", "estimates", "deadlines"}

func newGenerate() *cobra.Command {
	f := &generateFlags{Options: generate.Defaults()}
	cmd := &cobra.Command{
		Use:   "generate -o TRACE",
		Short: "Make a synthetic trace, from a model or like another trace",
		Long: `Generate draws applications of heavy-tailed size from a mix of frameworks, with a daily cycle of
arrivals, and gives their tasks the length that loads --nodes to --utilisation.
With --like it resamples a trace of yours instead, and keeps that trace's daily shape.`,
		Example: `  yarnsim generate --nodes 200 --mix mapreduce=1,spark=3 -o day.parquet
  yarnsim generate --cpu-share 80% --shuffle 256MiB --memory-use 60% -o busy.parquet
  yarnsim generate --mix gang=1 --estimates 3 --deadlines 5 -o gangs.parquet
  yarnsim generate --like trace.parquet --duration 7d --load 1.2 -o week.parquet`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "utilization", "utilisation", 1)) // Hadoop's spelling works too
	})
	set.StringVarP(&f.out, "out", "o", "", "write the trace to this `FILE`, .parquet or .csv")
	set.StringArrayVar(&f.like, "like", nil, "resample this `TRACE`")
	set.Var((*config.Span)(&f.DurationMs), "duration", "how long applications arrive for")
	set.Uint64Var(&f.Seed, "seed", f.Seed, "the seed of everything random")
	set.Var((*config.Count)(&f.Nodes), "nodes", "the size of the cluster to load")
	set.Var((*config.Megabytes)(&f.NodeMemoryMB), "node-memory", "the memory of each node")
	set.Var((*factor)(&f.Utilisation), "utilisation", "the mean `SHARE` of its memory that is asked for")
	set.Var((*config.Count)(&f.Containers), "containers", "how many containers in all (default: 4,300 a node and day)")
	set.StringToIntVar(&f.Mix, "mix", f.Mix, "the `WEIGHTS` of mapreduce, spark, generic, tez, service and gang")
	set.Var((*config.Count)(&f.Queues), "queues", "how many queues")
	set.Var((*config.Count)(&f.Users), "users", "how many users")
	set.Float64Var(&f.Tail, "tail", f.Tail, "the `SIGMA` of the log-normal sizes of applications; 0 makes them equal")
	set.StringVar(&f.Arrivals, "arrivals", f.Arrivals, "the `PROCESS`: poisson, bursty or even")
	set.Var((*factor)(&f.DailySwing), "daily-swing", "the `SHARE` by which arrivals rise at the peak and fall 12 hours later")
	set.Var((*config.Span)(&f.PeakMs), "peak", "the time of day of the peak")
	set.Var(&f.cpuShare, "cpu-share", "add cpu_ms: the mean `SHARE` of a task's time in which it computes")
	set.Var((*config.Megabytes)(&f.ShuffleMB), "shuffle", "add shuffle_mb: the mean that a task of a later stage fetches")
	set.Var((*factor)(&f.MemoryUse), "memory-use", "add peak_memory_mb: the mean `SHARE` of its memory that a task uses")
	set.Var(&f.estimates, "estimates", "add estimate_ms: the critical path times a random factor from 1 to this `FACTOR`")
	set.Var(&f.deadlines, "deadlines", "add deadline_ms: after submission, the critical path times a random factor from 1 to this `FACTOR`")
	for name, text := range map[string]string{"duration": "24h", "peak": "14h", "node-memory": "64GiB", "mix": "mapreduce=5,spark=3,generic=2"} {
		set.Lookup(name).DefValue = text
	}
	f.workload = addWorkloadFlags(cmd)
	for _, name := range modelFlags {
		cmd.MarkFlagsMutuallyExclusive("like", name)
	}
	return cmd
}

func (f *generateFlags) run(cmd *cobra.Command, _ []string) error {
	if len(f.like) > 0 {
		if err := f.workload.check(); err != nil {
			return err
		}
	}
	given := func(name string, value factor) *float64 { // 0 is not the same as none
		if !cmd.Flags().Changed(name) {
			return nil
		}
		return new(float64(value))
	}
	f.CPUShare, f.Estimates, f.Deadlines = given("cpu-share", f.cpuShare), given("estimates", f.estimates), given("deadlines", f.deadlines)
	generated, err := commands.Generate(cmd.Context(), f.Options, f.workload.trace(f.like), f.out, newWatcher(cmd))
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s with %s.\n",
		plain.Text(f.out), human.Plural(generated.Apps, "application"), human.Plural(generated.Tasks, "task"))
	return nil
}
