package capacityconf

import (
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/sim"
)

const resourceHome = "org.apache.hadoop.yarn.server.resourcemanager."

// Monitors are the policies that edit the schedule on a timer. An interval is 0 if its policy is off.
type Monitors struct {
	Preemption Preemption
	// ManageInterval is how often guarantees move among the queues that a managed parent has created.
	ManageInterval sim.Time
	// ExpireInterval is how often idle queues that were created on demand are removed, and how long they must have been idle.
	ExpireInterval sim.Time
}

// Preemption says when and how much to take back.
type Preemption struct {
	Interval                 sim.Time
	Wait                     sim.Time // from the warning to the kill
	ObserveOnly              bool
	PerRound                 float32 // the part of the cluster that one round may take
	MaxIgnoredOverCapacity   float64 // the part above its guarantee that a queue keeps
	NaturalTerminationFactor float64 // the part of the excess that one round takes
	ConservativeDRF          bool    // take nothing once any one resource type is even

	// CountReserved treats a request that holds a reservation as unmet.
	CountReserved bool
	// ForReservations first clears the nodes that reservations wait on.
	ForReservations bool
	// ForPriority clears a node for a queue of higher priority whose reservation is PriorityDelay old.
	ForPriority   bool
	PriorityDelay sim.Time
	// Balance also evens out what lies beyond the guarantees, with BalanceWait in place of Wait.
	Balance     bool
	BalanceWait sim.Time

	IntraQueue IntraQueuePreemption
}

// IntraQueuePreemption is preemption among the applications of one queue.
type IntraQueuePreemption struct {
	Enabled          bool
	MinimumThreshold float32 // the part of its guarantee that a queue must be using
	PerRound         float32 // the part of its guarantee that one round may take
	UserLimitFirst   bool
	ConservativeDRF  bool
}

func (c *Config) readMonitors() {
	s := c.settings
	if !s.Bool(hadoopconf.MonitorKey, false) {
		return
	}
	const proportional = resourceHome + "monitor.capacity.ProportionalCapacityPreemptionPolicy"
	policies := s.List(hadoopconf.MonitorsKey)
	if !s.Has(hadoopconf.MonitorsKey) {
		policies = []string{proportional}
	}
	for _, policy := range policies {
		switch policy {
		case proportional:
			c.readPreemption()
		case resourceHome + "scheduler.capacity.QueueManagementDynamicEditPolicy":
			c.Monitors.ManageInterval = s.Millis(monitorPrefix+"queue-management.monitoring-interval", 1500, 1)
		case resourceHome + "scheduler.capacity.AutoCreatedQueueDeletionPolicy":
			c.Monitors.ExpireInterval = s.Millis(Prefix+flexible+"queue-expiration-time", 300, 1) * sim.Second
		default:
			s.Warn(hadoopconf.MonitorsKey, "the policy %s is not modelled", policy)
		}
	}
}

func (c *Config) readPreemption() {
	const (
		inside   = PreemptionPrefix + "intra-queue-preemption."
		balance  = PreemptionPrefix + "preemption-to-balance-queue-after-satisfied."
		priority = Prefix + "ordering-policy.priority-utilization.underutilized-preemption."
	)
	s := c.settings
	order := strings.ToLower(s.String(inside+"preemption-order-policy", "userlimit_first"))
	if order != "userlimit_first" && order != "priority_first" {
		s.Refuse(inside+"preemption-order-policy", "%q is neither userlimit_first nor priority_first", order)
	}
	p := Preemption{
		Interval:                 s.Millis(PreemptionPrefix+"monitoring_interval", 3000, 1),
		Wait:                     sim.Time(s.Int(PreemptionPrefix+"max_wait_before_kill", 15000)),
		ObserveOnly:              s.Bool(PreemptionPrefix+"observe_only", false),
		PerRound:                 s.Float(PreemptionPrefix+"total_preemption_per_round", 0.1),
		MaxIgnoredOverCapacity:   c.float64(PreemptionPrefix+"max_ignored_over_capacity", 0.1),
		NaturalTerminationFactor: c.float64(PreemptionPrefix+"natural_termination_factor", 0.2),
		ConservativeDRF:          s.Bool(PreemptionPrefix+"conservative-drf", false),
		CountReserved:            s.Bool(PreemptionPrefix+"additional_res_balance_based_on_reserved_containers", false),
		ForReservations:          s.Bool(PreemptionPrefix+"select_based_on_reserved_containers", false),
		ForPriority:              s.Bool(priority+"enabled", false),
		PriorityDelay:            sim.Time(s.Int(priority+"reserved-container-delay-ms", 60000)),
		Balance:                  s.Bool(balance+"enabled", false),
		BalanceWait:              sim.Time(s.Int(balance+"max-wait-before-kill", 300000)),
		IntraQueue: IntraQueuePreemption{
			Enabled:          s.Bool(inside+"enabled", false),
			MinimumThreshold: s.Float(inside+"minimum-threshold", 0.5),
			PerRound:         s.Float(inside+"max-allowable-limit", 0.2),
			UserLimitFirst:   order == "userlimit_first",
			ConservativeDRF:  s.Bool(inside+"conservative-drf", true),
		},
	}
	if p.BalanceWait <= 0 {
		p.BalanceWait = p.Wait
	}
	c.Monitors.Preemption = p
}
