package mapreduce

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// settings is a job's configuration: the site's, under the job's own properties.
type settings struct {
	maps, reduces phaseSettings

	heartbeat  sim.Time
	maxMasters int // 0 leaves it to the cluster

	slowStart        float32
	rampUpLimit      float32
	preemptionLimit  float32
	preemptDelay     sim.Time // before reduces give way to a map that has no headroom
	forcedPreemption sim.Time // before they give way whatever the headroom; negative for never
	afterMapsGranted bool

	opportunisticPercent int // of its maps

	jvmStart          sim.Time // of each task's duration: computing that its cpu_ms leaves out
	setup, commit     sim.Time
	taskCommit        sim.Time // the end of the duration of a task that writes output
	commitWindow      sim.Time
	finishWithReduces bool
	recovery          bool
	uber              bool

	timeout, timeoutCheck sim.Time
	blacklisting          bool
	failuresPerNode       int
	blacklistPercent      int // of the cluster, at which the blacklist is ignored; -1 for never

	noShuffleService   bool // the nodes' setting, which no job can change
	loseOutput         bool
	fetchTimeout       sim.Time
	fetchReports       int
	fetchReportedShare float32

	speculation speculationSettings
	luck        luckSettings
}

// phaseSettings are those that maps and reduces have separately.
type phaseSettings struct {
	runningLimit   int // 0 for none
	maxAttempts    int
	failurePercent int
	speculative    bool
	uberLimit      int
	label          string
}

type speculationSettings struct {
	shareOfRunning, shareOfAll float64
	minimum                    int
	afterNone, afterOne        sim.Time
}

// luckSettings say how an attempt's work departs from the trace's duration.
type luckSettings struct {
	failure, hang, straggler                float32 // probabilities
	stragglerFactor, rackFactor, awayFactor float32
}

func defaultSettings() settings {
	return settings{
		maps:      phaseSettings{maxAttempts: 4, speculative: true, uberLimit: 9},
		reduces:   phaseSettings{maxAttempts: 4, speculative: true, uberLimit: 1},
		heartbeat: sim.Second,
		slowStart: 0.05, rampUpLimit: 0.5, preemptionLimit: 0.5, forcedPreemption: 5 * sim.Minute,
		finishWithReduces: true, recovery: true, commitWindow: 10 * sim.Second,
		timeout: 10 * sim.Minute, timeoutCheck: 30 * sim.Second,
		blacklisting: true, failuresPerNode: 3, blacklistPercent: 33,
		loseOutput: true, fetchTimeout: 3 * sim.Minute, fetchReports: 3, fetchReportedShare: 0.5,
		speculation: speculationSettings{shareOfRunning: 0.1, shareOfAll: 0.01, minimum: 10, afterNone: sim.Second, afterOne: 15 * sim.Second},
		luck:        luckSettings{stragglerFactor: 5, rackFactor: 1, awayFactor: 1},
	}
}

const (
	auxServicesKey = "yarn.nodemanager.aux-services"
	shuffleService = "mapreduce_shuffle"
)

// leavesOutShuffleService is false for a configuration that lists no services, since that is seldom the nodes' whole one.
func leavesOutShuffleService(site *model.Settings) bool {
	services := site.List(auxServicesKey)
	return len(services) > 0 && !slices.Contains(services, shuffleService) && !site.Bool(auxServicesKey+".manifest.enabled", false)
}

// lacksShuffleService reports whether the nodes refuse to start the job's containers, each of which names that service.
func (j *job) lacksShuffleService() bool { return j.settings.noShuffleService && !j.uber }

