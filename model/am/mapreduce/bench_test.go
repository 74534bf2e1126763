package mapreduce

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// The expected values in this package's tests are worked out from the source of Hadoop 3.4.1.
// The comment above a test names the method that has its rule.

// A bench is one job without YARN. It stands in for the RM and the nodes, and the test says what they do:
// no container is granted, and no task in one ends, by itself. The AM registers at 0 and heartbeats every second.
type bench struct {
	model.ContainerManager // for the methods that MapReduce never calls
	t                      *testing.T
	env                    *am.Env
	beat                   *sim.Pulse

	// What the job is told.
	answer  model.AllocateResponse // the next one; its headroom and its number of nodes stay
	outages []model.Outage
	granted int32

	// What the job has done.
	asks        map[askKey]int
	blacklisted []model.ResourceName
	attempts    map[*model.Container]*attempt // of the containers that it has started
	stopped     []*model.Container
	released    []*model.Container
	ranInside   []sim.Time // the length of each task that it has begun in its own container
	verdict     string
}

type askKey struct {
	priority int32
	name     model.ResourceName
}

type conf = map[string]string

func mapsOf(count int) traces.Tasks { return rowOf("map", count) }

func reducesOf(count int) traces.Tasks { return rowOf("reduce", count) }

func rowOf(stage string, count int) traces.Tasks {
	return traces.Tasks{Stage: stage, Count: int32(count), MemoryMB: 1024, VCores: 1, DurationMs: 1000}
}

func lasting(span sim.Time, row traces.Tasks) traces.Tasks {
	row.DurationMs = int64(span)
	return row
}

func sized(memoryMB, vcores int32, row traces.Tasks) traces.Tasks {
	row.MemoryMB, row.VCores = memoryMB, vcores
	return row
}

// roomFor returns the size of so many tasks of rowOf.
func roomFor(tasks int) model.Resource { return model.Resource{Memory: 1024, VCores: 1}.Times(tasks) }

// bothPhases are for the rules that hold for maps and reduces alike.
var bothPhases = []struct {
	stage    string
	priority int32
}{{"map", mapPriority}, {"reduce", reducePriority}}

// newBench starts a job in a large, empty cluster, and stops at 2 s, when the RM has heard what it wants.
func newBench(t *testing.T, own conf, rows ...traces.Tasks) *bench {
	t.Helper()
	b := &bench{t: t, asks: map[askKey]int{}, attempts: map[*model.Container]*attempt{}, verdict: "running"}
	b.answer = model.AllocateResponse{Headroom: roomFor(10000), Nodes: 100}
	site := model.Properties{"yarnsim.am.launch-ms": {Value: "0"}, "yarnsim.container.launch-ms": {Value: "0"}}
	b.env = &am.Env{Clock: sim.NewClock(), Config: &model.Config{}, Settings: model.NewSettings(site),
		Topology: model.NewTopology(nil), RM: b, Nodes: b}
	workload := &traces.Workload{Apps: []traces.App{{Type: traces.MapReduce, AMMemoryMB: 1536, AMVCores: 1, Conf: own, Tasks: rows}}}
	if err := b.env.Load(workload); err != nil {
		t.Fatal(err)
	}
	c := &model.Container{Shell: model.Shell{Runner: b}}
	b.env.Submission(0, &workload.Apps[0], nil).NewMaster(c).Launched(c)
	b.pass(2 * sim.Second)
	return b
}

func (b *bench) now() sim.Time { return b.env.Clock.Now() }

func (b *bench) pass(span sim.Time) { b.passUntil(b.now() + span) }

func (b *bench) passUntil(end sim.Time) {
	for b.env.Clock.Step(end) {
	}
	b.env.Clock.SkipTo(end)
}

// tell lets a second pass, in which the job gets the answer.
func (b *bench) tell() {
	b.beat.Wake()
	b.pass(sim.Second)
}

// asked returns how many containers of a priority the RM owes the job.
func (b *bench) asked(priority int32) int { return b.asks[askKey{priority, model.Anywhere}] }

