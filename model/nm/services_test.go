package nm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

func public(name string, mb int64) model.LocalResource {
	return model.LocalResource{Name: name, MB: mb, Public: true}
}

func private(name string, mb int64) model.LocalResource {
	return model.LocalResource{Name: name, MB: mb, User: "ann"}
}

// bring gives the applications, from 0, one list of files each. A download moves 100 MB in a second.
func (r *rig) bring(files ...[]model.LocalResource) {
	var contexts model.LaunchContexts
	for _, own := range files {
		contexts = append(contexts, &model.LaunchContext{Files: own})
	}
	r.Expect(contexts, 1)
}

func succeedsAt(seconds sim.Time) exit { return exit{seconds * sim.Second, model.ExitSuccess} }

var oneSecond = model.Work{Length: sim.Second}

func TestPublicFilesShareThePoolAndPrivateOnesFollowEachOther(t *testing.T) {
	r := start("yarn.nodemanager.localizer.fetch.thread-count", "2")
	r.bring([]model.LocalResource{public("a", 300), public("b", 100), public("c", 100)}, []model.LocalResource{public("d", 400)},
		[]model.LocalResource{private("e", 400), private("f", 400)})
	for app := range model.AppID(3) {
		r.run(app, oneSecond, 0)
	}
	r.wantExits(t, succeedsAt(4), succeedsAt(7), succeedsAt(9))
}

func TestACleaningSparesFilesInUseAndThenThoseUsedLast(t *testing.T) {
	r := start("yarn.nodemanager.localizer.cache.target-size-mb", "200")
	r.bring([]model.LocalResource{public("in use", 100)}, []model.LocalResource{public("recent", 100)}, []model.LocalResource{public("old", 100)})
	r.run(0, model.Work{Length: 700 * sim.Second}, 0)
	r.run(1, model.Work{Length: 2 * sim.Second}, 0)
	r.run(2, oneSecond, 0)
	r.runFor(610 * sim.Second)
	for app := range model.AppID(3) {
		r.run(app, oneSecond, 0)
	}
	r.wantExits(t, succeedsAt(2), succeedsAt(3), succeedsAt(611), succeedsAt(611), succeedsAt(612), succeedsAt(701))
}

func TestOnlyPublicFilesComeWithoutAValidToken(t *testing.T) {
	r := start()
	credentials := &model.Credentials{Own: &model.DelegationToken{Expires: sim.Second}}
	r.Expect(model.LaunchContexts{{Credentials: credentials, Files: []model.LocalResource{public("a", 100)}}, {Credentials: credentials}}, 1)
	r.run(0, oneSecond, 0)
	r.runFor(10 * sim.Second)
	r.FailDisks(0, true) // which empties the cache
	r.run(0, oneSecond, 0)
	r.run(1, oneSecond, 0)
	r.wantExits(t, succeedsAt(2), exit{10 * sim.Second, model.ExitInvalid}, succeedsAt(12))
}

// A diskRig is a node with 1000 MB, which it checks each second. It hears of the applications that the test ends.
type diskRig struct {
	*rig
	ended   []model.AppID
	changes []sim.Time // of its health
	sick    bool
	beat    *sim.Pulse
}

func startWithDisk(use model.DiskUse, keysAndValues ...string) *diskRig {
	d := &diskRig{rig: startOn(nil, append(keysAndValues, "yarnsim.disk.size-mb", "1000", "yarn.nodemanager.disk-health-checker.interval-ms", "1000")...)}
	d.Expect(model.LaunchContexts{{Disk: use}, {Disk: use}}, 1)
	d.Start(d.Add(model.NodeSpec{Name: "n1"}, d), 0)
	return d
}

func (d *diskRig) RegisterNode(registration *model.NodeRegistration, reply model.NodeHandler) {
	d.beat = registration.Beat
	reply.Registered(&model.NodeOrders{})
}

func (d *diskRig) NodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	if model.Flip(&d.sick, status.Unhealthy) != 0 {
		d.changes = append(d.changes, d.clock.Now()/sim.Second)
	}
	orders := &model.NodeOrders{EndedApps: d.ended}
	d.ended = nil
	reply.Answered(orders)
}

