package rmapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
)

// This file is the Capacity Scheduler's page. As in Hadoop, a figure that names no partition is of the default one.

func (s *snapshot) capacitySchedulerInfo() object {
	root := s.root()
	return slices.Concat(object{
		{"type", xsiType("capacityScheduler")}, {"capacity", float32(100)},
		{"usedCapacity", 100 * s.usedCapacity(root.usage[defaultPartition].used(), root, defaultPartition)},
		{"maxCapacity", float32(100)}, {"weight", float32(-1)}, {"normalizedWeight", float32(0)},
		{"queueCapacityVectorInfo", s.capacityVectorInfo(root, defaultPartition)},
		{"queueName", root.path}, {"queuePath", root.path}, {"maxParallelApps", root.capacity.MaxParallelApps}, {"isAbsoluteResource", false},
		{"queues", s.childQueueInfos(root)}, {"capacities", s.capacitiesInfo(root)}, {"health", s.healthInfo()},
	}, s.queueSettingFields(root).without("autoCreateChildQueueEnabled", "leafQueueTemplate"))
}

// childQueueInfos has the leaves first, as Hadoop does.
func (s *snapshot) childQueueInfos(q *queueView) object {
	leaves := slices.DeleteFunc(slices.Clone(q.children), func(child *queueView) bool { return !child.isLeaf })
	parents := slices.DeleteFunc(slices.Clone(q.children), func(child *queueView) bool { return child.isLeaf })
	return object{{"queue", listOf(append(leaves, parents...), s.capacityQueueInfo)}}
}

func (s *snapshot) capacityQueueInfo(q *queueView) object {
	u, b := &q.usage[defaultPartition], q.bounds[defaultPartition]
	state := "RUNNING"
	if q.capacity.Stopped {
		state = "STOPPED"
	}
	info := slices.Concat(object{{"queuePath", q.path}}, s.shareFields(q, defaultPartition), object{
		{"numApplications", q.states[accepted] + q.states[running]}, {"maxParallelApps", q.capacity.MaxParallelApps},
		{"queueName", queuepath.Name(q.path)}, {"isAbsoluteResource", s.capacityMode(q) == "absolute"}, {"state", state},
		{"queues", s.childQueueInfos(q)},
		{"resourcesUsed", s.resourceInfo(u.used())}, {"hideReservationQueues", false}, {"nodeLabels", listOf(q.capacity.Labels, itself)},
		{"allocatedContainers", u.containers}, {"reservedContainers", u.ReservedContainers}, {"pendingContainers", u.PendingContainers},
		{"capacities", s.capacitiesInfo(q)}, {"resources", s.resourcesInfo(q.usage, (*usage).used, q.isLeaf)},
		{"minEffectiveCapacity", s.resourceInfo(b.guarantee)}, {"maxEffectiveCapacity", s.resourceInfo(b.maximum)},
	}, s.queueSettingFields(q))
	if !q.isLeaf {
		return info
	}
	return slices.Concat(object{{"type", xsiType("capacitySchedulerLeafQueueInfo")}}, info.without("queues"), s.leafFields(q))
}

// shareFields are in percent.
func (s *snapshot) shareFields(q *queueView, partition int) object {
	used, b := q.usage[partition].used(), q.bounds[partition]
	capacity, maxCapacity := s.ofParent(q, partition)
	weight, normalizedWeight := float32(-1), float32(0)
	if text := s.settings.capacityText(q.queue, s.partitions[partition].Name); capacityconf.IsWeight(text) && !s.isRefreshed(s.now) {
		written, _ := strconv.ParseFloat(strings.TrimSuffix(text, "w"), 32) // the run has read it
		weight, normalizedWeight, capacity = float32(written), capacity, 0
	}
	return object{
		{"capacity", 100 * capacity}, {"usedCapacity", 100 * s.usedCapacity(used, q, partition)}, {"maxCapacity", 100 * maxCapacity},
		{"absoluteCapacity", 100 * b.capacity}, {"absoluteMaxCapacity", 100 * b.maxCapacity},
		{"absoluteUsedCapacity", 100 * s.share(used, s.sizes[partition])},
		{"weight", weight}, {"normalizedWeight", normalizedWeight},
	}
}

