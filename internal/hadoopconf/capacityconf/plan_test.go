package capacityconf

import (
	"testing"

	"yarnsim/model"
)

const withPlan = twoLeaves + "yarn.resourcemanager.reservation-system.enable=true | root.a.reservable=true | "

// AbstractAutoCreatedLeafQueue.setEntitlement and AbstractManagedParentQueue.validateQueueEntitlementChange.
func TestAnEntitlementCountsFromTheNextResize(t *testing.T) {
	c := sized(t, withPlan)
	first, second := c.AddToPlan(c.Find("a"), "first"), c.AddToPlan(c.Find("a"), "second")
	first.SetEntitlement(0.5, 1)
	second.SetEntitlement(0.75, 1)
	expect(t, "the entitlement that would exceed the plan", second.Entitlement(), "0")
	expect(t, "before a resize", []any{bounds(first.Shares[0]), first.MaxApps()}, "[0/0..0/0 7500]")
	c.Resize(c.Root, cluster)
	expect(t, "after it", []any{bounds(first.Shares[0]), first.MaxApps(), second.MaxApps()}, "[30720/30..81920/80 3750 0]")
}

// ReservationQueue.updateQuotas.
func TestAPlanPassesItsLimitsOnUsersToItsChildren(t *testing.T) {
	c := sized(t, withPlan+"root.a.user-limit-factor=3")
	child := c.AddToPlan(c.Find("a"), "child")
	expect(t, "the factor and its setting", []any{child.UserLimitFactor, child.Key("user-limit-factor")}, "[3 "+Prefix+"root.a.user-limit-factor]")
}

func TestAReservableQueueIsALeafWhileTheSystemIsOff(t *testing.T) {
	c := sized(t, twoLeaves+"root.a.reservable=true")
	expect(t, "is a leaf, and warnings", []any{c.Find("a").IsLeaf(), len(c.Warnings())}, "[true 1]")
}

func TestBadSettingsOfAPlanAreRefused(t *testing.T) {
	for key, words := range map[string]string{"root.a.reservation-window": "whole number", "root.a.average-capacity": "not a number"} {
		_, err := load(withPlan+key+"=half", model.Release{})
		expectRefusal(t, key, err, key, words)
	}
	err := sized(t, withPlan).Succeed(sized(t, twoLeaves), idle)
	expectRefusal(t, "a refresh that makes a leaf reservable", err, "root.a.reservable", "cannot switch")
}
