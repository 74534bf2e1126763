package calc

// UserRule holds what is fixed in a leaf queue's limit on one user, in one partition.
type UserRule struct {
	Partition resource // its size
	Guarantee resource // the queue's
	Maximum   resource // the queue's
	Step      resource // the minimum allocation
	Percent   float32  // minimum-user-limit-percent
	Factor    float32  // user-limit-factor; -1 for none
}

// UserLoad is what a leaf queue's users hold.
type UserLoad struct {
	// Ratio is the running sum of each user's share of the partition. It stands for the queue's use, drift included.
	Ratio float32
	// Weights is the summed weight of the users who share the limit.
	Weights float32
	// Held is what those users hold. It is ignored if Everyone is set.
	Held resource
	// Everyone shares the queue among all its users, as preemption does, not only among those who ask for more.
	Everyone bool
}

// UserCeiling returns the most that the user limit can ever be, before rounding.
func (c Calculator) UserCeiling(rule *UserRule) resource {
	if rule.Factor == -1 || rule.Guarantee.IsZero() {
		return c.RoundDown(rule.Maximum, rule.Step)
	}
	return c.Scale(c.Max(rule.Partition, rule.Guarantee, rule.Step), float64(rule.Factor))
}

// UserLimit returns the limit on a user of weight 1: an equal part of what the users hold, but at
// least Percent of the queue's present size, and at most ceiling.
func (c Calculator) UserLimit(rule *UserRule, load UserLoad, ceiling resource) resource {
	if !c.Dominant {
		return MemoryOnly(userLimitInMemory(rule, &load, ceiling.Memory))
	}
	return c.userLimitInAnyTypes(rule, load, ceiling)
}

func (c Calculator) userLimitInAnyTypes(rule *UserRule, load UserLoad, ceiling resource) resource {
	whole, step := rule.Partition, rule.Step
	size := c.Max(whole, rule.Guarantee, step)
	if consumed := c.ScaleUp(whole, float64(load.Ratio), step); !c.Less(whole, consumed, size) {
		size = consumed.Plus(step)
	}
	shared := load.Held.Plus(step)
	if load.Everyone {
		shared = size
	}
	limit := c.Max(whole, c.DivideUp(shared, load.Weights), c.PercentUp(c.Scale(size, float64(rule.Percent))))
	return c.RoundUp(c.Min(whole, limit, ceiling), step)
}

// userLimitInMemory is the same on plain numbers, which is several times faster. Nearly every grant needs it.
func userLimitInMemory(rule *UserRule, load *UserLoad, ceiling int64) int64 {
	step := rule.Step.Memory
	size := max(rule.Guarantee.Memory, step)
	if consumed := scaleUp(rule.Partition.Memory, float64(load.Ratio), step); consumed >= size {
		size = consumed + step
	}
	shared := load.Held.Memory + step
	if load.Everyone {
		shared = size
	}
	limit := max(divideUp(shared, load.Weights), percentUp(scale(size, float64(rule.Percent))))
	return roundUp(min(limit, ceiling), step)
}

// Weigh returns the limit on a user of the given weight.
func (c Calculator) Weigh(limit resource, weight float32, step resource) resource {
	if weight == 1 {
		return limit
	}
	return c.RoundDown(c.Scale(limit, float64(weight)), step)
}

// AMLimit returns how much a queue's AMs may hold: a share of its guarantee or of the room that it
// was last allowed, whichever is larger.
func (c Calculator) AMLimit(rule *UserRule, allowed resource, share float32) resource {
	if !c.Fits(rule.Guarantee, allowed) {
		allowed = rule.Guarantee
	}
	return c.ScaleUp(allowed, float64(share), rule.Step)
}

// UserAMLimit returns how much one user's AMs may hold when the queue has that many users, before
// the queue's own limit.
func (c Calculator) UserAMLimit(rule *UserRule, share, weight float32, users int) resource {
	if rule.Factor != -1 {
		part := max(rule.Percent/100, 1/float32(max(users, 1)))
		share = float32(share*min(part*weight, 1)) * rule.Factor
	}
	return c.ScaleUp(rule.Guarantee, float64(share), rule.Step)
}
