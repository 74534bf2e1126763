package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	haKey        = "yarn.resourcemanager.ha.enabled"
	automaticKey = "yarn.resourcemanager.ha.automatic-failover.enabled"
	recoveryKey  = "yarn.resourcemanager.recovery.enabled"
	// longestDelay keeps sums of delays from overflowing.
	longestDelay = 365 * 24 * sim.Hour
)

// restartRules say what a restart keeps, and how long its parts take.
type restartRules struct {
	recovers, preservesWork bool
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
		r.write = readDelay(settings, "yarnsim.rm.store.write-ms", 0, 0)
		r.loadPerApp = readDelay(settings, "yarnsim.rm.store.load-ms", 0, 0)
	}
	if r.preservesWork {
		r.schedulingWait = readDelay(settings, "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 10*sim.Second, 0)
	}
	if r.highlyAvailable {
		r.managers = int64(max(2, len(settings.List("yarn.resourcemanager.ha.rm-ids"))))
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
	// paused says that requests are kept from the scheduler. It lasts until the scheduling wait is over and a node is back.
	paused   bool
	stranded map[model.AttemptID]bool // whose ApplicationMaster has not been through since a crash
	missing  map[model.NodeID]*missingNode
	// active is the ResourceManager that is, or will be, and lastActive the one that callers know.
	active, lastActive               int64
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
}

// crash loses all that is only in memory. During an outage it can only put off the end.
func (r *restarts) crash(delay sim.Time) {
	rm := r.rm
	if !r.down {
		r.down, r.paused = true, true
		rm.clock.Cancel(&r.pauseEnd)
		rm.clock.Cancel(&r.writeOffDue)
		if rm.load != nil {
			rm.load.crash()
		}
		rm.store.flush()
		r.forgetAttempts()
		r.forgetNodes()
		rm.events.Drain()
	}
	end := rm.clock.Now() + delay + r.rules.activation
	for a := range rm.apps.live {
		if a.state != appNew {
			end = min(end+r.rules.loadPerApp, sim.EndOfTime/2)
		}
	}
	if !r.outageEnd.IsSet() || end > r.outageEnd.Time() {
		rm.clock.Set(&r.outageEnd, end)
	}
}

// activate ends the outage, and reads the state store.
func (r *restarts) activate() {
	r.down = false
	r.lastActive = r.active
	r.rm.makeNewKeys()
	r.recoverApps()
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
