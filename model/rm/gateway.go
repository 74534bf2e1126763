package rm

import (
	"math/rand/v2"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is the way in for the calls of nodes, ApplicationMasters and users. While the ResourceManager is up
// and nothing has a cost, a call goes straight through.

// The ranks of the timers of kind ManagerStep. A pool adds its server to poolRank, and a call its number to retryRank.
const (
	outageRank = iota
	pauseRank
	writeOffRank
	storeRank
	threadRank
	poolRank
	retryRank = poolRank + uint64(servers)
)

// servers is how many RPC servers there are.
const servers = model.Dispatcher

// A call is one that does not go straight through.
type call struct {
	server  model.ManagerPart
	caller  int32       // a node or an application
	waiting func() bool // whether its caller is still there
	serve   func()
	giveUp  func()

	number   uint64
	failures int64
	first    int64 // the ResourceManager that it tried first
	jitter   *rand.Rand
}

func (m *Manager) isDirect() bool { return !m.down && m.load == nil }

// RegisterNode implements model.ResourceTracker.
func (m *Manager) RegisterNode(registration *model.NodeRegistration, reply model.NodeHandler) {
	m.place(&call{server: model.TrackerServer, caller: int32(registration.Node), waiting: reply.Waiting,
		serve: func() {
			m.registerNode(registration, reply)
			m.recoverNode(registration)
		},
		giveUp: func() { reply.Registered(&model.NodeOrders{Action: model.NodeGiveUp}) }})
}

// NodeHeartbeat implements model.ResourceTracker.
func (m *Manager) NodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	if m.isDirect() {
		m.nodeHeartbeat(status, reply)
		return
	}
	m.place(&call{server: model.TrackerServer, caller: int32(status.Node), waiting: reply.Waiting,
		serve:  func() { m.nodeHeartbeat(status, reply) },
		giveUp: func() { reply.Answered(&model.NodeOrders{Action: model.NodeGiveUp}) }})
}

// RegisterMaster implements model.MasterService.
func (m *Manager) RegisterMaster(id model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	m.placeForMaster(id, reply, func() { m.registerMaster(id, beat, reply) })
}

// Allocate implements model.MasterService.
func (m *Manager) Allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	if m.isDirect() {
		m.allocate(request, reply)
		return
	}
	kept := &model.AllocateRequest{Attempt: request.Attempt, Asks: slices.Clone(request.Asks), Release: slices.Clone(request.Release),
		Blacklist: slices.Clone(request.Blacklist), Unblacklist: slices.Clone(request.Unblacklist)}
	a := m.attempt(kept.Attempt)
	a.noteAsksUnderWay(asksForAny(kept.Asks))
	m.placeForMaster(kept.Attempt, reply, func() {
		m.allocate(kept, reply)
		a.noteAsksUnderWay(false)
	})
}

// FinishMaster implements model.MasterService.
func (m *Manager) FinishMaster(id model.AttemptID, status model.FinalStatus, diagnostics string, reply model.MasterHandler) {
	m.placeForMaster(id, reply, func() { m.finishMaster(id, status, diagnostics, reply) })
}

func (m *Manager) placeForMaster(id model.AttemptID, reply model.MasterHandler, serve func()) {
	if m.isDirect() {
		serve()
		return
	}
	m.place(&call{server: model.MasterServer, caller: int32(id.App), waiting: reply.Waiting, serve: serve, giveUp: reply.Dismissed})
}

// place starts a call. Its caller first tries the ResourceManager that was active last.
func (m *Manager) place(c *call) {
	m.calls++
	c.number, c.first = m.calls, m.lastActive
	m.try(c)
}

func (m *Manager) try(c *call) {
	switch {
	case !c.waiting():
	case m.down || (c.first+c.failures)%m.restarts.managers != m.active:
		m.retry(c)
	case m.load != nil:
		m.load.pools[c.server].take(c)
	default:
		c.serve()
	}
}

// retry is the caller's answer to a failure: Hadoop's RMProxy.
func (m *Manager) retry(c *call) {
	policy := &m.restarts.retries[c.server]
	if c.failures >= policy.most {
		c.giveUp()
		return
	}
	pause := policy.pause
	if policy.failsOver {
		if c.jitter == nil {
			c.jitter = sim.Stream(m.books.Seed, "retries", uint64(c.server), uint64(c.caller), uint64(m.clock.Now()))
		}
		pause = policy.failoverPause(c.failures, c.jitter)
	}
	c.failures++
	timer := &sim.Timer{Background: true} // an overload may last for ever, and an outage has its own timer
	timer.Init(model.ManagerStep, retryRank+c.number, sim.Func(func() { m.try(c) }))
	m.clock.Set(timer, m.clock.Now()+pause)
}

// A retryPolicy says how a caller goes on after a failure. With high availability it turns to the next ResourceManager.
type retryPolicy struct {
	failsOver      bool
	most           int64
	pause, longest sim.Time
}

// readRetryPolicy takes the first of the prefixes under which a setting is given.
func readRetryPolicy(settings *model.Settings, failsOver bool, prefixes ...string) retryPolicy {
	read := func(name string, fallback, least sim.Time) sim.Time {
		for _, prefix := range prefixes {
			if settings.String(prefix+name, "") != "" {
				return min(settings.Millis(prefix+name, fallback, least), longestDelay)
			}
		}
		return fallback
	}
	p := retryPolicy{failsOver: failsOver, most: -1, pause: read("connect.retry-interval.ms", 30*sim.Second, 1)}
	wait := read("connect.max-wait.ms", 15*sim.Minute, -1)
	if wait >= 0 && wait < p.pause {
		wait = 0
	}
	if failsOver {
		p.longest = readDelay(settings, "yarn.client.failover-sleep-max-ms", p.pause, 1)
		p.pause = readDelay(settings, "yarn.client.failover-sleep-base-ms", p.pause, 1)
		p.most = settings.Int("yarn.client.failover-max-attempts", -1)
	}
	if p.most == -1 {
		if p.most = int64(wait / p.pause); wait < 0 {
			p.most = 1<<31 - 1
		}
	}
	return p
}

// failoverPause is none at first. Then it doubles up to a limit, give or take a half.
func (p *retryPolicy) failoverPause(failures int64, jitter *rand.Rand) sim.Time {
	if failures == 0 {
		return 0
	}
	pause := p.pause
	for ; failures > 0 && pause < p.longest; failures-- {
		pause *= 2
	}
	return max(1, sim.Time(float64(min(pause, p.longest))*(jitter.Float64()+0.5)))
}
