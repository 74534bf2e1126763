package ipc

import (
	"math"
	"slices"
	"strconv"

	"yarnsim/model"
	"yarnsim/sim"
)

// decayRules are the settings of a DecayRpcScheduler.
type decayRules struct {
	period       sim.Time
	factor       float64
	cost         int64     // of one call
	thresholds   []float64 // the share of all cost from which a caller has level 1, 2, and so on
	serviceUsers []string  // always have level 0, and their cost counts for nothing
	// slowest is the response time of each level above which that level and the later ones are turned away; nil for no limit.
	slowest []sim.Time
}

func readDecayRules(settings *model.Settings, own namespace, levels int, callMicros int64) *decayRules {
	key := func(name string) string {
		return own.orOlder(settings, "decay-scheduler."+name, "decay-scheduler."+name)
	}
	r := &decayRules{
		period:       readSpan(settings, key("period-ms"), 5*sim.Second, 1),
		factor:       settings.Double(key("decay-factor"), 0.5),
		cost:         1,
		serviceUsers: settings.List(own.key("decay-scheduler.service-users")),
	}
	if r.factor <= 0 || r.factor >= 1 {
		settings.Refuse(key("decay-factor"), "must be between 0 and 1, not %v", r.factor)
		r.factor = 0.5
	}
	if isClass(settings, own.orShared(settings, "cost-provider.impl"), hadoopIPC+"WeightedTimeCostProvider", hadoopIPC+"DefaultCostProvider") {
		// The cost is in nanoseconds. The ResourceManager does not tell its RPC server of locks, so all of a call is free of them.
		r.cost = callMicros * 1000 * min(readCount(settings, own.key("weighted-cost.lockfree"), 1, 0), 1000)
	}

	var slowest []sim.Time
	for level := range levels {
		slowest = append(slowest, sim.Time(level+1)*10*sim.Second)
		if level > 0 {
			r.thresholds = append(r.thresholds, math.Ldexp(1, level-levels))
		}
	}
	r.thresholds = readList(settings, key("thresholds"), r.thresholds, "a whole percentage", func(item string) (float64, bool) {
		percent, err := strconv.Atoi(item)
		return float64(percent) / 100, err == nil
	})
	slowest = readList(settings, own.key("decay-scheduler.backoff.responsetime.thresholds"), slowest, "a time above 0, such as 10s or 500ms", parseThreshold)
	if settings.Bool(own.key("decay-scheduler.backoff.responsetime.enable"), false) {
		r.slowest = slowest
	}
	return r
}

// A decayScheduler is Hadoop's DecayRpcScheduler. It gives a caller a level by its share of the recent calls. Hadoop
// sweeps on a timer. Here the sweeps that are due are made when something is asked.
type decayScheduler struct {
	*decayRules
	nextSweep sim.Time
	callers   map[string]*caller
	total     int64
	responses []responseTimes // by level
}

type caller struct {
	cost int64
	// level is what the last sweep gave it, and holds until the next. It is -1 for one that has come since.
	level int
}

type responseTimes struct {
	count, total int64   // since the last sweep
	decayed      float64 // the mean of each earlier period, added to what is left of those before it
}

func newDecayScheduler(rules *decayRules, now sim.Time) *decayScheduler {
	return &decayScheduler{decayRules: rules, nextSweep: now + rules.period, callers: map[string]*caller{},
		responses: make([]responseTimes, len(rules.thresholds)+1)}
}

func (s *decayScheduler) levelOf(name string, now sim.Time) int {
	s.catchUp(now)
	switch c := s.callers[name]; {
	case slices.Contains(s.serviceUsers, name):
		return 0
	case c == nil:
		return s.levelFor(0)
	case c.level < 0:
		return s.levelFor(c.cost)
	default:
		return c.level
	}
}

func (s *decayScheduler) levelFor(cost int64) int {
	share := 0.0
	if s.total > 0 {
		share = float64(cost) / float64(s.total)
	}
	level := len(s.thresholds)
	for level > 0 && share < s.thresholds[level-1] {
		level--
	}
	return level
}

func (s *decayScheduler) addResponseTime(name string, level int, took, now sim.Time) {
	s.catchUp(now)
	s.responses[level].count++
	s.responses[level].total += int64(took)
	if slices.Contains(s.serviceUsers, name) {
		return
	}
	c := s.callers[name]
	if c == nil {
		c = &caller{level: -1}
		s.callers[name] = c
	}
	c.cost += s.cost
	s.total += s.cost
}

// shouldBackOff reports whether the calls of a level, or of one with a higher priority, have been answered too slowly.
func (s *decayScheduler) shouldBackOff(level int, now sim.Time) bool {
	s.catchUp(now)
	for i, limit := range s.slowest {
		if i <= level && s.responses[i].decayed > float64(limit) {
			return true
		}
	}
	return false
}

func (s *decayScheduler) catchUp(now sim.Time) {
	for s.nextSweep <= now {
		if s.hasForgottenAll() {
			s.nextSweep += (now - s.nextSweep) / s.period * s.period
		}
		s.sweep()
		s.nextSweep += s.period
	}
}

func (s *decayScheduler) hasForgottenAll() bool {
	return len(s.callers) == 0 && !slices.ContainsFunc(s.responses, func(r responseTimes) bool { return r != responseTimes{} })
}

func (s *decayScheduler) sweep() {
	s.total = 0
	for name, c := range s.callers {
		c.cost = int64(float64(c.cost) * s.factor)
		s.total += c.cost
		if c.cost == 0 {
			delete(s.callers, name)
		}
	}
	for _, c := range s.callers {
		c.level = s.levelFor(c.cost)
	}
	for level, r := range s.responses {
		const negligible = 0.0001
		mean := float64(r.total) / float64(max(1, r.count))
		s.responses[level] = responseTimes{}
		if r.decayed > negligible || mean > negligible {
			s.responses[level].decayed = float64(s.factor*r.decayed) + mean // the conversion forbids a fused multiply-add
		}
	}
}
