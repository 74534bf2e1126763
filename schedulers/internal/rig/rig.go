// Package rig lets a test drive one policy by hand. It stands in for the ResourceManager, the nodes and the
// ApplicationMasters, so nothing happens but what the test says and what the policy's own timers do.
package rig

import (
	"fmt"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A Rig is a policy and its cluster. Each method fails the test if the cluster's or the policy's totals go wrong.
type Rig struct {
	*schedulers.Driver
	t    testing.TB
	apps []*App
	// granted holds the containers that Settle has yet to hand over.
	granted []*schedulers.Container
	nodes   int
}

// Properties makes settings of keys and values, which take turns.
func Properties(keysAndValues ...string) model.Properties {
	properties := model.Properties{}
	for i := 0; i < len(keysAndValues); i += 2 {
		properties[keysAndValues[i]] = model.Property{Value: keysAndValues[i+1]}
	}
	return properties
}

// GiB returns a size with one vcore.
func GiB(memory int64) model.Resource { return model.Resource{Memory: memory << 10, VCores: 1} }

// New makes a policy on a cluster without nodes.
func New(t testing.TB, factory schedulers.Factory, config model.Config) *Rig {
	t.Helper()
	return Start(t, factory, &schedulers.Cluster{Config: &config})
}

// Start is New for a test that sets more of the cluster than its Config, such as EveryHeartbeat.
func Start(t testing.TB, factory schedulers.Factory, cluster *schedulers.Cluster) *Rig {
	t.Helper()
	cluster.Clock = sim.NewClock()
	cluster.Settings = model.NewSettings(cluster.Config.Site)
	cluster.Topology = model.NewTopology(nil)
	r := &Rig{t: t}
	var err error
	if r.Driver, err = schedulers.NewDriver(cluster, factory, host{r}, model.NopObserver{}); err != nil {
		t.Fatal(err)
	}
	return r
}

// AddNodes adds nodes of one rack, named n1, n2 and so on. Each has a vcore for each GiB.
func (r *Rig) AddNodes(count int, gib int64) (nodes []*schedulers.Node) {
	r.t.Helper()
	for range count {
		nodes = append(nodes, r.Join(model.NodeSpec{Rack: "r1", Capacity: model.Resource{Memory: gib << 10, VCores: gib}}))
	}
	return nodes
}

// Join adds one node, which is named as by AddNodes if it has no name.
func (r *Rig) Join(spec model.NodeSpec) *schedulers.Node {
	r.t.Helper()
	id := model.NodeID(r.nodes)
	r.nodes++
	if spec.Name == "" {
		spec.Name = fmt.Sprint("n", r.nodes)
	}
	beat := &sim.Pulse{} // it never starts: the test calls Heartbeat
	beat.Init(r.Clock, model.NodeHeartbeat, uint64(id), sim.Second, false, nil)
	node := r.AddNode(id, spec, beat)
	r.Settle()
	return node
}

// Heartbeat offers a node to the policy once, and returns what is granted.
func (r *Rig) Heartbeat(node *schedulers.Node) []*schedulers.Container {
	r.t.Helper()
	r.Policy().Heartbeat(node)
	granted := r.granted
	r.Settle()
	return granted
}

// Fill lets a second pass and every node heartbeat, until a round grants nothing.
func (r *Rig) Fill() {
	r.t.Helper()
	for granted := 1; granted > 0; {
		r.Wait(sim.Second)
		granted = 0
		for _, node := range r.Nodes {
			granted += len(r.Heartbeat(node))
		}
	}
}

// Wait lets time pass, in which the policy's timers run and no node heartbeats.
func (r *Rig) Wait(span sim.Time) {
	r.t.Helper()
	end := r.Clock.Now() + span
	for r.Clock.Step(end) {
		r.handOver()
	}
	r.Clock.SkipTo(end)
	r.audit()
}

// Exit ends a container with success or, if it has been killed, frees its node.
func (r *Rig) Exit(c *schedulers.Container) {
	r.t.Helper()
	r.Exited(c, model.Succeeded, model.ExitSuccess)
	r.Settle()
}

// Settle ends the millisecond's work. A test that calls the Driver itself calls this afterwards.
func (r *Rig) Settle() {
	r.t.Helper()
	r.handOver()
	r.Wait(0)
}

// handOver has each new container acquired and running at once.
func (r *Rig) handOver() {
	for _, c := range r.granted {
		c.Acquired, c.Running = true, true
		if c.IsAM() {
			r.SetMaster(c.Attempt, c)
		}
	}
	r.granted = nil
}

func (r *Rig) audit() {
	r.t.Helper()
	var attempts []*schedulers.Attempt
	for _, app := range r.apps {
		if !app.Stopped {
			attempts = append(attempts, app.Attempt)
		}
	}
	if err := r.Audit(attempts); err != nil {
		r.t.Fatal(err)
	}
}

type host struct{ rig *Rig }

func (host) NewContainer() *schedulers.Container                       { return &schedulers.Container{} }
func (h host) Granted(c *schedulers.Container)                         { h.rig.granted = append(h.rig.granted, c) }
func (host) Reserved(*schedulers.Container)                            {}
func (host) Ended(*schedulers.Container, model.Exit, model.ExitStatus) {}
func (host) Gone(*schedulers.Container)                                {}
