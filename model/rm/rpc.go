package rm

import (
	"math/rand/v2"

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

// A request is the arguments of one call of a service.
type request interface {
	// Waiting reports whether the caller is still there.
	Waiting() bool
	serve()
	// giveUp tells the caller that it has run out of retries.
	giveUp()
}

// rpcClients are the callers' side of the RPC servers: Hadoop's RMProxy.
type rpcClients struct {
	rm       *rmContext
	policies [servers]retryPolicy
	calls    uint64
}

// A call is a request that does not go straight through.
type call struct {
	request
	rpc    *rpcClients
	server model.ManagerPart
	caller int32 // a node or an application

	number   uint64
	failures int64
	first    int64 // the ResourceManager that it tried first
	jitter   *rand.Rand
}

func (r *rpcClients) init(rm *rmContext, settings *model.Settings) {
	const usual = "yarn.resourcemanager."
	failsOver := rm.restarts.rules.highlyAvailable
	r.rm = rm
	r.policies[model.TrackerServer] = readRetryPolicy(settings, failsOver, "yarn.nodemanager.resourcemanager.", usual)
	r.policies[model.MasterServer] = readRetryPolicy(settings, failsOver, usual)
	r.policies[model.ClientServer] = r.policies[model.MasterServer]
}

func (r *rpcClients) isDirect() bool { return !r.rm.restarts.down && r.rm.load == nil }

// call starts a call. Its caller first tries the ResourceManager that was active last.
func (r *rpcClients) call(server model.ManagerPart, caller int32, request request) {
	if r.isDirect() {
		request.serve()
		return
	}
	r.calls++
	c := &call{request: request, rpc: r, server: server, caller: caller, number: r.calls, first: r.rm.restarts.lastActive}
	c.Fire()
}

// Fire is one try.
func (c *call) Fire() {
	rm := c.rpc.rm
	switch tried := (c.first + c.failures) % rm.restarts.rules.managers; {
	case !c.Waiting():
	case rm.restarts.down || tried != rm.restarts.active:
		c.retry()
	case rm.load != nil:
		rm.load.pools[c.server].take(c)
	default:
		c.serve()
	}
}

// retry is the caller's answer to a failure.
func (c *call) retry() {
	rm, policy := c.rpc.rm, &c.rpc.policies[c.server]
	if c.failures >= policy.most {
		c.giveUp()
		return
	}
	pause := policy.pause
	if policy.failsOver {
		if c.jitter == nil {
			c.jitter = sim.Stream(rm.scheduler.Seed, "retries", uint64(c.server), uint64(c.caller), uint64(rm.clock.Now()))
		}
		pause = policy.failoverPause(c.failures, c.jitter)
	}
	c.failures++
	timer := &sim.Timer{Background: true} // an overload may last for ever, and an outage has its own timer
	timer.Init(model.ManagerStep, retryRank+c.number, c)
	rm.clock.Set(timer, rm.clock.Now()+pause)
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
		p.most = int64(wait / p.pause)
		if wait < 0 {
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
