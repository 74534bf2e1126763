package yarnsim

import (
	"errors"
	"io"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/schedulers"
	"yarnsim/sim"
	"yarnsim/traces"
)

var observerFactories []func(*config.Scenario, *traces.Workload) model.Observer

// RegisterObserver has every Run, and so every command, tell one more observer what happens. Call it before any
// run starts. The factory is called for each run, and runs may go side by side; it returns nil to pass one by.
// An observer that is an io.Closer is closed at the end of its run, whose error that of Close then is.
func RegisterObserver(factory func(*config.Scenario, *traces.Workload) model.Observer) {
	observerFactories = append(observerFactories, factory)
}

// withRegistered returns the recorder along with the registered observers, and a function that closes those.
func withRegistered(recorder *results.Recorder, scenario *config.Scenario, workload *traces.Workload) (model.Observer, func() error) {
	all := []model.Observer{recorder}
	for _, factory := range observerFactories {
		if observer := factory(scenario, workload); observer != nil {
			all = append(all, observer)
		}
	}
	if len(all) == 1 {
		return recorder, func() error { return nil }
	}
	return &audience{recorder, all}, func() (err error) {
		for _, observer := range all[1:] {
			if closer, ok := observer.(io.Closer); ok {
				err = errors.Join(err, closer.Close())
			}
		}
		return err
	}
}

// An audience is several observers. The recorder alone hears what optional interfaces tell.
type audience struct {
	*results.Recorder
	all []model.Observer
}

func (a *audience) NodeChanged(now sim.Time, node *model.NodeReport) {
	for _, o := range a.all {
		o.NodeChanged(now, node)
	}
}

func (a *audience) QueueDefined(now sim.Time, queue *model.QueueReport) {
	for _, o := range a.all {
		o.QueueDefined(now, queue)
	}
}

func (a *audience) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	for _, o := range a.all {
		o.QueueUsed(now, queue, usage)
	}
}

func (a *audience) ContainerAllocated(container *model.ContainerReport) {
	for _, o := range a.all {
		o.ContainerAllocated(container)
	}
}

func (a *audience) ContainerEnded(container *model.ContainerReport) {
	for _, o := range a.all {
		o.ContainerEnded(container)
	}
}

func (a *audience) AppEnded(app *model.AppReport) {
	for _, o := range a.all {
		o.AppEnded(app)
	}
}

// makePolicy shows the workload to an oracle and to no other policy, and has the result say so.
func (w *world) makePolicy(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	policy, err := w.policy(cluster)
	if oracle, ok := policy.(schedulers.Oracle); ok && err == nil {
		oracle.Foresee(w.workload)
		cluster.Warn(model.Finding{Message: "the scheduler is an oracle: it reads the durations of tasks, which no ResourceManager knows"})
	}
	return policy, err
}
