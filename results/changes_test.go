package results

import (
	"testing"

	"yarnsim/model"
)

func TestAMovedApplicationIsAHolderOfTheQueueThatItWasIn(t *testing.T) {
	part := &model.Part{Kind: model.Waiting, Cause: model.QueueMaximum, Queue: "root.a"}
	held := model.Resource{Memory: 1024}
	r := &Result{Apps: []App{
		{ID: "waits", Queue: "root.a", Containers: 1, Spans: []model.Span{{Part: part, From: 0, To: 100, Length: 100}}},
		{ID: "left", Queue: "root.b", Holdings: []model.Holding{{From: 0, To: 75, Held: held, FormerQueue: "root.a"}, {From: 75, To: 100, Held: held}}},
		{ID: "came", Queue: "root.a", Holdings: []model.Holding{{From: 0, To: 75, Held: held, FormerQueue: "root.b"}, {From: 75, To: 100, Held: held}}},
	}}
	r.Summary.Interval = 100
	holders := r.Holders([]Stretch{{App: &r.Apps[0], Period: Always}}).Apps
	if len(holders) != 2 || holders[0].ID != "left" || holders[0].Queue != "root.a" || holders[0].Share != 0.75 || holders[1].Share != 0.25 {
		t.Errorf("the holders are %+v, want left with three quarters in root.a, and came with the rest", holders)
	}
}
