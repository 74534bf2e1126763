package capacityconf

import (
	"fmt"
	"slices"

	"yarnsim/internal/hadoopconf/acl"
	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/model/reservation"
	"yarnsim/sim"
)

// A Plan is what a reservable queue has beyond a parent's settings: Hadoop's PlanQueue.
type Plan struct {
	Rules        reservation.Rules
	MoveOnExpiry bool
	Mended       bool

	submit, admin acl.List
}

// InPlan reports whether the queue is a child of a reservable one: Hadoop's ReservationQueue.
func (q *Queue) InPlan() bool { return q.inPlan }

// readPlan turns a reservable leaf into a parent. While the reservation system is off it stays a leaf.
func (c *Config) readPlan(q *Queue) {
	s := c.settings
	if !q.IsLeaf() {
		s.Refuse(q.Key("reservable"), "only a leaf queue can be reservable")
		return
	}
	if !s.Bool(reservation.EnableKey, false) {
		s.Warn(q.Key("reservable"), "nothing can be booked while %s is false, and the queue runs as a plain leaf", reservation.EnableKey)
		return
	}
	access := func(setting string) acl.List {
		if text, ok := s.Raw(q.Key(setting)); ok {
			return acl.Parse(text)
		}
		return acl.List{Everyone: true}
	}
	q.Kind = placement.Parent
	q.Plan = &Plan{
		Rules:        c.readPlanRules(q),
		MoveOnExpiry: s.Bool(q.Key("reservation-move-on-expiry"), true),
		Mended:       s.Bool(reservation.MendKey, false),
		submit:       access("acl_submit_reservations"),
		admin:        access("acl_administer_reservations"),
	}
	if !s.Has(reservation.MendKey) {
		s.Warn(q.Key("reservable"), "in Hadoop 3.4.1 the queues below %s get no capacity until the cluster's size next changes, and run one "+
			"application at a time; set %s to true to see them with a patch that a real cluster would need too, or to false to keep that", q.Path, reservation.MendKey)
	}
}

func (c *Config) readPlanRules(q *Queue) reservation.Rules {
	s, r := c.settings, reservation.DefaultRules()
	r.Calculator, r.MaxAllocation = c.Calculator, c.MaximumAllocation
	r.CapacityKey, r.InstantaneousKey, r.AverageKey = q.Key("capacity"), q.Key("instantaneous-max-capacity"), q.Key("average-capacity")
	r.Instantaneous, r.Average = s.Float(r.InstantaneousKey, 100)/100, s.Float(r.AverageKey, 100)/100
	r.Window = s.Millis(q.Key("reservation-window"), r.Window, sim.Second)
	r.EnforcementWindow = s.Millis(q.Key("reservation-enforcement-window"), r.EnforcementWindow, 0)
	for _, setting := range []string{reservation.AgentSetting, reservation.PolicySetting, reservation.PlannerSetting} {
		if !s.Has(q.Key(setting)) {
			continue
		}
		if warning := r.UseClass(setting, s.String(q.Key(setting), "")); warning != "" {
			s.Warn(q.Key(setting), "%s", warning)
		}
	}
	return r
}

// CheckBooker applies the ACLs on a plan's bookings.
func (q *Queue) CheckBooker(user string) error {
	if groups := q.config.Groups[user]; !q.Plan.submit.Allows(user, groups) && !q.Plan.admin.Allows(user, groups) {
		return fmt.Errorf("user %s may not book in %s: see %s", user, q.Path, q.Key("acl_submit_reservations"))
	}
	return nil
}

// passesOn reports whether the queue is a plan, and its children take this setting of a leaf from it.
func (q *Queue) passesOn(setting string) bool {
	return q.Plan != nil && slices.Contains([]string{"user-limit-factor", "minimum-user-limit-percent", "maximum-applications"}, setting)
}

// keyInPlan names the setting that decides a limit of a plan's child, which has none of its own; or returns "".
func (q *Queue) keyInPlan(setting string) string {
	switch {
	case setting == "capacity" || q.Parent.passesOn(setting):
		return q.Parent.Key(setting)
	case setting != "maximum-capacity" && setting != "maximum-am-resource-percent":
		return ""
	case q.Parent.Plan.Mended:
		return q.Parent.Key("maximum-capacity")
	}
	return reservation.MendKey
}

// AddToPlan gives a plan a child that has no entitlement yet.
func (c *Config) AddToPlan(plan *Queue, name string) *Queue {
	s, q := c.settings, c.newQueue(plan, name)
	c.read(q)
	q.inPlan = true
	q.UserLimitFactor = s.Float(q.Key("user-limit-factor"), q.UserLimitFactor)
	q.MinimumUserLimitPercent = s.Float(q.Key("minimum-user-limit-percent"), q.MinimumUserLimitPercent)
	// Hadoop means to let its AMs have everything, and loads that only where preemption reads it.
	q.AMShare, q.Shares = 1, []*Share{{weight: -1}}
	if plan.Plan.Mended {
		q.Shares[0].AMShare = 1
	}
	q.sizedMaxApps = c.maxAppsInPlan(plan)
	c.attach(q)
	return q
}

// maxAppsInPlan is a new child's limit on applications. Hadoop works it out before weights and amounts have become fractions.
func (c *Config) maxAppsInPlan(plan *Queue) int {
	if set := c.settings.Int(plan.Key("maximum-applications"), -1); set >= 0 {
		return int(set)
	}
	if plan.Plan.Mended {
		return c.MaxApps
	}
	return int(calc.Truncate(float64(10000 * plan.writtenFraction())))
}

func (q *Queue) writtenFraction() float32 {
	if q.Parent == nil {
		return 1
	}
	return q.Shares[0].fraction * q.Parent.writtenFraction()
}

// resizeMaxApps has the children of a plan follow their shares, as any leaf does.
func (q *Queue) resizeMaxApps() {
	for _, child := range q.Children {
		if !q.Plan.Mended {
			child.sizedMaxApps = child.maxAppsByShare()
		}
	}
}

// Entitlement returns a plan's child's fraction of the plan.
func (q *Queue) Entitlement() float32 { return q.Shares[0].fraction }

// SetEntitlement gives a plan's child its fractions of the plan, unless the children would then have more than all.
// As in Hadoop, its Guarantee and Maximum stay as they are until the next Resize.
func (q *Queue) SetEntitlement(fraction, maxFraction float32) {
	var sum float32
	for _, sibling := range q.Parent.Children {
		sum += sibling.Entitlement()
	}
	sum = sum - q.Entitlement() + fraction
	if sum < 0 || sum >= 1+slack || fraction < 0 || fraction > 1 {
		return
	}
	share, above := q.Shares[0], q.Parent.Shares[0]
	share.fraction, share.maxFraction = fraction, maxFraction
	share.least, share.most = uniform(percentage, float64(fraction*100)), uniform(percentage, float64(maxFraction*100))
	share.AbsoluteCapacity, share.AbsoluteMaximumCapacity = fraction*above.AbsoluteCapacity, maxFraction*above.AbsoluteMaximumCapacity
}

// keepInPlan carries a plan's child over a refresh.
func (c *Config) keepInPlan(was *Queue, busy bool) {
	plan := c.byPath[was.Parent.Path]
	if plan != nil && plan.Plan != nil {
		*c.AddToPlan(plan, was.Name).Shares[0] = *was.Shares[0]
	} else if busy {
		c.settings.Refuse(was.Parent.Key("reservable"), "%s must stay reservable while %s has applications", was.Parent.Path, was.Path)
	}
}
