// Package yarnsim simulates an Apache Hadoop YARN cluster on a virtual clock.
package yarnsim

import (
	"context"
	"errors"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// Hooks let a caller watch a run. All are optional.
type Hooks struct {
	// Progress is called now and then with the simulated time and the number of applications that have ended.
	Progress func(now sim.Time, ended int)
	// Transition is called at every step of every state machine.
	Transition func(now sim.Time, transition sim.Transition)
}

// Simulate plays a workload in a scenario, and tells the observer what happens.
func Simulate(ctx context.Context, scenario *config.Scenario, workload *traces.Workload, observer model.Observer, hooks Hooks) (model.Outcome, error) {
	return model.Outcome{}, errors.New("the ResourceManager is not built yet")
}
