package spark

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// maxFailuresInARow ends an application whose executors all die before they finish a task. Spark
// itself would try for ever under dynamic allocation without a maximum.
const maxFailuresInARow = 100

// An allocator is the ApplicationMaster: it asks YARN for the executors that the driver is short of
// (YarnAllocator). A profile's number is the priority of its requests.
type allocator struct {
	master   *am.Master
	driver   *driver
	requests []request // by profile
	// pace is the pause after the next heartbeat, should requests be open then. It doubles each time.
	pace                     sim.Time
	failures, failuresInARow int
	toldExclusions           bool
}

type request struct {
	open  int  // containers asked for and not yet received
	stale bool // the ResourceManager has not been told that number
}

var _ am.Abandoner = (*allocator)(nil)

func newAllocator(m *am.Master, d *driver) *allocator {
	return &allocator{master: m, driver: d, requests: make([]request, len(d.profiles)), pace: d.quickHeartbeat}
}

func (a *allocator) Registered(*model.RegisterResponse) {
	a.master.Beat().Start(a.master.Now() + a.driver.framework.firstRequest)
	a.driver.attach(a)
}

func (a *allocator) Abandon() {
	if a.driver.allocator == a {
		a.driver.detach()
	}
}

// hurry brings the next heartbeat forward, and starts the doubling again (resetAllocatorInterval).
func (a *allocator) hurry() {
	beat := a.master.Beat()
	a.pace = a.driver.quickHeartbeat
	if last := beat.Last().Time; last != sim.Never && beat.Running() {
		beat.Start(min(beat.Next(), max(a.master.Now()+1, last+a.pace)))
	}
}

func (a *allocator) Ask(heartbeat *model.AllocateRequest) {
	if !a.toldExclusions {
		a.toldExclusions = true
		for _, name := range a.driver.excludedNodes {
			heartbeat.Blacklist = append(heartbeat.Blacklist, a.master.Env.Topology.Host(name))
		}
	}
	for i, p := range a.driver.profiles {
		r := &a.requests[i]
		if missing := max(0, p.target-p.executors.Len()); missing != r.open || r.stale {
			r.open = missing
			r.stale = false
			heartbeat.Asks = append(heartbeat.Asks,
				model.Ask{Priority: int32(i), Name: model.Anywhere, Count: int32(missing), Size: p.size, Label: p.label})
		}
	}
}

func (a *allocator) Answered(response *model.AllocateResponse) {
	d := a.driver
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, response.Refusal.Error())
		d.detach()
		return
	}
	for _, c := range response.Allocated {
		a.startExecutor(c)
	}
	for _, status := range response.Completed {
		a.executorEnded(status)
	}
	for _, node := range response.Unusable {
		d.loseNode(node)
	}
	a.paceHeartbeat()
	d.advance()
}

func (a *allocator) startExecutor(c *model.Container) {
	r, p := &a.requests[c.Priority], a.driver.profiles[c.Priority]
	if r.open == 0 || p.executors.Len() >= p.target {
		a.master.Release(c)
		return
	}
	r.open--
	r.stale = true
	a.master.Wake()
	a.master.Start(c, a.driver.newExecutor(p, c))
}

func (a *allocator) executorEnded(status model.ContainerStatus) {
	d := a.driver
	e := d.executors.Take(status.Container)
	if e == nil || e.state == gone {
		return
	}
	ownFault := work.OwnFault(status.Exit)
	d.lose(e, ownFault)
	a.hurry()
	if ownFault {
		a.failures++
		a.failuresInARow++
		if a.failures >= d.maxExecutorFailures || a.failuresInARow >= maxFailuresInARow {
			d.failure = fmt.Sprintf("%d executors failed (spark.executor.maxNumFailures)", a.failures)
		}
	}
}

// paceHeartbeat shortens the next pause while requests are open (ApplicationMaster.allocationThreadImpl).
// At the full period it changes nothing, so such heartbeats can sleep.
func (a *allocator) paceHeartbeat() {
	open := false
	for i, p := range a.driver.profiles {
		open = open || a.requests[i].open > 0 || p.target > p.executors.Len()
	}
	if beat := a.master.Beat(); !open {
		a.pace = a.driver.quickHeartbeat
	} else if a.pace < beat.Period() && beat.Running() {
		beat.Start(a.master.Now() + a.pace)
		a.pace *= 2
	}
}

// conclude ends the attempt. A driver that fails within the AM leaves YARN to try again, while it can.
func (a *allocator) conclude(failure string) {
	d, m := a.driver, a.master
	m.Wake() // to withdraw what is still asked for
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
