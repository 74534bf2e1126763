package yarnsim_test

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
)

func runTrace(t *testing.T, in config.Inputs, trace string) error {
	t.Helper()
	workload, _, err := traces.Read("trace.csv", strings.NewReader(trace))
	if err != nil {
		return err
	}
	scenario, err := in.Resolve(workload)
	if err == nil {
		_, err = yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
	}
	return err
}

func TestQueuesNestAHundredDeep(t *testing.T) {
	const header = "app_id,submit_ms,duration_ms,queue\n"
	for depth, refused := range map[int]bool{100: false, 101: true} {
		configured, path := config.Inputs{}, "root"
		for range depth {
			configured = configured.With("yarn.scheduler.capacity."+path+".queues", "q").With("yarn.scheduler.capacity."+path+".q.capacity", "100")
			path += ".q"
		}
		for where, err := range map[string]error{
			"the settings": runTrace(t, configured, header+"a,0,1,q"),
			"the trace":    runTrace(t, config.Inputs{Scheduler: "fair"}, header+"a,0,1,"+path),
		} {
			if (err != nil) != refused || refused && !strings.Contains(err.Error(), "100 deep") {
				t.Errorf("%d deep in %s: %v", depth, where, err)
			}
		}
	}
}

func TestJavasLargestLongDoesNotOverflowTheClock(t *testing.T) {
	in := config.Inputs{Until: 60_000}.With("yarnsim.am.launch-ms", "9223372036854775807")
	if err := runTrace(t, in, "app_id,submit_ms,duration_ms\na,5000,1"); err != nil {
		t.Error(err)
	}
}

func TestEventsCannotAddNodesPastTheLimit(t *testing.T) {
	testfiles.NeedLarge(t)
	in := config.Inputs{Nodes: 950_000, Timeline: []config.Step{{At: 1, Action: "node-add", Target: "n", Value: "count=100000"}}}
	if err := runTrace(t, in, "app_id,submit_ms,duration_ms\na,0,1"); !strings.Contains(fmt.Sprint(err), "at most 1,000,000 nodes") {
		t.Errorf("got %v", err)
	}
}
