// Package spark is Spark on YARN: a driver that runs stages of tasks in the slots of executors, and an
// ApplicationMaster that keeps as many executors as the driver wants. The rules are those of Spark 3.5,
// and each file is named after the class that has them there.
package spark

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

func init() { am.Register(traces.Spark, newFramework) }

// recordedTiming holds the medians of Spark on a live cluster. The heartbeat is Spark's own setting.
var recordedTiming = am.Timing{Launch: 9802, ContainerLaunch: 3634, Finish: 244, Exit: 248}

type framework struct {
	env          *am.Env
	timing       am.Timing // Heartbeat is 0 unless the general setting overrides Spark's
	firstRequest sim.Time
	maxAttempts  int // the cluster's
	luck         work.Luck
	defaults     clusterDefaults
}

var _ am.Checker = (*framework)(nil)

func newFramework(env *am.Env) (am.Framework, error) {
	defaults := recordedTiming
	defaults.Heartbeat = sparkconf.Forever
	f := &framework{
		env:          env,
		defaults:     splitDefaults(env.Defaults()),
		timing:       env.Timing(defaults),
		firstRequest: env.Settings.Millis("yarnsim.spark.first-request-ms", 1000, 0),
		maxAttempts:  int(env.Settings.Int("yarn.resourcemanager.am.max-attempts", 2)),
		luck:         work.NewLuck(env.Settings, env.Seed),
	}
	if f.timing.Heartbeat == defaults.Heartbeat {
		f.timing.Heartbeat = 0
	}
	for _, key := range env.Settings.Keys("spark.") {
		if !sparkconf.Knows(key) && !configuresShuffleService(key) {
			env.Settings.Warn(key, "is not a Spark property that yarnsim models, so it changes nothing (docs/configuration.md lists them)")
		}
	}
	// What is wrong with the cluster's own values is no application's fault.
	conf := f.confOf(&traces.App{})
	readSettings(conf, &traces.App{})
	return f, f.withSource(conf.Err(), &traces.App{})
}

// withSource gives a refusal the file and line of its value, unless that is the application's own.
func (f *framework) withSource(err error, app *traces.App) error {
	refusal, ok := errors.AsType[sparkconf.Refusal](err)
	if !ok {
		return err
	}
	prefixes := []string{""}
	if !sparkconf.FromMap(app.Conf).Has(refusal.Key) {
		prefixes = append(prefixes, model.DefaultPrefix)
	}
	for _, prefix := range prefixes {
		for _, key := range []string{refusal.Key, sparkconf.OtherName(refusal.Key)} {
			if property, isSet := f.env.Config.Site[prefix+key]; isSet {
				return model.Finding{Source: property.Source, Setting: key, Message: refusal.Reason}
			}
		}
	}
	return err
}

// configuresShuffleService reports whether a property is one that yarn-site.xml holds for the NodeManagers.
func configuresShuffleService(key string) bool {
	return slices.ContainsFunc([]string{"spark.shuffle.", "spark.yarn.shuffle.", "spark.authenticate"},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// confOf lays the run's properties over the application's own and the cluster's defaults, so that -D asks "what if they all...".
func (f *framework) confOf(app *traces.App) *sparkconf.Conf {
	return f.defaults.under(sparkconf.New(f.env.Settings.Raw).Over(app.Conf), app)
}

// Check refuses properties that Spark would refuse.
func (f *framework) Check(app *traces.App) error {
	conf := f.confOf(app)
	s := readSettings(conf, app)
	for i := range app.Tasks {
		if cores := s.resize(model.Resource{VCores: int64(app.Tasks[i].VCores)}).VCores; cores < int64(s.taskCPUs) && app.Tasks[i].Slots == 0 {
			conf.Refuse("spark.task.cpus", "a task of %d cores does not fit in an executor of %d; raise spark.executor.cores", s.taskCPUs, cores)
			break
		}
	}
	return f.withSource(conf.Err(), app)
}

// Prepare sizes the AM. In client mode the driver outlives it; in cluster mode each attempt starts afresh.
func (f *framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	s := readSettings(f.confOf(job.App), job.App)
	if f.timing.Heartbeat > 0 {
		s.heartbeat = f.timing.Heartbeat
	}
	job.Timing = f.timing
	job.MaxAttempts = s.maxAttempts
	job.Timing.Heartbeat = s.heartbeat
	if s.failureWindow > 0 {
		job.FailureWindow = s.failureWindow
	}
	job.AMSize = s.master.resize(job.AMSize)
	job.AMLabel = cmp.Or(s.master.label, job.AMLabel, f.defaults.masterLabel)
	submitted := f.env.Clock.Now()
	var d *driver
	return func(m *am.Master) am.Attempt {
		if d == nil || s.clusterMode {
			job.Account.LoseAll()
			d = newDriver(f, job, s, submitted)
		}
		return newAllocator(m, d)
	}
}