// askedNext is asked after one more heartbeat, which sends what the last one has decided.
func (b *bench) askedNext(priority int32) int {
	b.pass(sim.Second)
	return b.asked(priority)
}

func (b *bench) nodeOf(host string) model.NodeID { return model.NodeID(b.env.Topology.Host(host)) }

func (b *bench) grant(priority int32, count int) []*model.Container {
	return b.grantOn("any", priority, count)
}

func (b *bench) grantOn(host string, priority int32, count int) []*model.Container {
	name := b.env.Topology.Host(host)
	var containers []*model.Container
	for range count {
		b.granted++
		containers = append(containers, &model.Container{ID: model.ContainerID{Number: b.granted},
			Node: b.nodeOf(host), Host: name, Rack: b.env.Topology.Rack(name), RequestKey: model.RequestKey{Priority: priority}})
	}
	b.asks[askKey{priority, model.Anywhere}] = max(0, b.asked(priority)-count)
	b.answer.Allocated = containers
	b.tell()
	return containers
}

// succeed has tasks finish their work now.
func (b *bench) succeed(containers ...*model.Container) {
	b.t.Helper()
	for _, c := range containers {
		if b.attempts[c] == nil {
			b.t.Fatalf("the job has started no task in %v", c.ID)
		}
		b.attempts[c].Exited(c)
	}
	b.end(model.ExitSuccess, containers...)
}

// end has the RM report that containers have ended.
func (b *bench) end(exit model.ExitStatus, containers ...*model.Container) {
	for _, c := range containers {
		b.answer.Completed = append(b.answer.Completed, model.ContainerStatus{Container: c, Exit: exit})
	}
	b.tell()
}

// reportUnusable has the RM report that a node is lost.
func (b *bench) reportUnusable(host string) {
	b.answer.Unusable = []model.NodeID{b.nodeOf(host)}
	b.tell()
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The bench as the RM.

func (b *bench) RegisterMaster(_ model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	b.beat = beat
	reply.Registered(&model.RegisterResponse{MaxAllocation: roomFor(8)})
}

func (b *bench) Allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	for _, ask := range request.Asks {
		b.asks[askKey{ask.Priority, ask.Name}] = int(ask.Count)
	}
	b.released = append(b.released, request.Release...)
	b.blacklisted = slices.DeleteFunc(append(b.blacklisted, request.Blacklist...),
		func(host model.ResourceName) bool { return slices.Contains(request.Unblacklist, host) })
	answer := b.answer
	b.answer = model.AllocateResponse{Headroom: answer.Headroom, Nodes: answer.Nodes}
	reply.Allocated(&answer)
}

func (b *bench) FinishMaster(_ model.AttemptID, status model.FinalStatus, _ string, _ model.MasterHandler) {
	b.verdict = [...]string{model.FinalSucceeded: "succeeded", model.FinalFailed: "failed", model.FinalKilled: "killed"}[status]
}

// The bench as the nodes.

func (b *bench) StartContainer(c *model.Container, process model.Process) {
	b.attempts[c] = process.(*attempt)
	c.Shell.Runner = b
	process.Launched(c)
}

func (b *bench) StopContainer(c *model.Container, _ model.ExitStatus) {
	b.stopped = append(b.stopped, c)
}

func (b *bench) Outages() []model.Outage { return b.outages }

func (b *bench) RunTask(_ sim.RecordID, work model.Work, task *model.Task) {
	b.ranInside = append(b.ranInside, work.Length)
	b.env.Clock.Set(&task.Done, b.now()+work.Length)
}

func (b *bench) Run(sim.RecordID, model.Work, model.ExitStatus)  {}
func (b *bench) ExitAt(sim.RecordID, sim.Time, model.ExitStatus) {}
func (b *bench) IsDown() bool                                    { return false }

func (b *bench) EndTask(sim.RecordID, *model.Task) {}
func (b *bench) Estimate(work model.Work) sim.Time { return work.Length }

func (b *bench) Progress(sim.RecordID, *model.Task) (worked, lost sim.Time) { return 0, 0 }

func (b *bench) UpdateContainer(model.UpdatedContainer) {}
