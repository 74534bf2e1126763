package simple_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/schedulers/simple"
)

func TestThePolicyIsIdleOnlyWhileNobodyAsks(t *testing.T) {
	r := rig.New(t, simple.Policy{}.New, model.Config{})
	r.AddNodes(1, 8)
	pacer, app := r.Policy().(schedulers.Pacer), r.Run("ana", "default")
	if !pacer.Idle() {
		t.Error("it is not idle without requests")
	}
	app.Ask(1, rig.GiB(1))
	if pacer.Idle() {
		t.Error("it is idle with a request")
	}
}
