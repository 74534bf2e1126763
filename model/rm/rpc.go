package rm

import (
	"math/rand/v2"

	"yarnsim/model"
	"yarnsim/model/ipc"
	"yarnsim/sim"
)

// This file is the way in for the calls of nodes, ApplicationMasters, users and the administrator. While the
// ResourceManager is up and nothing has a cost, a call goes straight through.

// The ranks of the timers of kind ManagerStep. Readers and handlers add their server, and a call adds its number.
const (
	sessionRank = iota
	candidateRank
	outageRank
	pauseRank
	writeOffRank
	storeRank
	launcherRank
	schedulerRank
	dispatcherRank
	readerRank
	handlerRank = readerRank + uint64(servers)
	retryRank   = handlerRank + uint64(servers)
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
	rm            *rmContext
	nodes, others ipc.RetryPolicy
	heartbeat     sim.Time
	calls         uint64
}

// A call is a request that does not go straight through.
type call struct {
	request
	rpc    *rpcClients
	server model.ManagerPart
	caller int32 // a node or an application

	number    uint64
	first     int64 // the ResourceManager that it tried first
	connected bool  // to the one that it tries next
	tries     ipc.Tries
	jitter    *rand.Rand
}

func (r *rpcClients) init(rm *rmContext, settings *model.Settings) {
	r.rm = rm
	r.nodes, r.others = ipc.ServerRMProxy(settings), ipc.RMProxy(settings)
	r.heartbeat = model.NodeHeartbeatInterval(settings)
}

func (r *rpcClients) isDirect() bool {
	return !r.rm.restarts.down && !r.rm.restarts.frozen && r.rm.load == nil
}

// call starts a call. Its caller first tries the ResourceManager that was active last.
func (r *rpcClients) call(server model.ManagerPart, caller int32, request request) {
	if r.isDirect() {
		request.serve()
		return
	}
	r.calls++
	c := &call{request: request, rpc: r, server: server, caller: caller, number: r.calls, first: r.rm.restarts.lastActive}
	c.connected = c.isHeartbeat()
	c.Fire()
}

// isHeartbeat reports whether the caller makes such calls all the time, and so has a connection open.
func (c *call) isHeartbeat() bool {
	switch c.request.(type) {
	case *heartbeatCall, *allocateCall:
		return true
	default:
		return false
	}
}

func (c *call) policy() *ipc.RetryPolicy {
	if c.server == model.TrackerServer {
		return &c.rpc.nodes
	}
	return &c.rpc.others
}

// tried returns the ResourceManager whose turn it is.
func (c *call) tried() int64 { return (c.first + c.tries.Failovers) % c.rpc.rm.restarts.rules.managers }

// Fire is one try.
func (c *call) Fire() {
	rm, tried := c.rpc.rm, c.tried()
	switch process := &rm.restarts.processes[tried]; {
	case !c.Waiting():
	case rm.restarts.down && c.server == model.AdminServer:
		c.serve() // the next ResourceManager reads the files that the administrator has edited
	case process.isFrozen():
		process.hold(c)
	case rm.restarts.down || tried != rm.restarts.active:
		c.findNobody()
	case rm.load != nil:
		rm.load.servers[c.server].receive(c)
	default:
		c.serve()
	}
}

// findNobody is a try of a ResourceManager that is down or a standby, neither of which listens.
func (c *call) findNobody() {
	if c.connected {
		c.fail(ipc.Dropped)
	} else {
		c.fail(ipc.Refused)
	}
}

// fail is the caller's answer to a failure. Only a refused connection ends the heartbeats of a node or
// an ApplicationMaster. After any other failure the next heartbeat begins afresh.
func (c *call) fail(failure ipc.Failure) {
	c.connected = false
	wait, again := c.policy().After(failure, &c.tries, c.random)
	if !again {
		if failure == ipc.Refused || !c.isHeartbeat() {
			c.giveUp()
			return
		}
		c.first, c.tries = c.tried(), ipc.Tries{}
		wait = c.rpc.heartbeat
	}
	c.after(wait, c)
}

func (c *call) random() float64 {
	if rm := c.rpc.rm; c.jitter == nil {
		c.jitter = sim.Stream(rm.scheduler.Seed, "retries", uint64(c.server), uint64(c.caller), uint64(rm.clock.Now()))
	}
	return c.jitter.Float64()
}

// after sets a timer that promises nothing: an overload may last for ever, and an outage has its own timer.
func (c *call) after(wait sim.Time, handler sim.Handler) *sim.Timer {
	timer, clock := &sim.Timer{}, c.rpc.rm.clock
	initBackground(timer, model.ManagerStep, retryRank+c.number, handler)
	clock.Set(timer, clock.Now()+wait)
	return timer
}

// Command has the administrator's own handlers run something that calls the service, as one command of yarn rmadmin.
func (s *AdminService) Command(run func()) {
	s.rm.restarts.whenAwake(func() { s.rm.rpc.call(model.AdminServer, 0, adminCall{s.rm, run}) })
}

type adminCall struct {
	rm  *rmContext
	run func()
}

func (c adminCall) Waiting() bool { return true }
func (c adminCall) serve()        { c.run() }

func (c adminCall) giveUp() {
	c.rm.scheduler.Warn(model.Finding{Message: "the administrator's command ran out of retries, and changed nothing"})
}