func (s *snapshot) capacitiesInfo(q *queueView) object {
	var partitions []int
	for p, partition := range s.partitions {
		if p == defaultPartition || q.parent == nil || q.capacity.MayUse(partition.Name) {
			partitions = append(partitions, p)
		}
	}
	return object{{"queueCapacitiesByPartition", listOf(partitions, func(p int) object {
		label, b := s.partitions[p].Name, q.bounds[p]
		share := q.capacity.Share(label)
		var amPercent float32
		var configuredMinimum, configuredMaximum model.Resource
		if q.isLeaf {
			amPercent = 100 * share.AMShare
		}
		if s.capacityMode(q) == "absolute" {
			configuredMinimum, configuredMaximum = share.ConfiguredMinimum, b.maximum
		}
		return slices.Concat(object{{"partitionName", label}, {"queueCapacityVectorInfo", s.capacityVectorInfo(q, p)}}, s.shareFields(q, p), object{
			{"maxAMLimitPercentage", amPercent},
			{"configuredMinResource", s.resourceInfo(configuredMinimum)}, {"configuredMaxResource", s.resourceInfo(configuredMaximum)},
			{"effectiveMinResource", s.resourceInfo(b.guarantee)}, {"effectiveMaxResource", s.resourceInfo(b.maximum)},
		})
	})}}
}

// capacityMode is how the queue's capacity was written. After a refresh only its percentages are known.
func (s *snapshot) capacityMode(q *queueView) string {
	switch text := s.settings.capacityText(q.queue, ""); {
	case s.isRefreshed(s.now):
		return "percentage"
	case capacityconf.IsWeight(text):
		return "weight"
	case capacityconf.IsVector(text) && !strings.ContainsAny(text, "%w"):
		return "absolute"
	default:
		return "percentage"
	}
}

func (s *snapshot) capacityVectorInfo(q *queueView, partition int) object {
	label := s.partitions[partition].Name
	capacity, _ := s.ofParent(q, partition)
	var entries []object
	var terms []string
	for i := range s.summary.Resources {
		value := scalarText(100*capacity) + "%"
		switch s.capacityMode(q) {
		case "weight":
			value = cmp.Or(s.settings.capacityText(q.queue, label), value)
		case "absolute":
			value = scalarText(float32(q.capacity.Share(label).ConfiguredMinimum.Amount(i)))
		}
		entries = append(entries, object{{"resourceName", s.resourceName(i)}, {"resourceValue", value}})
		terms = append(terms, s.resourceName(i)+"="+value)
	}
	return object{{"configuredCapacityVector", "[" + strings.Join(terms, ",") + "]"}, {"capacityVectorEntries", listOf(entries, itself)}}
}

func (s *snapshot) queueSettingFields(q *queueView) object {
	setting := func(name string) string { return s.settings.values[capacityconf.QueueKey(q.path, name)] }
	queueType, ordering := "parent", "utilization"
	switch {
	case q.isLeaf && q.capacity.Fair:
		queueType, ordering = "leaf", "fair"
	case q.isLeaf:
		queueType, ordering = "leaf", "fifo"
	case q.capacity.ByPriority:
		ordering = "priority-utilization"
	}
	eligibility := "off"
	isManaged := setting("auto-create-child-queue.enabled") == "true"
	if isManaged {
		eligibility = "legacy"
	} else if setting("auto-queue-creation-v2.enabled") == "true" {
		eligibility = "flexible"
	}
	return object{
		{"maximumAllocation", s.resourceInfo(q.capacity.MaximumAllocation)}, {"queueAcls", s.aclsInfo(q)},
		{"queuePriority", q.capacity.Priority}, {"orderingPolicyInfo", ordering},
		{"autoCreateChildQueueEnabled", isManaged}, {"leafQueueTemplate", object{}},
		{"mode", s.capacityMode(q)}, {"queueType", queueType}, {"creationMethod", s.creationMethod(q)}, {"autoCreationEligibility", eligibility},
		{"autoQueueTemplateProperties", object{}}, {"autoQueueParentTemplateProperties", object{}}, {"autoQueueLeafTemplateProperties", object{}},
	}
}

func (s *snapshot) creationMethod(q *queueView) string {
	switch {
	case !q.capacity.Dynamic:
		return "static"
	case s.settings.values[capacityconf.QueueKey(q.parent.path, "auto-create-child-queue.enabled")] == "true":
		return "dynamicLegacy"
	default:
		return "dynamicFlexible"
	}
}

