package capacity

import (
	"slices"

	"yarnsim/schedulers"
)

// A fifoCandidatesSelector selects containers, wherever they run, in the leaves that hold more than they ought to.
type fifoCandidatesSelector preemptableResourceCalculator

func (s fifoCandidatesSelector) selectCandidates() {
	preemptableResourceCalculator(s).computeIdealAllocation()
	s.deductSelectedCandidates()
	for _, l := range s.leaves {
		if l.PreemptionDisabled {
			continue
		}
		l.ordering.reorderScheduleEntities()
		if left := s.toObtainFrom(l); left != nil {
			s.preemptIgnoringExclusivity(l, left)
			s.preemptFrom(l, left)
		}
	}
}

func (s fifoCandidatesSelector) try(c *schedulers.Container, left toObtain) bool {
	return s.tryPreemptContainer(c, left, s.settings.ConservativeDRF)
}

// preemptIgnoringExclusivity first takes what a leaf runs in partitions that it did not ask for.
func (s fifoCandidatesSelector) preemptIgnoringExclusivity(l *leafQueue, left toObtain) {
	if len(l.partitions) == 1 {
		return
	}
	for _, c := range l.borrowedContainers(left) {
		if s.try(c, left) {
			s.candidates[len(s.candidates)-1].outdated = l.borrowedByReservation[c]
		}
	}
}

// preemptFrom goes through a leaf's applications from the last. It takes reservations, then tasks, and the AMs last of all.
func (s fifoCandidatesSelector) preemptFrom(l *leafQueue, left toObtain) {
	var skippedAMs []*schedulers.Container
	for _, a := range slices.Backward(l.ordering.all) {
		s.dropReservations(a, left)
		if len(left) == 0 {
			return
		}
		for _, c := range a.leastUrgentFirst() {
			if c.IsAM() && !s.selected[c] {
				skippedAMs = append(skippedAMs, c)
			} else {
				s.try(c, left)
			}
		}
	}
	s.preemptAMContainers(l, skippedAMs, left)
}

func (s fifoCandidatesSelector) dropReservations(a *app, left toObtain) {
	reservations := slices.Collect(a.Reservations())
	groupBy(reservations, func(c *schedulers.Container) int32 { return c.Priority })
	for _, c := range reservations {
		if !s.selected[c] && len(left) > 0 {
			s.try(c, left)
			s.reservations = append(s.reservations, c)
		}
	}
}

// preemptAMContainers takes AMs only while they hold more than their share of the guarantee.
func (s fifoCandidatesSelector) preemptAMContainers(l *leafQueue, masters []*schedulers.Container, left toObtain) {
	var held resource
	for _, c := range masters {
		held = held.Plus(c.Size)
	}
	share := s.cs.Scale(l.inDefault().guarantee, float64(l.AMShare))
	for _, c := range masters {
		if s.cs.less(share, held) && s.try(c, left) {
			held = held.Minus(c.Size)
		}
	}
}
