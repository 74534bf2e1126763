package yarnsim_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/traces"
)

// A wrapper embeds a policy and adds nothing, so it has only the methods of a Scheduler.
type wrapper struct{ schedulers.Scheduler }

// wrapping returns a factory for a wrapper with hooks of its own around a registered policy.
func wrapping(name string, hooks schedulers.Hooks) schedulers.Factory {
	return func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		factory, err := schedulers.Lookup(name)
		if err != nil {
			return nil, err
		}
		inner, err := factory(cluster)
		cluster.AddHooks(hooks)
		return wrapper{inner}, err
	}
}

func init() {
	for _, name := range []string{"fifo", "capacity", "fair", "shortest-work"} {
		schedulers.Register("wrapped-"+name, wrapping(name, schedulers.Hooks{}))
	}
	schedulers.Register("small-capacity", wrapping("capacity", schedulers.Hooks{
		MaxAllocation: func(*schedulers.App) model.Resource { return model.Resource{Memory: 2048, VCores: 1} },
	}))
}

func (c *swarmCase) witness(t *testing.T) (*witness, error) {
	resolved, workload, err := c.load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return witnessRun(t.Context(), resolved.Scenario, workload)
}

func TestAWrappedPolicyDecidesAndExplainsAsItDoesAlone(t *testing.T) {
	for seed := range uint64(40) {
		c := drawCase(seed)
		alone, err := c.witness(t)
		if err != nil {
			t.Fatal(err)
		}
		c.scenario["scheduler"] = fmt.Sprint("wrapped-", c.scenario["scheduler"])
		wrapped, err := c.witness(t)
		if err = cmp.Or(err, firstOdd(alone.told, wrapped.told)); err != nil {
			t.Errorf("seed %d, under %s: %v", seed, c.scenario["scheduler"], err)
		}
	}
}

func runOneApp(t *testing.T, scheduler string, memoryMB int32) (diagnostics string, warnings []string) {
	t.Helper()
	workload, err := traces.New([]traces.App{{ID: "a", Tasks: []traces.Tasks{{Count: 1, DurationMs: 1000, MemoryMB: memoryMB}}}})
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: scheduler, Nodes: 1}.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Apps[0].Diagnostics, result.Summary.Warnings
}

func TestAWrappedOracleIsStillOne(t *testing.T) {
	_, warnings := runOneApp(t, "wrapped-shortest-work", 1024)
	if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, "is an oracle") }) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestAWrappersMaximumAllocationBindsThePolicyInside(t *testing.T) {
	if diagnostics, _ := runOneApp(t, "small-capacity", 4096); !strings.Contains(diagnostics, "the maximum allocation is 2048 MB") {
		t.Errorf("a task of 4 GiB ends with %q", diagnostics)
	}
}

func TestAWrapperThatFailsWithoutItsSettingsIsToldToNameItsScheduler(t *testing.T) {
	schedulers.Register("fussy-fair", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		if !cluster.Settings.Bool("fussy.enabled", false) {
			return nil, errors.New("set fussy.enabled")
		}
		return wrapping("fair", schedulers.Hooks{})(cluster)
	})
	factory, err := schedulers.Lookup("fussy-fair")
	if err != nil {
		t.Fatal(err)
	}
	_, err = schedulers.Inspect(factory, &model.Config{Site: model.Properties{"fussy.enabled": {Value: "true"}}}, nil, nil, model.Resource{})
	if err == nil || !strings.Contains(err.Error(), `cluster.ReadsSettingsOf("fair")`) {
		t.Errorf("got %v", err)
	}
}

type forgetful struct{ schedulers.Scheduler }

func (forgetful) ContainerEnded(*schedulers.Container) {}

func TestAWrapperThatKeepsAChangeFromThePolicyInsideGivesNoResult(t *testing.T) {
	workload, err := traces.New([]traces.App{
		{ID: "a", Tasks: []traces.Tasks{{Count: 40, DurationMs: 10_000, MemoryMB: 8192}}},
		{ID: "b", Tasks: []traces.Tasks{{Count: 40, DurationMs: 7_000, MemoryMB: 8192}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, inner := range []string{"capacity", "fair"} {
		name := "forgetful-" + inner
		schedulers.Register(name, func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
			policy, err := wrapping(inner, schedulers.Hooks{})(cluster)
			return forgetful{policy}, err
		})
		scenario, err := config.Inputs{Scheduler: name, Nodes: 1}.Resolve(workload)
		if err != nil {
			t.Fatal(err)
		}
		_, err = yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
		if err == nil || !strings.Contains(err.Error(), "does "+name+" pass every call") {
			t.Errorf("around %s: got %v", inner, err)
		}
	}
}
