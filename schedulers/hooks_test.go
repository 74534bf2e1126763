package schedulers_test

import (
	"errors"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity"
	"yarnsim/schedulers/fair"
	"yarnsim/schedulers/fifo"
	"yarnsim/schedulers/internal/rig"
)

// withHooks returns a factory that adds a wrapper's hooks to those of a policy.
func withHooks(inner schedulers.Factory, hooks schedulers.Hooks) schedulers.Factory {
	return func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		policy, err := inner(cluster)
		cluster.AddHooks(hooks)
		return policy, err
	}
}

var hadoopsPolicies = map[string]schedulers.Factory{fifo.Name: fifo.New, capacity.Name: capacity.New, fair.Name: fair.New}

func oneQueue(keysAndValues ...string) model.Config {
	queue := []string{"yarn.scheduler.capacity.root.queues", "default", "yarn.scheduler.capacity.root.default.capacity", "100"}
	return model.Config{Capacity: rig.Properties(append(queue, keysAndValues...)...)}
}

func TestWhatAWrapperHasVettedIsStillRounded(t *testing.T) {
	addOverhead := schedulers.Hooks{Vet: func(_ *schedulers.App, ask *model.Ask) error {
		ask.Size.Memory += 100
		return nil
	}}
	for name, factory := range hadoopsPolicies {
		r := rig.New(t, withHooks(factory, addOverhead), oneQueue())
		r.AddNodes(1, 8)
		if got := r.Run("ana", "default").AM.Size.Memory; got != 2048 {
			t.Errorf("under %s, 1,124 MB are rounded to %d", name, got)
		}
	}
}

func TestAnApplicationThatAWrapperVetoesLeavesItsQueue(t *testing.T) {
	refuseBo := schedulers.Hooks{Vet: func(app *schedulers.App, _ *model.Ask) error {
		if app.User == "bo" && app.Queue.Path == "root.default" {
			return errors.New("not bo")
		}
		return nil
	}}
	r := rig.New(t, withHooks(capacity.New, refuseBo), oneQueue("yarn.scheduler.capacity.maximum-applications", "1"))
	r.AddNodes(1, 8)
	if _, err := r.Offer(schedulers.App{User: "bo", QueueName: "default", AMSize: rig.GiB(1)}); err == nil {
		t.Error("bo's application is accepted")
	}
	if _, err := r.Offer(schedulers.App{User: "ana", QueueName: "default", AMSize: rig.GiB(1)}); err != nil {
		t.Error(err)
	}
}

func TestARefreshThatAWrapperRefusesChangesNothing(t *testing.T) {
	refuse := schedulers.Hooks{Refresh: func(*model.Config) error { return errors.New("not now") }}
	r := rig.New(t, withHooks(fair.New, refuse), model.Config{})
	err := r.Refresh(&model.Config{Site: rig.Properties("yarn.scheduler.maximum-allocation-mb", "2048")})
	if maximum := r.Rules.Maximum.Memory; err == nil || maximum != 8192 {
		t.Errorf("the error is %v, and the maximum allocation %d MB", err, maximum)
	}
}

type refusesBo struct{ schedulers.Scheduler }

func (w refusesBo) AddApp(app *schedulers.App) error {
	if err := w.Scheduler.AddApp(app); err != nil || app.User != "bo" {
		return err
	}
	return errors.New("not bo")
}

func TestAnApplicationThatAWrapperRefusesOncePlacedLeavesItsQueue(t *testing.T) {
	r := rig.New(t, func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		inner, err := capacity.New(cluster)
		return refusesBo{inner}, err
	}, oneQueue("yarn.scheduler.capacity.maximum-applications", "1"))
	r.AddNodes(1, 8)
	if _, err := r.Offer(schedulers.App{User: "bo", QueueName: "default", AMSize: rig.GiB(1)}); err == nil {
		t.Error("bo's application is accepted")
	}
	if _, err := r.Offer(schedulers.App{User: "ana", QueueName: "default", AMSize: rig.GiB(1)}); err != nil {
		t.Error(err)
	}
}
