package rm

import (
	"errors"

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
	retries                [servers]retryPolicy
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
	const usual = "yarn.resourcemanager."
	r.retries[model.TrackerServer] = readRetryPolicy(settings, r.highlyAvailable, "yarn.nodemanager.resourcemanager.", usual)
	r.retries[model.MasterServer] = readRetryPolicy(settings, r.highlyAvailable, usual)
	r.retries[model.ClientServer] = r.retries[model.MasterServer]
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

// An outage is the state of the ResourceManager between a crash and the end of the recovery.
type outage struct {
	down bool
	// paused says that requests are kept from the scheduler. It lasts until the scheduling wait is over and a node is back.
	paused bool
	// active is the ResourceManager that is, or will be, and lastActive the one that callers know.
	active, lastActive   int64
	calls                uint64
	end, pause, writeOff sim.Timer

	missing  map[model.NodeID]*missingNode
	stranded map[model.AttemptID]bool // whose ApplicationMaster has not been through since a crash
}

func (m *Manager) initOutage() {
	m.end.Init(model.ManagerStep, outageRank, sim.Func(m.activate))
	m.pause.Init(model.ManagerStep, pauseRank, sim.Func(m.resumeIfReady))
	m.writeOff.Init(model.ManagerStep, writeOffRank, sim.Func(m.writeOffMissingNodes))
	m.missing, m.stranded = map[model.NodeID]*missingNode{}, map[model.AttemptID]bool{}
}

// Restart kills the ResourceManager, and any standby, and starts it again after a time. With Never that is the usual time.
func (m *Manager) Restart(downtime sim.Time) {
	if downtime == sim.Never {
		downtime = m.restarts.downtime
	}
	m.crash(downtime)
}

// CanFailOver says why Failover cannot be called with this delay, if it cannot.
func (m *Manager) CanFailOver(delay sim.Time) error {
	switch {
	case !m.restarts.highlyAvailable:
		return errors.New("there is no standby ResourceManager: set " + haKey + " to true, or use rm-restart")
	case !m.restarts.automatic && delay == sim.Never:
		return errors.New(automaticKey + " is false: give the time that it lasts, until the operator makes the standby active")
	}
	return nil
}

// Failover kills the active ResourceManager. The next takes over after a delay, which with Never is that of an election.
func (m *Manager) Failover(delay sim.Time) {
	if delay == sim.Never {
		delay = m.restarts.election
	}
	if !m.down {
		m.active = (m.active + 1) % m.restarts.managers
	}
	m.crash(delay)
}

// crash loses all that is only in memory. During an outage it can only put off the end.
func (m *Manager) crash(delay sim.Time) {
	if !m.down {
		m.down, m.paused, m.reuses = true, true, false
		m.clock.Cancel(&m.pause)
		m.clock.Cancel(&m.writeOff)
		if m.load != nil {
			m.load.crash()
		}
		m.store.flush()
		m.forgetAttempts()
		m.forgetNodes()
		m.dispatcher.Drain()
	}
	end := m.clock.Now() + delay + m.restarts.activation
	for a := range m.liveApps.all() {
		if a.state != appNew {
			end = min(end+m.restarts.loadPerApp, sim.EndOfTime/2)
		}
	}
	if !m.end.IsSet() || end > m.end.Time() {
		m.clock.Set(&m.end, end)
	}
}

// activate ends the outage, and reads the state store.
func (m *Manager) activate() {
	m.down, m.lastActive = false, m.active
	m.recoverApps()
	wait := m.restarts.schedulingWait
	if wait > 0 {
		wait++ // Hadoop waits for strictly longer
	}
	m.clock.Set(&m.pause, m.clock.Now()+wait)
	m.clock.Set(&m.writeOff, m.clock.Now()+m.monitors.node.interval)
}

// resumeIfReady ends the pause, and hands the scheduler what was asked for meanwhile.
func (m *Manager) resumeIfReady() {
	if !m.paused || m.pause.IsSet() || len(m.books.Nodes) == 0 && len(m.missing) > 0 {
		return
	}
	m.paused = false
	for a := range m.liveApps.all() {
		switch {
		case a.attempt == nil:
		case a.attempt.state == attemptScheduled:
			a.attempt.askForMaster()
		case a.attempt.state == attemptRunning:
			a.attempt.passOnAsks()
		}
	}
}

// reviewWait tells the books whether the application waits for something that the scheduler has not heard of.
func (a *app) reviewWait() {
	var waits bool
	switch t := a.attempt; {
	case a.finished != sim.Never:
	case t == nil:
		waits = a.state == appNew || a.state == appNewSaving
	case t.state == attemptScheduled:
		waits = a.manager.paused
	case t.state == attemptLaunched || t.state == attemptRunning:
		waits = t.asksUnderWay || t.recovery != nil && asksForAny(t.recovery.asks...)
	}
	a.manager.books.SetUnavailable(&a.books, waits)
}

// noteAsksUnderWay takes nil for an attempt that is over.
func (a *attempt) noteAsksUnderWay(underWay bool) {
	if a != nil && a.asksUnderWay != underWay {
		a.asksUnderWay = underWay
		a.app.reviewWait()
	}
}

// asksForAny reports whether some heartbeats, one after another, leave a container wanted.
func asksForAny(heartbeats ...[]model.Ask) bool {
	wanted := map[int32]bool{}
	for _, asks := range heartbeats {
		for _, ask := range asks {
			if ask.Place != model.Anywhere {
				continue
			}
			if wanted[ask.Priority] = true; ask.Count <= 0 {
				delete(wanted, ask.Priority)
			}
		}
	}
	return len(wanted) > 0
}
