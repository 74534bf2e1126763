package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// reserveFirstNode has an application reserve the first of two nodes, which needs one task to go. It can never have the second.
func reserveFirstNode(r *liveRig) (app *rig.App, inTheWay []*schedulers.Container) {
	app = r.start("ann", "a")
	r.blacklist(app, r.Nodes[1])
	r.send(app, model.Ask{Priority: 2, Count: 2, Size: gib(1)})
	r.Wait(2 * sim.Second)
	app.Ask(1, gib(7))
	r.Wait(sim.Second)
	expect(r.t, "reservations", app.ReservedNodes, 1)
	return app, app.Tasks()
}

// quiet takes the second node out of a test that counts heartbeats.
func quiet(r *liveRig) { r.Nodes[1].Beat.Stop() }

func TestAReservedNodeSleepsUntilItHasRoom(t *testing.T) {
	r := newLiveRig(t, 2, oneQueue, false)
	app, inTheWay := reserveFirstNode(r)
	quiet(r)
	r.Revoke(inTheWay[0], model.Released)
	r.Exit(inTheWay[0])
	expect(t, "heartbeats", r.heartbeatsIn(10), 0)
	r.exit(inTheWay[1])
	expect(t, "GiB held after the heartbeat that reports the exit", held(app), []int64{8})
	expect(t, "heartbeats after that one", r.heartbeatsIn(10), 0)
}

func TestAReservedNodeWakesWhenItGainsRoomBetweenHeartbeats(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 2, oneQueue, func(r *liveRig) {
		_, inTheWay := reserveFirstNode(r)
		r.Exit(inTheWay[0])
		r.Exit(inTheWay[1])
	})
}

// A node that has shrunk loses containers at the end of its heartbeat, after the scheduler's turn.
func TestAReservedNodeWakesWhenItGainsRoomAtTheEndOfItsHeartbeat(t *testing.T) {
	for _, reservedAlready := range []bool{true, false} {
		sameAsWithEveryHeartbeat(t, 2, oneQueue, func(r *liveRig) {
			app, inTheWay := reserveFirstNode(r)
			if !reservedAlready {
				app.Ask(0, gib(7))
				r.Wait(sim.Second)
				app.Ask(1, gib(7))
			}
			r.beating[0].afterwards = inTheWay
			r.Nodes[0].Beat.Wake()
		})
	}
}

func TestABlacklistedReservedNodeMovesNoCounter(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 2, oneQueue, func(r *liveRig) {
		app, inTheWay := reserveFirstNode(r)
		r.blacklist(app, r.Nodes[0])
		r.exit(inTheWay[0])
		r.Wait(sim.Minute)
		r.note(r.countsOf(app).reReservations(r.Clock.Now()))
	})
}

func (r *liveRig) countsOf(app *rig.App) *requestCounts {
	return &r.cs.appOf(app.Attempt).request(app.Requests[0]).counts
}

func TestSleptHeartbeatsCountAsMissedOpportunities(t *testing.T) {
	for name, then := range map[string]func(*liveRig, []*schedulers.Container){
		"when they are read":       func(*liveRig, []*schedulers.Container) {},
		"when the node runs again": func(r *liveRig, inTheWay []*schedulers.Container) { r.exit(inTheWay[0]) },
		"when the node goes": func(r *liveRig, _ []*schedulers.Container) {
			r.Nodes[0].Beat.Stop()
			r.RemoveNode(r.Nodes[0])
		},
	} {
		t.Run(name, func(t *testing.T) {
			sameAsWithEveryHeartbeat(t, 2, oneQueue, func(r *liveRig) {
				app, inTheWay := reserveFirstNode(r)
				quiet(r)
				r.askOn(app, r.Nodes[0], 1, gib(7))
				r.Nodes[0].Beat.Wake()
				r.Wait(10 * sim.Second)
				then(r, inTheWay)
				r.Wait(3 * sim.Second)
				r.note(r.countsOf(app).schedulingOpportunities(r.Clock.Now()))
			})
		})
	}
}

func TestCountersLookAtNoNodeUntilOneHasAHeartbeatToCount(t *testing.T) {
	r := newLiveRig(t, 2, oneQueue, false)
	app, _ := reserveFirstNode(r)
	counts := r.countsOf(app)
	counts.reReservations(r.Clock.Now())
	node := &counts.reservedNodes[0]
	next := node.next
	node.counted = 0 // a look at the node would raise this

	node.next = 0
	counts.reReservations(r.Clock.Now())
	expect(t, "heartbeats counted while no node has one", node.counted, 0)
	node.next, counts.nextBeat = next, 0
	counts.reReservations(r.Clock.Now())
	expect(t, "heartbeats counted while only another node has one", node.counted, 0)
}

func TestAReservedNodeThatIsBlacklistedInItsSleepMovesNoCounter(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 2, oneQueue, func(r *liveRig) {
		app, _ := reserveFirstNode(r)
		r.Wait(5 * sim.Second)
		r.blacklist(app, r.Nodes[0])
		r.Wait(sim.Minute)
		r.note(r.countsOf(app).reReservations(r.Clock.Now()))
	})
}

func TestOnlyTheHeartbeatsAfterHostsAreNamedCountAsMissedOpportunities(t *testing.T) {
	for _, otherNodeIsOffered := range []bool{false, true} {
		sameAsWithEveryHeartbeat(t, 2, oneQueue+elastic, func(r *liveRig) {
			app, _ := reserveFirstNode(r)
			r.start("bob", "a").Ask(1, gib(2)) // so that the second node has too little room
			r.Wait(5 * sim.Second)
			r.askOn(app, r.Nodes[0], 1, gib(7))
			if otherNodeIsOffered {
				r.UpdateBlacklist(app.Attempt, nil, []model.ResourceName{r.Nodes[1].Host})
				r.Nodes[1].Beat.Start(r.Clock.Now() + 1) // before the reserved node's next heartbeat
			}
			r.Wait(10 * sim.Second)
			r.note(r.countsOf(app).schedulingOpportunities(r.Clock.Now()))
		})
	}
}
