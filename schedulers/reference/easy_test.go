package reference_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/sim"
	"yarnsim/traces"
)

const (
	minute      = 60_000
	processorMB = 8192
)

// machine has one processor on each node, and room for ApplicationMasters beside it. Latencies are the usual seconds.
func machine(processors config.Count, steps ...config.Step) config.Inputs {
	return config.Inputs{Scheduler: "easy", Nodes: processors, NodeMemory: processorMB + 4096, NodeVCores: 8, Timeline: steps, CheckInvariants: true}
}

func at(minutes config.Span, action, target, value string) config.Step {
	return config.Step{At: minutes * minute, Action: action, Target: target, Value: value}
}

// gang takes its times in minutes.
func gang(id string, submit int64, width int32, runs, estimate int64) traces.App {
	return traces.App{ID: id, Type: traces.Gang, SubmitMs: submit * minute, EstimateMs: estimate * minute, AMMemoryMB: 1024,
		Tasks: []traces.Tasks{{Count: width, MemoryMB: processorMB, DurationMs: runs * minute}}}
}

func elastic(app traces.App) traces.App {
	app.Type = traces.Generic
	return app
}

func unmanaged(app traces.App) traces.App {
	app.Type, app.UnmanagedAM, app.AMMemoryMB = traces.Generic, true, 0
	return app
}

// withStage adds one that is as long as the first.
func withStage(app traces.App, width int32, after ...string) traces.App {
	app.Tasks[0].Stage = "one"
	app.Tasks = append(app.Tasks, traces.Tasks{Stage: "two", After: after, Count: width, MemoryMB: processorMB, DurationMs: app.Tasks[0].DurationMs})
	return app
}

func sized(app traces.App, memoryMB int32) traces.App {
	app.Tasks[0].MemoryMB = memoryMB
	return app
}

