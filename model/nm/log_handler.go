package nm

import (
	"cmp"
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's LogAggregationService, and the NonAggregatingLogHandler that runs in its place.

type logRules struct {
	aggregates bool
	// createDir is how long a node takes to make an application's folder in HDFS, before its first container there.
	createDir   sim.Time
	threads     int
	mbPerSecond float64  // of one upload
	roll        sim.Time // between two uploads while the application runs; 0 for none
	cleansUp    bool     // what is uploaded is deleted
	retention   sim.Time // of logs that are not aggregated
}

func readLogRules(settings *model.Settings) logRules {
	const prefix, speedKey = "yarn.nodemanager.", "yarnsim.logs.upload-mb-per-s"
	if !settings.Bool("yarn.log-aggregation-enable", false) {
		for _, key := range settings.Keys("yarnsim.logs.") {
			settings.Warn(key, "has no effect, since yarn.log-aggregation-enable is not true")
		}
		return logRules{retention: max(0, settings.Seconds(prefix+"log.retain-seconds", 10800))}
	}
	const usualThreads = 100 // also for a number that cannot be used
	rules := logRules{
		aggregates:  true,
		createDir:   settings.Millis("yarnsim.logs.create-dir-ms", 0, 0),
		threads:     cmp.Or(int(max(0, min(settings.Int(prefix+"logaggregation.threadpool-size-max", 0), math.MaxInt32))), usualThreads),
		mbPerSecond: settings.Double(speedKey, 100),
		cleansUp:    settings.Bool("yarn.log-aggregation.enable-local-cleanup", true),
	}
	if rules.mbPerSecond < 0.001 {
		settings.Refuse(speedKey, "must be at least 0.001, not %g", rules.mbPerSecond)
	}
	const rollKey = prefix + "log-aggregation.roll-monitoring-interval-seconds"
	if roll := settings.Seconds(rollKey, -1); roll > 0 {
		rules.roll = max(roll, settings.Seconds(rollKey+".min", 3600))
	}
	return rules
}

// createLogDir returns when the application's containers may begin. The node's one dispatcher makes the folders in turn.
func (n *node) createLogDir() sim.Time {
	if n.all.logs.createDir == 0 {
		return 0
	}
	n.logDirsMade = min(max(n.logDirsMade, n.all.clock.Now())+n.all.logs.createDir, longestWork)
	return n.logDirsMade
}

// aggregators is a node's pool. An application keeps its thread from its first container there to its last upload.
type aggregators struct {
	busy    int
	waiting []*appLogs
}

// appLogs is Hadoop's AppLogAggregatorImpl: the logs of one application on one node.
type appLogs struct {
	disk             *disk
	openMB, closedMB int64    // of its containers that run, and of those that have ended
	since            sim.Time // when it got its thread, or ended its last upload
	hasThread        bool
	uploading        bool
	finished         bool // the application has
	roll             *sim.Timer
}

func (l *appLogs) rules() *logRules { return &l.disk.node.all.logs }

func (l *appLogs) start(d *disk) {
	l.disk = d
	if l.rules().aggregates {
		d.logs.waiting = append(d.logs.waiting, l)
		d.logs.serve(l.rules().threads)
	}
}

func (p *aggregators) serve(threads int) {
	for len(p.waiting) > 0 && p.busy < threads {
		l := p.waiting[0]
		p.waiting = p.waiting[1:]
		p.busy++
		l.hasThread = true
		l.since = l.disk.node.all.clock.Now()
		l.moveOn()
	}
}

func (l *appLogs) close(mb int64) {
	l.openMB -= mb
	l.closedMB += mb
	l.moveOn()
}

func (l *appLogs) finish() {
	l.finished = true
	l.closedMB += l.openMB
	l.openMB = 0
	if n := l.disk.node; !l.rules().aggregates && l.closedMB > 0 {
		n.post(n.all.clock.Now()+l.rules().retention, logsExpired{l})
	}
	l.moveOn()
}

type logsExpired struct{ logs *appLogs }

func (e logsExpired) Fire() { e.logs.disk.delete(e.logs.closedMB) }

// moveOn begins the last upload, or plans the next roll that has something to take.
func (l *appLogs) moveOn() {
	n, period := l.disk.node, l.rules().roll
	switch {
	case !l.hasThread || l.uploading:
	case l.finished:
		l.upload()
	case period > 0 && l.closedMB > 0 && l.roll == nil:
		rolls := (n.all.clock.Now()-l.since)/period + 1
		l.roll = n.post(l.since+rolls*period, sim.Func(l.upload))
	}
}

func (l *appLogs) upload() {
	n := l.disk.node
	if l.roll != nil {
		n.all.clock.Cancel(l.roll)
		l.roll = nil
	}
	takes := min(math.Ceil(float64(l.closedMB)*float64(sim.Second)/l.rules().mbPerSecond), float64(longestWork))
	n.post(n.all.clock.Now()+sim.Time(takes), logsUploaded{l, l.closedMB, l.finished})
	l.closedMB = 0
	l.uploading = true
}

type logsUploaded struct {
	logs   *appLogs
	mb     int64
	isLast bool
}

func (e logsUploaded) Fire() {
	l, d := e.logs, e.logs.disk
	if l.rules().cleansUp {
		d.delete(e.mb)
	}
	if e.isLast {
		d.logs.busy--
		d.logs.serve(l.rules().threads)
		return
	}
	l.uploading = false
	l.since = d.node.all.clock.Now()
	l.moveOn()
}
