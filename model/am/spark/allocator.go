package spark

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// maxFruitlessDeaths ends an application whose executors keep dying while no task is done for the first time.
// Spark itself would try for ever, as long as no task fails too often in a row.
const maxFruitlessDeaths = 100

// An allocator is the ApplicationMaster: it asks YARN for the executors that the driver is short of (YarnAllocator).
type allocator struct {
	master    *am.Master
	driver    *driver
	requests  []containerRequests // by profile
	executors am.ByContainer[executor]
	// pace is the pause after the next heartbeat, should it be waiting for anything then. It doubles each time.
	pace                     sim.Time
	lossReasonsAwaited       int
	failures                 int
	blacklist, toldBlacklist []model.ResourceName
}

// allocation is what the allocator knows of an executor.
type allocation struct{ released, lossReasonAwaited bool }

var (
	_ am.Abandoner = (*allocator)(nil)
	_ am.Explainer = (*allocator)(nil)
)

func newAllocator(m *am.Master, d *driver) *allocator {
	a := &allocator{master: m, driver: d, requests: make([]containerRequests, len(d.profiles)), pace: d.quickHeartbeat}
	for i, p := range d.profiles {
		a.requests[i].init(p, m.Env.Topology)
	}
	a.refreshBlacklist()
	return a
}

func (a *allocator) Registered(*model.RegisterResponse) {
	d := a.driver
	if !d.program.started {
		d.program.cleaner.origin = a.master.Now()
	}
	a.master.Beat().Start(a.master.Now() + d.framework.firstRequest)
	d.attach(a)
}

func (a *allocator) Abandon() {
	if a.driver.allocator == a {
		a.driver.detach()
	}
}

// requestTotalExecutors takes the driver's targets, and where its tasks would like the executors to be.
func (a *allocator) requestTotalExecutors(changed bool) {
	d := a.driver
	for _, p := range d.manager.profiles {
		a.requests[p.number].hints = p.hints.without(d.health.excludedHosts())
	}
	a.master.Wake()
	if changed {
		a.refreshBlacklist()
		a.hurry()
	}
}

func (a *allocator) refreshBlacklist() {
	a.blacklist = a.driver.health.excludedHosts()
	for _, name := range a.driver.excludedNodes {
		a.blacklist = append(a.blacklist, a.master.Env.Topology.Host(name))
	}
	slices.Sort(a.blacklist)
}

// hurry brings the next heartbeat forward, and starts the doubling again (resetAllocatorInterval).
func (a *allocator) hurry() {
	beat := a.master.Beat()
	a.pace = a.driver.quickHeartbeat
	if beat.Last().Time != sim.Never && beat.Running() {
		beat.Start(min(beat.Next(), a.master.Now()+1))
	}
}

func (a *allocator) killExecutor(e *executor) {
	if !e.released && a.executors.Get(e.container) == e {
		e.released = true
		a.requests[e.profile.number].running--
		a.master.Release(e.container)
	}
}

// askLossReason is answered by the heartbeat that reports the container's end.
func (a *allocator) askLossReason(e *executor) {
	a.hurry()
	if a.executors.Get(e.container) == nil {
		a.driver.backend.removeExecutor(e, lostBlamelessly)
		return
	}
	e.lossReasonAwaited = true
	a.lossReasonsAwaited++
}

func (a *allocator) Ask(heartbeat *model.AllocateRequest) {
	heartbeat.Blacklist = appendMissing(heartbeat.Blacklist, a.blacklist, a.toldBlacklist)
	heartbeat.Unblacklist = appendMissing(heartbeat.Unblacklist, a.toldBlacklist, a.blacklist)
	a.toldBlacklist = a.blacklist
	for _, p := range a.driver.manager.profiles {
		requests := &a.requests[p.number]
		requests.update()
		heartbeat.Asks = requests.appendAsks(heartbeat.Asks)
	}
	work.SortLikeAMRMClient(heartbeat)
}

// appendMissing appends the hosts that a sorted list lacks.
func appendMissing(to, hosts, list []model.ResourceName) []model.ResourceName {
	for _, host := range hosts {
		if _, found := slices.BinarySearch(list, host); !found {
			to = append(to, host)
		}
	}
	return to
}