func TestEasyStartsJobsByItsRules(t *testing.T) {
	type apps = []traces.App
	restart := machine(4, at(3, "rm-restart", "", "")).With("yarn.resourcemanager.recovery.enabled", "true")
	restartWithoutNode := restart
	restartWithoutNode.Timeline = []config.Step{at(2, "node-down", "n4", ""), at(3, "rm-restart", "", "")}
	for _, c := range []struct {
		rule string
		in   config.Inputs
		apps apps
		want minutes
	}{
		{"a job passes the head if its estimate ends by the shadow time", machine(4),
			apps{gang("a", 0, 3, 10, 10), gang("head", 1, 4, 10, 10), gang("long", 2, 1, 2, 9), gang("short", 3, 1, 2, 6)},
			minutes{"a": 0, "head": 10, "long": 20, "short": 3}},
		{"the extra room is given out once", machine(4),
			apps{gang("a", 0, 2, 10, 10), gang("head", 1, 3, 10, 10), gang("b", 2, 1, 30, 30), gang("c", 2, 1, 30, 30)},
			minutes{"a": 0, "head": 10, "b": 2, "c": 20}},
		{"only the head is protected", machine(4),
			apps{gang("a", 0, 3, 10, 10), gang("head", 1, 2, 10, 10), gang("second", 2, 4, 10, 10), gang("b", 3, 1, 30, 30)},
			minutes{"a": 0, "head": 10, "b": 3, "second": 33}},
		{"a gang's room is claimed before it asks", machine(4),
			apps{gang("a", 0, 3, 10, 10), gang("b", 0, 3, 10, 10)},
			minutes{"a": 0, "b": 10}},
		{"room counts node by node", machine(2),
			apps{sized(gang("a", 0, 2, 10, 10), 7168), gang("b", 1, 1, 10, 10)},
			minutes{"a": 0, "b": 10}},
		{"a job without an estimate passes only on extra room", machine(4),
			apps{gang("a", 0, 2, 10, 10), gang("head", 1, 3, 10, 10), gang("wide", 2, 2, 1, 0), gang("narrow", 3, 1, 1, 0)},
			minutes{"a": 0, "head": 10, "wide": 20, "narrow": 3}},
		{"nothing ends by an unknown shadow time", machine(4),
			apps{gang("a", 0, 3, 10, 0), gang("head", 1, 4, 10, 10), gang("b", 2, 1, 20, 20)},
			minutes{"a": 0, "head": 10, "b": 20}},
		{"jobs without estimates cannot keep passing the head", machine(4),
			apps{gang("a", 0, 2, 10, 0), gang("head", 1, 3, 10, 0), gang("b", 2, 1, 30, 0), gang("c", 3, 1, 30, 0)},
			minutes{"a": 0, "head": 10, "b": 2, "c": 20}},
		{"a job that overruns goes on, and is expected to end at any moment", machine(4),
			apps{gang("a", 0, 3, 10, 2), gang("head", 1, 4, 10, 10), gang("b", 3, 1, 1, 1)},
			minutes{"a": 0, "head": 10, "b": 20}},
		{"stages in a row keep the room of the widest", machine(4),
			apps{withStage(gang("a", 0, 2, 5, 10), 4, "one"), gang("b", 1, 1, 1, 1)},
			minutes{"a": 0, "b": 10}},
		{"stages side by side need their sum", machine(4),
			apps{gang("a", 0, 1, 10, 10), withStage(gang("b", 1, 2, 5, 5), 2)},
			minutes{"a": 0, "b": 10}},
		{"a gang that is too large waits aside for more nodes", machine(4, at(10, "node-add", "n5", "")),
			apps{gang("huge", 0, 5, 1, 1), gang("b", 1, 4, 5, 0)},
			minutes{"huge": 10, "b": 1}},
		{"an elastic job's tasks come before a new job", machine(2),
			apps{elastic(gang("a", 0, 4, 5, 10)), gang("b", 1, 1, 1, 1)},
			minutes{"a": 0, "b": 10}},
		{"an elastic job leaves a claim alone", machine(2),
			apps{elastic(gang("a", 0, 2, 30, 30)), gang("b", 0, 2, 5, 5), gang("c", 6, 1, 1, 1)},
			minutes{"a": 0, "b": 0, "c": 35}},
		{"an elastic job passes only on time", machine(4),
			apps{gang("a", 0, 2, 10, 10), gang("head", 1, 3, 10, 10), elastic(gang("long", 2, 1, 1, 30)), elastic(gang("short", 3, 1, 1, 2))},
			minutes{"a": 0, "head": 10, "long": 10, "short": 3}},
		{"an unmanaged AM waits in the queue", machine(4),
			apps{gang("a", 0, 3, 10, 10), gang("head", 1, 4, 10, 10), unmanaged(gang("long", 2, 1, 1, 30)), unmanaged(gang("short", 3, 1, 1, 2))},
			minutes{"a": 0, "head": 10, "long": 20, "short": 3}},
		{"an unmanaged AM leaves alone a claim of the same turn", machine(4),
			apps{gang("a", 0, 4, 10, 10), gang("b", 1, 3, 5, 5), unmanaged(gang("c", 2, 4, 30, 30))},
			minutes{"a": 0, "b": 10, "c": 10}},
		{"nobody passes a job that waits for the limit on AMs", machine(4).With("yarnsim.policy.max-am-share", "0.03"),
			apps{gang("a", 0, 1, 10, 10), gang("b", 1, 1, 10, 10), unmanaged(gang("c", 2, 1, 1, 1))},
			minutes{"a": 0, "b": 10, "c": 10}},
		{"a lost member is replaced before a new job starts", machine(4, at(3, "node-shutdown", "n2", "")),
			apps{gang("a", 0, 3, 10, 10), gang("b", 1, 2, 10, 10)},
			minutes{"a": 0, "b": 13}},
		{"a gang that cannot replace a member gives up its room, and keeps its place", machine(4, at(3, "node-shutdown", "n2", "")),
			apps{gang("a", 0, 3, 10, 10), gang("b", 0, 1, 20, 20), gang("long", 1, 1, 30, 30), gang("short", 1, 2, 5, 5)},
			minutes{"a": 20, "b": 0, "long": 30, "short": 3}},
		{"of two gangs that each lose a member, only the first to ask is evicted", machine(6, at(3, "node-shutdown", "n3", ""), at(3, "node-shutdown", "n6", "")),
			apps{gang("a", 0, 3, 10, 10), gang("b", 0, 3, 10, 10)},
			minutes{"a": 0, "b": 13}},
		{"a member's node shrinks", machine(4, at(3, "node-resize", "n2", "memory=4GiB timeout=0s")),
			apps{gang("a", 0, 3, 10, 10), gang("b", 1, 2, 10, 10)},
			minutes{"a": 0, "b": 13}},
		{"a new attempt keeps its place, and its estimate counts anew", machine(4, at(5, "am-crash", "a", "")),
			apps{gang("a", 0, 3, 10, 10), gang("head", 1, 4, 10, 10), gang("b", 7, 1, 7, 7)},
			minutes{"a": 5, "head": 15, "b": 7}},
		{"nobody passes the head while the nodes return from a restart", restart,
			apps{gang("a", 0, 1, 10, 10), gang("head", 1, 4, 10, 10), gang("long", 2, 1, 30, 30)},
			minutes{"a": 0, "head": 10, "long": 20}},
		{"a node that stays away after a restart is awaited for a minute", restartWithoutNode,
			apps{gang("a", 0, 1, 10, 10), gang("b", 4, 1, 1, 1)},
			minutes{"a": 0, "b": 5}},
		{"claims and the shadow time outlast a restart", restart,
			apps{withStage(gang("a", 0, 1, 5, 10), 3, "one"), gang("head", 1, 4, 10, 10), gang("wide", 2, 2, 1, 1), gang("short", 4, 1, 1, 5)},
			minutes{"a": 0, "head": 10, "wide": 20, "short": 4}},
	} {
		t.Run(c.rule, func(t *testing.T) { play(t, c.in, c.apps...).wantStarts(t, c.want) })
	}
}

