package advice

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
)

const (
	capacity     = capacityconf.Prefix
	inQueue      = capacity + "<queue>."
	inLabel      = inQueue + "accessible-node-labels.<label>."
	monitor      = "yarn.resourcemanager.scheduler.monitor."
	preemption   = "yarn.resourcemanager.monitor.capacity.preemption."
	balancing    = preemption + "preemption-to-balance-queue-after-satisfied."
	intraQueue   = preemption + "intra-queue-preemption."
	preempts     = monitor + "enable=true"
	nonExclusive = model.NonExclusiveLabelsKey
	// donations are the shares of a sibling's capacity that a queue may take.
	donations = "0.1 0.2 0.35 0.5 0.7 0.9"
)

var capacityRemedies = slices.Concat([]remedy{
	// Limits.
	{setting: inQueue + "maximum-capacity", calledBy: named, values: up, admits: true},
	{setting: inQueue + "user-limit-factor", calledBy: named, hintedAt: userLimit | amLimit, values: up, admits: true},
	{setting: inQueue + "minimum-user-limit-percent", calledBy: named, values: "10 20 25 35 50 75 100"},
	{setting: inQueue + "minimum-user-limit-percent", hintedAt: neighbour, values: "50 35 25 10"},
	{setting: inQueue + "user-settings.<user>.weight", hintedAt: userLimit, values: "x2 x3 x5 x10 x30"},
	{setting: inQueue + "maximum-am-resource-percent", calledBy: named, values: shares, admits: true},
	{setting: inQueue + "maximum-am-resource-percent", calledBy: masters, values: fewer, admits: true},
	{setting: inQueue + "max-parallel-apps", calledBy: named, values: up, admits: true},
	{setting: inQueue + "max-parallel-apps", hintedAt: masters, values: down, unset: "32 16 8 4 2"},
	{setting: capacity + "user.<user>.max-parallel-apps", calledBy: named, values: up, admits: true},
	{setting: capacity + "user.max-parallel-apps", calledBy: named, values: up, admits: true},
	{setting: capacity + "max-parallel-apps", calledBy: named, values: up, admits: true},
	{setting: capacity + "user-limit-factor", calledBy: named, values: up, admits: true},
	{setting: capacity + "minimum-user-limit-percent", calledBy: named, values: "10 20 25 35 50 75 100"},
	{setting: capacity + "maximum-am-resource-percent", calledBy: named, values: shares, admits: true},

	// Refusals.
	{setting: inQueue + "maximum-applications", calledBy: named, values: up, unset: "100 1000 10000"},
	{setting: capacity + "maximum-applications", calledBy: named, values: up},
	{setting: capacity + "global-queue-max-application", calledBy: named, values: up},
	{setting: inQueue + "maximum-allocation", calledBy: named, values: up},
	{setting: inQueue + "maximum-allocation-mb", calledBy: named, values: up},
	{setting: inQueue + "maximum-allocation-vcores", calledBy: named, values: up},
	{setting: inQueue + "state", calledBy: named, values: "RUNNING"},
	{setting: inQueue + "maximum-application-lifetime", calledBy: named, values: up},
	{setting: inQueue + "default-application-lifetime", calledBy: named, values: up},
	{setting: inQueue + "acl_submit_applications", calledBy: named, values: "add", changes: admitUsers},
	{setting: inQueue + "auto-create-child-queue.enabled", calledBy: named, values: on},
	{setting: inQueue + "auto-queue-creation-v2.enabled", calledBy: named, values: on},
	{setting: "yarn.node-labels.enabled", calledBy: named, values: on},
	{setting: model.PlacementHandlerKey, calledBy: named, values: "scheduler", applies: isUnderCapacity},
	{setting: inQueue + "auto-create-child-queue.max-queues", calledBy: named, values: up},
	{setting: inQueue + "auto-queue-creation-v2.max-queues", calledBy: named, values: up},

	// Preemption.
	{setting: monitor + "enable", calledBy: starved, values: on},
	{setting: balancing + "enabled", calledBy: outgrown, values: on, onlyIf: preempts},
	{setting: preemption + "observe_only", calledBy: starved, hintedAt: rival, values: off, onlyIf: preempts},
	{setting: preemption + "monitoring_interval", hintedAt: starved, values: "10000 3000", onlyIf: preempts},
	{setting: balancing + "max-wait-before-kill", hintedAt: rival, values: "120000 60000 20000 10000", with: []string{preempts, balancing + "enabled=true"}},
	{setting: preemption + "max_wait_before_kill", hintedAt: starved, values: "60000 15000 5000", onlyIf: preempts},
	{setting: preemption + "total_preemption_per_round", hintedAt: starved, values: "0.1 0.25 0.5 1", onlyIf: preempts},
	{setting: preemption + "natural_termination_factor", hintedAt: starved, values: "0.2 0.5 1", onlyIf: preempts},
	{setting: preemption + "max_ignored_over_capacity", hintedAt: starved, values: "0.1 0.05 0", onlyIf: preempts},
	{setting: preemption + "select_based_on_reserved_containers", hintedAt: fragments, values: on, onlyIf: preempts},
	{setting: intraQueue + "enabled", hintedAt: neighbour, values: on, with: []string{preempts}},
	{setting: capacity + "<rival>.disable_preemption", calledBy: starved, values: off, onlyIf: preempts},
	{setting: preemption + "max_wait_before_kill", calledBy: preempted, values: "15000 30000 60000 120000", onlyIf: preempts},
	{setting: inQueue + "disable_preemption", calledBy: preempted, values: on, onlyIf: preempts},
	{setting: monitor + "enable", hintedAt: preempted, values: off},

	// Shares and order.
	{setting: capacity + "<rival>.maximum-capacity", calledBy: rival, values: "x0.9 x0.8 x0.7 x0.6 x0.5 x0.35 x0.25"},
	{setting: capacity + "<branch>.capacity", calledBy: rival, values: donations, changes: takeCapacity, hasNoNorm: true},
	{setting: inQueue + "capacity", calledBy: named, hintedAt: userLimit | amLimit | queueMaximum | preempted, values: donations, changes: takeCapacity, hasNoNorm: true},
	{setting: inQueue + "ordering-policy", calledBy: neighbour, values: "fair"},
	{setting: inQueue + "ordering-policy", hintedAt: neighbour, values: "fifo", onlyIf: inQueue + "ordering-policy=fair"},

	// Labels.
	{setting: nonExclusive, calledBy: idlePartition, values: "add", changes: shareLabel},
	{setting: inLabel + "capacity", calledBy: named, hintedAt: anyLimit, values: donations, changes: takeCapacity, hasNoNorm: true},
	{setting: inLabel + "maximum-capacity", calledBy: named, values: up, admits: true},
	{setting: inLabel + "maximum-am-resource-percent", calledBy: named, values: shares, admits: true},
	{setting: inQueue + "accessible-node-labels", calledBy: named, values: "*"},

	// Pace.
	{setting: capacity + "node-locality-delay", calledBy: named, values: "x0.5 x0.25 x0.1 0"},
	{setting: capacity + "rack-locality-additional-delay", calledBy: localityDelay, values: "40 10 0"},
	{setting: capacityconf.SkipReservedNodesKey, calledBy: named, values: on},
	{setting: capacityconf.MultiNodeKey, calledBy: named, hintedAt: heartbeats | lacksRoom | crowding, values: off},
	{setting: capacityconf.SortingIntervalKey("default"), calledBy: crowding, values: "100 0", onlyIf: capacityconf.MultiNodeKey + "=true", changes: sortMoreOften},
	{setting: capacity + "per-node-heartbeat.multiple-assignments-enabled", calledBy: heartbeats, values: on},
	{setting: capacity + "per-node-heartbeat.maximum-container-assignments", calledBy: heartbeats, values: "10 30 100"},
	{setting: capacity + "per-node-heartbeat.maximum-offswitch-assignments", calledBy: heartbeats, values: "2 4 10 30"},
	{setting: capacity + "resource-calculator", calledBy: crowding, values: dominantCalculator},
},
	atDefault(lacksRoom, capacity, "resource-calculator", "reservations-continue-look-all-nodes"),
	atDefaultAfter(idlePartition|anyLimit|failed, inQueue, "default-node-label-expression"),
	atDefault(heartbeats|localityDelay, capacity, "rack-locality-full-reset", "schedule-asynchronously.enable", "schedule-asynchronously.scheduling-interval-ms"),
	atDefault(rival|neighbour, inQueue, "ordering-policy.fair.enable-size-based-weight", "priority", "default-application-priority", "intra-queue-preemption.disable_preemption"),
	atDefault(rival|preempted, preemption, "conservative-drf", "additional_res_balance_based_on_reserved_containers"),
	atDefault(neighbour|preempted, intraQueue, "minimum-threshold", "max-allowable-limit", "preemption-order-policy", "conservative-drf"),
	atDefault(rival|preempted, capacity+"ordering-policy.priority-utilization.underutilized-preemption.", "enabled", "reserved-container-delay-ms"),
	atDefault(starved, monitor, "policies"),
	atDefault(amLimit|lacksRoom, "yarn.", "resourcemanager.monitor.capacity.queue-management.monitoring-interval"),
	atDefaultAfter(failed, capacity, "queue-mappings", "queue-mappings-override.enable", "mapping-rule-format", "auto-queue-creation-v2.maximum-queue-depth"),
	atDefaultAfter(failed, "yarn.scheduler.queue-placement-rules", "", ".app-name"),
	atDefaultAfter(failed, inQueue, "acl_administer_queue", "acl_application_max_priority",
		"auto-create-child-queue.fail-on-exceeding-parent-capacity", "auto-queue-creation-v2.maximum-queue-depth"),
	atDefault(lacksRoom, "yarn.", "resourcemanager.node-labels.am.allow-non-exclusive-allocation",
		"resourcemanager.node-labels.am.default-node-label-expression", "node-labels.am.default-node-label-expression"),
)

const dominantCalculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"

// takeCapacity gives a queue a share of its largest sibling's capacity, or of its rival's. Weights need no donor.
func takeCapacity(c *Case, found *clue, value string) []results.Change {
	share, _ := strconv.ParseFloat(value, 64)
	path := cmp.Or(found.branch, found.queue)
	label := found.label
	if key, ok := capacityconf.ParseKey(found.setting); ok && key.Setting == "capacity" {
		path, label = key.Queue, key.Label
	}
	changes := c.takeFromSibling(path, found.rival, label, share)
	// A queue has nothing of a label of which an ancestor has nothing.
	for above := queuepath.Parent(path); above != "" && label != ""; above = queuepath.Parent(above) {
		if sizeOf(c.capacityOf(above, label).Value) == 0 {
			changes = append(changes, c.takeFromSibling(above, "", label, share)...)
		}
	}
	return changes
}

func (c *Case) capacityOf(path, label string) knob.Knob {
	k, _ := c.values.Find(capacityconf.LabelKey(path, label, "capacity"))
	return k
}

func (c *Case) takeFromSibling(path, donor, label string, share float64) []results.Change {
	own := c.capacityOf(path, label)
	if capacityconf.IsWeight(own.Value) {
		return []results.Change{own.Scaled(1 / ((1 - share) * (1 - share)))}
	}
	if donor == "" {
		donor = c.largestSibling(path, label)
	}
	if donor == "" && sizeOf(own.Value) == 0 {
		return []results.Change{own.Change("100")}
	}
	less, more, ok := knob.Transfer(c.capacityOf(donor, label), own, share)
	if !ok || donor == "" {
		return nil
	}
	changes := []results.Change{more, less}
	if most, _ := c.values.Find(capacityconf.LabelKey(path, label, "maximum-capacity")); sizeOf(most.Value) > 0 && sizeOf(most.Value) < sizeOf(more.To) {
		changes = append(changes, most.Change(more.To)) // or the file would not load
	}
	return changes
}

