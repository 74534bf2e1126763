package schedulers_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/policytest"
	"yarnsim/schedulers"
	"yarnsim/traces"
)

// urgent serves applications by priority, and kills tasks of a lower one to make room.
type urgent struct {
	cluster  *schedulers.Cluster
	queue    *schedulers.Queue
	attempts []*schedulers.Attempt // the most urgent first
}

func newUrgent(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	return &urgent{cluster: cluster, queue: cluster.NewQueue(cluster.NewQueue(nil, "root"), "root.default")}, nil
}

func (u *urgent) NodeAdded(*schedulers.Node)           {}
func (u *urgent) NodeRemoved(*schedulers.Node)         {}
func (u *urgent) AppRemoved(*schedulers.App)           {}
func (u *urgent) ContainerEnded(*schedulers.Container) {}

func (u *urgent) AddApp(app *schedulers.App) error {
	app.Queue = u.queue
	return nil
}

func (u *urgent) AttemptAdded(a *schedulers.Attempt) {
	u.attempts = append(u.attempts, a)
	slices.SortStableFunc(u.attempts, func(a, b *schedulers.Attempt) int { return cmp.Compare(b.App.Priority, a.App.Priority) })
}

func (u *urgent) AttemptRemoved(a *schedulers.Attempt) {
	u.attempts = slices.DeleteFunc(u.attempts, func(other *schedulers.Attempt) bool { return other == a })
}

func (u *urgent) Headroom(*schedulers.Attempt) model.Resource {
	return u.cluster.Total.Minus(u.cluster.Held)
}

func (u *urgent) Heartbeat(node *schedulers.Node) {
	for _, a := range u.attempts {
		for len(a.Requests) > 0 && !a.Blacklisted(node) {
			request := a.Requests[0]
			if u.cluster.Fits(request.Size, node.Free) {
				u.cluster.Allocate(node, request, request.LocalityOn(node))
			} else if u.makeRoom(node, request) {
				return // the room is for this one, at a later heartbeat
			} else {
				break
			}
		}
	}
}

// makeRoom kills the newest tasks of lower priority, if that is enough. A killed
// container holds its node until the node reports its exit, so those count as room to come.
func (u *urgent) makeRoom(node *schedulers.Node, request *schedulers.Request) bool {
	room, victims := node.Free, []*schedulers.Container(nil)
	for _, c := range node.Containers {
		if c.Ended {
			room = room.Plus(c.Size)
		}
	}
	for _, c := range slices.Backward(node.Containers) {
		if !u.cluster.Fits(request.Size, room) && !c.Ended && !c.IsAM() && c.Attempt.App.Priority < request.Attempt.App.Priority {
			room, victims = room.Plus(c.Size), append(victims, c)
		}
	}
	if !u.cluster.Fits(request.Size, room) {
		return false
	}
	for _, c := range victims {
		u.cluster.Kill(c)
	}
	return true
}

// A whole policy, with preemption.
func ExampleScheduler() {
	schedulers.Register("urgent", newUrgent)
	fmt.Println("the test kit finds:", policytest.Check(context.Background(), "urgent"))

	workload, err := traces.New([]traces.App{
		{ID: "batch", Tasks: []traces.Tasks{{Count: 7, DurationMs: 600_000}}},
		{ID: "alert", SubmitMs: 60_000, Priority: new(int64(1)), Tasks: []traces.Tasks{{Count: 2, DurationMs: 10_000}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: "urgent", Nodes: 1, NodeMemory: 8 << 10}.Resolve(workload)
	if err != nil {
		log.Fatal(err)
	}
	result, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, app := range result.Apps {
		fmt.Printf("%s takes %d s and loses %d containers\n", app.ID, (app.Finished-app.Submitted)/1000, app.Preempted)
	}
	// Output:
	// the test kit finds: <nil>
	// batch takes 684 s and loses 4 containers
	// alert takes 22 s and loses 0 containers
}
