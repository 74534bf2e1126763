package forecast

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

const (
	midnight = 20_004 * dayMs // a Tuesday
	hourMs   = 60 * minuteMs
	gib      = 1024
)

// tenGiB is one node, with room for an AM and nine tasks.
var tenGiB = config.Inputs{Nodes: 1, NodeMemory: 10 * gib, Scheduler: "fifo"}

// earlier returns an application of the history that keeps some executors of 1 GiB busy for a time.
func earlier(name string, submitMs int64, width int32, ms int64) traces.App {
	return traces.App{ID: fmt.Sprint(name, "-", submitMs), Name: name, User: "etl", Queue: "default", SubmitMs: submitMs, Type: traces.Malleable,
		Tasks: []traces.Tasks{{Count: width, DurationMs: ms}}}
}

// running returns the report of a Spark application that has held some executors of 1 GiB since its submission.
func running(name string, submitMs, nowMs, holds, asks int64) rmreport.Report {
	r := rmreport.Report{ID: "application_" + name, Name: name, User: "etl", Queue: "default", Type: "SPARK", State: "RUNNING", Progress: 10,
		StartedMs: submitMs, LaunchMs: new(submitMs), ElapsedMs: nowMs - submitMs,
		AllocatedMB: (1 + holds) * gib, AllocatedVCores: 1 + holds, RunningContainers: 1 + holds}
	r.MemorySeconds = r.AllocatedMB * r.ElapsedMs / 1000
	r.Requests = []rmreport.Request{{ResourceName: "*", Containers: asks, Capability: rmreport.Size{Memory: gib, VCores: 1}}}
	return r
}

func waiting(name string, submitMs, nowMs int64) rmreport.Report {
	r := running(name, submitMs, nowMs, -1, 1)
	r.State, r.Progress, r.LaunchMs = "ACCEPTED", 0, new(int64(0))
	return r
}

