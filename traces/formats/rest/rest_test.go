package rest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/importtest"
)

const (
	finished = `{"id":"application_1_1","user":"ann","name":"q","queue":"etl","state":"FINISHED","finalStatus":"SUCCEEDED",
		"applicationType":"TEZ","startedTime":1700000000000,"launchTime":1700000500000,"finishedTime":1700000605000,
		"memorySeconds":1131520,"vcoreSeconds":355,"vendorField":{"app":[1]}}`
	running = `{"id":"application_1_1","state":"RUNNING","startedTime":1700000000000,"launchTime":1700000500000,
		"finishedTime":0,"elapsedTime":520000,"memorySeconds":40000,"vcoreSeconds":30}`
	finishedXML = `<?xml version="1.0"?><!-- saved --><apps><app><id>application_1_1</id><user>ann</user><name>q</name><queue>etl</queue>
		<state>FINISHED</state><finalStatus>SUCCEEDED</finalStatus><applicationType>TEZ</applicationType>
		<startedTime>1700000000000</startedTime><launchTime>1700000500000</launchTime><finishedTime>1700000605000</finishedTime>
		<memorySeconds>1131520</memorySeconds><vcoreSeconds>355</vcoreSeconds></app></apps>`
)

func dump(apps ...string) string { return `{"apps":{"app":[` + strings.Join(apps, ",") + `]}}` }

func TestTotalsBecomeContainersWithoutTheWaitToStart(t *testing.T) {
	// Besides an AM of 1 GiB for 105 s, the totals are 250 s of 4 GiB containers.
	app := importtest.MustTexts(t, Format, "apps", dump(finished)).Workload.Apps[0]
	if got, want := importtest.Rows(app), "main 2x95000ms 4096MB; main 1x60000ms 4096MB"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if app.Type != traces.Tez || !app.Recorded.Estimated || *app.Recorded.StartMs != 500_000 {
		t.Errorf("type %s, recorded %+v", app.Type, app.Recorded)
	}
}

func TestEveryFormOfADumpGivesTheSame(t *testing.T) {
	want := importtest.MustTexts(t, Format, "apps", dump(finished)).Workload.Digest()
	for name, files := range map[string][]string{
		"XML":                {"a", finishedXML},
		"one application":    {"a", `{"app":` + finished + `}`},
		"byte order mark":    {"a", "\ufeff" + dump(finished)},
		"earlier dump first": {"a", dump(running), "b", dump(finished)},
		"earlier dump last":  {"a", dump(finished), "b", dump(running)},
		"appended dumps":     {"a", dump(running) + "\n" + `{"apps":null}{"apps":{}}` + dump(finished)},
	} {
		if importtest.MustTexts(t, Format, files...).Workload.Digest() != want {
			t.Errorf("%s gives another trace", name)
		}
	}
}

// recovered is the finished application as a ResourceManager lists it after a restart or a failover.
var recovered = strings.Replace(finished, `"vcoreSeconds":355`, `"vcoreSeconds":355,"preemptedMemorySeconds":1131520,"preemptedVcoreSeconds":355`, 1)

