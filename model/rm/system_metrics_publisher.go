package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is the load of Hadoop's SystemMetricsPublisher. An entity for the timeline service is built by the thread that
// handles its event: the dispatcher's for applications and attempts, and the scheduler's for containers. The threads that
// then send it hold nothing up.

const (
	entityCostKey = "yarnsim.rm.timeline-entity-us"
	timelineKey   = "yarn.timeline-service.enabled"
	publisherKey  = "yarn.system-metrics-publisher.enabled"
)

// publishers says how many entities an event gives. Each version of the timeline service has a publisher of its own.
type publishers struct{ ofApps, ofMasters, ofTasks micros }

func readPublishers(settings *model.Settings) (p publishers) {
	publishes := settings.Bool(publisherKey, settings.Bool("yarn.resourcemanager.system-metrics-publisher.enabled", false))
	if !publishes || !settings.Bool(timelineKey, false) {
		return p
	}
	runs := timelineVersions(settings)
	if runs[1] {
		p.ofApps++
		p.ofMasters++
	}
	if runs[2] {
		p.ofApps++
		if settings.Bool("yarn.rm.system-metrics-publisher.emit-container-events", false) {
			p.ofMasters++
		}
	}
	if settings.Bool("yarn.timeline-service.generic-application-history.save-non-am-container-meta-info", true) {
		p.ofTasks = p.ofMasters
	}
	return p
}

// timelineVersions has the whole part of each version that is run.
func timelineVersions(settings *model.Settings) map[int]bool {
	key := "yarn.timeline-service.versions"
	if len(settings.List(key)) == 0 {
		key = "yarn.timeline-service.version"
	}
	versions := settings.List(key)
	runs := map[int]bool{1: len(versions) == 0}
	for _, text := range versions {
		version, err := model.ParseFloat(text, 32)
		if err != nil {
			settings.Refuse(key, "%v", err)
		}
		runs[int(version)] = true
	}
	return runs
}

// publishEvents has the events of applications and attempts charged for their entities.
func (l *load) publishEvents() {
	e := &l.rm.events
	e.toApp = sim.Register(&e.Dispatcher, func(m appMessage) {
		before := m.app.state
		m.Fire()
		l.owed.dispatcher += l.entity * l.ofApps * appEntities(m, before)
	})
	e.toAttempt = sim.Register(&e.Dispatcher, func(m attemptMessage) {
		a := m.attempt
		before := a.state
		l.owed.scheduler += l.entity * l.containerEntities(m)
		m.Fire()
		if a.state != before && (a.state == attemptRunning || a.state == attemptFinished || a.state == attemptFailed || a.state == attemptKilled) {
			l.owed.dispatcher += l.entity * l.ofApps
		}
	})
}

// appEntities counts those of an event that has been handled.
func appEntities(m appMessage, before appState) micros {
	switch a := m.app; {
	case m.event == onAppRecover, before == appNewSaving && a.state == appSubmitted:
		return 2 // its creation, and who may view it
	case m.event == onAttemptLaunched && a.attempts == a.submission.EarlierAttempts+1:
		return 1
	case a.state != before && (a.state == appRunning || a.isOver()):
		return 1
	default:
		return 0
	}
}

// containerEntities counts those of an event that has yet to be handled.
func (p *publishers) containerEntities(m attemptMessage) micros {
	switch {
	case m.event == onContainerAllocated && m.attempt.state == attemptScheduled, m.event == onAttemptContainerFinished && m.container.IsAM():
		return p.ofMasters
	case m.event == onContainerAllocated, m.event == onAttemptContainerFinished:
		return p.ofTasks
	default:
		return 0
	}
}
