package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

// heartbeatsUntilGrant returns which heartbeat of a node first grants something, counting from 1.
func (r *testRig) heartbeatsUntilGrant(node *schedulers.Node) (int, *schedulers.Container) {
	r.t.Helper()
	for count := 1; count <= 100; count++ {
		if granted := r.Heartbeat(node); len(granted) > 0 {
			return count, granted[0]
		}
	}
	r.t.Fatalf("%s grants nothing", node.Name)
	return 0, nil
}

// occupy puts a container of some GiB on each node, in order, for an application that then wants no more.
func (r *testRig) occupy(app *rig.App, sizes ...int64) (containers []*schedulers.Container) {
	r.t.Helper()
	for i, size := range sizes {
		r.send(app, model.Ask{Priority: 9, Count: 1, Size: gib(size)})
		_, c := r.heartbeatsUntilGrant(r.Nodes[i])
		containers = append(containers, c)
	}
	return containers
}

func TestARequestMissesSomeNodesBeforeItTakesAFartherOne(t *testing.T) {
	for _, c := range []struct {
		node, heartbeat int
		locality        model.Locality
	}{{0, 1, model.NodeLocal}, {1, 2 + 1, model.RackLocal}, {9, 2 + 3 + 1, model.OffSwitch}} {
		r := newRig(t, 9, oneQueue+"node-locality-delay=2 rack-locality-additional-delay=3")
		r.addNode("r2", "")
		r.askOn(r.Run("ann", "a"), r.Nodes[0], 1, gib(1))
		heartbeat, container := r.heartbeatsUntilGrant(r.Nodes[c.node])
		expect(t, "the heartbeat that grants", heartbeat, c.heartbeat)
		expect(t, "the locality", container.Locality, c.locality)
	}
}

func TestARackLocalGrantStartsTheDelayAgainUnlessTheSettingSaysNot(t *testing.T) {
	for reset, want := range map[string]int{"true": 3, "false": 1} {
		r := newRig(t, 4, oneQueue+"node-locality-delay=2 rack-locality-additional-delay=2 per-node-heartbeat.maximum-container-assignments=1 rack-locality-full-reset="+reset)
		r.askOn(r.Run("ann", "a"), r.Nodes[0], 2, gib(1))
		r.heartbeatsUntilGrant(r.Nodes[1])
		second, _ := r.heartbeatsUntilGrant(r.Nodes[1])
		expect(t, "heartbeats until the second grant, with a reset of "+reset, second, want)
	}
}

func TestARequestThatDoesNotFitReservesTheNode(t *testing.T) {
	r := newRig(t, 2, oneQueue+elastic)
	large, small := r.Run("ann", "a"), r.Run("bob", "a")
	inTheWay := r.occupy(small, 3)[0]
	large.Ask(1, gib(6))
	r.Heartbeat(r.Nodes[0])
	small.Ask(1, gib(1))
	expect(t, "containers on the reserved node", len(r.Heartbeat(r.Nodes[0])), 0)
	r.Exit(inTheWay)
	r.Heartbeat(r.Nodes[0])
	expect(t, "GiB held once there is room", held(large, small), []int64{1 + 6, 1})
}

func TestAReservationIsGivenUpForANodeWithRoomUnlessTheSettingSaysNot(t *testing.T) {
	for continueLooking, want := range map[string]int{"true": 0, "false": 1} {
		r := newRig(t, 3, oneQueue+"reservations-continue-look-all-nodes="+continueLooking)
		app := r.Run("ann", "a")
		app.Ask(1, gib(8))
		r.Heartbeat(r.Nodes[0])
		r.Heartbeat(r.Nodes[1])
		expect(t, "reservations when looking continues is "+continueLooking, app.ReservedNodes, want)
		expect(t, "tasks", len(app.Tasks()), 1-want)
	}
}

func TestAReservationThatIsNoLongerWantedGoesAtTheNodesHeartbeat(t *testing.T) {
	r := newRig(t, 2, oneQueue)
	app := r.Run("ann", "a")
	app.Ask(1, gib(8))
	r.Heartbeat(r.Nodes[0])
	app.Ask(0, gib(8))
	expect(t, "reservations before", app.ReservedNodes, 1)
	r.Heartbeat(r.Nodes[0])
	expect(t, "reservations after", app.ReservedNodes, 0)
}

func TestReReservationsLetARequestReserveMoreNodesThanItWants(t *testing.T) {
	r := newRig(t, 4, oneQueue)
	app := r.Run("ann", "a")
	r.occupy(app, 3, 3)
	app.Ask(1, gib(6)) // three quarters of the largest container, so a re-reservation counts as a quarter of a node
	r.Heartbeat(r.Nodes[0])
	for _, want := range []int{1, 1, 1, 2} {
		r.Heartbeat(r.Nodes[0])
		r.Heartbeat(r.Nodes[1])
		expect(t, "reservations", app.ReservedNodes, want)
	}
}

func TestANonExclusivePartitionServesARequestThatHasMissedEveryNode(t *testing.T) {
	r := newRig(t, 3, oneQueue+labels+nonExclusive)
	gpu := r.addNode("r1", "gpu")
	app := r.Run("ann", "a")
	expect(t, "the AM's partition", app.AM.Node.Partition.Name, "")
	app.Ask(1, gib(1))
	heartbeat, _ := r.heartbeatsUntilGrant(gpu)
	expect(t, "the heartbeat that grants", heartbeat, 4)
}

func TestAnExclusivePartitionServesOnlyItsLabel(t *testing.T) {
	r := newRig(t, 1, oneQueue+labels)
	r.addNode("r1", "gpu")
	app := r.runTasks("ann", "a", 100)
	expect(t, "GiB held", held(app), []int64{8})
	r.send(app, model.Ask{Priority: 2, Count: 3, Size: gib(1), Label: "gpu"})
	r.Fill()
	expect(t, "GiB held with three for the label", held(app), []int64{8 + 3})
}
