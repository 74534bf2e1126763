package rm

import (
	"errors"
	"fmt"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's ActiveStandbyElector, one for each ResourceManager, and the lock in ZooKeeper for which they compete.

type electorState uint8

const (
	electorInit electorState = iota
	electorActive
	electorStandby
	electorNeutral
)

type electorEvent uint8

const (
	onLockWon electorEvent = iota
	onLockTaken
	onDisconnected
	onSessionExpired
	onDisconnectTimeout
	onElectorStopped
)

var electorMachine *sim.Table[electorState, electorEvent, elector]

func init() {
	electorMachine = sim.NewTable("ActiveStandbyElector",
		"INIT ACTIVE STANDBY NEUTRAL",
		"LOCK_WON LOCK_TAKEN DISCONNECTED SESSION_EXPIRED DISCONNECT_TIMEOUT STOPPED",
		[]sim.Rule[electorState, electorEvent, elector]{
			{From: sim.Of(electorInit, electorStandby, electorNeutral), On: sim.Of(onLockWon), To: electorActive, Do: (*elector).becomeActive},
			{From: sim.Of(electorInit, electorNeutral), On: sim.Of(onLockTaken), To: electorStandby},
			{From: sim.Of(electorActive), On: sim.Of(onDisconnected), To: electorNeutral, Do: (*elector).startDisconnectTimer},
			{From: sim.Of(electorStandby), On: sim.Of(onDisconnected), To: electorNeutral},
			{From: sim.Of(electorActive), On: sim.Of(onSessionExpired), To: electorNeutral},
			{From: sim.Of(electorNeutral), On: sim.Of(onDisconnectTimeout), Stay: true, Do: (*elector).stepDown},
			{From: sim.Of(electorActive, electorStandby, electorNeutral), On: sim.Of(onElectorStopped), To: electorInit, Do: (*elector).stepDown},
		})
}

// sleepBetweenSessions is how long an elector sleeps after it has failed to get a session.
const sleepBetweenSessions = 5 * sim.Second

// An election is nil without automatic failover, and its review then does nothing.
type election struct {
	restarts *restarts
	electors []elector
	// leader is the one whose ResourceManager is active or becoming so, or nil.
	leader *elector
	// locked says that some session has the lock. Its owner is nil if that was a process which has died.
	locked bool
	owner  *elector

	retries         int64
	disconnectLimit sim.Time // how long a leader goes on without ZooKeeper
	// These are set while the lock's owner is silent, while the leader is cut off, and while ZooKeeper is down.
	sessionExpiry, disconnectTimer, zooKeeperBack sim.Timer
}

type elector struct {
	election   *election
	name       string
	process    *process
	state      electorState
	hasSession bool
	asleep     bool  // until its timer fires: its process has yet to start, or it is between two tries
	failures   int64 // to get a session
	timer      sim.Timer
}

func newElection(r *restarts, settings *model.Settings) *election {
	if !r.rules.highlyAvailable || !r.rules.automatic {
		return nil
	}
	e := &election{restarts: r, electors: make([]elector, r.rules.managers), locked: true, disconnectLimit: r.rules.election}
	e.retries = settings.Int("ha.failover-controller.active-standby-elector.zk.op.retries", 3)
	if key := "yarn.resourcemanager.ha.failover-controller.active-standby-elector.zk.retries"; settings.String(key, "") != "" {
		e.retries = settings.Int(key, 0)
	}
	if settings.Bool("yarn.resourcemanager.ha.curator-leader-elector.enabled", false) {
		e.disconnectLimit = 0 // Curator's latch gives up its leadership with its connection
	}
	for i := range e.electors {
		c := &e.electors[i]
		*c = elector{election: e, name: fmt.Sprint("rm", i+1), process: &r.processes[i], state: electorStandby, hasSession: true}
		c.timer.Init(model.ManagerStep, candidateRank, c)
	}
	e.leader, e.owner = &e.electors[0], &e.electors[0]
	e.leader.state = electorActive
	e.sessionExpiry.Init(model.ManagerStep, sessionRank, sim.Func(e.expireSession))
	e.disconnectTimer.Init(model.ManagerStep, sessionRank, sim.Func(func() { e.leader.fire(onDisconnectTimeout) }))
	e.zooKeeperBack.Init(model.ScriptedEvent, thawRank+1, sim.Func(e.review))
	return e
}

func (e *election) clock() *sim.Clock { return e.restarts.rm.clock }

// inTurn returns the electors, beginning at some distance after the ResourceManager that was active last.
func (e *election) inTurn(distance int64) (electors []*elector) {
	for i := range int64(len(e.electors)) {
		electors = append(electors, &e.electors[(e.restarts.active+distance+i)%int64(len(e.electors))])
	}
	return electors
}

// review follows every change. It lets each elector hear what ZooKeeper has to say, and ZooKeeper watch the lock's owner.
func (e *election) review() {
	if e == nil {
		return
	}
	for _, c := range e.inTurn(1) {
		c.review()
	}
	silent := e.locked && (e.owner == nil || e.owner.process.isFrozen())
	switch {
	case !silent || e.zooKeeperBack.IsSet(): // a ZooKeeper that comes back gives each session its full time again
		e.clock().Cancel(&e.sessionExpiry)
	case !e.sessionExpiry.IsSet():
		e.clock().Set(&e.sessionExpiry, e.clock().Now()+e.restarts.rules.election)
	}
}

// expireSession frees the lock. An owner that is only paused is fenced: whoever wins next takes the state store from it.
func (e *election) expireSession() {
	if c := e.owner; c != nil {
		c.hasSession = false
		c.stepDown()
	}
	e.locked, e.owner = false, nil
	e.review()
}

// killLeader leaves its session to expire after a time, by when its process has been started again.
func (e *election) killLeader(timeout sim.Time) {
	expiry := e.clock().Now() + timeout
	e.leader.stop(expiry)
	e.clock().Set(&e.sessionExpiry, expiry)
	e.review()
}

// restartAll closes every session. The ResourceManager that was active is the first to be back.
func (e *election) restartAll(at sim.Time) {
	for _, c := range e.inTurn(0) {
		c.stop(at)
	}
	e.locked = false
	e.review()
}

func (c *elector) String() string { return c.name }

func (c *elector) fire(event electorEvent) {
	electorMachine.Fire(c.election.clock(), c, &c.state, event)
}

func (c *elector) review() {
	e := c.election
	if c.asleep || c.process.isFrozen() {
		return
	}
	if c.state == electorActive && !c.hasSession {
		c.fire(onSessionExpired)
	}
	if e.zooKeeperBack.IsSet() {
		c.findZooKeeperDown()
		return
	}
	e.clock().Cancel(&c.timer)
	c.hasSession, c.failures = true, 0
	if !e.locked {
		e.locked, e.owner = true, c
	}
	switch {
	case e.owner == c && c.state != electorActive:
		c.fire(onLockWon)
	case e.owner != c && c.state != electorStandby:
		c.fire(onLockTaken)
	}
}

// findZooKeeperDown has an elector without a session wait for one, for as long as a session lasts.
func (c *elector) findZooKeeperDown() {
	e := c.election
	if c.state == electorActive || c.state == electorStandby {
		c.fire(onDisconnected)
	}
	if !c.hasSession && !c.timer.IsSet() {
		e.clock().Set(&c.timer, e.clock().Now()+e.restarts.rules.election)
	}
}

// Fire ends a sleep, or a try to get a session. When those run out the ResourceManager exits, and is started again.
func (c *elector) Fire() {
	e := c.election
	if c.asleep {
		c.asleep = false
		c.review()
		return
	}
	c.failures++
	awake := e.clock().Now() + sleepBetweenSessions
	if c.failures >= e.retries {
		c.stop(awake + e.restarts.rules.downtime)
	} else {
		c.sleepUntil(awake)
	}
}

func (c *elector) sleepUntil(at sim.Time) {
	c.asleep = true
	c.election.clock().Set(&c.timer, at)
}

// stop ends the elector with its process, which starts again at a time.
func (c *elector) stop(restart sim.Time) {
	if c.state != electorInit {
		c.fire(onElectorStopped)
	}
	if c.election.owner == c {
		c.election.owner = nil
	}
	c.hasSession, c.failures = false, 0
	c.sleepUntil(restart)
	c.process.kill()
}

func (c *elector) becomeActive() {
	e := c.election
	e.clock().Cancel(&e.disconnectTimer)
	if e.leader != c {
		e.leader = c
		e.restarts.active = c.process.index
		e.restarts.planActivation()
	}
}

func (c *elector) startDisconnectTimer() {
	e := c.election
	e.clock().Set(&e.disconnectTimer, e.clock().Now()+e.disconnectLimit)
}

// stepDown stops the services of a leader.
func (c *elector) stepDown() {
	if e := c.election; e.leader == c {
		e.leader = nil
		e.clock().Cancel(&e.disconnectTimer)
		e.restarts.stop()
	}
}

func keepsStateInZooKeeper(settings *model.Settings) bool {
	return strings.HasSuffix(settings.String("yarn.resourcemanager.store.class", ""), ".ZKRMStateStore")
}

// CanLoseZooKeeper says why LoseZooKeeper would do nothing, if it would.
func (s *AdminService) CanLoseZooKeeper() error {
	if r := &s.rm.restarts; r.election == nil && !r.rules.storeInZooKeeper {
		return errors.New("the ResourceManager does not use ZooKeeper: that takes " + haKey + " with automatic failover, or " +
			recoveryKey + " with ZKRMStateStore as yarn.resourcemanager.store.class")
	}
	return nil
}

// LoseZooKeeper takes the whole ensemble down for a time.
func (s *AdminService) LoseZooKeeper(length sim.Time) {
	r, back := &s.rm.restarts, s.rm.clock.Now()+length
	if r.rules.storeInZooKeeper {
		s.rm.store.stallUntil(back)
		r.planActivation()
	}
	if e := r.election; e != nil {
		s.rm.clock.Set(&e.zooKeeperBack, max(back, e.zooKeeperBack.Time()))
		e.review()
	}
}