func (a *allocator) Answered(response *model.AllocateResponse) {
	d := a.driver
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, response.Refusal.Error())
		d.detach()
		return
	}
	d.backend.decommissionHosts(response.Decommissioning)
	a.handleAllocatedContainers(response.Allocated)
	for _, status := range response.Completed {
		a.processCompletedContainer(status)
	}
	a.paceHeartbeat()
	// A heartbeat without news is no event of the driver's, so that it makes no difference whether it runs.
	if len(response.Completed)+len(response.Decommissioning) > 0 {
		d.settle()
	}
}

// handleAllocatedContainers matches them to requests by host, then by rack, then anywhere, and releases the rest.
func (a *allocator) handleAllocatedContainers(containers []*model.Container) {
	if len(containers) == 0 {
		return
	}
	a.master.Wake() // to send the new counts
	remaining := slices.Clone(containers)
	for _, placeOf := range []func(*model.Container) model.ResourceName{
		func(c *model.Container) model.ResourceName { return c.Host },
		func(c *model.Container) model.ResourceName { return c.Rack },
		func(*model.Container) model.ResourceName { return model.Anywhere },
	} {
		unmatched := remaining[:0]
		for _, c := range remaining {
			if a.requests[c.Priority].match(placeOf(c)) && !a.driver.over {
				a.startExecutor(c)
			} else {
				unmatched = append(unmatched, c)
			}
		}
		remaining = unmatched
	}
	for _, c := range remaining {
		a.master.Release(c)
	}
}

func (a *allocator) startExecutor(c *model.Container) {
	requests := &a.requests[c.Priority]
	requests.running++
	requests.allocatedOn[c.Host]++
	e := a.driver.newExecutor(requests.profile, c)
	a.executors.Set(c, e)
	a.master.Start(c, e)
}

func (a *allocator) processCompletedContainer(status model.ContainerStatus) {
	e := a.executors.Take(status.Container)
	if e == nil {
		return
	}
	requests := &a.requests[e.profile.number]
	requests.allocatedOn[e.container.Host]--
	if e.lossReasonAwaited {
		a.lossReasonsAwaited--
	}
	if e.released {
		if e.lossReasonAwaited {
			a.driver.backend.removeExecutor(e, lostBlamelessly)
		}
		return
	}
	requests.running--
	a.master.Wake() // to ask for another
	e.exitStatus = status.Exit
	reason := lossReason(work.OwnFault(status.Exit))
	if reason == lostByOwnFault {
		a.countFailure(e)
	}
	a.driver.backend.removeExecutor(e, reason)
}

// countFailure leaves a kill for memory to count against the executor's tasks.
func (a *allocator) countFailure(e *executor) {
	d := a.driver
	if e.exitStatus != model.ExitExceededMemory {
		a.failures++
	}
	d.fruitlessDeaths++
	switch {
	case a.failures >= d.maxExecutorFailures:
		d.fail(fmt.Sprintf("%d executors failed%s", a.failures, e.limitNote("spark.executor.maxNumFailures")))
	case d.fruitlessDeaths >= maxFruitlessDeaths:
		d.fail(fmt.Sprintf("%d executors died while the program got no further%s", d.fruitlessDeaths, e.lossNote()))
	}
}

// paceHeartbeat shortens the next pause while it waits for anything (ApplicationMaster.allocationThreadImpl).
// At the full period it changes nothing, so such heartbeats can sleep.
func (a *allocator) paceHeartbeat() {
	waits := a.lossReasonsAwaited > 0 ||
		slices.ContainsFunc(a.driver.manager.profiles, func(p *profile) bool { return a.requests[p.number].pending.Len() > 0 })
	if beat := a.master.Beat(); !waits {
		a.pace = a.driver.quickHeartbeat
	} else if a.pace < beat.Period() && beat.Running() {
		beat.Start(a.master.Now() + a.pace)
		a.pace *= 2
	}
}

// conclude ends the attempt. A driver that fails within the AM leaves YARN to try again, while it can.
func (a *allocator) conclude(failure string) {
	d, m := a.driver, a.master
	a.hurry() // to withdraw what is still asked for
	attempts := d.framework.maxAttempts
	if d.maxAttempts > 0 {
		attempts = min(attempts, d.maxAttempts)
	}
	switch {
	case failure == "":
		m.Finish(model.FinalSucceeded, "")
	case d.clusterMode && int(m.Container.ID.Attempt) < attempts:
		m.Crash()
	default:
		m.Finish(model.FinalFailed, failure)
	}
}
