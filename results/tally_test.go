package results

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// passingNodes records nodes that each live for a second, one after the other. Node i has i%4 of its 4 GiB in use.
func passingNodes(t *testing.T, count int) *Result {
	r := NewRecorder(&config.Scenario{Nodes: make([]model.NodeSpec, 1)}, &traces.Workload{Apps: []traces.App{{ID: "a"}}})
	r.QueueDefined(0, &model.QueueReport{Parent: -1, Path: "root"})
	for i := range count {
		node := model.NodeReport{ID: model.NodeID(i), NodeSpec: model.NodeSpec{Name: fmt.Sprint("n", i), Capacity: gib(4)}, Active: true}
		c := model.ContainerReport{Node: node.ID, Size: gib(int64(i % 4)), Allocated: sim.Time(i) * sim.Second, Released: sim.Time(i+1) * sim.Second}
		r.NodeChanged(c.Allocated, &node)
		r.ContainerAllocated(&c)
		r.ContainerEnded(&c)
		node.Active = false
		r.NodeChanged(c.Released, &node)
	}
	return finish(t, r, sim.Time(count)*sim.Second)
}

func TestNodesThatComeAndGoAreJoinedOnlyBeyondTheBound(t *testing.T) {
	if series := passingNodes(t, maxNodeSeries).Timeline.Nodes; len(series) != maxNodeSeries {
		t.Errorf("%d nodes have %d series", maxNodeSeries, len(series))
	}
	// These take just under 4,000 s, in intervals of 10 s, and are joined in fours.
	series := passingNodes(t, 3998).Timeline.Nodes
	second, last := series[1], series[len(series)-1]
	if len(series) != 1000 || second.First != "n4" || second.Last != "n7" || second.Nodes != 4 || last.Last != "n3997" || last.Nodes != 2 {
		t.Errorf("there are %d series; the second is %+v, and the last %+v", len(series), second, last)
	}
	if second.Utilisation[0] != (0+1+2+3)/16.0 || !math.IsNaN(second.Utilisation[1]) {
		t.Errorf("the second series begins with %v", second.Utilisation[:2])
	}
}

func TestTheQueuesThatWaitedLeastLeaveTheTimeline(t *testing.T) {
	const leaves = maxQueueSeries + 9 // with the root, ten too many
	workload := &traces.Workload{}
	for i := range leaves {
		workload.Apps = append(workload.Apps, traces.App{ID: fmt.Sprint(i)})
	}
	r := NewRecorder(&config.Scenario{}, workload)
	dir := t.TempDir()
	folder := create(t, dir, r)
	r.QueueDefined(0, &model.QueueReport{Parent: -1, Path: "root"})
	for i := range leaves {
		id, path := model.QueueID(1+i), fmt.Sprintf("root.u%04d", i)
		r.QueueDefined(0, &model.QueueReport{ID: id, Path: path, Maximum: gib(2)})
		r.QueueUsed(0, id, &model.Usage{Used: gib(1)})
		wait := model.Wait{Length: sim.Time(1 + i), Refusal: model.Refusal{Cause: model.Heartbeat}}
		r.AppEnded(&model.AppReport{ID: model.AppID(i), Queue: path, State: Finished, Waits: []model.Wait{wait}})
	}
	result := finish(t, r, 3*sim.Second)
	for i, q := range result.Summary.Queues[1:] {
		hasRows := len(result.Timeline.Queues[1+i].Columns) > 0
		if hasRows != (i >= 10) || q.NoTimeline == hasRows || q.PeakUsedMB != 1024 || q.MaximumMB != 2048 {
			t.Fatalf("hasRows is %v for %+v", hasRows, q)
		}
	}
	if used := result.Timeline.Queues[0].Columns["used_vcores_mean"][0]; used != leaves {
		t.Errorf("the root uses %v vcores, want %d", used, leaves)
	}
	if err := errors.Join(folder.Write(result, nil), folder.Commit()); err != nil {
		t.Fatal(err)
	}
	read, err := Read(dir)
	if err != nil || !reflect.DeepEqual(read.Timeline, result.Timeline) {
		t.Errorf("the timeline does not read back as it was written (%v)", err)
	}
}
