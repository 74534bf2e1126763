package capacity

import (
	"reflect"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

// Settings are written as key=value, with spaces between them. A key that does not begin with "yarn." gets
// the scheduler's prefix, and one that begins with "preemption." gets the preemption policy's.
const (
	oneQueue = "root.queues=a root.a.capacity=100 "
	halves   = "root.queues=a,b root.a.capacity=50 root.b.capacity=50 "
	// elastic lets one user take the whole cluster, and any number of AMs run.
	elastic    = "user-limit-factor=100 maximum-am-resource-percent=1 "
	preemption = "yarn.resourcemanager.scheduler.monitor.enable=true "
	// labels gives root.a the whole of the partition gpu.
	labels = "yarn.node-labels.enabled=true root.accessible-node-labels.gpu.capacity=100 root.a.accessible-node-labels.gpu.capacity=100 "
	// nonExclusive lets that partition serve requests that name no label.
	nonExclusive = model.NonExclusiveLabelsKey + "=gpu "
)

var gib = rig.GiB

func configOf(settings string) *model.Config {
	properties := model.Properties{}
	for _, setting := range strings.Fields(settings) {
		key, value, _ := strings.Cut(setting, "=")
		if rest, ok := strings.CutPrefix(key, "preemption."); ok {
			key = capacityconf.PreemptionPrefix + rest
		} else if !strings.HasPrefix(key, "yarn") {
			key = capacityconf.Prefix + key
		}
		properties[key] = model.Property{Value: value}
	}
	return &model.Config{Site: properties, Capacity: properties}
}

// A testRig is the scheduler on a cluster that the test drives by hand.
type testRig struct {
	*rig.Rig
	t  *testing.T
	cs *scheduler
}

// newRig makes the scheduler with some settings, on nodes of 8 GiB.
func newRig(t *testing.T, nodes int, settings string) *testRig {
	t.Helper()
	r := startRig(t, &schedulers.Cluster{Config: configOf(settings)})
	r.AddNodes(nodes, 8)
	return r
}

func startRig(t *testing.T, cluster *schedulers.Cluster) *testRig {
	t.Helper()
	r := rig.Start(t, New, cluster)
	return &testRig{Rig: r, t: t, cs: r.Policy().(*scheduler)}
}

// addNode adds a node of 8 GiB.
func (r *testRig) addNode(rack, label string) *schedulers.Node {
	return r.Join(model.NodeSpec{Rack: rack, Label: label, Capacity: model.Resource{Memory: 8 << 10, VCores: 8}})
}

// runTasks starts an application that asks for some tasks of 1 GiB, and lets it take what it can.
func (r *testRig) runTasks(user, queue string, tasks int32) *rig.App {
	r.t.Helper()
	app := r.Run(user, queue)
	app.Ask(tasks, gib(1))
	r.Fill()
	return app
}

func (r *testRig) send(app *rig.App, asks ...model.Ask) {
	r.t.Helper()
	if err := app.Send(asks...); err != nil {
		r.t.Fatal(err)
	}
}

// askOn asks at priority 1 for containers on one node, or else near it.
func (r *testRig) askOn(app *rig.App, node *schedulers.Node, count int32, size model.Resource) {
	r.t.Helper()
	for _, name := range []model.ResourceName{node.Host, node.Rack, model.Anywhere} {
		r.send(app, model.Ask{Priority: 1, Name: name, Count: count, Size: size})
	}
}

func (r *testRig) refresh(settings string) {
	r.t.Helper()
	if err := r.Refresh(configOf(settings)); err != nil {
		r.t.Fatal(err)
	}
	r.Settle()
}

// refusal submits an application that must be refused, and checks the message.
func (r *testRig) refusal(user, queue, want string) {
	r.t.Helper()
	_, err := r.Offer(schedulers.App{User: user, QueueName: queue, AMSize: gib(1)})
	if err == nil || !strings.Contains(err.Error(), want) {
		r.t.Errorf("the application of %s in %s gets %v, want a refusal with %q", user, queue, err, want)
	}
}

// held returns how many GiB each application holds, its AM included.
func held(apps ...*rig.App) (all []int64) {
	for _, app := range apps {
		all = append(all, app.Used.Memory>>10)
	}
	return all
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
