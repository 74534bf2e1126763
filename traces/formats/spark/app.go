package spark

import (
	"cmp"
	"slices"
	"strconv"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
	"yarnsim/traces/airflow"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/usage"
)

const warmUpKey = "yarnsim.spark.warm-up-ms"

// An attempt is one log, reduced to what the trace needs.
type attempt struct {
	app           traces.App // without its tasks
	number        int
	label         airflow.Label
	program       program
	shapes        map[int]traces.Tasks // the executor's size, by resource profile
	start         int64                // of the SparkContext
	ready         int64                // the driver stopped waiting for YARN, and ran the program
	end           int64                // of the log
	ended, failed bool
	latencies     latencies
	warnings      []string
}

func newAttempt(log *eventLog, keepHosts bool) (*attempt, error) {
	a := &attempt{start: log.start, end: cmp.Or(log.end, log.last), ended: log.end != 0, failed: log.failed}
	a.number, _ = strconv.Atoi(log.attempt)
	p := propertiesOf(log)
	conf := p.conf()
	a.label = airflow.LabelIn(p)
	a.app = traces.App{
		ID: log.id, Name: log.name, User: log.user, Type: traces.Spark, Conf: p.forTrace(), SubmitMs: log.start,
		Queue: conf.String("spark.yarn.queue"), Tags: conf.String("spark.yarn.tags"),
	}
	p.describeMaster(&a.app, conf)
	if priority, err := strconv.ParseInt(conf.String("spark.yarn.priority"), 10, 32); err == nil {
		a.app.Priority = &priority
	}
	// In cluster mode the context starts only once the AM runs. Spark 3.3 began to log the submission.
	if submitted, _ := strconv.ParseInt(p["spark.app.submitTime"], 10, 64); submitted > 0 && conf.ClusterMode() {
		a.app.SubmitMs = min(submitted, log.start)
	}
	if !p.ranOnYARN() {
		a.warnings = []string{"it did not run on YARN; it gets as many executors and cores as it had"}
	}
	a.latencies = latencies{log.registered, log.waits}
	a.ready = readyAt(log, conf)
	a.program = programOf(log, a.ready, keepHosts)
	if a.program.warmUpMs > 0 {
		a.app.Conf[warmUpKey] = strconv.FormatInt(a.program.warmUpMs, 10)
	}
	if _, isKnown := sparkconf.ParseRelease(log.version); isKnown {
		a.app.Conf[sparkconf.VersionKey] = log.version
	}
	a.shapes = map[int]traces.Tasks{0: p.defaultExecutor(conf)}
	for id, own := range log.profiles {
		if id != 0 {
			a.shapes[id] = p.executorOf(own)
		}
	}
	for id, shape := range a.shapes {
		shape.PeakMemoryMB = usage.PeakMB(log.profile(id).peakBytes, shape.MemoryMB)
		a.shapes[id] = shape
	}
	return a, conf.Err()
}

// readyAt returns when the driver had its AM and enough executors, or gave up waiting for those.
func readyAt(log *eventLog, conf *sparkconf.Conf) int64 {
	needed, timeout := conf.StartGate(conf.InitialExecutors(conf.Dynamic()))
	ready := log.start
	switch {
	case needed == 0 || log.profile(0).granted != nil && len(log.arrivals) == 0: // the second is local mode
	case needed <= len(log.arrivals):
		ready = min(log.arrivals[needed-1], log.start+timeout)
	default:
		ready += timeout
	}
	return max(ready, log.registered)
}

// combine makes one application of its attempts. An earlier attempt that ran to its end failed by the
// program's own doing, so its work stays. One whose log just stops was lost with its AM, and is left out.
func combine(parts []importer.Part) importer.Part {
	var attempts []*attempt
	for _, part := range parts {
		attempts = append(attempts, part.Detail.(*attempt))
	}
	// Of two copies of one log, the longer is kept.
	slices.SortStableFunc(attempts, func(a, b *attempt) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(b.end, a.end))
	})
	attempts = slices.CompactFunc(attempts, func(a, b *attempt) bool { return a.number == b.number })
	first, last := attempts[0], attempts[len(attempts)-1]
	part := importer.Part{
		App:        last.app,
		Submission: importer.Basis{Trust: importer.Inferred, Note: "submit time from the driver, which does not see the queue"},
		Work:       importer.Basis{Trust: importer.Measured, Note: "task times and the driver's own time"},
		Warnings:   last.warnings,
		Airflow:    last.label,
	}
	part.SubmitMs = first.app.SubmitMs
	part.Tasks = rowsOf(slices.DeleteFunc(attempts, func(a *attempt) bool { return !a.ended && a != last }))
	switch {
	case !last.ended: // its driver still runs, or died: the tasks that it had left are not known
		part.Recorded = &traces.Recorded{Estimated: true}
		part.Work.Note = "no end event: as far as the log goes"
		part.Joined = func(app *traces.App) {
			// Another source saw it end, and it held its executors until then.
			if finish := app.Recorded.FinishMs; finish != nil {
				app.Tasks[len(app.Tasks)-1].DelayMs += max(0, *finish-last.end)
			}
		}
	case last.failed:
		part.Recorded = &traces.Recorded{FinishMs: new(max(last.end, part.SubmitMs)), State: "FAILED"}
	default:
		part.Recorded = &traces.Recorded{FinishMs: new(max(last.end, part.SubmitMs)), State: "FINISHED"}
	}
	if first.number <= 1 { // the ResourceManager tells of the first AM's launch alone
		first.latencies.addTo(&part)
	}
	if len(part.Tasks) == 1 {
		part.Warnings = append(part.Warnings, "its Spark log has no finished task, so it only holds its executors")
	}
	return part
}