// aclsInfo has the queue's own lists. Where none is set, the root admits everybody, and any other nobody more.
func (s *snapshot) aclsInfo(q *queueView) object {
	unset := " "
	if q.parent == nil {
		unset = "*"
	}
	acl := func(accessType, setting, otherwise string) object {
		users, set := s.settings.values[capacityconf.QueueKey(q.path, setting)]
		if !set {
			users = otherwise
		}
		return object{{"accessType", accessType}, {"accessControlList", cmp.Or(users, " ")}}
	}
	return object{{"queueAcl", listOf([]object{
		acl("ADMINISTER_QUEUE", "acl_administer_queue", unset),
		acl("APPLICATION_MAX_PRIORITY", "acl_application_max_priority", "*"),
		acl("SUBMIT_APP", "acl_submit_applications", unset),
	}, itself)}}
}

func (s *snapshot) leafFields(q *queueView) object {
	c, b := q.capacity, q.bounds[defaultPartition]
	fields := object{
		{"numActiveApplications", q.states[running]}, {"numPendingApplications", q.states[accepted]}, {"numContainers", q.usage.sum().containers},
		{"maxApplications", b.maxApps}, {"maxApplicationsPerUser", b.maxAppsPerUser},
		{"userLimit", c.MinimumUserLimitPercent}, {"users", s.usersInfo(q)}, {"userLimitFactor", c.UserLimitFactor},
		{"configuredMaxAMResourceLimit", c.AMShare}, {"AMResourceLimit", s.unknownResource()},
		{"usedAMResource", s.resourceInfo(q.usage[defaultPartition].ofAMs)}, {"userAMResourceLimit", s.unknownResource()},
		{"preemptionDisabled", c.PreemptionDisabled}, {"intraQueuePreemptionDisabled", c.IntraQueuePreemptionDisabled},
		{"defaultPriority", c.DefaultPriority("")}, {"isAutoCreatedLeafQueue", s.creationMethod(q) == "dynamicLegacy"},
		{"maxApplicationLifetime", lifetime(c.MaxLifetime())}, {"defaultApplicationLifetime", lifetime(c.Lifetime)},
	}
	if c.DefaultLabel != "" {
		fields = append(fields, field{"defaultNodeLabelExpression", c.DefaultLabel})
	}
	return fields
}

// lifetime is -1 for no limit.
func lifetime(seconds int64) int64 {
	if seconds <= 0 {
		return -1
	}
	return seconds
}

// appsByUser has the queue's applications that the scheduler still knows.
func (q *queueView) appsByUser() map[string][]*appView {
	users := map[string][]*appView{}
	for _, a := range q.live {
		users[a.User] = append(users[a.User], a)
	}
	return users
}

func (s *snapshot) usersInfo(q *queueView) object {
	users := q.appsByUser()
	return object{{"user", listOf(slices.Sorted(maps.Keys(users)), func(name string) object {
		user := queueView{usage: make(usages, len(s.partitions)), states: map[string]int64{}}
		for _, a := range users[name] {
			user.add(a)
		}
		weight, weighted := q.capacity.Weights[name]
		if !weighted {
			weight = 1
		}
		u := &user.usage[defaultPartition]
		return object{
			{"username", name}, {"resourcesUsed", s.resourceInfo(u.used())},
			{"numPendingApplications", user.states[accepted]}, {"numActiveApplications", user.states[running]},
			{"AMResourceUsed", s.resourceInfo(u.ofAMs)}, {"userResourceLimit", s.unknownResource()},
			{"resources", s.resourcesInfo(user.usage, (*usage).used, true)},
			{"userWeight", weight}, {"isActive", user.usage.sum().PendingContainers > 0},
		}
	})}}
}

// healthInfo is that of a scheduler which has just run, and has done nothing.
func (s *snapshot) healthInfo() object {
	operations := listOf([]string{"last-allocation", "last-release", "last-preemption", "last-reservation"}, func(operation string) object {
		return object{{"operation", operation}, {"nodeId", "N/A"}, {"containerId", "N/A"}, {"queue", "N/A"}}
	})
	details := listOf([]string{"releases", "allocations", "reservations"}, func(operation string) object {
		return object{{"operation", operation}, {"count", 0}, {"resources", s.unknownResource()}}
	})
	return object{{"lastrun", s.epochMs(s.now)}, {"operationsInfo", operations}, {"lastRunDetails", details}}
}
