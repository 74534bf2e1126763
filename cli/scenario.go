package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/results"
	"yarnsim/schedulers"
)

// scenarioFlags are the flags that describe a run, which every command that simulates shares.
type scenarioFlags struct {
	set        *pflag.FlagSet // those that the command takes
	scenario   string
	properties []string
	targets    []string
}

// addScenarioFlags gives a command the shared flags, except those named.
func addScenarioFlags(cmd *cobra.Command, except ...string) *scenarioFlags {
	f := &scenarioFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	all := fixedSettings(&config.Inputs{})
	all.StringVar(&f.scenario, "scenario", "", "a YAML `FILE` with any of these settings; flags override it")
	all.StringArrayVarP(&f.properties, "define", "D", nil, "set a Hadoop or yarnsim.* property, as `KEY=VALUE`, over the files")
	all.StringArrayVar(&f.targets, "target", nil, "a `TARGET` such as 'root.etl: p95(start) < 60s'; a miss gives exit status 3")
	all.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(except, flag.Name) {
			f.set.AddFlag(flag)
		}
	})
	cmd.Flags().AddFlagSet(f.set)
	return f
}

// fixedSettings returns the flags that each set one field of in.
func fixedSettings(in *config.Inputs) *pflag.FlagSet {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.StringVar(&in.Scheduler, "scheduler", in.Scheduler, "the scheduler's `NAME`: "+schedulerChoices()+" (default: as in yarn-site.xml, else capacity)")
	set.StringVar(&in.Conf, "conf", in.Conf, "the `DIR` that holds Hadoop's XML, or one such file, or a cluster manager's export")
	set.StringVar(&in.HadoopVersion, "hadoop-version", in.HadoopVersion, "the `RELEASE` of Hadoop whose decisions to make (default: as the configuration or the trace says, else 3.4.1)")
	set.StringVar(&in.Cluster, "cluster", in.Cluster, "a `FILE` of nodes: a CSV of node,rack,memory_mb,vcores, the REST nodes answer, or an SLS or Rumen topology")
	set.Var(&in.Nodes, "nodes", "how many equal nodes, or to how many --cluster is scaled (default: enough for the trace)")
	set.Var(&in.NodeMemory, "node-memory", "the memory of each node (default: as in yarn-site.xml, else 64GiB)")
	set.Var(&in.NodeVCores, "node-vcores", "the vcores of each node (default: as in yarn-site.xml, else 16)")
	set.Var(&in.Racks, "racks", "how many racks the nodes are spread over (default 1)")
	set.StringVar(&in.Events, "events", in.Events, "a CSV `FILE` of time_ms,action,target")
	set.Var(&in.Seed, "seed", "the seed of everything random")
	set.Var(&in.Until, "until", "stop at this simulated time, such as 24h")
	set.BoolVar(&in.EveryHeartbeat, "every-heartbeat", in.EveryHeartbeat, "run idle heartbeats too: slower, with the same result")
	set.BoolVar(&in.CheckInvariants, "check-invariants", in.CheckInvariants, "recompute every total as the run goes, and fail if one is wrong")
	return set
}

func schedulerChoices() string {
	return strings.Join(schedulers.Names(), ", ") + ", exec:COMMAND or socket:PATH"
}

// afterKey matches what follows a key, which may be a secret.
var afterKey = regexp.MustCompile(`(?s)([^\w.-]).+`)

// inputs layers the settings: a flag over the environment (YARNSIM_NODE_MEMORY) over the scenario file.
func (f *scenarioFlags) inputs() (in config.Inputs, err error) {
	layers := viper.NewWithOptions(viper.EnvKeyReplacer(strings.NewReplacer("-", "_")))
	layers.SetEnvPrefix("yarnsim")
	layers.AutomaticEnv()
	if err := layers.BindPFlags(f.set); err != nil {
		return in, err
	}
	if f.scenario != "" {
		in, err = config.ReadScenario(f.scenario)
		if err != nil {
			return in, err
		}
	}
	if layers.IsSet("cluster") {
		in.NodeGroups, in.Nodes, in.NodeMemory, in.NodeVCores, in.Racks = nil, 0, 0, 0, 0
	}
	fields := fixedSettings(&in)
	fields.VisitAll(func(field *pflag.Flag) {
		if err == nil && f.set.Lookup(field.Name) != nil && layers.IsSet(field.Name) {
			err = f.setField(field, layers.GetString(field.Name))
		}
	})
	if err != nil {
		return in, err
	}
	in.AllowCommand = f.set.Changed("scheduler")
	in.Targets = append(in.Targets, f.targets...)
	for _, property := range f.properties {
		key, value, ok := strings.Cut(property, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" {
			return in, commands.Usagef("-D takes KEY=VALUE, not %q", afterKey.ReplaceAllString(property, "$1..."))
		}
		in = in.With(key, value)
	}
	in = in.WithoutSiteSecrets()
	f.forgetSecrets(in)
	if f.set.Lookup("target") != nil {
		if _, err := results.ParseTargets(in.Targets); err != nil { // before any work is done
			return in, commands.UsageError{Cause: err}
		}
	}
	return in, nil
}

// forgetSecrets hides in the flags what is hidden in the inputs, since outputs quote the command line.
func (f *scenarioFlags) forgetSecrets(in config.Inputs) {
	for i, property := range f.properties {
		if key, _, _ := strings.Cut(property, "="); in.Properties[strings.TrimSpace(key)] == secret.Hidden {
			f.properties[i] = key + "=" + secret.Hidden
		}
	}
}

// variableOf names the environment variable that stands in for a flag.
func variableOf(flag *pflag.Flag) string {
	return "YARNSIM_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

func (f *scenarioFlags) setField(field *pflag.Flag, text string) error {
	if err := field.Value.Set(text); err != nil { // a flag has been through this once, so it is the environment's
		return commands.Usagef("%s: %v", variableOf(field), err)
	}
	if !slices.Contains([]string{"nodes", "node-memory", "node-vcores", "racks"}, field.Name) {
		return nil
	}
	if field.Value.String() == "0" {
		return commands.Usagef("--%s must be at least 1", field.Name)
	}
	if f.set.Changed("cluster") && f.set.Changed(field.Name) && field.Name == "racks" {
		return commands.Usagef("--cluster lists the nodes, so it does not go with --%s", field.Name)
	}
	return nil
}