func TestAnApplicationKeepsItsWorkAcrossAFailover(t *testing.T) {
	app := importtest.MustTexts(t, Format, "apps", dump(recovered)).Workload.Apps[0]
	if got, want := importtest.Rows(app), "main 2x95000ms 4096MB; main 1x60000ms 4096MB"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADumpFromBeforeAFailoverTellsWhatWasPreempted(t *testing.T) {
	preempted := strings.Replace(finished, `"vcoreSeconds":355`, `"vcoreSeconds":355,"preemptedMemorySeconds":245760,"preemptedVcoreSeconds":60`, 1)
	for _, both := range []string{dump(preempted) + dump(recovered), dump(recovered) + dump(preempted)} {
		app := importtest.MustTexts(t, Format, "apps", both).Workload.Apps[0]
		if got, want := importtest.Rows(app), "main 2x95000ms 4096MB"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadDumpsAreExplained(t *testing.T) {
	for content, want := range map[string]string{
		dump(finished, running)[:420]:                                    "breaks off at application 2",
		dump(finished, `{"id":"x","startedTime":"soon"}`):                "application 2 of the list: startedTime cannot be a string",
		dump(`{"name":"x"}`):                                             "lacks id or startedTime",
		`{"apps":null}`:                                                  "the list of applications is empty",
		"This is standby RM. The redirect url is: /ws/v1/cluster/apps":   "standby ResourceManager",
		"<html>\n<head><title>Error 401 Authentication required</title>": "without a login",
		`{"RemoteException":{"exception":"ForbiddenException"}}`:         "an error that the server sent",
		finishedXML[:200]:                                                "line 2",
	} {
		if _, err := importtest.Texts(t, importer.New(Format), "apps", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestApplicationsWithWrongTimesAreDamage(t *testing.T) {
	for times, want := range map[string]string{
		`"startedTime":0,"finishedTime":0`:                                                    "fetch the list as a YARN administrator",
		`"startedTime":1700000000000,"finishedTime":1700086400000,"elapsedTime":30000`:        "but its elapsedTime is 30s",
		`"startedTime":1700000000000,"finishedTime":1900000000000`:                            "more than three years",
		`"startedTime":1700000000000,"finishedTime":1700000100`:                               "is before its startedTime",
		`"startedTime":1700000000000,"launchTime":1700009000000,"finishedTime":1700000100000`: "its launchTime",
	} {
		w := importtest.Damaged(t, Format, want, "apps", dump(finished, `{"id":"application_1_2","state":"FINISHED",`+times+`}`))
		if len(w.Apps) != 1 {
			t.Errorf("%s: %d applications", times, len(w.Apps))
		}
	}
}

func TestSizesAndPlacesAreKept(t *testing.T) {
	// Two containers of 16 GiB, 4 vcores and a GPU ran for 100 s, beside an AM of 1 GiB for 105 s.
	const totals = `"state":"FINISHED","launchTime":1700000000000,"finishedTime":1700000105000,"memorySeconds":3384320,"vcoreSeconds":905,`
	const gpus = `{"key":"yarn.io/gpu","value":"200"}`
	for fields, want := range map[string]string{
		totals + `"resourceSecondsMap":{"entry":` + gpus + `,"entry":{"key":"vcores","value":"905"}}`: "1024 /: 2 of 16384 4 [{yarn.io/gpu 1}]",
		totals + `"resourceSecondsMap":{"entry":[` + gpus + `]}`:                                      "1024 /: 2 of 16384 4 [{yarn.io/gpu 1}]",
		totals + `"amNodeLabelExpression":"core","appNodeLabelExpression":"<Not set>"`:                "1024 core/: 8 of 4096 1 []",
		totals + `"appNodeLabelExpression":"spot"`:                                                    "1024 spot/spot: 8 of 4096 1 []",
		totals + `"unmanagedApplication":true`:                                                        "1 /: 11 of 3072 1 []",
		`"state":"ACCEPTED","resourceRequests":[{"capability":{"memory":8192,"vCores":2}}]`:           "8192 /: 1 of 1024 1 []",
	} {
		app := importtest.MustTexts(t, Format, "apps", dump(`{"id":"application_1_1","startedTime":1700000000000,`+fields+`}`)).Workload.Apps[0]
		row := app.Tasks[0]
		got := fmt.Sprintf("%d %s/%s: %d of %d %d %v", app.AMMemoryMB, app.AMLabel, row.Label, row.Count, row.MemoryMB, row.VCores, row.Resources)
		if got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestCorpusMatchesItsFacts(t *testing.T) {
	old := []string{
		"application_1399541193872_0009 mapreduce FAILED hdfs a1 1399543135010 1399543135013",
		"application_1399541193872_0018 mapreduce FINISHED hdfs default 1399903578539 1399904819572",
		"application_1399541193872_0031 mapreduce  hdfs default 1400855314702 0",
	}
	for name, want := range map[string]struct {
		apps          []string
		memorySeconds []float64
	}{
		"apps-2.4.json": {apps: old},
		"apps-2.4.xml":  {apps: old},
		"apps-running-mr.json": {[]string{
			"application_1479206441898_30784 mapreduce  xxx xxx 1479328221694 0",
			"application_1479206441898_35341 mapreduce  yyy yyy 1479341511477 0",
		}, []float64{41051800, 4940802}},
		"apps-finished-spark.json": {[]string{
			"application_1478655515028_74912 spark FINISHED xxx default 1478844771535 1479244718794",
			"application_1479196259121_1041 spark FINISHED xxx default 1479202371723 1479244718794",
		}, []float64{587928280103, 1060342141}},
	} {
		w := importtest.Corpus(t, Format, "traces/rm-rest/"+name).Workload
		var got []string
		for _, app := range w.Apps {
			app = app.Shifted(w.OriginMs)
			var finish int64
			if app.Recorded.FinishMs != nil {
				finish = *app.Recorded.FinishMs
			}
			got = append(got, fmt.Sprintf("%s %s %s %s %s %d %d", app.ID, app.Type, app.Recorded.State, app.User, app.Queue, app.SubmitMs, finish))
		}
		if !slices.Equal(got, want.apps) {
			t.Errorf("%s: got %q, want %q", name, got, want.apps)
		}
		for i, total := range want.memorySeconds {
			if got := memorySeconds(w.Apps[i]); math.Abs(got/total-1) > 0.01 {
				t.Errorf("%s: %s holds %.0f MB-seconds, want %.0f", name, w.Apps[i].ID, got, total)
			}
		}
	}
}

func memorySeconds(app traces.App) float64 {
	total := math.Ceil(float64(app.AMMemoryMB)/1024) * 1024 * float64(app.CriticalPathMs())
	for _, row := range app.Tasks {
		total += float64(row.Count) * float64(row.MemoryMB) * float64(row.DurationMs)
	}
	return total / 1000
}

func TestRecordedDumpsMatchWhatWasObserved(t *testing.T) {
	for _, run := range importtest.Runs {
		dir := "recorded/" + run + "/rest/"
		w := importtest.Corpus(t, Format, dir+"apps.json", dir+"busy-apps.json").Workload
		importtest.CheckObserved(t, w, run, 1000)
		if importtest.Corpus(t, Format, dir+"apps.xml", dir+"busy-apps.json").Workload.Digest() != w.Digest() {
			t.Errorf("%s: the XML dump gives another trace", run)
		}
	}
}

func TestOtherRepliesAreNotSkippedFiles(t *testing.T) {
	im := importer.New(Format, Others)
	im.Strict = true
	if _, err := im.Import(t.Context(), []string{testfiles.Shared(t, "corpus/traces/rm-rest")}); err != nil {
		t.Error(err)
	}
}

func FuzzDump(f *testing.F) {
	importtest.Fuzz(f, Format, "apps", dump(finished, running), finishedXML, `{"apps":null}`)
}