func ask(t *testing.T, q Question, history []traces.App, live ...rmreport.Report) *Forecast {
	t.Helper()
	var err error
	if q.Present, err = ReadPresent("apps", appsReply(live...), nil, 0); err != nil {
		t.Fatal(err)
	}
	if history != nil {
		if q.History, err = traces.New(slices.Clone(history)); err != nil {
			t.Fatal(err)
		}
	}
	q.Inputs.CheckInvariants = true
	f, err := q.Forecast(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func wantAbout(t *testing.T, what string, got Range, minutes float64) {
	t.Helper()
	if want := minutes * minuteMs; math.Abs(got.Median-want) > want/8 || got.Low > want || got.High < want {
		t.Errorf("%s is %s (%v), want about %v minutes", what, span(got.Median), got, minutes)
	}
}

// jam has a job that fills the cluster for an hour, 20 minutes in, and a short one behind it.
func jam() (history []traces.App, live []rmreport.Report) {
	now := int64(midnight + 80*minuteMs)
	return []traces.App{earlier("hog", midnight-5*dayMs+hourMs, 9, hourMs), earlier("short", midnight-3*dayMs, 4, 10*minuteMs)},
		[]rmreport.Report{running("hog", midnight+hourMs, now, 9, 0), waiting("short", now-minuteMs, now)}
}

func TestRunningWorkGoesOnAndTheLineWaitsForIt(t *testing.T) {
	history, live := jam()
	f := ask(t, Question{Inputs: tenGiB}, history, live...)
	hog, short := f.Apps[0], f.Apps[1]
	wantAbout(t, "the hog's rest", hog.Remaining, 40)
	wantAbout(t, "the start of the short job", *short.Start, 40)
	wantAbout(t, "its end", short.Remaining, 50)
	wantAbout(t, "the backlog", f.Clears, 40)
	if hog.Start != nil || hog.Basis != FromRuns || short.WaitsFor != "cluster-full" {
		t.Errorf("%+v\n%+v", hog, short)
	}
}

func TestTheSameQuestionGetsTheSameAnswer(t *testing.T) {
	history, live := jam()
	var answers [2][]byte
	for i := range answers {
		answers[i], _ = json.Marshal(ask(t, Question{Inputs: tenGiB, Try: true, HorizonMs: hourMs}, history, live...))
	}
	if len(answers[0]) == 0 || !slices.Equal(answers[0], answers[1]) {
		t.Errorf("%s\n%s", answers[0], answers[1])
	}
}

func TestAStarvedJobIsPlacedByItsWorkAndNotItsAge(t *testing.T) {
	now := int64(midnight + 2*hourMs)
	// It has had 2 of the 8 that it wants for 80 minutes, which is 20 of its 60 minutes of work.
	f := ask(t, Question{Inputs: tenGiB}, []traces.App{earlier("load", 0, 8, hourMs)}, running("load", now-80*minuteMs, now, 2, 6))
	wantAbout(t, "its rest", f.Apps[0].Remaining, 40)
}

func TestWorkFromBeforeAFailoverStillCounts(t *testing.T) {
	// For 45 minutes of its 60 it has run 4 short tasks at a time. The new ResourceManager knows of those of the last 5.
	now := int64(midnight + 45*minuteMs)
	r, history := running("load", midnight, now, 4, 0), []traces.App{earlier("load", 0, 4, hourMs)}
	undisturbed := ask(t, Question{Inputs: tenGiB}, history, r).Apps[0].Remaining
	r.ActiveSinceMs, r.MemorySeconds = now-5*minuteMs, gib*45*60+4*gib*5*60
	f := ask(t, Question{Inputs: tenGiB}, history, r)
	wantAbout(t, "its rest by an earlier run", f.Apps[0].Remaining, undisturbed.Median/minuteMs)

	r.Type, r.Progress = "TEZ", 75
	f = ask(t, Question{Inputs: tenGiB}, nil, r)
	wantAbout(t, "its rest by its progress", f.Apps[0].Remaining, 15)
}

func TestNamesAgreeWithoutTheirDates(t *testing.T) {
	now := int64(midnight + 20*minuteMs)
	f := ask(t, Question{Inputs: tenGiB}, []traces.App{earlier("load-2024-10-06", 0, 4, hourMs), earlier("load-2024-10-07", dayMs, 4, hourMs)},
		running("load-2024-10-08", midnight, now, 4, 0))
	wantAbout(t, "its rest", f.Apps[0].Remaining, 40)
}

func TestWithoutEarlierRuns(t *testing.T) {
	now := int64(midnight + 30*minuteMs)
	mapReduce := running("maps", midnight, now, 2, 0)
	mapReduce.Type, mapReduce.Progress, mapReduce.AllocatedMB = "MAPREDUCE", 5+90*0.75, 4*gib
	mapReduce.MemorySeconds = 4 * gib * 30 * 60
	service := running("stream", midnight, now, 1, 0)
	service.Type = "Apache Flink"
	f := ask(t, Question{Inputs: tenGiB}, nil, mapReduce, running("spark", midnight, now, 2, 0), service)
	wantAbout(t, "the rest of a job that is three quarters done", f.Apps[0].Remaining, 10)
	wantAbout(t, "the rest of Spark, whose 10% says nothing", f.Apps[1].Remaining, 30)
	if bases := []Basis{f.Apps[0].Basis, f.Apps[1].Basis, f.Apps[2].Basis}; !slices.Equal(bases, []Basis{FromProgress, FromAge, Unending}) {
		t.Errorf("the bases are %q", bases)
	}
	if text, _ := json.Marshal(f.Apps[2].Remaining); string(text) != `{"low":null,"median":null,"high":null}` {
		t.Errorf("the service ends at %s", text)
	}
}

// mapping returns the report of a MapReduce job of 8 maps at a time, which has done a share of them. With its AM it fills tenGiB.
func mapping(ranMs int64, done float64, asks int64) rmreport.Report {
	r := running("maps", midnight, midnight+ranMs, 8, asks)
	r.Type, r.Progress, r.AllocatedMB, r.MemorySeconds = "MAPREDUCE", 5+90*done, 10*gib, 10*gib*ranMs/1000
	return r
}

func TestAJobWhoseProgressShowsItLargerIsNotTakenForAUsualOne(t *testing.T) {
	history := []traces.App{earlier("maps", 0, 8, hourMs)}
	usual := ask(t, Question{Inputs: tenGiB}, history, mapping(30*minuteMs, 0.5, 40)).Apps[0]
	wantAbout(t, "the rest of a usual run", usual.Remaining, 30)
	large := ask(t, Question{Inputs: tenGiB}, history, mapping(30*minuteMs, 0.125, 328)).Apps[0]
	wantAbout(t, "the rest of one that is four times as large", large.Remaining, 210)
	if usual.Basis != FromRuns || large.Basis != FromProgress {
		t.Errorf("the bases are %q and %q", usual.Basis, large.Basis)
	}
}

func TestAJobInItsLastWaveKeepsItsContainers(t *testing.T) {
	const ranMs = 30 * minuteMs
	f := ask(t, Question{Inputs: tenGiB}, nil, mapping(ranMs, 0.5, 0), waiting("next", midnight+minuteMs, midnight+ranMs))
	wantAbout(t, "the start of the next job", *f.Apps[1].Start, 30)
}

func TestAWaitThatTheSettingsDoNotExplainIsNamed(t *testing.T) {
	for waitedMs, want := range map[int64]int{1000: 0, 20 * minuteMs: 1} {
		if f := ask(t, Question{Inputs: tenGiB}, nil, waiting("alone", midnight, midnight+waitedMs)); f.unexplained != want {
			t.Errorf("after %d ms, %d waits are unexplained", waitedMs, f.unexplained)
		}
	}
}

func TestADeadlockIsCalledOne(t *testing.T) {
	var live []rmreport.Report
	for i := range 10 {
		live = append(live, running(fmt.Sprint("load", i), midnight, midnight+hourMs, 0, 4))
	}
	if f := ask(t, Question{Inputs: tenGiB}, nil, live...); !strings.Contains(f.Stuck, "10 AMs and no task") {
		t.Errorf("the backlog clears at %v, and is stuck by %q", f.Clears, f.Stuck)
	}
}

func TestAJobThatHasOutlastedItsEarlierRunsIsNotTakenToEndNow(t *testing.T) {
	now := int64(midnight + 10*hourMs)
	f := ask(t, Question{Inputs: tenGiB}, []traces.App{earlier("load", 0, 4, 10*minuteMs)}, running("load", midnight, now, 4, 0))
	if app := f.Apps[0]; app.Basis != FromAge || app.Remaining.Median < hourMs {
		t.Errorf("%+v", app)
	}
}

func TestAnEventLogShowsThatTodayIsSlower(t *testing.T) {
	spark := func(id string, submitMs int64, stages ...traces.Tasks) traces.App {
		return traces.App{ID: id, Name: "join", User: "etl", Type: traces.Spark, SubmitMs: submitMs, Tasks: stages,
			Conf: map[string]string{"spark.executor.instances": "4"}, Recorded: &traces.Recorded{}}
	}
	then := spark("then", midnight-dayMs, traces.Tasks{Stage: "shuffle-0", Count: 80, DurationMs: minuteMs},
		traces.Tasks{Stage: "result-1", After: []string{"shuffle-0"}, Count: 160, DurationMs: minuteMs})
	// In half an hour it has done half of the first stage, whose tasks take three minutes today.
	log := spark("application_join", midnight, traces.Tasks{Stage: "shuffle-0", Count: 40, DurationMs: 3 * minuteMs})
	log.Recorded.Estimated = true
	live := running("join", midnight, midnight+30*minuteMs, 4, 0)
	without, with := ask(t, Question{Inputs: tenGiB}, []traces.App{then}, live).Apps[0], ask(t, Question{Inputs: tenGiB}, []traces.App{then, log}, live).Apps[0]
	wantAbout(t, "its rest by the earlier run alone", without.Remaining, 30)
	wantAbout(t, "its rest by its log", with.Remaining, 150)
	if with.Basis != FromLog {
		t.Errorf("the basis is %q", with.Basis)
	}
}

func expectedAt(f *Forecast, name string) (minutes []int) {
	for _, e := range f.Expected {
		if e.Name == name {
			minutes = append(minutes, int(math.Round(e.Submit.Median/minuteMs)))
		}
	}
	return minutes
}

func TestJobsAtSteadyIntervalsAreExpected(t *testing.T) {
	var history []traces.App
	for i := range int64(5) {
		history = append(history, earlier("rollup", midnight+i*50*minuteMs, 2, minuteMs), earlier("stopped", midnight+i*10*minuteMs, 2, minuteMs))
	}
	now := int64(midnight + 220*minuteMs)
	f := ask(t, Question{Inputs: tenGiB, HorizonMs: 2 * hourMs}, history, running("other", now-minuteMs, now, 1, 0))
	if rollups, stopped := expectedAt(f, "rollup"), expectedAt(f, "stopped"); !slices.Equal(rollups, []int{30, 80}) || stopped != nil {
		t.Errorf("the rollup is expected in %v minutes and the job that has stopped in %v; want 30 and 80, and never", rollups, stopped)
	}
}

// nights returns three days on which an ingest at 01:00 takes half an hour, and a report follows it that is due at 02:00.
func nights() (history []traces.App) {
	for day := int64(midnight - 7*dayMs); day < midnight-4*dayMs; day += dayMs {
		ingest, report := earlier("ingest", day+hourMs, 4, 30*minuteMs), earlier("report", day+91*minuteMs, 4, 10*minuteMs)
		report.AfterApps, report.DeadlineMs = []string{ingest.ID}, new(day+2*hourMs)
		history = append(history, ingest, report, earlier("backup", day+4*hourMs, 1, minuteMs), earlier("noon", day+12*hourMs, 1, minuteMs))
	}
	return history
}

func TestALateJobPutsItsFollowersDeadlineAtRisk(t *testing.T) {
	for _, c := range []struct {
		startMs int64
		atRisk  bool
	}{{hourMs, false}, {100 * minuteMs, true}} {
		now := midnight + c.startMs + 15*minuteMs
		q := Question{Inputs: tenGiB, HorizonMs: DefaultHorizonMs}
		q.Inputs.Targets = []string{"name=report: max(finish) < 02:00"}
		f := ask(t, q, nights(), running("ingest", midnight+c.startMs, now, 4, 0))
		if len(f.Deadlines) != 1 {
			t.Fatalf("the deadlines are %+v", f.Deadlines)
		}
		d := f.Deadlines[0]
		wantAbout(t, "the end of the report", d.Finish, 25)
		if d.Name != "report" || now+d.DueMs != midnight+2*hourMs || d.AtRisk() != c.atRisk || f.Met() == c.atRisk {
			t.Errorf("after a start at %d ms: %+v, and %+v", c.startMs, d, f.Targets)
		}
		if backups := expectedAt(f, "backup"); len(backups) != 1 || expectedAt(f, "noon") != nil || expectedAt(f, "ingest") != nil {
			t.Errorf("it expects %+v", f.Expected)
		}
	}
}

func TestAJobThatStartsAfterItsTimeOfDayIsLate(t *testing.T) {
	for _, c := range []struct {
		target string
		met    bool
		dueMs  int64 // from midnight
	}{
		{"name=ingest: max(finish) < 02:00", false, 2 * hourMs},
		{"name=report: max(finish) < 02:00", false, 2 * hourMs}, // it follows the late one
		{"name=ingest: max(finish) < 04:00", true, 4 * hourMs},
		{"name=ingest: max(finish) < 22:00", true, 22 * hourMs}, // that is long past, so the coming one is meant
	} {
		const startMs = midnight + 130*minuteMs
		q := Question{Inputs: tenGiB, HorizonMs: DefaultHorizonMs}
		q.Inputs.Targets = []string{c.target}
		if f := ask(t, q, nights(), running("ingest", startMs, startMs+15*minuteMs, 4, 0)); f.Met() != c.met || f.NowMs+*f.Targets[0].DueMs != midnight+c.dueMs {
			t.Errorf("%+v", f.Targets)
		}
	}
}

func TestAJobThatHasRunEarlyTodayIsNotExpectedAgain(t *testing.T) {
	now := int64(midnight + 3*hourMs)
	history := append(nights(), earlier("backup", now-10*minuteMs, 1, minuteMs))
	f := ask(t, Question{Inputs: tenGiB, HorizonMs: 10 * hourMs}, history, running("other", now-minuteMs, now, 1, 0))
	if expectedAt(f, "backup") != nil || len(expectedAt(f, "noon")) != 1 {
		t.Errorf("it expects %+v", f.Expected)
	}
}

func TestTheLineDoesNotSlipIntoRoomThatIsReserved(t *testing.T) {
	now := int64(midnight + 20*minuteMs)
	// Two executors of 4 GiB and an AM leave 1 GiB of the node, which is reserved for a third.
	hog := running("hog", midnight, now, 2, 1)
	hog.AllocatedMB, hog.MemorySeconds, hog.Requests[0].Capability.Memory = 9*gib, 9*gib*20*60, 4*gib
	in := config.Inputs{Nodes: 1, NodeMemory: 10 * gib, Scheduler: "fair"}.With("yarn.scheduler.reservation-threshold.increment-multiple", "1")
	next := waiting("next", now-minuteMs, now)
	next.Queue = "other"
	if start := ask(t, Question{Inputs: in}, nil, hog, next).Apps[1].Start; start.Median < minuteMs {
		t.Errorf("it starts in %s", span(start.Median))
	}
}

func TestLiveApplicationsAreNotPlacedOrRefusedAgain(t *testing.T) {
	const prefix = "yarn.scheduler.capacity."
	in := config.Inputs{Nodes: 1, NodeMemory: 10 * gib}.With(prefix+"root.queues", "default,other").With(prefix+"maximum-am-resource-percent", "1").
		With(prefix+"root.default.capacity", "90").With(prefix+"root.default.user-limit-factor", "2").
		With(prefix+"root.other.capacity", "10").With(prefix+"root.other.maximum-capacity", "20")
	for name, changed := range map[string]config.Inputs{
		"a stopped queue": in.With(prefix+"root.default.state", "STOPPED"),
		"a group's ACL":   in.With("yarn.acl.enable", "true").With(prefix+"root.acl_submit_applications", " staff").With(prefix+"root.acl_administer_queue", " staff"),
		"a mapping":       in.With(prefix+"queue-mappings", "u:etl:other").With(prefix+"queue-mappings-override.enable", "true"),
	} {
		history, live := jam()
		wantAbout(t, "with "+name+", the end of the short job", ask(t, Question{Inputs: changed}, history, live...).Apps[1].Remaining, 50)
	}
}

func TestAServiceThatWaitsIsPlayedUntilItStarts(t *testing.T) {
	history, live := jam()
	live[1].Type, live[1].Name = "Apache Flink", "stream"
	wantAbout(t, "its start", *ask(t, Question{Inputs: tenGiB}, history, live...).Apps[1].Start, 40)
	if start := ask(t, Question{Inputs: tenGiB}, nil, live[1]).Apps[0].Start; start.High > 5000 {
		t.Errorf("on an idle cluster it starts in %v", start)
	}
}

func TestEachFutureHasItsOwnDeadlines(t *testing.T) {
	history := nights()
	for i, hour := range []int64{2, 4, 5} {
		job := earlier("wanders", midnight-int64(7-i)*dayMs+hour*hourMs, 1, 5*minuteMs)
		job.DeadlineMs = new(job.SubmitMs + 30*minuteMs)
		history = append(history, job)
	}
	live := running("other", midnight+80*minuteMs, midnight+110*minuteMs, 1, 0)
	own := earlier("other", live.StartedMs, 1, hourMs)
	own.ID, own.DeadlineMs = live.ID, new(live.StartedMs+minuteMs)
	f := ask(t, Question{Inputs: tenGiB, HorizonMs: DefaultHorizonMs}, append(history, own), live)
	if len(f.Deadlines) != 2 || f.Deadlines[0].ID != live.ID || f.Deadlines[0].Missed != 1 || f.Deadlines[1].Missed != 0 {
		t.Errorf("want the live one's missed, and the wandering one's met: %+v", f.Deadlines)
	}
}

// The ResourceManager's own list is the history. Each job fills the cluster for ten minutes.
func TestJobsInLineKeepTheirOrderByTotalsAlone(t *testing.T) {
	now := int64(midnight + 10*hourMs)
	var reports []rmreport.Report
	for i, hour := range []int64{1, 2, 5} {
		r := running("report", midnight+hour*hourMs, midnight+hour*hourMs+10*minuteMs, 9, 0)
		r.ID, r.State, r.FinishedMs, r.VCoreSeconds = fmt.Sprint("ended-", i), "FINISHED", r.StartedMs+r.ElapsedMs, r.MemorySeconds/gib
		reports = append(reports, r)
	}
	reports = append(reports, running("report", now-5*minuteMs, now, 9, 0))
	for i := range int64(2) {
		r := waiting("report", now-minuteMs+i, now)
		r.ID = fmt.Sprint("waiting-", i)
		reports = append(reports, r)
	}
	f := ask(t, Question{Inputs: tenGiB, HorizonMs: hourMs}, nil, reports...)
	for i, minutes := range []float64{5, 16, 26} {
		wantAbout(t, "the end of "+f.Apps[i].ID, f.Apps[i].Remaining, minutes)
	}
	wantAbout(t, "the backlog", f.Clears, 16)
	if f.Apps[0].Basis != FromTotals {
		t.Errorf("the basis is %q", f.Apps[0].Basis)
	}
}

func TestTryPrefersRaisingTheLimitThatHoldsAJobBack(t *testing.T) {
	const limit = "yarn.scheduler.capacity.root.default.maximum-capacity"
	in := config.Inputs{Nodes: 4, NodeMemory: 10 * gib}.With("yarn.scheduler.capacity.root.queues", "default,other").
		With("yarn.scheduler.capacity.root.default.capacity", "10").With("yarn.scheduler.capacity.root.other.capacity", "90").
		With("yarn.scheduler.capacity.root.default.user-limit-factor", "10").With(limit, "25").With("yarn.scheduler.capacity.root.other.state", "STOPPED")
	now := int64(midnight + 10*minuteMs)
	f := ask(t, Question{Inputs: in, Try: true}, []traces.App{earlier("load", 0, 36, hourMs)}, running("load", midnight, now, 9, 27))
	best := f.Trials[0]
	if best.Action != "set" || best.Changes[0].Setting != limit || !best.Helps || best.After.MeanRemainingMs > 0.6*best.Before.MeanRemainingMs {
		t.Errorf("the best of %d is %+v", len(f.Trials), best)
	}
}

func TestTryMovesAJobThatHasNotStarted(t *testing.T) {
	const root = "yarn.scheduler.capacity.root."
	in := config.Inputs{Nodes: 4, NodeMemory: 10 * gib}.With(root+"queues", "default,other").
		With(root+"default.capacity", "25").With(root+"default.maximum-capacity", "25").With(root+"other.capacity", "75")
	history, live := jam()
	live[0] = running("hog", live[0].StartedMs, live[0].StartedMs+live[0].ElapsedMs, 9, 1) // as it asks for more, the line is submitted later
	f := ask(t, Question{Inputs: in, Try: true}, history, live...)
	at := slices.IndexFunc(f.Trials, func(trial Trial) bool { return trial.Action == "move" && trial.AppID == "application_short" })
	if at < 0 || !f.Trials[at].Helps {
		t.Errorf("no move of the short job helps, among %+v", f.Trials)
	}
}

func TestTryFindsWhomToKill(t *testing.T) {
	history, live := jam()
	f := ask(t, Question{Inputs: tenGiB, Try: true}, history, live...)
	at := slices.IndexFunc(f.Trials, func(trial Trial) bool { return trial.Action == "kill" })
	if at < 0 {
		t.Fatalf("no kill is among %+v", f.Trials)
	}
	if kill := f.Trials[at]; kill.Command != "yarn application -kill application_hog" || !kill.Helps || kill.After.MeanRemainingMs > 12*minuteMs {
		t.Errorf("%+v", kill)
	}
}

func TestACoarseGrainGivesTheSameForecast(t *testing.T) {
	now := int64(midnight + 5*minuteMs)
	var history []traces.App
	var live []rmreport.Report
	for i := range int64(30) {
		name := strings.Repeat("x", int(i)+1)
		history = append(history, earlier(name, 0, 300, 10*minuteMs))
		if i < 10 {
			live = append(live, running(name, midnight+i, now, 300, 0))
		} else {
			live = append(live, waiting(name, midnight+i, now))
		}
	}
	s := &study{Question: Question{Inputs: config.Inputs{Nodes: 200, NodeMemory: 16 * gib, Scheduler: "fifo", CheckInvariants: true}, Futures: LeastFutures}}
	s.Present, _ = ReadPresent("apps", appsReply(live...), nil, 0)
	s.History, _ = traces.New(history)
	scenario, err := s.prepare(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var meanMs [2]float64
	for i, g := range []grain{1, 8} {
		s.grain = g
		s.place(scenario.Nodes)
		if err := inParallel(t.Context(), len(s.futures), s.build); err != nil {
			t.Fatal(err)
		}
		outcomes, err := s.play(t.Context(), g.apply(scenario, nil), s.futures)
		if err != nil || len(s.Warnings) > 0 || outcomes[0].result.Summary.Cluster.Nodes != 200/int64(g) {
			t.Fatal(err, s.Warnings)
		}
		for app := range live {
			meanMs[i] += s.appOf(app, outcomes).Remaining.Median / float64(len(live))
		}
	}
	// They end in three waves, after 5, 15 and 25 minutes.
	if math.Abs(meanMs[0]/(15*minuteMs)-1) > 0.1 || math.Abs(meanMs[1]/meanMs[0]-1) > 0.05 {
		t.Errorf("the mean job ends in %s, and in the coarse grain in %s", span(meanMs[0]), span(meanMs[1]))
	}
}

func TestThinningKeepsEachQueuesWork(t *testing.T) {
	o := &outlook{standsFor: map[arrival]float64{}}
	var arrivals []arrival
	want, got := map[string]float64{}, map[string]float64{}
	for i := range 10 * mostArrivals {
		app := earlier("small", int64(i), int32(1+i%7), minuteMs)
		app.Queue, app.Tasks[0].MemoryMB = fmt.Sprint("q", i%3), gib
		arrivals, want[app.Queue] = append(arrivals, arrival{run: &run{App: &app}}), want[app.Queue]+app.MemoryTime()
	}
	kept := o.thinned(arrivals)
	for _, a := range kept {
		got[a.Queue] += a.MemoryTime() * o.standsFor[a]
	}
	for queue, work := range want {
		if len(kept) > mostArrivals || math.Abs(got[queue]/work-1) > 0.01 {
			t.Errorf("%d are kept, with %.3f of the work of %s", len(kept), got[queue]/work, queue)
		}
	}
}

func TestSettingsThatWereNotSavedFollowThePresent(t *testing.T) {
	conf := t.TempDir()
	site := "<configuration><property><name>" + model.ConfLacksKey + "</name><value>" + model.MissingSite + "</value></property></configuration>"
	if err := os.WriteFile(filepath.Join(conf, "yarn-site.xml"), []byte(site), 0o666); err != nil {
		t.Fatal(err)
	}
	// Its two executors of 18.5 GiB take all the vcores, and leave memory free.
	now := int64(midnight + 20*minuteMs)
	large := running("large", midnight, now, 2, 0)
	large.AllocatedMB, large.AllocatedVCores, large.MemorySeconds = gib+2*18944, 15+2, (gib+2*18944)*20*60
	f := ask(t, Question{Inputs: config.Inputs{Conf: conf, Nodes: 1, NodeMemory: 64 * gib, NodeVCores: 17}}, nil, large, waiting("next", now, now))
	if f.Apps[0].Failure != "" || f.Apps[1].Start.Median < 10*minuteMs {
		t.Errorf("%+v\n%+v\n%q", f.Apps[0], f.Apps[1].Start, f.Assumptions)
	}
}

func TestNodesThatStopAtTheirLastVCoreShowTheDominantCalculator(t *testing.T) {
	nodes := []model.NodeSpec{{Name: "n1"}}
	nodes[0].Capacity.Memory, nodes[0].Capacity.VCores = 20*gib, 5
	for use, want := range map[nodeUse]bool{{10 * gib, 5}: true, {20 * gib, 5}: false, {8 * gib, 4}: false, {12 * gib, 6}: false} {
		if p := (Present{used: map[string]nodeUse{"n1": use}}); p.isHeldByVCores(nodes) != want {
			t.Errorf("with %+v in use, it is not %v", use, want)
		}
	}
}

func TestARangeHoldsNineOfTen(t *testing.T) {
	for count, want := range map[int]Range{19: {1, 10, 19}, 59: {3, 30, 57}} {
		var values []float64
		for i := count; i > 0; i-- {
			values = append(values, float64(i))
		}
		if got := rangeOf(values); got != want {
			t.Errorf("of 1 to %d it is %+v", count, got)
		}
	}
}
