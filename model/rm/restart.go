package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	haKey        = "yarn.resourcemanager.ha.enabled"
	automaticKey = "yarn.resourcemanager.ha.automatic-failover.enabled"
	managersKey  = "yarn.resourcemanager.ha.rm-ids"
	recoveryKey  = "yarn.resourcemanager.recovery.enabled"
	// longestDelay keeps sums of delays from overflowing.
	longestDelay = 365 * 24 * sim.Hour
)

// restartRules say what a restart keeps, and how long its parts take.
type restartRules struct {
	recovers, preservesWork bool
	storeInZooKeeper        bool
	highlyAvailable         bool
	automatic               bool
	managers                int64

	downtime, election     sim.Time
	activation, loadPerApp sim.Time
	schedulingWait         sim.Time
	write                  sim.Time
}

func readRestartRules(settings *model.Settings) restartRules {
	r := restartRules{
		recovers:        settings.Bool(recoveryKey, false),
		highlyAvailable: settings.Bool(haKey, false),
		automatic:       settings.Bool(automaticKey, true),
		managers:        1,
		downtime:        readDelay(settings, "yarnsim.rm.restart-ms", sim.Minute, 0),
		election:        readDelay(settings, "hadoop.zk.timeout-ms", readDelay(settings, "yarn.resourcemanager.zk-timeout-ms", 10*sim.Second, 0), 0),
		activation:      readDelay(settings, "yarnsim.rm.activation-ms", 0, 0),
	}
	if r.recovers {
		r.preservesWork = settings.Bool("yarn.resourcemanager.work-preserving-recovery.enabled", true)
		r.storeInZooKeeper = keepsStateInZooKeeper(settings)
		r.write = readDelay(settings, "yarnsim.rm.store.write-ms", 0, 0)
		r.loadPerApp = readDelay(settings, "yarnsim.rm.store.load-ms", 0, 0)
	}
	if r.preservesWork {
		r.schedulingWait = readDelay(settings, "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 10*sim.Second, 0)
	}
	if r.highlyAvailable {
		r.managers = int64(max(2, len(settings.List(managersKey))))
	}
	return r
}

func readDelay(settings *model.Settings, key string, fallback, least sim.Time) sim.Time {
	delay := settings.Millis(key, fallback, least)
	if delay > longestDelay {
		settings.Refuse(key, "must be at most a year, not %d ms", delay)
		return fallback
	}
	return delay
}

// restarts takes the ResourceManager from a crash to the end of its recovery.
type restarts struct {
	rm   *rmContext
	down bool
	// frozen says that the active ResourceManager's JVM is paused, and errands wait for that to end.
	frozen  bool
	errands []func()
	// paused says that requests are kept from the scheduler. It lasts until the scheduling wait is over and a node is back.
	paused   bool
	stranded map[model.AttemptID]bool // whose ApplicationMaster has not been through since a crash
	missing  map[model.NodeID]*missingNode
	// active is the ResourceManager that is, or will be, and lastActive the one that callers know.
	active, lastActive               int64
	processes                        []process
	election                         *election
	earliest                         sim.Time // at which any may begin to become active
	outageEnd, pauseEnd, writeOffDue sim.Timer
	rules                            restartRules
}

// The events of its timers.
type (
	outageEnded  struct{ *restarts }
	pauseEnded   struct{ *restarts }
	nodesOverdue struct{ *restarts }
)

func (e outageEnded) Fire()  { e.activate() }
func (e pauseEnded) Fire()   { e.resumeIfReady() }
func (e nodesOverdue) Fire() { e.writeOffMissingNodes() }

func (r *restarts) init(rm *rmContext, settings *model.Settings) {
	r.rm = rm
	r.rules = readRestartRules(settings)
	r.outageEnd.Init(model.ManagerStep, outageRank, outageEnded{r})
	r.pauseEnd.Init(model.ManagerStep, pauseRank, pauseEnded{r})
	r.writeOffDue.Init(model.ManagerStep, writeOffRank, nodesOverdue{r})
	r.missing = map[model.NodeID]*missingNode{}
	r.stranded = map[model.AttemptID]bool{}
	r.processes = make([]process, r.rules.managers)
	for i := range r.processes {
		p := &r.processes[i]
		p.restarts, p.index = r, int64(i)
		p.thaw.Init(model.ScriptedEvent, thawRank, p)
	}
	r.election = newElection(r, settings)
}

// restart kills every ResourceManager, and starts them again after a time. During an outage it can only put off the end.
func (r *restarts) restart(downtime sim.Time) {
	r.earliest = max(r.earliest, r.rm.clock.Now()+downtime)
	r.stop()
	if r.election != nil {
		r.election.restartAll(r.earliest)
	}
	for i := range r.processes {
		r.processes[i].kill()
	}
	r.planActivation()
}

// failOver kills the active ResourceManager, whose successor may begin after a delay. During an outage it can only put off the end.
func (r *restarts) failOver(delay sim.Time) {
	r.earliest = max(r.earliest, r.rm.clock.Now()+delay)
	switch {
	case r.down:
	case r.election != nil:
		r.election.killLeader(delay)
	default:
		r.stop()
		r.processes[r.active].kill()
		r.active = (r.active + 1) % r.rules.managers
	}
	r.planActivation()
}

// stop loses all that the active ResourceManager has only in memory, or ends the activation of one.
func (r *restarts) stop() {
	rm := r.rm
	rm.clock.Cancel(&r.outageEnd)
	if r.down {
		return
	}
	r.down, r.paused = true, true
	if r.frozen {
		r.unfreeze()
	}
	rm.clock.Cancel(&r.pauseEnd)
	rm.clock.Cancel(&r.writeOffDue)
	if rm.load != nil {
		rm.load.crash()
	}
	rm.store.flush()
	r.forgetAttempts()
	r.forgetNodes()
	rm.events.Drain()
	rm.launcher.crash()
	r.runErrands()
}

// planActivation sets the end of an outage, once it is known who will be active. That one must read the whole state store.
func (r *restarts) planActivation() {
	rm := r.rm
	if !r.down || r.election != nil && r.election.leader == nil {
		return
	}
	stored := rm.apps.completed.kept
	for a := range rm.apps.live {
		if a.state != appNew {
			stored++
		}
	}
	reading := sim.Time(min(float64(stored)*float64(r.rules.loadPerApp), float64(100*longestDelay)))
	end := max(rm.clock.Now(), r.earliest, rm.store.stalledUntil) + r.rules.activation + reading
	if !r.outageEnd.IsSet() || end > r.outageEnd.Time() {
		rm.clock.Set(&r.outageEnd, end)
	}
}

// activate ends the outage, and reads the state store.
func (r *restarts) activate() {
	r.down = false
	r.lastActive = r.active
	r.rm.makeNewKeys()
	if r.rm.load != nil {
		r.rm.load.start()
	}
	r.recoverApps()
	if r.rm.reservations != nil {
		r.rm.reservations.recover()
	}
	if r.rm.onActive != nil {
		r.rm.onActive()
	}
	wait := r.rules.schedulingWait
	if wait > 0 {
		wait++ // Hadoop waits for strictly longer
	}
	clock := r.rm.clock
	clock.Set(&r.pauseEnd, clock.Now()+wait)
	clock.Set(&r.writeOffDue, clock.Now()+r.rm.monitors.node.interval)
}

// resumeIfReady ends the pause, and hands the scheduler what was asked for meanwhile.
func (r *restarts) resumeIfReady() {
	awaitsNodes := len(r.rm.scheduler.Nodes) == 0 && len(r.missing) > 0
	if !r.paused || r.pauseEnd.IsSet() || awaitsNodes {
		return
	}
	r.paused = false
	for a := range r.rm.apps.live {
		switch {
		case a.attempt == nil:
		case a.attempt.state == attemptScheduled:
			a.attempt.askForMaster()
		case a.attempt.state == attemptRunning:
			a.attempt.passOnAsks()
		}
	}
}