// read replaces each value that from sets.
func (s *settings) read(from *model.Settings) {
	r := reader{from}
	s.maps.read(r, "map")
	s.reduces.read(r, "reduce")

	r.millis("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", &s.heartbeat, 1)
	r.whole("mapreduce.am.max-attempts", &s.maxMasters)

	r.number("mapreduce.job.reduce.slowstart.completedmaps", &s.slowStart)
	r.number("yarn.app.mapreduce.am.job.reduce.rampup.limit", &s.rampUpLimit)
	r.number("yarn.app.mapreduce.am.job.reduce.preemption.limit", &s.preemptionLimit)
	r.seconds("mapreduce.job.reducer.preempt.delay.sec", &s.preemptDelay)
	r.seconds("mapreduce.job.reducer.unconditional-preempt.delay.sec", &s.forcedPreemption)
	r.flag("yarnsim.mapreduce.reduces-after-maps-granted", &s.afterMapsGranted)
	r.whole(am.OpportunisticMapsKey, &s.opportunisticPercent)

	r.millis(string(traces.JVMStart), &s.jvmStart, 0)
	r.millis("yarnsim.mapreduce.job-setup-ms", &s.setup, 0)
	r.millis("yarnsim.mapreduce.job-commit-ms", &s.commit, 0)
	r.millis("yarnsim.mapreduce.task-commit-ms", &s.taskCommit, 0)
	r.millis(commitWindowKey, &s.commitWindow, 0)
	r.flag("mapreduce.job.finish-when-all-reducers-done", &s.finishWithReduces)
	r.flag("yarn.app.mapreduce.am.job.recovery.enable", &s.recovery)
	r.flag("mapreduce.job.ubertask.enable", &s.uber)

	s.timeout = sim.Time(r.Int("mapreduce.task.timeout", int64(s.timeout)))
	r.millis("mapreduce.task.timeout.check-interval-ms", &s.timeoutCheck, 1)
	r.flag("yarn.app.mapreduce.am.job.node-blacklisting.enable", &s.blacklisting)
	r.whole("mapreduce.job.maxtaskfailures.per.tracker", &s.failuresPerNode)
	const threshold = "yarn.app.mapreduce.am.job.node-blacklisting.ignore-threshold-node-percent"
	r.whole(threshold, &s.blacklistPercent)
	if s.blacklistPercent < -1 || s.blacklistPercent > 100 {
		r.Refuse(threshold, "must be from 0 to 100, or -1 for never, not %d", s.blacklistPercent)
	}

	r.flag("yarnsim.mapreduce.lose-map-output", &s.loseOutput)
	r.millis("mapreduce.reduce.shuffle.connect.timeout", &s.fetchTimeout, 1)
	r.whole("mapreduce.reduce.shuffle.max-fetch-failures-notifications", &s.fetchReports)
	r.number("mapreduce.reduce.shuffle.max-fetch-failures-fraction", &s.fetchReportedShare)

	s.speculation.read(r)
	s.luck.read(r)
}

func (s *phaseSettings) read(r reader, kind string) {
	r.whole("mapreduce.job.running."+kind+".limit", &s.runningLimit)
	r.whole("mapreduce."+kind+".maxattempts", &s.maxAttempts)
	r.whole("mapreduce."+kind+".failures.maxpercent", &s.failurePercent)
	r.flag("mapreduce."+kind+".speculative", &s.speculative)
	r.whole("mapreduce.job.ubertask.max"+kind+"s", &s.uberLimit)
	s.label = r.String("mapreduce."+kind+".node-label-expression", s.label)
}

func (s *speculationSettings) read(r reader) {
	const prefix = "mapreduce.job.speculative."
	r.double(prefix+"speculative-cap-running-tasks", &s.shareOfRunning)
	r.double(prefix+"speculative-cap-total-tasks", &s.shareOfAll)
	r.whole(prefix+"minimum-allowed-tasks", &s.minimum)
	r.millis(prefix+"retry-after-no-speculate", &s.afterNone, 1)
	r.millis(prefix+"retry-after-speculate", &s.afterOne, 1)
}

func (s *luckSettings) read(r reader) {
	const longest = 1000 // keeps stretched durations far from overflow
	r.within("yarnsim.task.failure-probability", &s.failure, 0, 1)
	r.within("yarnsim.task.hang-probability", &s.hang, 0, 1)
	r.within("yarnsim.task.straggler-probability", &s.straggler, 0, 1)
	r.within("yarnsim.task.straggler-factor", &s.stragglerFactor, 1, longest)
	r.within("yarnsim.mapreduce.rack-local-factor", &s.rackFactor, 1, longest)
	r.within("yarnsim.mapreduce.off-switch-factor", &s.awayFactor, 1, longest)
}

// A reader overwrites values with those that are set.
type reader struct{ *model.Settings }

func (r reader) flag(key string, value *bool)      { *value = r.Bool(key, *value) }
func (r reader) number(key string, value *float32) { *value = r.Float(key, *value) }
func (r reader) double(key string, value *float64) { *value = r.Double(key, *value) }
func (r reader) whole(key string, value *int)      { *value = int(r.Int(key, int64(*value))) }

func (r reader) millis(key string, value *sim.Time, least sim.Time) {
	*value = r.Millis(key, *value, least)
}

func (r reader) seconds(key string, value *sim.Time) {
	*value = sim.Time(r.Int(key, int64(*value/sim.Second))) * sim.Second
}

func (r reader) within(key string, value *float32, least, most float32) {
	r.number(key, value)
	if *value < least || *value > most {
		r.Refuse(key, "must be from %g to %g, not %g", least, most, *value)
	}
}