// endAt has the heartbeat of some second bring the end of an application.
func (d *diskRig) endAt(second sim.Time, app model.AppID) {
	d.clock.At(second*sim.Second, model.ScriptedEvent, 0, func() {
		d.ended = append(d.ended, app)
		d.beat.Wake()
	})
}

// wantHealthyAgainAt takes a second, or 0 for never. The disk must have been found full at the first check.
func (d *diskRig) wantHealthyAgainAt(t *testing.T, second sim.Time) {
	t.Helper()
	d.runFor(5 * sim.Hour)
	if got := append(d.changes, 0, 0); got[0] != 1 || got[1] != second || got[2] != 0 {
		t.Errorf("its health changes at the seconds %v, want 1 and %d", d.changes, second)
	}
}

func TestAFullDiskStaysSoUntilItIsUnderTheLowWatermark(t *testing.T) {
	const prefix = "yarn.nodemanager.disk-health-checker."
	for second, settings := range map[sim.Time][]string{
		11: nil,
		21: {prefix + "disk-utilization-watermark-low-per-disk-percentage", "50"},
		31: {prefix + "disk-utilization-threshold.enabled", "false", prefix + "min-free-space-per-disk-mb", "100", prefix + "min-free-space-per-disk-watermark-high-mb", "700"},
	} {
		d := startWithDisk(model.DiskUse{WorkMB: 310}, settings...)
		for tens := range sim.Time(3) {
			d.run(0, model.Work{Length: (tens + 1) * 10 * sim.Second}, 0)
		}
		d.wantHealthyAgainAt(t, second)
	}
}

func TestDeletionsWaitForTheirDelayAndAThread(t *testing.T) {
	const delay, threads = "yarn.nodemanager.delete.debug-delay-sec", "yarn.nodemanager.delete.thread-count"
	for second, settings := range map[sim.Time][]string{12: nil, 22: {threads, "1"}, 112: {delay, "100"}, 0: {delay, "-1"}} {
		d := startWithDisk(model.DiskUse{WorkMB: 950}, append(settings, "yarnsim.disk.delete-ms", "10000")...)
		d.run(0, oneSecond, 0)
		d.run(0, oneSecond, 0)
		d.wantHealthyAgainAt(t, second)
	}
}

func TestOutputStaysUntilItsApplicationEnds(t *testing.T) {
	d := startWithDisk(model.DiskUse{OutputMB: 950})
	d.run(0, oneSecond, 0)
	d.endAt(50, 0)
	d.wantHealthyAgainAt(t, 51)
}

// The application that has the logs ends at 50 s. An earlier one, which writes nothing, ends at 100 s.
func TestLogsStayUntilTheyAreUploadedOrOld(t *testing.T) {
	const on, roll = "yarn.log-aggregation-enable", "yarn.nodemanager.log-aggregation.roll-monitoring-interval-seconds"
	for second, settings := range map[sim.Time][]string{
		10851: nil,
		61:    {on, "true", roll, "5"}, // which is less than the least
		111:   {on, "true", "yarn.nodemanager.logaggregation.threadpool-size-max", "1"},
		31:    {on, "true", roll, "5", roll + ".min", "20"},
		0:     {on, "true", "yarn.log-aggregation.enable-local-cleanup", "false"},
	} {
		d := startWithDisk(model.DiskUse{LogMB: 1000}, settings...)
		d.run(2, oneSecond, 0)
		d.run(0, oneSecond, 0)
		d.endAt(50, 0)
		d.endAt(100, 2)
		d.wantHealthyAgainAt(t, second)
	}
}

func TestANodeMakesTheFoldersForLogsInTurn(t *testing.T) {
	r := start("yarn.log-aggregation-enable", "true", "yarnsim.logs.create-dir-ms", "2000")
	for _, app := range []model.AppID{0, 1, 0} {
		r.run(app, oneSecond, 0)
	}
	r.wantExits(t, succeedsAt(3), succeedsAt(3), succeedsAt(5))
}
