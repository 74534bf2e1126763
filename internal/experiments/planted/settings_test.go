package planted

import (
	"cmp"
	"regexp"
	"slices"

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
	regexp.MustCompile(`^yarnsim\.(disk|logs|hdfs)\.|token|keytab|authentication|proxy-user|system-credentials|port-range$|commit-window$`),
	regexp.MustCompile(`log-?aggregation|nodemanager\.(localizer|delete|log)\.|disk-health-checker\.(disk|m..)-`),
	// The shape of the queue tree.
	regexp.MustCompile(`<queue>\.queues$`),
	// The choice of scheduler, and the policies that are not Hadoop's.
	regexp.MustCompile(`scheduler\.class$|allocation\.file$|^yarnsim\.(policy|packing|exec)\.`),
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
	if !entry.IsModelled() {
		return false
	}
	return !slices.ContainsFunc(leftOut, func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(entry.Pattern)
	})
}
