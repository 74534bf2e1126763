package fair

import "testing"

func TestOnlyAWantedReservationKeepsTheSchedulerFromBeingIdle(t *testing.T) {
	c, _, starved := fullCluster(t, 1, twoQueues)
	starved.Ask(1, gib(2))
	c.Fill()
	equal(t, "wanted reservations once one is made", c.s.skip.wantedReservations, 1)
	starved.Ask(0, gib(2))
	c.queue("root.b").asLeaf.recomputeWake()
	c.s.queues.root.recomputeWake()
	equal(t, "reservations", starved.ReservedNodes, 1)
	equal(t, "idle once it is not wanted", c.s.Idle(), true)
}

func TestAReservationThatEndsWhileItIsWantedIsNotCounted(t *testing.T) {
	c, _, starved := fullCluster(t, 1, twoQueues)
	starved.Ask(1, gib(2))
	c.Fill()
	c.attempt(starved).unreserve(c.Nodes[0].Reservation)
	equal(t, "wanted reservations", c.s.skip.wantedReservations, 0)
}

func TestAReservationThatIsWantedAgainIsCountedAgain(t *testing.T) {
	c, _, starved := fullCluster(t, 1, twoQueues)
	starved.Ask(1, gib(2))
	c.Fill()
	starved.Ask(0, gib(2))
	equal(t, "while it is not wanted", c.s.skip.wantedReservations, 0)
	starved.Ask(1, gib(2))
	equal(t, "after that", c.s.skip.wantedReservations, 1)
}