// largestSibling returns "" if none has any capacity.
func (c *Case) largestSibling(path, label string) (largest string) {
	parent, most := queuepath.Parent(path), 0.0
	for name := range strings.SplitSeq(c.Result.Settings()[capacityconf.QueueKey(parent, "queues")], ",") {
		sibling := parent + "." + strings.TrimSpace(name)
		if size := sizeOf(c.capacityOf(sibling, label).Value); sibling != path && size > most {
			largest, most = sibling, size
		}
	}
	return largest
}

// shareLabel lets work without a label use the idle nodes of one.
func shareLabel(c *Case, found *clue, _ string) []results.Change {
	if found.label == "" {
		return nil
	}
	k, _ := c.values.Find(nonExclusive)
	return []results.Change{k.Change(strings.TrimPrefix(k.Value+","+found.label, ","))}
}

// admitUsers adds the users who were turned away to an access list, which has its groups after a blank.
func admitUsers(c *Case, found *clue, _ string) []results.Change {
	k, _ := c.values.Find(found.setting)
	var users []string
	for _, stretch := range c.Stretches {
		if a := stretch.App; strings.Contains(a.Diagnostics, found.setting) && !slices.Contains(users, a.User) {
			users = append(users, a.User)
		}
	}
	return []results.Change{k.Change(strings.TrimSuffix(strings.Join(users, ",")+","+k.Value, ","))}
}

// sortMoreOften gives an interval to each sorting policy of multi-node placement, whatever it is called.
func sortMoreOften(c *Case, _ *clue, interval string) (changes []results.Change) {
	for _, name := range model.NewSettings(c.Result.Properties()).List(capacityconf.SortingNamesKey) {
		changes = append(changes, c.knobOf(capacityconf.SortingIntervalKey(name), nil).Change(interval))
	}
	return changes
}

func isUnderCapacity(c *Case, _ string) bool { return c.Result.Summary.Scheduler == "capacity" }
