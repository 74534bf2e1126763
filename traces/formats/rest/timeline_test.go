package rest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"yarnsim/traces/importer"
	"yarnsim/traces/internal/importtest"
)

// These are the application of the constant finished, as the Timeline Servers give it.
const (
	inHistory = `{"appId":"application_1_1","user":"ann","name":"q","queue":"etl","type":"TEZ","appState":"FINISHED","finalAppStatus":"SUCCEEDED",
		"submittedTime":1699999999990,"startedTime":1700000000000,"launchTime":1700000500000,"finishedTime":1700000605000,"elapsedTime":605000,
		"aggregateResourceAllocation":"1141520 MB-seconds, 360 vcore-seconds","aggregatePreemptedResourceAllocation":"10000 MB-seconds, 5 vcore-seconds"}`
	inHistoryXML = `<?xml version="1.0"?><apps><app><appId>application_1_1</appId><user>ann</user><name>q</name><queue>etl</queue><type>TEZ</type>
		<appState>FINISHED</appState><finalAppStatus>SUCCEEDED</finalAppStatus><startedTime>1700000000000</startedTime><launchTime>1700000500000</launchTime>
		<finishedTime>1700000605000</finishedTime><aggregateResourceAllocation>1141520 MB-seconds, 360 vcore-seconds</aggregateResourceAllocation>
		<aggregatePreemptedResourceAllocation>10000 MB-seconds, 5 vcore-seconds</aggregatePreemptedResourceAllocation></app></apps>`
	inV2 = `{"metrics":[{"type":"SINGLE_VALUE","id":"MEMORY","values":{"1700000600000":7}},
		{"id":"YARN_APPLICATION_MEMORY","values":{"1700000605000":1141520,"1700000505000":1}},{"id":"YARN_APPLICATION_CPU","values":{"1700000605000":360}},
		{"id":"YARN_APPLICATION_MEM_PREEMPT_METRIC","values":{"1700000605000":10000}},{"id":"YARN_APPLICATION_CPU_PREEMPT_METRIC","values":{"1700000605000":5}}],
		"events":[{"id":"YARN_APPLICATION_FINISHED","timestamp":1700000605000,"info":{}},{"id":"YARN_APPLICATION_LAUNCHED","timestamp":1700000550000},
		{"id":"YARN_APPLICATION_LAUNCHED","timestamp":1700000500000},{"id":"YARN_APPLICATION_UPDATED","timestamp":1700000400000,"info":{"YARN_APPLICATION_QUEUE":"etl"}}],
		"createdtime":1700000000000,"idprefix":0,"id":"application_1_1","type":"YARN_APPLICATION","configs":{"YARN_AM_NODE_LABEL_EXPRESSION":"<DEFAULT_PARTITION>"},
		"info":{"YARN_APPLICATION_NAME":"q","YARN_APPLICATION_TYPE":"TEZ","YARN_APPLICATION_USER":"ann","YARN_APPLICATION_QUEUE":"before-the-move",
		"YARN_APPLICATION_TAGS":[],"YARN_APPLICATION_STATE":"FINISHED","YARN_APPLICATION_FINAL_STATUS":"SUCCEEDED"}}`
)

func TestTimelineServersGiveWhatTheResourceManagerWould(t *testing.T) {
	preempted := strings.Replace(finished, `"memorySeconds":1131520,"vcoreSeconds":355`,
		`"memorySeconds":1141520,"vcoreSeconds":360,"preemptedMemorySeconds":10000,"preemptedVcoreSeconds":5`, 1)
	want := importtest.MustTexts(t, Format, "apps", dump(preempted)).Workload.Apps
	for _, reply := range []string{
		`{"app":[` + inHistory + `]}`, `{"app":[]}` + "\n" + `{"app":[` + inHistory + `]}`, inHistory, inHistoryXML,
		"[" + inV2 + "]", "[" + inV2 + "]\n[]", inV2,
	} {
		result := importtest.MustTexts(t, Format, "apps", reply)
		var summary strings.Builder
		if err := result.WriteSummary(&summary); err != nil || !strings.Contains(summary.String(), "Timeline Server") {
			t.Errorf("the summary does not name the source (%v):\n%s", err, &summary)
		}
		if got := result.Workload.Apps; !reflect.DeepEqual(got, want) {
			t.Errorf("%.30s gives %+v, want %+v", reply, got, want)
		}
	}
}

func TestTheTimelineServerEndsWhatADumpShowsAsRunning(t *testing.T) {
	app := importtest.MustTexts(t, Format, "history", inHistory, "now", dump(running)).Workload.Apps[0]
	if app.Recorded.FinishMs == nil || app.Recorded.MemorySeconds != 1141520 {
		t.Errorf("recorded %+v", app.Recorded)
	}
}

func TestAnEntryWithNoEndIsNotTakenToHaveRunEverSince(t *testing.T) {
	lost := `{"appId":"application_1_2","appState":"RUNNING","startedTime":1690000000000,"finishedTime":0,"elapsedTime":9000000000}`
	result := importtest.MustTexts(t, Format, "apps", `{"app":[`+inHistory+","+lost+`]}`)
	if len(result.Workload.Apps) != 1 || !strings.Contains(fmt.Sprint(result.Warnings), "1 application with no end") {
		t.Errorf("%d applications, and the warnings %q", len(result.Workload.Apps), result.Warnings)
	}
}

func TestRepliesThatCannotGiveAWorkloadSayWhatToSave(t *testing.T) {
	for reply, want := range map[string]string{
		`[{"metrics":[],"events":[],"createdtime":1700000000000,"id":"application_1_1","type":"YARN_APPLICATION","info":{}}]`: "fields=ALL",
		strings.Replace(inHistory, "1141520 MB", "much", 1):                                                                   "is not of the form",
		`{"exception":"NotFoundException","message":"App application_1_1 not found"}`:                                         "an error that the server sent",
		`{"app":[` + inHistory[:90]: "breaks off",
		`{ "beans" : [ {"name":"Hadoop:service=ResourceManager,name=QueueMetrics,q0=root"} ] }`: "(/jmx), which lists no applications; /ws/v1/cluster/apps has those. 'yarnsim calibrate --metrics'",
	} {
		_, err := importtest.Texts(t, importer.New(Format, Others, Metrics), "saved.json", reply)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTimeline(f *testing.F) {
	importtest.Fuzz(f, Format, "apps", inHistory, inHistoryXML, "["+inV2+"]")
}
