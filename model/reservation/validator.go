package reservation

import (
	"errors"
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

// mostRepetitions is every minute of a week. The plan spells each one out.
const mostRepetitions = 7 * 24 * 60

// validate refuses a booking that even an empty plan could not take.
func (p *Plan) validate(d *model.ReservationDefinition, now sim.Time) error {
	window, gang := d.Deadline-d.Arrival, d.Size.Times(d.Gang)
	switch {
	case d.Deadline <= now:
		return errors.New("its deadline has passed")
	case d.Duration > window:
		return fmt.Errorf("it lasts %s, and there are only %s until its deadline", human.Duration(d.Duration), human.Duration(window))
	case p.Calculator.Less(p.Capacity, p.Capacity, gang):
		return fmt.Errorf("it needs %s at once, and the queue has %s: see %s", InWords(gang), InWords(p.Capacity), p.CapacityKey)
	case d.Period > 0 && window > d.Period:
		return fmt.Errorf("it repeats every %s, which is less than the %s until its deadline", human.Duration(d.Period), human.Duration(window))
	case d.Period > 0 && p.MaxPeriod%d.Period != 0:
		return fmt.Errorf("its period of %d ms does not divide %d ms: see %s", d.Period, p.MaxPeriod, maxPeriodKey)
	case d.Period > 0 && p.MaxPeriod/d.Period > mostRepetitions:
		return fmt.Errorf("it repeats more than %d times in the longest period, which is yarnsim's limit: see %s", mostRepetitions, maxPeriodKey)
	case d.Containers%d.Gang != 0:
		return fmt.Errorf("its %d containers cannot be split into gangs of %d", d.Containers, d.Gang)
	case p.Calculator.Less(p.Capacity, p.MaxAllocation, d.Size):
		return fmt.Errorf("its containers of %s are above the maximum allocation of %s", InWords(d.Size), InWords(p.MaxAllocation))
	}
	return nil
}

// InWords writes an amount for a refusal.
func InWords(r model.Resource) string {
	return human.Memory(r.Memory) + " and " + human.Plural(r.VCores, "vcore")
}
