package reservation

import (
	"strings"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/model"
	"yarnsim/sim"
)

const prefix = "yarn.resourcemanager.reservation-system."

// The settings that other packages read or name.
const (
	EnableKey = prefix + "enable"
	ACLKey    = "yarn.acl.reservation-enable"
	// MendKey makes the children of a reservable Capacity queue work as Hadoop's manual says, and not as its code does.
	MendKey      = "yarnsim.reservation-system.mend-queues"
	maxPeriodKey = prefix + "max-periodicity"
)

const day = 24 * sim.Hour

// Site holds the settings that all plans share.
type Site struct {
	// Step is the period of the plan follower. Durations are rounded up to it.
	Step      sim.Time
	MaxPeriod sim.Time
	// Early has the agents prefer the start of a window to its end.
	Early bool
	// Smoothness says in how many portions the aligned agent fills a slot.
	Smoothness         int64
	ChecksACLs, Mended bool
}

// ReadSite reads yarn-site.xml.
func ReadSite(s *model.Settings) Site {
	site := Site{
		Step:       s.Millis(prefix+"planfollower.time-step", sim.Second, 1),
		MaxPeriod:  s.Millis(maxPeriodKey, day, always),
		Early:      s.Bool(prefix+"favor-early-allocation", true),
		ChecksACLs: s.Bool("yarn.acl.enable", false) && s.Bool(ACLKey, false),
		Mended:     s.Bool(MendKey, false),
		Smoothness: s.Int(prefix+"smoothness-factor", 10),
	}
	if site.MaxPeriod <= 0 {
		site.MaxPeriod = day
	}
	if site.Smoothness < 1 {
		s.Refuse(prefix+"smoothness-factor", "must be at least 1, not %d", site.Smoothness)
	}
	return site
}

// Rules are the settings of one plan.
type Rules struct {
	Calculator    calc.Calculator
	MaxAllocation resource
	// OnlyGreedy is GreedyReservationAgent. Otherwise the aligned agent tries first.
	OnlyGreedy bool
	// HasQuotas is CapacityOverTimePolicy. Otherwise a user may book all that is free.
	HasQuotas bool
	// One user may book the fraction Instantaneous of the plan at a time, and Average over any Window.
	Instantaneous, Average float32
	Window                 sim.Time
	// EnforcementWindow is how far the replanner looks ahead.
	EnforcementWindow sim.Time
	// LiveCapacity says that a booking meets the queue's capacity of that moment, not that of the follower's latest round.
	LiveCapacity bool
	// These name settings in refusals.
	CapacityKey, InstantaneousKey, AverageKey string
}

// DefaultRules returns Hadoop's defaults.
func DefaultRules() Rules {
	return Rules{HasQuotas: true, Instantaneous: 1, Average: 1, Window: day, EnforcementWindow: sim.Hour}
}

// The settings that name a class. Both schedulers spell them so.
const (
	AgentSetting   = "reservation-agent"
	PolicySetting  = "reservation-policy"
	PlannerSetting = "reservation-planner"
)

const home = "org.apache.hadoop.yarn.server.resourcemanager.reservation."

// classes lists Hadoop's classes for each of those settings, the default first.
var classes = map[string][]string{
	AgentSetting:   {home + "planning.AlignedPlannerWithGreedy", home + "planning.GreedyReservationAgent"},
	PolicySetting:  {home + "CapacityOverTimePolicy", home + "NoOverCommitPolicy"},
	PlannerSetting: {home + "planning.SimpleCapacityReplanner"},
}

// UseClass takes the value of a setting that names a class. For one that is not Hadoop's it keeps the default, and returns a warning.
func (r *Rules) UseClass(setting, class string) (warning string) {
	known := classes[setting]
	switch {
	case class == known[0]:
	case setting == AgentSetting && class == known[1]:
		r.OnlyGreedy = true
	case setting == PolicySetting && class == known[1]:
		r.HasQuotas = false
	default:
		return "names no class that is modelled, so the default is used: write " + strings.Join(known, " or ")
	}
	return ""
}
