package fair

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// TestSkippingChangesNothing plays random stories twice, with the skipping and with every heartbeat, and
// compares the two after each step. The rig also checks the invariants after each.
func TestSkippingChangesNothing(t *testing.T) {
	for seed := range uint64(400) {
		ok := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			skipping, plain := newStory(t, seed, false), newStory(t, seed, true)
			for step := range 120 {
				action := skipping.step()
				plain.step()
				if got, want := skipping.state(), plain.state(); !slices.Equal(got, want) {
					t.Fatalf("after step %d (%s)\n%s", step, action, firstDifference(got, want))
				}
			}
		})
		if !ok {
			return
		}
	}
}

// A fact is something that must not depend on the skipping.
type fact struct {
	subject int // the id of an application, a node or a queue
	name    string
	value   any
}

func firstDifference(got, want []fact) string {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("with skipping: %+v\nwith every heartbeat: %+v", got[i], want[i])
		}
	}
	return "one has more containers or waits than the other"
}

// A story is a cluster to which random things happen. The same seed gives the same story for as long as the decisions are the same.
type story struct {
	*testCluster
	woken  map[*schedulers.Node]bool
	random *rand.Rand
	apps   []*rig.App
	// nodesSleep is false under every heartbeat, and under a wrapper that is no Pacer.
	nodesSleep bool
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func newStory(t *testing.T, seed uint64, everyHeartbeat bool) *story {
	s := &story{random: rand.New(rand.NewPCG(seed, 1)), nodesSleep: !everyHeartbeat && seed%8 != 0}
	s.testCluster = startOn(t, &schedulers.Cluster{Config: configOf(t, s.allocations(), s.properties()...), EveryHeartbeat: everyHeartbeat})
	for range 2 + s.random.IntN(3) {
		s.addNode()
	}
	return s
}

func (s *story) properties() []string {
	properties := []string{"continuous-scheduling-sleep-ms", "150", "waitTimeBeforeKill", "1000", "waitTimeBeforeNextStarvationCheck", "1000"}
	for _, group := range [][]string{
		{"preemption", "true"},
		{"preemption", "true", "preemption.cluster-utilization-threshold", "0.3"},
		{"assignmultiple", "true"},
		{"sizebasedweight", "true"},
		{"reservable-nodes", "0.4"},
		{"locality.threshold.node", "0.7", "locality.threshold.rack", "1"},
		{"continuous-scheduling-enabled", "true", "locality-delay-node-ms", pick(s.random, "-1", "700"), "locality-delay-rack-ms", "700"},
		{"yarnsim.fair.absolute-priority", "true"},
	} {
		if s.random.IntN(4) == 0 {
			properties = append(properties, group...)
		}
	}
	return properties
}

// maybe returns one of some values of an element, or more often nothing.
func (s *story) maybe(element string, values ...any) string {
	if s.random.IntN(4) > 0 {
		return ""
	}
	return set(element, pick(s.random, values...))
}

func (s *story) allocations() string {
	limits := func() string {
		return s.maybe("weight", 0, 2, 5) + s.maybe("maxRunningApps", 1, 3) +
			s.maybe("minResources", "3072 mb, 0 vcores", "8192 mb, 4 vcores") + s.maybe("maxResources", "6144 mb, 9 vcores", "40%", "70%")
	}
	leaf := func(name string) string {
		return queue(name, limits(), s.maybe("schedulingPolicy", "fifo", "fair"), s.maybe("maxAMShare", -1, -1, 0.2))
	}
	leafOrParent := pick(s.random, leaf("c"), leaf("c"), queue("c", leaf("x")))
	return pick(s.random, "", drf) + s.maybe("userMaxAppsDefault", 2) + pick(s.random, "", wholeFairShare) +
		set("defaultMinSharePreemptionTimeout", 2) + queue("p", limits(), leaf("a"), leaf("b")) + leafOrParent + leaf("d")
}

// step does one random thing, and returns its name.
func (s *story) step() string {
	actions := []struct {
		name   string
		weight int
		do     func()
	}{
		{"heartbeats", 14, s.heartbeats}, {"wait", 2, func() { s.Wait(pick[sim.Time](s.random, 500, 3000)) }},
		{"submit", 5, s.submit}, {"ask", 9, s.ask}, {"exit", 6, s.exit}, {"finish", 2, s.finish},
		{"change a node", 2, s.changeNode}, {"refresh", 1, func() { s.refresh(s.allocations()) }}, {"recover", 1, s.recover},
	}
	for {
		if action := pick(s.random, actions...); s.random.IntN(14) < action.weight {
			action.do()
			return action.name
		}
	}
}

func (s *story) heartbeats() {
	for _, node := range s.Nodes {
		s.listenForWakes(node)
		s.Wait(pick[sim.Time](s.random, 1, 100, 300))
		if !s.nodesSleep || s.needs(node) || s.woken[node] {
			delete(s.woken, node)
			s.Heartbeat(node)
		}
	}
}

// listenForWakes gives a node a pulse so quick that a wake shows before the story's next heartbeat.
func (s *story) listenForWakes(node *schedulers.Node) {
	if s.woken == nil {
		s.woken = map[*schedulers.Node]bool{}
	}
	if !node.Beat.Running() {
		node.Beat.Init(s.Clock, model.NodeHeartbeat, uint64(node.ID), 1, false, sim.Func(func() { s.woken[node] = true }))
		node.Beat.Start(s.Clock.Now() + 1)
	}
}

func (s *story) submit() {
	app, err := s.Offer(schedulers.App{User: pick(s.random, "u", "v", "w"), QueueName: pick(s.random, "p.a", "p.b", "p.new", "e.new", "c", "d"),
		AMSize: gib(pick[int64](s.random, 1, 1, 2)), Priority: pick[int32](s.random, 0, 0, 1)})
	if err == nil {
		s.apps = append(s.apps, app)
	}
}

// anyApp returns nil if there is none.
func (s *story) anyApp() *rig.App {
	if len(s.apps) == 0 {
		return nil
	}
	return pick(s.random, s.apps...)
}

func (s *story) ask() {
	app := s.anyApp()
	if app == nil || app.AM == nil {
		return
	}
	total := model.Ask{Priority: pick[int32](s.random, 1, 2, 3), Count: pick[int32](s.random, 0, 1, 3, 9),
		Size: pick(s.random, gib(1), gib(2), gib(3), gib(5), size(1, 3))}
	asks := []model.Ask{total}
	if node := pick(s.random, s.Nodes...); s.random.IntN(3) == 0 {
		asks = append(asks, total.Key().Ask(node.Rack, 1), total.Key().Ask(node.Host, 1))
	}
	_ = app.Send(asks...) // one that is too large for every node is refused
}

func (s *story) exit() {
	node := pick(s.random, s.Nodes...)
	for _, c := range slices.Clone(node.Containers) {
		if c.Ended || !c.IsAM() && s.random.IntN(2) == 0 {
			s.Exit(c)
		}
	}
}

func (s *story) finish() {
	if app := s.anyApp(); app != nil {
		app.Finish()
		s.apps = slices.DeleteFunc(s.apps, func(a *rig.App) bool { return a == app })
	}
}

func (s *story) nodeSize() model.Resource { return pick(s.random, size(4, 4), size(8, 8), size(8, 4)) }

func (s *story) addNode() {
	s.Join(model.NodeSpec{Rack: pick(s.random, "r1", "r2"), Capacity: s.nodeSize()})
}

func (s *story) changeNode() {
	node := pick(s.random, s.Nodes...)
	switch choice := s.random.IntN(3); {
	case choice == 0:
		s.ResizeNode(node, s.nodeSize())
	case choice == 1 && len(s.Nodes) > 1:
		s.RemoveNode(node)
	default:
		s.addNode()
	}
	s.Settle()
}

// recover replaces an attempt with one that takes over its running containers.
func (s *story) recover() {
	app := s.anyApp()
	if app == nil || app.AM == nil || app.AM.Ended {
		return
	}
	containers := slices.Collect(app.Containers())
	for _, c := range containers {
		s.Forget(c)
	}
	s.RemoveAttempt(app.Attempt)
	app.Attempt = app.Resumed()
	s.AddAttempt(app.Attempt, nil)
	for _, c := range containers {
		s.Recover(app.Attempt, c.Node, c, c.Want())
	}
	s.Settle()
}

// state lists the decisions so far, and the figures that users or later decisions see.
func (s *story) state() []fact {
	var facts []fact
	for _, node := range s.Nodes {
		for _, c := range node.Containers {
			facts = append(facts, fact{int(node.ID), "a container", c.ID}, fact{int(node.ID), "its start", c.Since}, fact{int(node.ID), "it has ended", c.Ended})
		}
		if node.Reservation != nil {
			facts = append(facts, fact{int(node.ID), "the reservation", node.Reservation.ID})
		}
	}
	for _, app := range s.apps {
		a, id := s.attempt(app), int(app.App.ID)
		facts = append(facts, fact{id, "headroom", s.Headroom(app.Attempt)}, fact{id, "fair share", a.fairShare()},
			fact{id, "starvation", a.totalStarvation()}, fact{id, "marked for preemption", a.resourcesToBePreempted})
		for _, wait := range s.Waits(app.App, false) {
			facts = append(facts, fact{id, "a wait", wait})
		}
	}
	s.s.queues.root.walk(func(q *fsQueue) {
		facts = append(facts, fact{int(q.ID), "shares and demand", [...]model.Resource{q.fairShare, q.steadyFairShare, q.demand}})
	})
	return facts
}

func TestTheAMThresholdAgreesWithTheRule(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, share := range strings.Fields("-1 0 0.1 0.5 1") {
		c := start(t, queue("a", set("maxAMShare", share), set("maxResources", "20480 mb, 20 vcores")))
		c.AddNodes(3, 8)
		leaf := c.queue("root.a").asLeaf
		upTo := func(most int64) model.Resource { return size(random.Int64N(most+1), random.Int64N(most+1)) }
		for range 2000 {
			leaf.fairShare, leaf.amResourceUsage = upTo(pick[int64](random, 1, 24)), upTo(4)
			amResource, available := upTo(3), upTo(24)
			threshold := leaf.findAMThreshold(amResource)
			if threshold.isReachedBy(available) != leaf.canRunAppAM(amResource, available) {
				t.Fatalf("findAMThreshold gives %+v, which is wrong with %v available: see amThreshold for what it needs of the rule", threshold, available)
			}
		}
	}
}
