package planted

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/catalog"
)

const (
	capacityPrefix   = "yarn.scheduler.capacity."
	autoscalerPrefix = "autoscaling."
)

// A setting is what may be planted.
type setting struct {
	catalog.Entry
	topic string
}

// leftOut matches the entries that are no operator's mistake to mend.
var leftOut = []*regexp.Regexp{
	// The hardware.
	regexp.MustCompile(`^yarn\.nodemanager\.resource(\.memory-mb|\.cpu-vcores|-type\.)|^yarn\.resource-types$|^yarnsim\.node\.`),
	// Measured latencies, and luck.
	regexp.MustCompile(`^yarnsim\.(localization|container|rm|task)\.|^yarnsim\.am\.(launch|heartbeat|finish|exit)-ms`),
	regexp.MustCompile(`^yarnsim\.mapreduce\.(.*-ms|.*-factor|lose-map-output)$`),
	regexp.MustCompile(`^yarnsim\.(spark\.(warm-up|first-request)|tez\.container-exit)-ms$`),
	// What the simulator is told about its inputs.
	regexp.MustCompile(`^yarnsim\.(conf\.lacks|default\.|recorded\.|node-labels\.ignored|spark\.version)`),
	// What counts only with tokens, ranges of ports, cached files or disks of a known size, which these clusters lack.
	regexp.MustCompile(`^yarnsim\.(disk|logs|hdfs)\.`),
	exactly("", "hadoop.security.authentication", "spark.kerberos.keytab"),
	exactly("dfs.namenode.delegation.token.", "renew-interval", "max-lifetime"),
	exactly("yarn.resourcemanager.", "proxy-user-privileges.enabled", "system-credentials.valid-time-remaining",
		"container-tokens.master-key-rolling-interval-secs", "nm-tokens.master-key-rolling-interval-secs", "am-rm-tokens.master-key-rolling-interval-secs"),
	exactly("yarn.app.mapreduce.am.", "job.client.port-range", "webapp.port-range"),
	exactly("tez.am.", "client.am.port-range", "task.am.port-range"),
	exactly("yarn.", "log-aggregation-enable", "log-aggregation.enable-local-cleanup"),
	exactly("yarn.nodemanager.", "localizer.fetch.thread-count", "localizer.cache.target-size-mb", "localizer.cache.cleanup.interval-ms",
		"delete.thread-count", "delete.debug-delay-sec", "log.retain-seconds", "logaggregation.threadpool-size-max",
		"log-aggregation.roll-monitoring-interval-seconds", "log-aggregation.roll-monitoring-interval-seconds.min"),
	exactly("yarn.nodemanager.disk-health-checker.", "disk-utilization-threshold.enabled", "max-disk-utilization-per-disk-percentage",
		"disk-utilization-watermark-low-per-disk-percentage", "disk-free-space-threshold.enabled", "min-free-space-per-disk-mb",
		"min-free-space-per-disk-watermark-high-mb"),
	// The shape of the queue tree.
	regexp.MustCompile(`<queue>\.queues$`),
	// The choice of scheduler, and the policies that are not Hadoop's.
	regexp.MustCompile(`scheduler\.class$|allocation\.file$|^yarnsim\.(policy|packing|exec)\.`),
}

// exactly matches these names and no others, so that a new setting is planted until somebody gives a reason against it.
func exactly(prefix string, names ...string) *regexp.Regexp {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(prefix + name)
	}
	return regexp.MustCompile("^(" + strings.Join(quoted, "|") + ")$")
}

func TestOnlyTheNamedSettingsAreLeftOut(t *testing.T) {
	for _, name := range []string{"yarn.new.token-limit", "yarn.new.keytab", "yarn.new.port-range", "yarn.nodemanager.localizer.new", "yarn.log-aggregation.new"} {
		if isLeftOut(name) {
			t.Errorf("%s would be left out, though nobody has given a reason", name)
		}
	}
	if !isLeftOut("spark.kerberos.keytab") {
		t.Error("spark.kerberos.keytab would be planted")
	}
}

// autoscalerKeys are those of a scenario's autoscaling, but for boot, which is the cloud's latency.
var autoscalerKeys = []catalog.Entry{
	{Pattern: autoscalerPrefix + "max"},
	{Pattern: autoscalerPrefix + "min"},
	{Pattern: autoscalerPrefix + "cooldown", Default: "2m"},
	{Pattern: autoscalerPrefix + "up_factor", Default: "1.0"},
	{Pattern: autoscalerPrefix + "down_factor", Default: "1.0"},
	{Pattern: autoscalerPrefix + "up_threshold", Default: "0"},
	{Pattern: autoscalerPrefix + "down_threshold", Default: "0"},
	{Pattern: autoscalerPrefix + "graceful_timeout", Default: "60m"},
	{Pattern: autoscalerPrefix + "wait_for_drain", Default: "true"},
}

func plantableSettings() (settings []setting) {
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			if isPlantable(entry) {
				settings = append(settings, setting{entry, topic.Title})
			}
		}
	}
	for _, entry := range autoscalerKeys {
		settings = append(settings, setting{entry, "Autoscaler"})
	}
	return settings
}

// settingsInOrderOf shuffles the settings by a lot that each draws for itself,
// so that a new entry in the catalogue changes the fault of few seeds.
func settingsInOrderOf(seed uint64) []setting {
	settings := plantableSettings()
	lots := map[string]uint64{}
	for _, s := range settings {
		lots[s.Pattern] = newDice(seed, "lot of "+s.Pattern).Uint64()
	}
	slices.SortFunc(settings, func(a, b setting) int { return cmp.Compare(lots[a.Pattern], lots[b.Pattern]) })
	return settings
}

func isPlantable(entry catalog.Entry) bool {
	return entry.IsModelled() && !isLeftOut(entry.Pattern)
}

func isLeftOut(name string) bool {
	return slices.ContainsFunc(leftOut, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}
