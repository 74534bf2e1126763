package schedulers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"yarnsim/model"
	"yarnsim/sim"
)

type registered struct {
	name       string
	factory    Factory
	settingsOf func() string
}

var policies = map[string]registered{}

// Register makes a policy available under a name. Call it before any run starts.
func Register(name string, factory Factory) {
	if _, taken := policies[name]; taken {
		panic(fmt.Sprintf("the scheduler %q is registered twice", name))
	}
	policies[name] = registered{name, factory, sync.OnceValue(func() string { return findSettingsOf(factory) })}
}

// Names returns the registered names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(policies)) }

// Lookup returns the factory that is registered under a name.
func Lookup(name string) (Factory, error) {
	if policy, known := policies[name]; known {
		return policy.start, nil
	}
	return nil, fmt.Errorf("there is no scheduler %q: use one of %s", name, strings.Join(Names(), ", "))
}

// start calls the factory, and refuses a policy that would run without the file that it turns out to need.
func (r registered) start(cluster *Cluster) (Scheduler, error) {
	before := cluster.settingsOf
	policy, err := r.factory(cluster)
	if needs := cluster.settingsOf; err == nil && needs != before && needs != r.settingsOf() {
		return nil, fmt.Errorf("the scheduler %q needs the configuration of %s, but does not say so when it has no settings: "+
			"begin its factory with cluster.ReadsSettingsOf(%q)", r.name, needs, needs)
	}
	return policy, err
}

// ReadsSettingsOf is the first call of a Factory that needs the configuration of one of Hadoop's schedulers, by that one's name.
func (c *Cluster) ReadsSettingsOf(scheduler string) { c.settingsOf = scheduler }

// SettingsOf returns what a registered policy's factory says to ReadsSettingsOf, or "". So a wrapper gets the file of the policy
// inside it, whatever its own name. To find out, it calls the factory once, on a cluster without settings that never runs.
func SettingsOf(name string) string {
	if policy, known := policies[name]; known {
		return policy.settingsOf()
	}
	return ""
}

func findSettingsOf(factory Factory) (scheduler string) {
	cluster := &Cluster{Clock: sim.NewClock(), Config: &model.Config{}, Settings: model.NewSettings(nil), Topology: model.NewTopology(nil)}
	defer func() {
		_ = recover() // a factory may fail for want of its settings, and a run will report any other failure
		scheduler = cluster.settingsOf
	}()
	_, _ = NewDriver(cluster, factory, nil, nil)
	return
}
