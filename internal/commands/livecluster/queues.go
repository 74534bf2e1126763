package livecluster

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/queuepath"
)

type resource struct{ Memory, VCores int64 }

// A capacityQueue is a queue as the Capacity Scheduler shows it. Older releases show fewer fields.
type capacityQueue struct {
	share
	QueueName, State, Mode, OrderingPolicyInfo         string
	DefaultNodeLabelExpression                         string
	UserLimit, UserLimitFactor                         *float64
	MaxParallelApps, QueuePriority, DefaultPriority    int64
	MaxApplicationLifetime, DefaultApplicationLifetime int64
	PreemptionDisabled, IntraQueuePreemptionDisabled   *bool
	MaximumAllocation                                  resource
	NodeLabels                                         []string
	Capacities                                         struct{ QueueCapacitiesByPartition []share }
	Queues                                             struct{ Queue []capacityQueue }
}

// A share is a queue's part of one partition. Percentages are of its parent.
type share struct {
	PartitionName                                string
	Capacity, MaxCapacity, Weight                float64
	MaxAMLimitPercentage                         float64
	ConfiguredMinResource, ConfiguredMaxResource resource
}

// decimal drops the noise of Java's floats, as in 60.000004.
func decimal(x float64) string { return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64) }

// describe adds the settings that would give this queue and those below it.
func (q capacityQueue) describe(path string, parent capacityQueue, settings properties) {
	set := func(key, value string, matters bool) {
		if matters {
			settings[capacityconf.QueueKey(path, key)] = value
		}
	}
	var children []string
	for _, child := range q.Queues.Queue {
		name := queuepath.Name(child.QueueName)
		children = append(children, name)
		child.describe(path+"."+name, q, settings)
	}
	leaf, root := children == nil, path == "root"
	set("queues", strings.Join(children, ","), !leaf)
	set("state", "STOPPED", q.State == "STOPPED" || q.State == "DRAINING")
	set(capacityconf.LabelsSetting, strings.Join(q.NodeLabels, ",")+" ", !root && (len(q.NodeLabels) != 1 || q.NodeLabels[0] != "*"))
	set("default-node-label-expression", q.DefaultNodeLabelExpression, q.DefaultNodeLabelExpression != "" && q.DefaultNodeLabelExpression[0] != '<')
	set("priority", strconv.FormatInt(q.QueuePriority, 10), q.QueuePriority != 0)
	set("max-parallel-apps", strconv.FormatInt(q.MaxParallelApps, 10), q.MaxParallelApps > 0 && q.MaxParallelApps < math.MaxInt32)
	set("ordering-policy", q.OrderingPolicyInfo, q.OrderingPolicyInfo == "fair" || q.OrderingPolicyInfo == "priority-utilization")
	set("default-application-priority", strconv.FormatInt(q.DefaultPriority, 10), leaf && q.DefaultPriority != 0)
	set("maximum-application-lifetime", strconv.FormatInt(q.MaxApplicationLifetime, 10), q.MaxApplicationLifetime > 0)
	set("default-application-lifetime", strconv.FormatInt(q.DefaultApplicationLifetime, 10), q.DefaultApplicationLifetime > 0)
	largest, inherited := q.MaximumAllocation, parent.MaximumAllocation
	set("maximum-allocation-mb", strconv.FormatInt(largest.Memory, 10), inherited.Memory > 0 && largest.Memory > 0 && largest.Memory != inherited.Memory)
	set("maximum-allocation-vcores", strconv.FormatInt(largest.VCores, 10), inherited.VCores > 0 && largest.VCores > 0 && largest.VCores != inherited.VCores)
	if leaf && q.PreemptionDisabled != nil {
		set(preemptionSetting, strconv.FormatBool(*q.PreemptionDisabled), true)
	}
	if leaf && q.IntraQueuePreemptionDisabled != nil {
		set(intraQueueSetting, strconv.FormatBool(*q.IntraQueuePreemptionDisabled), true)
	}
	if leaf && q.UserLimit != nil && q.UserLimitFactor != nil {
		set("minimum-user-limit-percent", decimal(*q.UserLimit), true)
		set("user-limit-factor", decimal(*q.UserLimitFactor), true)
	}
	shares := q.Capacities.QueueCapacitiesByPartition
	if shares == nil {
		shares = []share{q.share}
	}
	for _, s := range shares {
		if root && s.PartitionName == "" {
			continue
		}
		least, most := s.bounds(q.Mode == "absolute" && !root)
		settings[capacityconf.LabelKey(path, s.PartitionName, "capacity")] = least
		if most != "" {
			settings[capacityconf.LabelKey(path, s.PartitionName, "maximum-capacity")] = most
		}
		ownAMLimit := s.PartitionName == "" || s.MaxAMLimitPercentage != shares[0].MaxAMLimitPercentage
		if leaf && s.MaxAMLimitPercentage > 0 && ownAMLimit {
			settings[capacityconf.LabelKey(path, s.PartitionName, "maximum-am-resource-percent")] = decimal(s.MaxAMLimitPercentage / 100)
		}
	}
}

