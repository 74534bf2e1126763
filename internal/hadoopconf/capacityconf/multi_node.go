package capacityconf

import (
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// The settings of multi-node placement.
const (
	MultiNodeKey         = Prefix + "multi-node-placement-enabled"
	SortingPolicyKey     = Prefix + sortingPolicy
	SortingNamesKey      = SortingPolicyKey + ".names"
	SkipReservedNodesKey = Prefix + "skip-allocate-on-nodes-with-reserved-containers"

	sortingPolicy    = "multi-node-sorting.policy"
	usagePolicyClass = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
)

// MultiNode says how a request is offered all nodes of a partition at once.
type MultiNode struct {
	Enabled bool
	// SkipReservedNodes passes over a node that is reserved, unless it comes last.
	SkipReservedNodes bool
	// SortingInterval is the time between two sorts of the nodes, or 0 to sort them for each offer.
	SortingInterval sim.Time
	// SkipNodeInterval is the silence after which a node is left out.
	SkipNodeInterval sim.Time

	sorters map[string]bool // the classes that have one
}

func (c *Config) readMultiNode() {
	s := c.settings
	m := MultiNode{Enabled: s.Bool(MultiNodeKey, false), SkipReservedNodes: s.Bool(SkipReservedNodesKey, false), sorters: map[string]bool{}}
	m.SkipNodeInterval = sim.Time(s.Int("yarn.scheduler.skip.node.multiplier", 2)) * model.NodeHeartbeatInterval(s)
	for _, name := range s.List(SortingNamesKey) {
		class := c.sortingClass(name)
		if class == "" && name == "default" {
			class = usagePolicyClass
		}
		switch {
		case class == "":
			s.Refuse(SortingNamesKey, "the policy %s needs a class: set %s to %s", name, sortingClassKey(name), usagePolicyClass)
		case class != usagePolicyClass && m.Enabled:
			s.Warn(sortingClassKey(name), "plug-ins are not run, so the nodes are sorted by what they hold, as %s does", usagePolicyClass)
		}
		m.sorters[class] = true
		m.SortingInterval = s.Millis(SortingIntervalKey(name), sim.Second, 0)
	}
	c.MultiNode = m
}

// SortingIntervalKey names the setting for the time between two sorts of a policy.
func SortingIntervalKey(policy string) string {
	return SortingPolicyKey + "." + policy + ".sorting-interval.ms"
}

func sortingClassKey(policy string) string { return SortingPolicyKey + "." + policy + ".class" }

func (c *Config) sortingClass(policy string) string {
	return strings.TrimSpace(c.settings.String(sortingClassKey(policy), ""))
}

// sortingPolicyKey names the setting that gives the queue its order of nodes. A queue does not inherit its parent's.
func (q *Queue) sortingPolicyKey() string {
	if own := q.Key(sortingPolicy); q.config.settings.Has(own) {
		return own
	}
	return SortingPolicyKey
}

// SortsNodes reports whether the queue's applications try the nodes in a sorter's order. The others try only the first node.
func (q *Queue) SortsNodes() bool {
	c := q.config
	return c.MultiNode.sorters[c.sortingClass(c.settings.String(q.sortingPolicyKey(), ""))]
}

// checkSortingPolicies refuses a queue's policy that has no class, as Hadoop does even for `default` and with multi-node placement off.
func (c *Config) checkSortingPolicies() {
	s := c.settings
	c.Root.Walk(func(q *Queue) {
		key := q.sortingPolicyKey()
		name := s.String(key, "")
		switch {
		case name != "" && c.sortingClass(name) == "":
			s.Refuse(key, "the policy %s needs a class: set %s to %s", name, sortingClassKey(name), usagePolicyClass)
		case !c.MultiNode.Enabled || !q.IsLeaf() || q.SortsNodes():
		case name == "":
			s.Warn(key, "multi-node placement is on, and a queue with no sorting policy is offered only one node of the cluster")
		default:
			s.Warn(key, "%s is not in %s, so a queue that uses it is offered only one node of the cluster", name, SortingNamesKey)
		}
	})
}
