package advice

import "slices"

const (
	fair         = "yarn.scheduler.fair."
	fairPreempts = fair + "preemption=true"
	timeouts     = "300 120 60 30 15 5"
)

var fairRemedies = slices.Concat([]remedy{
	// Limits.
	{setting: "<queue> maxResources", calledBy: named, values: up, admits: true},
	{setting: "<queue> maxChildResources", calledBy: named, values: up, admits: true},
	{setting: "queueMaxResourcesDefault", calledBy: named, values: up, admits: true},
	{setting: "<queue> maxRunningApps", calledBy: named, values: up, admits: true},
	{setting: "<queue> maxRunningApps", hintedAt: masters, values: down, unset: "32 16 8 4 2"},
	{setting: "queueMaxAppsDefault", calledBy: named, values: up, admits: true},
	{setting: "user <user> maxRunningApps", calledBy: named, values: up, admits: true},
	{setting: "userMaxAppsDefault", calledBy: named, values: up, admits: true},
	{setting: "<queue> maxAMShare", calledBy: named, values: shares, admits: true},
	{setting: "<queue> maxAMShare", calledBy: masters, values: fewer, admits: true},
	{setting: "queueMaxAMShareDefault", calledBy: named, values: shares, admits: true},

	// Refusals.
	{setting: "<queue> maxContainerAllocation", calledBy: named, values: up},
	{setting: "<queue> aclSubmitApps", calledBy: named, values: "add", changes: admitUsers},

	// Preemption.
	{setting: "<queue> fairSharePreemptionTimeout", calledBy: starved, hintedAt: rival | neighbour, values: timeouts, with: []string{fairPreempts}},
	{setting: "defaultFairSharePreemptionTimeout", hintedAt: starved, values: timeouts, with: []string{fairPreempts}},
	{setting: fair + "preemption", hintedAt: starved, values: on},
	{setting: "<queue> fairSharePreemptionThreshold", hintedAt: starved, values: "0.5 0.8 1", onlyIf: fairPreempts},
	{setting: "<queue> minSharePreemptionTimeout", hintedAt: starved, values: timeouts, onlyIf: fairPreempts},
	{setting: "<rival> allowPreemptionFrom", calledBy: starved, values: on, onlyIf: fairPreempts},
	{setting: fair + "preemption.cluster-utilization-threshold", hintedAt: starved, values: "0.8 0.5 0.2", onlyIf: fairPreempts},
	{setting: fair + "waitTimeBeforeKill", calledBy: preempted, values: "15000 30000 60000 120000", onlyIf: fairPreempts},
	{setting: fair + "waitTimeBeforeKill", hintedAt: starved, values: "60000 15000", onlyIf: fairPreempts},
	{setting: fair + "waitTimeBeforeNextStarvationCheck", hintedAt: starved, values: "60000 10000", onlyIf: fairPreempts},
	{setting: "<queue> allowPreemptionFrom", calledBy: preempted, values: off, onlyIf: fairPreempts},
	{setting: fair + "preemption", hintedAt: preempted, values: off},

	// Shares and order.
	{setting: "<branch> weight", calledBy: rival, values: "x1.5 x2 x3 x5 x10 x30 x100"},
	{setting: "<queue> weight", hintedAt: amLimit | preempted, values: "x1.5 x2 x3 x5 x10 x30 x100"},
	{setting: "<rival> maxResources", calledBy: rival, values: "x0.9 x0.8 x0.7 x0.6 x0.5 x0.35", unset: "90% 80% 70% 60% 50% 35%"},
	{setting: "<rival> minResources", calledBy: rival, values: down},
	{setting: "<branch> minResources", hintedAt: rival, values: "x1.5 x2 x4", unset: "10% 25% 50%"},
	{setting: "<queue> schedulingPolicy", calledBy: neighbour, values: "fair"},
	{setting: "<queue> schedulingPolicy", hintedAt: neighbour, values: "fifo"},

	// Pace and rounding.
	{setting: fair + "assignmultiple", calledBy: heartbeats, values: on},
	{setting: fair + "dynamic.max.assign", hintedAt: heartbeats, values: off, with: []string{fair + "assignmultiple=true"}},
	{setting: fair + "max.assign", calledBy: heartbeats, values: up},
	{setting: fair + "locality.threshold.node", calledBy: named, hintedAt: localityDelay, values: "x0.5 x0.25 x0.1 0"},
	{setting: fair + "locality.threshold.rack", calledBy: named, hintedAt: localityDelay, values: "x0.5 x0.25 x0.1 0"},
	{setting: fair + "locality-delay-node-ms", calledBy: named, values: "x0.5 x0.25 x0.1 0"},
	{setting: fair + "locality-delay-rack-ms", calledBy: named, values: "x0.5 x0.25 x0.1 0"},
	{setting: "yarn.scheduler.increment-allocation-mb", calledBy: fragments, hintedAt: lacksRoom | anyLimit, values: steps, applies: isRounded},
},
	atDefault(heartbeats|lacksRoom, fair, "update-interval-ms", "continuous-scheduling-enabled", "continuous-scheduling-sleep-ms", "reservable-nodes", "sizebasedweight"),
	atDefault(starved|preempted, fair, "am.preemption", "am.preemption.<queue>"),
	atDefault(starved|preempted, "", "defaultMinSharePreemptionTimeout", "defaultFairSharePreemptionThreshold"),
	atDefault(neighbour, "", "defaultQueueSchedulingPolicy"),
	atDefaultAfter(failed, fair, "user-as-default-queue", "allow-undeclared-pools"),
	atDefaultAfter(failed, "", "queuePlacementPolicy", "<queue> aclAdministerApps"),
	atDefault(lacksRoom, "yarn.", "scheduler.reservation-threshold.increment-multiple", "scheduler.increment-allocation-vcores", "resource-types.<label>.increment-allocation"),
)
