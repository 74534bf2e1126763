// Package tez is the ApplicationMaster of Tez: DAGs of vertices whose tasks reuse containers, and
// sessions that outlast a query. The rules are those of Tez 0.10 and its DagAwareYarnTaskScheduler.
package tez

import (
	"maps"
	"strings"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

func init() { am.Register(traces.Tez, newFramework) }

type framework struct {
	env       *am.Env
	overrides model.Properties // the run's tez.* properties, which win over an application's own
	luck      work.Luck
}

var _ am.Checker = (*framework)(nil)

func newFramework(env *am.Env) (am.Framework, error) {
	f := &framework{env: env, overrides: model.Properties{}, luck: work.NewLuck(env.Settings, env.Seed)}
	for _, key := range append(env.Settings.Keys("tez."), env.Settings.Keys("yarnsim.tez.")...) {
		f.overrides[key] = env.Config.Site[key]
	}
	env.Timing(readSettings(env.Settings).timing)
	return f, nil
}

func (f *framework) settingsOf(app *traces.App) (*settings, error) {
	properties := model.Properties{}
	for _, key := range f.env.Settings.Keys(model.DefaultPrefix + "tez.") {
		properties[strings.TrimPrefix(key, model.DefaultPrefix)] = f.env.Config.Site[key]
	}
	for key, value := range app.Conf {
		properties[key] = model.Property{Value: value}
	}
	maps.Copy(properties, f.overrides)
	reader := model.NewSettings(properties)
	return readSettings(reader), reader.Err()
}

// Check refuses properties that Tez would refuse.
func (f *framework) Check(app *traces.App) error {
	_, err := f.settingsOf(app)
	return err
}

// Prepare keeps the finished tasks across attempts, as Tez's recovery does.
func (f *framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	s, _ := f.settingsOf(job.App) // Check has passed
	job.Timing = f.env.Timing(s.timing)
	job.MaxAttempts = s.maxAttempts
	var p *plan
	return func(m *am.Master) am.Attempt {
		if p == nil || !s.recovery {
			p = newPlan(f.env, job, s.slowStart)
		}
		return newScheduler(m, s, p, f.luck)
	}
}

type settings struct {
	timing          am.Timing
	maxAttempts     int
	maxTaskFailures int
	mostTasks       int // of one vertex at once; not positive for any number
	taskTimeout     sim.Time
	sleepBeforeExit sim.Time
	recovery        bool

	slowStart slowStart

	reuse               bool
	reuseDelay          sim.Time
	idleLeast, idleMost sim.Time // idleLeast is not positive if containers are never given up
	session             bool
	sessionHeld         int
	sessionLinger       sim.Time // after the last DAG
	preemptPercent      int
	heartbeatsApart     int64 // between two preemptions
	preemptWait         sim.Time
}

func readSettings(r *model.Settings) *settings {
	within := func(key string, fallback, least, most int64) int64 {
		n := r.Int(key, fallback)
		if n < least || n > most {
			r.Refuse(key, "must be from %d to %d, not %d", least, most, n)
			return fallback
		}
		return n
	}
	const (
		many    = 1<<31 - 1
		idle    = "tez.am.container.idle.release-timeout-"
		shuffle = "tez.shuffle-vertex-manager."
	)
	millis := func(key string, fallback, least int64) sim.Time { return sim.Time(within(key, fallback, least, 1<<50)) }
	s := &settings{
		timing:          am.DefaultTiming(),
		maxAttempts:     int(within("tez.am.max.app.attempts", 2, 1, many)),
		maxTaskFailures: int(within("tez.am.task.max.failed.attempts", 4, 1, many)),
		mostTasks:       int(within("tez.am.vertex.max-task-concurrency", -1, -many, many)),
		taskTimeout:     millis("tez.task.timeout-ms", 300_000, -1),
		recovery:        r.Bool("tez.dag.recovery.enabled", true),
		reuse:           r.Bool("tez.am.container.reuse.enabled", true),
		reuseDelay:      millis("tez.am.container.reuse.locality.delay-allocation-millis", 250, 0),
		idleLeast:       millis(idle+"min.millis", 5000, -1),
		idleMost:        millis(idle+"max.millis", 10_000, 0),
		session:         r.Bool("tez.am.mode.session", false),
		sessionHeld:     int(within("tez.am.session.min.held-containers", 0, 0, many)),
		preemptPercent:  int(within("tez.am.preemption.percentage", 10, 0, 100)),
		heartbeatsApart: within("tez.am.preemption.heartbeats-between-preemptions", 3, 1, many),
		preemptWait:     millis("tez.am.preemption.max.wait-time-ms", 60_000, 0),
	}
	s.timing.ContainerLaunch = 4700 // Tez times a task from when its JVM is up, which took this long for maps
	s.timing.Heartbeat = millis("tez.am.am-rm.heartbeat.interval-ms.max", 1000, 1)
	s.sleepBeforeExit = millis("tez.am.sleep.time.before.exit.millis", 5000, 0)
	s.slowStart.from = r.Float(shuffle+"min-src-fraction", 0.25)
	s.slowStart.to = r.Float(shuffle+"max-src-fraction", max(0.75, s.slowStart.from))
	if s.slowStart.from < 0 || s.slowStart.from > s.slowStart.to || s.slowStart.to > 1 {
		r.Refuse(shuffle+"min-src-fraction", "%g to %g (max-src-fraction) is not a range within 0 to 1", s.slowStart.from, s.slowStart.to)
	}
	if s.idleMost < s.idleLeast {
		r.Refuse(idle+"max.millis", "must be at least the minimum, %d", s.idleLeast)
	}
	// A session lasts until its client closes it or it times out. A negative timeout is none.
	timeout := sim.Time(within("tez.session.am.dag.submit.timeout.secs", 300, -many, many)) * sim.Second
	s.sessionLinger = millis("yarnsim.tez.session-close-ms", int64(max(0, timeout)), 0)
	if timeout >= 0 {
		s.sessionLinger = min(s.sessionLinger, timeout)
	}
	return s
}
