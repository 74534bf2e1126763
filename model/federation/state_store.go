package federation

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// The ranks of the timers of kind LivenessCheck, after those of the ResourceManagers.
const (
	heartbeatRank = 1 << 48
	cleanerRank   = 1 << 49
)

// A membership is what the state store knows of a sub-cluster: Hadoop's SubClusterInfo.
type membership struct {
	subCluster int
	// running is the state SC_RUNNING. Nothing is routed to one that is SC_NEW or SC_LOST.
	running       bool
	lastHeartbeat sim.Time
	availableMB   int64
}

// A stateStore is the membership part of Hadoop's FederationStateStore, with the cache of its facade
// and the router's SubClusterCleaner.
type stateStore struct {
	f          *Federation
	members    []membership
	heartbeats []sim.Timer
	cleaner    sim.Timer

	cached      []membership
	cachedUntil sim.Time

	interval, initialDelay  sim.Time
	timeToLive              sim.Time
	cleanerPeriod, patience sim.Time // the period is 0 without a cleaner
}

func (s *stateStore) init(f *Federation) {
	settings := f.Settings
	s.f = f
	s.interval = positiveOr(settings.Seconds("yarn.federation.state-store.heartbeat-interval-secs", 0), 5*sim.Minute)
	s.initialDelay = positiveOr(settings.Duration("yarn.federation.state-store.heartbeat.initial-delay", 0, sim.Second), 30*sim.Second)
	s.timeToLive = max(0, settings.Seconds("yarn.federation.cache-ttl.secs", 300))
	s.patience = settings.Duration("yarn.router.subcluster.heartbeat.expiration.time", 30*sim.Minute, 1)
	if settings.Bool("yarn.router.deregister.subcluster.enabled", true) {
		const key = "yarn.router.subcluster.cleaner.interval.time"
		s.cleanerPeriod = settings.Duration(key, sim.Minute, 1)
		if s.cleanerPeriod <= 0 {
			settings.Refuse(key, "must be at least 1ms")
		}
	}
	s.members = make([]membership, len(f.names))
	s.heartbeats = make([]sim.Timer, len(f.names))
	for i := range s.members {
		s.members[i].subCluster = i
		s.heartbeats[i].Init(model.LivenessCheck, heartbeatRank+uint64(i), sim.Func(func() { s.heartbeat(i) }))
		s.heartbeats[i].Background = true
	}
	s.cleaner.Init(model.LivenessCheck, cleanerRank, sim.Func(s.clean))
	s.cleaner.Background = true
}

// start takes the sub-clusters to have been up for long, so they need not wait out the initial delay.
func (s *stateStore) start() {
	for i := range s.members {
		s.members[i].running = true
		s.f.Clock.Set(&s.heartbeats[i], 0)
	}
	if s.cleanerPeriod > 0 {
		s.f.Clock.Set(&s.cleaner, 0)
	}
}

// register is the first act of a ResourceManager that becomes active. It is SC_NEW until its first heartbeat.
func (s *stateStore) register(subCluster int) {
	now := s.f.Clock.Now()
	s.members[subCluster] = membership{subCluster: subCluster, lastHeartbeat: now}
	s.f.Clock.Set(&s.heartbeats[subCluster], now+s.initialDelay)
}

// heartbeat is Hadoop's FederationStateStoreHeartbeat. It stops with its ResourceManager.
func (s *stateStore) heartbeat(subCluster int) {
	_, used, total, up := s.f.members[subCluster].Clients.Memory()
	if !up {
		return
	}
	now := s.f.Clock.Now()
	s.members[subCluster] = membership{subCluster: subCluster, running: true, lastHeartbeat: now, availableMB: max(0, total-used)}
	s.f.Clock.Set(&s.heartbeats[subCluster], now+s.interval)
}

// active returns the running sub-clusters as they were when the cache was filled. The caller must not change them.
// A lone one always counts, since it mostly stands for one part of a federation whose others are not simulated.
func (s *stateStore) active() []membership {
	if len(s.members) == 1 {
		return s.members
	}
	if now := s.f.Clock.Now(); now >= s.cachedUntil {
		s.cached = slices.DeleteFunc(slices.Clone(s.members), func(m membership) bool { return !m.running })
		s.cachedUntil = now + s.timeToLive
		s.f.ledger.noteActive(s.cached)
	}
	return s.cached
}

// clean marks as lost those that have been silent for too long. It too reads them from the cache.
func (s *stateStore) clean() {
	now := s.f.Clock.Now()
	for _, member := range s.active() {
		if now-member.lastHeartbeat > s.patience {
			s.members[member.subCluster].running = false
		}
	}
	s.f.Clock.Set(&s.cleaner, now+s.cleanerPeriod)
}

func positiveOr(span, fallback sim.Time) sim.Time {
	if span > 0 {
		return span
	}
	return fallback
}
