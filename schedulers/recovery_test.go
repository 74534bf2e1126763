package schedulers_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

func TestAnAttemptCanBeGivenAContainerThatNoPolicyHasGranted(t *testing.T) {
	for name, factory := range hadoopsPolicies {
		r := rig.New(t, factory, oneQueue())
		node := r.AddNodes(1, 8)[0]
		app := r.Run("ana", "default")
		running := &schedulers.Container{Container: model.Container{ID: model.ContainerID{AttemptID: app.ID, Number: 100}, Size: rig.GiB(4)}}
		r.Recover(app.Attempt, node, running, schedulers.Want{Size: running.Size, Partition: node.Partition})
		app.Ask(10, rig.GiB(1))
		r.Fill()
		if tasks := len(app.Tasks()); tasks != 1+3 {
			t.Errorf("under %s it has %d tasks, want that one and three more", name, tasks)
		}
	}
}