func TestEasyWarnsOfNoEstimatesAndOfAGangThatIsTooLarge(t *testing.T) {
	for _, c := range []struct {
		app  traces.App
		want string
	}{{gang("fine", 0, 2, 1, 1), ""}, {gang("unknown", 0, 2, 1, 0), "no estimate_ms"}, {gang("huge", 0, 3, 1, 1), "too large"}} {
		got := strings.Join(play(t, machine(2), c.app).Warnings, "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: the warnings are %q, want %q", c.app.ID, got, c.want)
		}
	}
}

// The ApplicationMaster may ask again before its nodes are back.
func TestEasyEvictsNoGangForARestart(t *testing.T) {
	for seconds := range config.Span(20) {
		in := machine(4, config.Step{At: 1000 * (1 + seconds), Action: "rm-restart"}).With("yarn.resourcemanager.recovery.enabled", "true").
			With("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "5000")
		r := play(t, in, gang("a", 0, 4, 1, 1))
		if len(r.ams["a"]) != 1 || r.states["a"] != "FINISHED" {
			t.Errorf("with a restart at %d s it is %s, with AMs at %v", 1+seconds, r.states["a"], r.ams["a"])
		}
	}
}

// Members and ApplicationMasters of all sizes compete for the same room here.
func TestEasyGrantsAllMembersOfAGangAtOnce(t *testing.T) {
	for seed := range uint64(10) {
		random, apps := sim.Stream(seed, t.Name()), make([]traces.App, 40)
		for i := range apps {
			apps[i] = sized(gang(fmt.Sprint(i), int64(i/4), 1+random.Int32N(5), 1+random.Int64N(5), random.Int64N(8)), 1024*(1+random.Int32N(8)))
			apps[i].AMMemoryMB = 1024 * (1 + random.Int32N(3))
			if i%5 == 0 {
				apps[i] = elastic(apps[i])
			}
		}
		r := play(t, machine(6), apps...)
		for _, app := range apps {
			ams, members := r.ams[app.ID], slices.Compact(r.tasks[app.ID])
			if r.states[app.ID] != "FINISHED" || app.Type == traces.Gang && (len(ams) != 1 || len(members) != 1 || members[0] > ams[0]+10*sim.Second) {
				t.Fatalf("seed %d: %s is %s, with AMs at %v and members at %v", seed, app.ID, r.states[app.ID], ams, members)
			}
		}
	}
}

// Three nodes are spared, and each gang fits on those, so a run that is stuck is a deadlock.
func TestEasyGangsNeverDeadlockAmongFaults(t *testing.T) {
	for seed := range uint64(100) {
		random, apps := sim.Stream(seed, t.Name()), make([]traces.App, 12)
		for i := range apps {
			apps[i] = sized(gang(fmt.Sprint(i), int64(i), 1+random.Int32N(3), 1+random.Int64N(8), random.Int64N(12)), 2048*(1+random.Int32N(4)))
			if i%3 == 0 {
				apps[i] = withStage(sized(apps[i], processorMB), 1+random.Int32N(3), "one")
			}
		}
		var steps []config.Step
		for _, fault := range [][3]string{
			{"node-shutdown", "n1"}, {"node-down", "n3"}, {"node-reboot", "n5"}, {"node-resize", "n6", "memory=5GiB timeout=0s"},
			{"rm-restart"}, {"am-crash", "0"},
		} {
			steps = append(steps, config.Step{At: config.Span(random.Int64N(20 * minute)), Action: fault[0], Target: fault[1], Value: fault[2]})
		}
		in := machine(7, steps...).With("yarn.resourcemanager.recovery.enabled", "true").With("yarn.resourcemanager.am.max-attempts", "10")
		r := play(t, in, apps...)
		for _, app := range apps {
			if r.states[app.ID] != "FINISHED" {
				t.Fatalf("seed %d: %s is left %s", seed, app.ID, r.states[app.ID])
			}
		}
	}
}
