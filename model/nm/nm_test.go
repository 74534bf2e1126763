package nm_test

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/sim"
)

// A rig is some NodeManagers, and a ResourceManager that only listens.
type rig struct {
	*nm.NodeManagers
	clock     *sim.Clock
	exits     []exit
	unhealthy sim.Time // when it first said so
	started   int32
	use       model.Use
}

type exit struct {
	at     sim.Time
	status model.ExitStatus
}

// start takes keys and values of yarn-site.xml in turns. The node heartbeats at each whole second.
func start(keysAndValues ...string) *rig {
	return startOn([]model.NodeSpec{{Name: "n1"}}, keysAndValues...)
}

func startOn(nodes []model.NodeSpec, keysAndValues ...string) *rig {
	site := model.Properties{}
	for i := 0; i < len(keysAndValues); i += 2 {
		site[keysAndValues[i]] = model.Property{Value: keysAndValues[i+1]}
	}
	r := &rig{clock: sim.NewClock()}
	r.NodeManagers = nm.New(r.clock, model.NewSettings(site), false)
	for _, node := range nodes {
		r.Start(r.Add(node, r), 0)
	}
	r.runFor(0)
	return r
}

func (r *rig) runFor(span sim.Time) {
	end := r.clock.Now() + span
	for r.clock.Step(end) {
		continue
	}
	r.clock.SkipTo(end)
}

func (r *rig) RegisterNode(_ *model.NodeRegistration, reply model.NodeHandler) {
	reply.Registered(&model.NodeOrders{})
}
func (r *rig) UnregisterNode(model.NodeID) {}

func (r *rig) NodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	for _, ended := range status.Ended {
		r.exits = append(r.exits, exit{r.clock.Now(), ended.Exit})
	}
	if status.Unhealthy && r.unhealthy == 0 {
		r.unhealthy = r.clock.Now()
	}
	reply.Answered(&model.NodeOrders{})
}

// run starts a container of 1 GiB whose process has some work and uses some memory.
func (r *rig) run(app model.AppID, work model.Work, peakMB int32) *model.Container {
	r.started++
	c := &model.Container{ID: model.ContainerID{AttemptID: model.AttemptID{App: app}, Number: r.started}, Size: model.Resource{Memory: 1024}, Peak: model.Peak{MB: peakMB}}
	r.StartContainer(c, process{work})
	return c
}

type process struct{ work model.Work }

func (p process) Launched(c *model.Container) { c.Shell.Run(p.work, model.ExitSuccess) }
func (process) Exited(*model.Container)       {}
func (process) Halted(*model.Container)       {}

func (r *rig) wantExits(t *testing.T, want ...exit) {
	t.Helper()
	r.runFor(sim.Hour)
	if !slices.Equal(r.exits, want) {
		t.Errorf("got the exits %v, want %v", r.exits, want)
	}
}

func TestAnExitIsReportedWithoutWaitingForTheNextHeartbeat(t *testing.T) {
	r := start()
	r.run(0, model.Work{Delay: 100, Length: 2250}, 0)
	r.wantExits(t, exit{2350, model.ExitSuccess})
}

func TestASlowNodeStretchesTheWorkAndNotTheDelay(t *testing.T) {
	r := start()
	r.Slow(0, 3)
	r.run(0, model.Work{Delay: 100, Length: 1000}, 0)
	r.run(0, model.Work{Delay: 100, Length: 1000, Part: 0.5}, 0)
	r.wantExits(t, exit{1600, model.ExitSuccess}, exit{3100, model.ExitSuccess})
}

func TestAProcessHearsOfATasksEndAndStays(t *testing.T) {
	r := start()
	r.Slow(0, 2)
	var task model.Task
	var doneAt sim.Time
	task.Done.Init(model.MasterStep, 0, sim.Func(func() { doneAt = r.clock.Now() }))
	r.run(0, model.Work{Length: sim.Minute}, 0).Shell.RunTask(model.Work{Length: 700}, &task)
	r.wantExits(t, exit{2 * sim.Minute, model.ExitSuccess})
	if doneAt != 1400 {
		t.Errorf("the task is done at %d ms, want 1400", doneAt)
	}
}

// The second container takes the first one's slot in the table.
func TestTheShellOfAContainerThatHasExitedReachesNoOther(t *testing.T) {
	r := start()
	gone := r.run(0, model.Work{Length: 1000}, 0)
	r.runFor(2 * sim.Second)
	r.run(0, model.Work{Length: 5000}, 0)
	gone.Shell.ExitAt(3000, model.ExitFailure)
	r.StopContainer(gone, model.ExitKilledByAM)
	r.wantExits(t, exit{1000, model.ExitSuccess}, exit{7000, model.ExitSuccess})
}

func TestAStoppedContainerExitsAfterTheDelayBeforeSIGKILL(t *testing.T) {
	r := start()
	c := r.run(0, model.Work{Length: sim.Minute}, 0)
	r.runFor(5 * sim.Second)
	r.StopContainer(c, model.ExitKilledByAM)
	r.wantExits(t, exit{5250, model.ExitKilledByAM})
}

// The monitor looks every 3 s.
func TestAProcessOverItsLimitIsKilledAtTheSecondLookOrAtTheFirstIfTwiceOver(t *testing.T) {
	r := start()
	for _, peakMB := range []int32{1024, 2048, 2049} {
		r.run(0, model.Work{Length: sim.Minute}, peakMB)
	}
	r.wantExits(t, exit{3250, model.ExitExceededMemory}, exit{6250, model.ExitExceededMemory}, exit{sim.Minute, model.ExitSuccess})
}

func TestAnApplicationsFilesAreDownloadedOnceForEachNode(t *testing.T) {
	r := start("yarnsim.localization.application-ms", "4000")
	r.run(0, model.Work{Length: 1000}, 0)
	r.runFor(10 * sim.Second)
	r.run(0, model.Work{Length: 1000}, 0)
	r.run(1, model.Work{Length: 1000}, 0)
	r.wantExits(t, exit{5000, model.ExitSuccess}, exit{11_000, model.ExitSuccess}, exit{15_000, model.ExitSuccess})
}

func TestAFailingHealthScriptIsReportedAfterItsNextRun(t *testing.T) {
	r := start()
	r.runFor(sim.Minute)
	r.FailHealthCheck(0, true)
	r.runFor(sim.Hour)
	if r.unhealthy != 10*sim.Minute {
		t.Errorf("it is reported at %d ms, want 10 minutes", r.unhealthy)
	}
}

func TestANodeThatIsCutOffReportsAtItsNextRetry(t *testing.T) {
	r := start()
	r.run(0, model.Work{Length: 10 * sim.Second}, 0)
	r.runFor(1500)
	r.Partition(0, true) // its heartbeat of 2 s fails, and it tries again from 32 to 42 s, and from 72 s
	r.runFor(41 * sim.Second)
	r.Partition(0, false)
	r.wantExits(t, exit{72 * sim.Second, model.ExitSuccess})
}
