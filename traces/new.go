package traces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
)

// The limits of a trace.
const (
	maxRows       = 20_000_000
	maxAppTasks   = 10_000_000
	maxTasks      = 10_000_000_000
	maxAmount     = 1_000_000_000 // of megabytes, vcores or any other resource
	maxQueueDepth = 100
	MaxSpanMs     = epochFromMs - 1 // of a length of time, or of a time since the start
	// epochFromMs tells epoch times from times since the start: it is March 1973, or 3.2 years.
	epochFromMs = 100_000_000_000
	// maxEpochMs is in the year 2286. Microseconds and nanoseconds lie beyond it.
	maxEpochMs = 10_000_000_000_000
)

// A fault is something wrong with a row of an application, both counted as they were given to New.
type fault struct {
	app, row int
	message  string
}

func (f *fault) Error() string { return f.message }

func faultf(apps []App, app, row int, format string, args ...any) error {
	return &fault{app, row, fmt.Sprintf("application %.80q: %s", apps[app].ID, fmt.Sprintf(format, args...))}
}

// New makes a workload of apps, which it takes over. It gives each field at its zero value the
// trace's default, drops secrets and rows whose Count is 0, shifts epoch times so that the first submission is 0,
// and sorts. It refuses what cannot be run, such as a cycle of stages or of applications.
func New(apps []App) (*Workload, error) {
	if err := completeAll(apps); err != nil {
		return nil, err
	}
	if err := checkWorkflows(apps); err != nil {
		return nil, err
	}
	if err := checkTimes(apps); err != nil {
		return nil, err
	}
	if err := checkReservations(apps); err != nil {
		return nil, err
	}
	w := &Workload{Apps: sortedBySubmission(apps)}
	w.shiftToOrigin()
	return w, nil
}

func completeAll(apps []App) error {
	dropSecrets(apps)
	var tasks int64
	for i := range apps {
		if row, err := apps[i].complete(); err != nil {
			return faultf(apps, i, row, "%v", err)
		}
		tasks += apps[i].TaskCount()
		if tasks > maxTasks {
			return faultf(apps, i, 0, "with it the trace has more than %s tasks, which is the limit; split the trace", human.Count(maxTasks))
		}
	}
	return nil
}

// Check returns what New would refuse in this application alone, so that a reader can name its line.
func (a App) Check() error {
	a.Tasks = slices.Clone(a.Tasks)
	_, err := a.complete()
	if err != nil {
		return faultf([]App{a}, 0, 0, "%v", err)
	}
	return checkTimes([]App{a})
}

func (a *App) complete() (row int, err error) {
	if row, err := a.takeSparkSizes(false); err != nil {
		return row, err
	}
	a.fillDefaults()
	a.makeNamesStorable()
	if row, err := a.check(); err != nil {
		return row, err
	}
	if row, err := a.checkPlacements(); err != nil {
		return row, err
	}
	if row, err := a.gatherPlans(); err != nil {
		return row, err
	}
	return a.linkStages()
}

func typeOrDefault(appType string) string { return cmp.Or(strings.ToLower(appType), Generic) }

func (a *App) fillDefaults() {
	a.Type = typeOrDefault(a.Type)
	a.Queue = cmp.Or(a.Queue, "default")
	a.User = cmp.Or(a.User, "user")
	stage, amMemoryMB := "main", int32(1024)
	if a.Type == MapReduce {
		stage, amMemoryMB = "map", 1536
	}
	a.AMMemoryMB = cmp.Or(a.AMMemoryMB, amMemoryMB)
	a.AMVCores = cmp.Or(a.AMVCores, 1)
	for i := range a.Tasks {
		t := &a.Tasks[i]
		t.Stage = cmp.Or(t.Stage, stage)
		if a.Type == MapReduce {
			t.Stage = strings.ToLower(t.Stage)
		}
		t.MemoryMB = cmp.Or(t.MemoryMB, 1024)
		t.VCores = cmp.Or(t.VCores, 1)
	}
}