// bounds returns the capacity, and the maximum capacity or "" for none.
func (s share) bounds(absolute bool) (least, most string) {
	amounts := func(r resource) string { return capacityconf.Amounts(r.Memory, r.VCores) }
	switch {
	case absolute && s.ConfiguredMaxResource.Memory > 0:
		return amounts(s.ConfiguredMinResource), amounts(s.ConfiguredMaxResource)
	case absolute:
		return amounts(s.ConfiguredMinResource), ""
	case s.Weight > 0:
		return capacityconf.Weight(decimal(s.Weight)), decimal(s.MaxCapacity)
	default:
		return decimal(s.Capacity), decimal(s.MaxCapacity)
	}
}

// A fairQueue is a queue as the Fair Scheduler shows it.
type fairQueue struct {
	QueueName, SchedulingPolicy           string
	MaxApps                               int64
	Preemptable                           *bool
	MinResources, MaxResources            resource
	SteadyFairResources, ClusterResources resource
	ChildQueues                           fairChildren
}

type fairChildren []fairQueue

// UnmarshalJSON also takes the bare list of releases before 2.8.
func (c *fairChildren) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		return json.Unmarshal(text, (*[]fairQueue)(c))
	}
	return json.Unmarshal(text, &struct{ Queue *[]fairQueue }{(*[]fairQueue)(c)})
}

type allocations struct {
	XMLName xml.Name     `xml:"allocations"`
	Root    queueElement `xml:"queue"`
}

type queueElement struct {
	Name             string         `xml:"name,attr"`
	Weight           string         `xml:"weight"`
	Policy           string         `xml:"schedulingPolicy,omitempty"`
	MinResources     string         `xml:"minResources,omitempty"`
	MaxResources     string         `xml:"maxResources,omitempty"`
	MaxRunningApps   *int64         `xml:"maxRunningApps"`
	AllowsPreemption *bool          `xml:"allowPreemptionFrom"`
	Children         []queueElement `xml:"queue"`
}

// element describes the queue. The scheduler does not show weights, but steady shares are in proportion
// to them wherever no minimum or maximum binds.
func (q fairQueue) element(weight float64) queueElement {
	amounts := func(r resource) string { return fmt.Sprintf("%d mb, %d vcores", r.Memory, r.VCores) }
	e := queueElement{Name: queuepath.Name(q.QueueName), Weight: decimal(weight), Policy: strings.ToLower(q.SchedulingPolicy)}
	if e.Policy == "fair" { // left to the default, so that an override of that reaches the queue
		e.Policy = ""
	}
	if q.MinResources != (resource{}) {
		e.MinResources = amounts(q.MinResources)
	}
	if q.MaxResources != q.ClusterResources {
		e.MaxResources = amounts(q.MaxResources)
	}
	if q.MaxApps < math.MaxInt32 {
		e.MaxRunningApps = new(q.MaxApps)
	}
	if q.Preemptable != nil && !*q.Preemptable {
		e.AllowsPreemption = q.Preemptable
	}
	var total float64
	for _, child := range q.ChildQueues {
		total += float64(child.SteadyFairResources.Memory)
	}
	for _, child := range q.ChildQueues {
		weight := 1.0 // also their mean, so that a queue made on demand gets its usual part
		if total > 0 {
			weight = float64(child.SteadyFairResources.Memory) / total * float64(len(q.ChildQueues))
		}
		e.Children = append(e.Children, child.element(weight))
	}
	return e
}
