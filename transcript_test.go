package yarnsim_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/sim"
	"yarnsim/traces"
)

// TestTranscripts plays the files under testdata/transcripts, each of which shows one behaviour.
// Rewrite them with "go test . -run Transcripts -rewrite", and read the diff. The commands are:
//
//	scenario          a scenario file; latencies are round unless it sets them (see roundLatencies)
//	trace             a trace as CSV
//	file name=PATH    any other file, such as conf/fair-scheduler.xml
//	run               plays them in both heartbeat modes with invariants on, and prints what happens
//	  show=(a,b)      from containers, apps, grants, queues, waits, nodes, faults and load; the first two by default
//	  states=(A,B)    also the transitions of these state machines
//
// Together the transcripts must take every transition of every state machine.
func TestTranscripts(t *testing.T) {
	taken, files, played := map[machineEdge]bool{}, 0, 0
	err := filepath.WalkDir("testdata/transcripts", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files++
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/transcripts/"), ".txt"), func(t *testing.T) {
			played++
			datadriven.RunTest(t, path, (&stage{dir: t.TempDir(), taken: taken}).command)
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Run("every transition is taken", func(t *testing.T) {
		if played < files {
			t.Skip("some transcripts were not played")
		}
		for _, machine := range sim.Machines() {
			for _, edge := range machine.Edges {
				if !taken[machineEdge{machine.Name, edge}] {
					t.Errorf("no transcript takes %s from %s on %s to %s", machine.Name, edge.From, edge.Event, edge.To)
				}
			}
		}
	})
}

// roundLatencies keep a transcript easy to check by hand.
var roundLatencies = map[string]string{
	"yarnsim.am.launch-ms": "2000", "yarnsim.container.launch-ms": "1000", "yarnsim.am.finish-ms": "500", "yarnsim.am.exit-ms": "1000",
}

type machineEdge struct {
	machine string
	sim.Edge
}

// A stage holds the files of one transcript.
type stage struct {
	dir   string
	taken map[machineEdge]bool
}

func (s *stage) command(t *testing.T, d *datadriven.TestData) string {
	name := map[string]string{"scenario": "scenario.yaml", "trace": "trace.csv"}[d.Cmd]
	switch {
	case d.Cmd == "run":
		return s.run(t, d)
	case d.Cmd == "file":
		d.ScanArgs(t, "name", &name)
	case name == "":
		d.Fatalf(t, "unknown command %q", d.Cmd)
	}
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(d.Input+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return ""
}

func (s *stage) run(t *testing.T, d *datadriven.TestData) string {
	show, machines := []string{"containers", "apps"}, []string(nil)
	for _, arg := range d.CmdArgs {
		switch arg.Key {
		case "show":
			show = arg.Vals
		case "states":
			machines = arg.Vals
		default:
			d.Fatalf(t, "unknown argument %q", arg.Key)
		}
	}
	scenario, workload, err := s.load()
	if err != nil {
		return "error: " + strings.ReplaceAll(err.Error(), s.dir+string(filepath.Separator), "")
	}
	scenario.CheckInvariants = true
	sleeping := play(t, *scenario, workload, s.taken)
	scenario.EveryHeartbeat = true
	if difference := firstDifference(sleeping.text(tables), play(t, *scenario, workload, nil).text(tables)); difference != "" {
		d.Fatalf(t, "running every heartbeat changes the result: %s", difference)
	}
	return strings.ReplaceAll(sleeping.text(slices.Concat(show, machines)), s.dir+string(filepath.Separator), "")
}

func (s *stage) load() (*config.Scenario, *traces.Workload, error) {
	workload, _, err := traces.ReadFile(filepath.Join(s.dir, "trace.csv"))
	if err != nil {
		return nil, nil, err
	}
	inputs, err := config.ReadScenario(filepath.Join(s.dir, "scenario.yaml"))
	if err != nil {
		return nil, nil, err
	}
	for key, value := range roundLatencies {
		if inputs.Properties[key] == "" {
			inputs = inputs.With(key, value)
		}
	}
	resolved, err := inputs.Resolve(workload)
	if err != nil {
		return nil, nil, err
	}
	workload, err = tez.WithSessionPool(workload, resolved.Hadoop.Site)
	return &resolved.Scenario, workload, err
}

// play runs a scenario. It notes the transitions, if it is given a place for them. It fails the test on a bug.
func play(t testing.TB, scenario config.Scenario, workload *traces.Workload, taken map[machineEdge]bool) *journal {
	j := &journal{workload: workload, nodes: map[model.NodeID]string{}}
	var hooks yarnsim.Hooks
	if taken != nil {
		hooks.Transition = func(now sim.Time, step sim.Transition) {
			taken[machineEdge{step.Machine, step.Edge}] = true
			if step.From != step.To {
				j.add(step.Machine, now, "%s %v: %s -%s-> %s", step.Machine, step.Subject, step.From, step.Event, step.To)
			}
		}
	}
	outcome, err := yarnsim.Simulate(t.Context(), &scenario, workload, j, hooks)
	if err != nil {
		if strings.Contains(err.Error(), "with seed") {
			t.Fatal(err)
		}
		j.lines = append(j.lines, line{always, "error: " + err.Error()})
	}
	j.addReservations(outcome.Reservations)
	if outcome.Stuck {
		j.add(always, outcome.End, "stuck")
	}
	for _, warning := range outcome.Warnings {
		j.lines = append(j.lines, line{always, "warning: " + warning})
	}
	return j
}

func firstDifference(a, b string) string {
	as, bs := append(strings.Split(a, "\n"), "(the end)"), append(strings.Split(b, "\n"), "(the end)")
	for i := range min(len(as), len(bs)) {
		if as[i] != bs[i] {
			return fmt.Sprintf("line %d is\n%s\nand then\n%s", i+1, as[i], bs[i])
		}
	}
	return ""
}
