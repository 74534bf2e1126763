package capacity

import (
	"fmt"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// A liveRig is a testRig whose nodes and AMs heartbeat by themselves each second, and sleep as they do in a run.
type liveRig struct {
	*testRig
	sweep      *sim.Sweep
	beating    []*liveNode // by id
	heartbeats int         // of nodes, that have run
	history    []string
}

type liveNode struct {
	*schedulers.Node
	rig        *liveRig
	exits      []*schedulers.Container // to report
	afterwards []*schedulers.Container // to end after the scheduler's turn
}

func newLiveRig(t *testing.T, nodes int, settings string, everyHeartbeat bool) *liveRig {
	r := &liveRig{testRig: startRig(t, &schedulers.Cluster{Config: configOf(settings), EveryHeartbeat: everyHeartbeat})}
	r.sweep = sim.NewSweep(r.Clock, model.NodeHeartbeat, sim.Second, r)
	for range nodes {
		r.join(8, "")
	}
	return r
}

func (r *liveRig) Idle() bool           { return r.cs.Idle() }
func (r *liveRig) Needs(id uint32) bool { return r.cs.Needs(r.beating[id].Node) }

// join adds a node of some GiB. The first heartbeats 100 ms into each second, the second 200 ms, and so on.
func (r *liveRig) join(size int64, label string) *schedulers.Node {
	id := len(r.beating)
	spec := model.NodeSpec{Rack: fmt.Sprint("r", id%2), Label: label, Capacity: model.Resource{Memory: size << 10, VCores: size}}
	node := &liveNode{Node: r.Join(spec), rig: r}
	r.beating = append(r.beating, node)
	node.Beat.Init(r.Clock, model.NodeHeartbeat, uint64(id), sim.Second, r.EveryHeartbeat, node)
	r.sweep.Add(node.Beat)
	node.Beat.Start(r.Clock.Now() + 100*sim.Time(id+1))
	return node.Node
}

func (n *liveNode) Fire() {
	n.rig.heartbeats++
	n.end(&n.exits)
	n.rig.cs.Heartbeat(n.Node)
	n.end(&n.afterwards)
}

func (n *liveNode) end(containers *[]*schedulers.Container) {
	for _, c := range *containers {
		n.rig.Exited(c, model.Succeeded, model.ExitSuccess)
	}
	*containers = nil
}

// exit has a container's node report its exit in a heartbeat out of turn, in the next millisecond.
func (r *liveRig) exit(c *schedulers.Container) {
	node := r.beating[c.Node.ID]
	node.exits = append(node.exits, c)
	node.Beat.Start(r.Clock.Now() + 1)
	r.Wait(1)
}

// beat starts the heartbeats of an application's AM, each of which asks for the headroom.
func (r *liveRig) beat(app *rig.App) *rig.App {
	app.Beat = &sim.Pulse{}
	app.Beat.Init(r.Clock, model.MasterStep, uint64(app.App.ID), sim.Second, r.EveryHeartbeat, sim.Func(func() {
		if !app.Stopped {
			r.Headroom(app.Attempt)
		}
	}))
	app.Beat.Start(r.Clock.Now() + 1)
	r.Wait(1)
	return app
}

// start submits an application, and waits a second for its AM.
func (r *liveRig) start(user, queue string) *rig.App {
	r.t.Helper()
	app := r.Submit(user, queue)
	r.Wait(sim.Second)
	if app.AM == nil {
		r.t.Fatalf("the application of %s has not started", user)
	}
	return app
}

// note adds something to the history that both modes must share.
func (r *liveRig) note(values ...any) {
	r.history = append(r.history, fmt.Sprintln(r.Clock.Now(), values))
}

// pass lets some time pass, and notes who holds what on each node, and since when.
func (r *liveRig) pass(span sim.Time) {
	r.Wait(span)
	for _, node := range r.Nodes {
		for _, c := range node.Containers {
			r.note(node.Name, c.ID, c.Since, c.Locality, c.Ended)
		}
		if c := node.Reservation; c != nil {
			r.note(node.Name, "is reserved", c.ID, c.Since)
		}
	}
}

// heartbeatsIn returns how many heartbeats of nodes run in the next seconds.
func (r *liveRig) heartbeatsIn(seconds sim.Time) int {
	before := r.heartbeats
	r.Wait(seconds * sim.Second)
	return r.heartbeats - before
}

// sameAsWithEveryHeartbeat plays a story in both modes, with ten more seconds at its end, and compares the histories.
func sameAsWithEveryHeartbeat(t *testing.T, nodes int, settings string, story func(*liveRig)) {
	t.Helper()
	var histories [2][]string
	for i, everyHeartbeat := range []bool{true, false} {
		r := newLiveRig(t, nodes, settings, everyHeartbeat)
		story(r)
		r.pass(10 * sim.Second)
		histories[i] = append(r.history, "the end")
	}
	for i, want := range histories[0] {
		if got := histories[1][i]; got != want {
			t.Fatalf("with skipping: %swith every heartbeat: %s", got, want)
		}
	}
}

// offersIn reports whether any node is offered to the queues during some action.
func (r *testRig) offersIn(action func()) bool {
	r.cs.offer.partition = nil
	action()
	return r.cs.offer.partition != nil
}