// check returns the first wrong value of an application, and its row.
func (a *App) check() (row int, err error) {
	if err := checkType(a.Type); err != nil {
		return 0, err
	}
	switch {
	case a.ID == "":
		return 0, fmt.Errorf("it has no app_id")
	case strings.Count(a.Queue, ".") > maxQueueDepth:
		return 0, fmt.Errorf("its queue is nested more than %d deep, which is the limit; write a name with fewer dots", maxQueueDepth)
	case a.AMMemoryMB < 0 || a.AMVCores < 0 || max(a.AMMemoryMB, a.AMVCores) > maxAmount:
		return 0, fmt.Errorf("its AM asks for %d MB and %d vcores; write numbers from 1 to %d", a.AMMemoryMB, a.AMVCores, maxAmount)
	case a.ThinkMs < 0 || a.ThinkMs > MaxSpanMs:
		return 0, fmt.Errorf("think_ms is %d; write a number from 0 to %d", a.ThinkMs, MaxSpanMs)
	case a.EstimateMs < 0 || a.EstimateMs > MaxSpanMs:
		return 0, fmt.Errorf("estimate_ms is %d; write a number from 0 to %d", a.EstimateMs, MaxSpanMs)
	case a.KilledMs != nil && *a.KilledMs < a.SubmitMs && len(a.AfterApps) == 0 && a.ParentApp == "":
		return 0, fmt.Errorf("killed_ms (%d) is before submit_ms (%d); write the moment of the kill, not the time until it", *a.KilledMs, a.SubmitMs)
	}
	var tasks int64
	for i := range a.Tasks {
		t := &a.Tasks[i]
		tasks += int64(t.Count)
		switch {
		case t.Count < 0 || tasks > maxAppTasks:
			return i, fmt.Errorf("it has %s tasks; an application may have from 0 to %s", human.Count(tasks), human.Count(maxAppTasks))
		case t.Count == 0:
		case a.Type == MapReduce && t.Stage != "map" && t.Stage != "reduce":
			return i, fmt.Errorf("stage is %.80q; a mapreduce application has only map and reduce", t.Stage)
		case min(t.DurationMs, t.DelayMs) < 0 || max(t.DurationMs, t.DelayMs) > MaxSpanMs:
			return i, fmt.Errorf("duration_ms is %d and delay_ms %d; write numbers from 0 to %d", t.DurationMs, t.DelayMs, MaxSpanMs)
		case min(t.MemoryMB, t.VCores, t.PeakMemoryMB) < 0 || max(t.MemoryMB, t.VCores, t.PeakMemoryMB) > maxAmount:
			return i, fmt.Errorf("a task asks for %d MB and %d vcores, and uses %d MB; write numbers from 1 to %d", t.MemoryMB, t.VCores, t.PeakMemoryMB, maxAmount)
		default:
			if err := cmp.Or(t.checkUse(), t.checkSizing(a.Type)); err != nil {
				return i, err
			}
		}
	}
	return 0, nil
}

// checkType refuses only a misspelt type, because a program may bring frameworks of its own.
func checkType(appType string) error {
	types := []string{Generic, MapReduce, Spark, Service, Gang, Tez, Malleable}
	if slices.Contains(types, appType) || len(appType) > 20 {
		return nil
	}
	for _, known := range types {
		if catalog.Distance(appType, known) <= len(known)/3 {
			return fmt.Errorf("app_type is %q; did you mean %s?", appType, known)
		}
	}
	return nil
}

// checkTimes refuses moments that are on no scale, or not all on the same.
func checkTimes(apps []App) error {
	for i := range apps {
		calendar := apps[0].SubmitMs >= epochFromMs
		for _, m := range apps[i].moments() {
			switch {
			case m.ms == nil:
			case *m.ms < 0:
				return faultf(apps, i, 0, "%s is %d; times start at 0", m.column, *m.ms)
			case *m.ms > maxEpochMs:
				return faultf(apps, i, 0, "%s is %d, which is centuries away; write milliseconds, not micro- or nanoseconds", m.column, *m.ms)
			case *m.ms >= epochFromMs != calendar:
				return faultf(apps, i, 0, "%s is %d, and submit_ms of %.80q is %d; write either dates and epoch milliseconds throughout, or times from the start",
					m.column, *m.ms, apps[0].ID, apps[0].SubmitMs)
			}
		}
	}
	return nil
}

// shiftToOrigin turns epoch times into times since the first submission.
func (w *Workload) shiftToOrigin() {
	if len(w.Apps) == 0 || w.Apps[0].SubmitMs < epochFromMs {
		return
	}
	w.OriginMs = w.Apps[0].SubmitMs
	for i := range w.Apps {
		w.Apps[i] = w.Apps[i].Shifted(-w.OriginMs)
	}
}

type moment struct {
	column string
	ms     *int64
}

func (a *App) moments() [5]moment {
	all := [5]moment{{"submit_ms", &a.SubmitMs}, {"deadline_ms", a.DeadlineMs}, {"killed_ms", a.KilledMs}}
	if a.Recorded != nil {
		all[3], all[4] = moment{"recorded_start_ms", a.Recorded.StartMs}, moment{"recorded_finish_ms", a.Recorded.FinishMs}
	}
	return all
}

// Shifted returns a copy of the application with all its moments later by ms. The two share their tasks.
func (a App) Shifted(ms int64) App {
	shift := func(moment *int64) *int64 {
		if moment == nil {
			return nil
		}
		return new(*moment + ms)
	}
	a.SubmitMs += ms
	a.DeadlineMs, a.KilledMs = shift(a.DeadlineMs), shift(a.KilledMs)
	if a.Recorded != nil {
		a.Recorded = new(*a.Recorded)
		a.Recorded.StartMs, a.Recorded.FinishMs = shift(a.Recorded.StartMs), shift(a.Recorded.FinishMs)
	}
	return a
}

// sortedBySubmission sorts positions, which is much cheaper than moving the applications about.
func sortedBySubmission(apps []App) []App {
	order := make([]int32, len(apps))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(apps[a].SubmitMs, apps[b].SubmitMs), cmp.Compare(a, b))
	})
	if slices.IsSorted(order) {
		return apps
	}
	sorted := make([]App, len(apps))
	for i, from := range order {
		sorted[i] = apps[from]
	}
	return sorted
}
