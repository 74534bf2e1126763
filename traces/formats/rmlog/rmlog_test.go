package rmlog

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces/internal/importtest"
	"yarnsim/traces/rmreport"
)

// oldLog is in the manner of Hadoop 2.8, five and a half hours ahead of UTC: audit lines have no sizes,
// and no line names the AM's container. The fourth container waited 30 s, and the third was preempted.
var oldLog = strings.NewReplacer(
	"AUDIT", "INFO org.apache.hadoop.yarn.server.resourcemanager.RMAuditLogger: USER=ann",
	"NODE", "INFO org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode: Assigned container",
	"FREED", "\tOPERATION=AM Released Container\tRESULT=SUCCESS\tAPPID=application_1_0001\tCONTAINERID=container_e02_1_0001_01",
).Replace(`2023-11-15 03:43:20,002 AUDIT	OPERATION=Submit Application Request	RESULT=SUCCESS	APPID=application_1_0001
2023-11-15 03:43:30,000 NODE container_e02_1_0001_01_000002 of capacity <memory:1024, vCores:1> on host a:1
2023-11-15 03:43:35,000 NODE container_e02_1_0001_01_000003 of capacity <memory:4096, vCores:2> on host a:1
2023-11-15 03:43:35,000 NODE container_e02_1_0001_01_000004 of capacity <memory:4096, vCores:2> on host b:1
java.io.IOException: Assigned container container_e02_1_0001_01_000009
2023-11-15 03:43:40,000 INFO resourcemanager.RMAppAttemptMetrics: Non-AM container preempted, containerId=container_e02_1_0001_01_000004
2023-11-15 03:43:40,000 AUDITFREED_000004
2023-11-15 03:44:05,000 NODE container_e02_1_0001_01_000005 of capacity <memory:4096, vCores:2> on host b:1
2023-11-15 03:44:15,000 AUDITFREED_000003
2023-11-15 03:44:25,000 AUDITFREED_000005
2023-11-15 03:44:26,000 NODE container_e02_1_0001_01_000006 of capacity <memory:2048, vCores:1> on host b:1
2023-11-15 03:44:29,000 AUDITFREED_000006
2023-11-15 03:44:36,000 AUDITFREED_000002
` + summary)

const summary = `2023-11-15 03:44:36,500 INFO resourcemanager.RMAppManager$ApplicationSummary (RM Event dispatcher): ` +
	`appId=application_1_0001,name=a\, b\=c\\,user=ann,queue=etl,state=FINISHED,startTime=1700000000000,finishTime=1700000070000,finalStatus=FAILED` + "\n"

func TestContainersBecomeTasksWithoutTheirQueueing(t *testing.T) {
	app := importtest.MustTexts(t, Format, "rm.log", oldLog).Workload.Apps[0]
	if got, want := importtest.Rows(app), "wave1 1x40000ms 4096MB; wave1 1x20000ms 4096MB; wave2 1x3000ms 2048MB"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if app.Name != `a, b=c\` || app.AMMemoryMB != 1024 || *app.Recorded.StartMs != 10_000 || app.Recorded.State != "FAILED" {
		t.Errorf("got %+v, recorded %+v", app, app.Recorded)
	}
}

func TestAnAMKeepsItsLatencies(t *testing.T) {
	const registration = " INFO resourcemanager.RMAuditLogger: USER=ann\tOPERATION=Register App Master\tRESULT=SUCCESS\tAPPID=application_1_0001\n"
	log := strings.Replace(oldLog, "finalStatus=FAILED", "finalStatus=SUCCEEDED", 1) + "2023-11-15 03:43:33,200" + registration
	again := "2023-11-15 03:44:10,000" + registration
	app := importtest.MustTexts(t, Format, "rm.log", again, "rm.log.1", log).Workload.Apps[0]
	want := map[string]string{"yarnsim.am.launch-ms": "3200", "yarnsim.am.finish-ms": "1000", "yarnsim.am.exit-ms": "6000"}
	if !maps.Equal(app.Conf, want) {
		t.Errorf("got %v", app.Conf)
	}
}

func TestEveryFormOfALogGivesTheSame(t *testing.T) {
	want := importtest.MustTexts(t, Format, "rm.log", oldLog).Workload.Digest()
	cut := strings.Index(oldLog, "2023-11-15 03:44:15")
	for name, files := range map[string][]string{
		"rolled, newest first":  {"rm.log", oldLog[cut:], "rm.log.1", oldLog[:cut]},
		"Windows line ends":     {"rm.log", strings.ReplaceAll(oldLog, "\n", "\r\n")},
		"a very long line":      {"rm.log", oldLog[:cut] + strings.Repeat("x", 3*maxLineBytes) + "\n" + oldLog[cut:]},
		"summary after restart": {"rm.log", oldLog + strings.Replace(summary, "03:44", "09:10", 1)},
	} {
		if importtest.MustTexts(t, Format, files...).Workload.Digest() != want {
			t.Errorf("%s gives another trace", name)
		}
	}
}

func TestASummaryAloneGivesAnEstimate(t *testing.T) {
	app := importtest.Damaged(t, Format, "line 2: the summary has no usable finishTime", "rm-appsummary.log", summary+summary[:190]).Apps[0]
	if importtest.Rows(app) != "main 1x65000ms 1024MB" || !app.Recorded.Estimated {
		t.Errorf("got %+v", app)
	}
}

func TestAnApplicationThatOutlastsTheLogAtBothEndsIsEstimated(t *testing.T) {
	const audit = " INFO resourcemanager.RMAuditLogger: USER=bob\tRESULT=SUCCESS\tAPPID=application_1_0002\tCONTAINERID=container_1_0002_01_000077" +
		"\tRESOURCE=<memory:2048, vCores:1>\tQUEUENAME=ml\tOPERATION=AM "
	log := oldLog + "2023-11-15 03:45:00,000" + audit + "Allocated Container\n2023-11-15 03:45:09,000" + audit + "Released Container\n"
	app := importtest.MustTexts(t, Format, "rm.log", log).Workload.Apps[1]
	if importtest.Rows(app) != "wave1 1x9000ms 2048MB" || app.Queue != "ml" || app.SubmitMs != 100_000 || !app.Recorded.Estimated || app.Recorded.State != "" {
		t.Errorf("got %+v", app)
	}
}

func TestDevicesAndLabelsAreKept(t *testing.T) {
	more := strings.NewReplacer("vCores:2>", "vCores:2, yarn.io/gpu: 2>", "finalStatus=FAILED",
		`finalStatus=FAILED,applicationNodeLabel=gpu,memorySeconds=604160,vcoreSeconds=200,resourceSeconds=604160 MB-seconds\, 200 vcore-seconds\, 130 yarn.io/gpu-seconds`)
	for log, gpus := range map[string]int64{oldLog: 2, summary: 1} {
		app := importtest.MustTexts(t, Format, "rm.log", more.Replace(log)).Workload.Apps[0]
		row := app.Tasks[0]
		if len(row.Resources) != 1 || row.Resources[0].Value != gpus || row.MemoryMB != 4096 || row.Label != "gpu" || app.AMLabel != "gpu" {
			t.Errorf("got %+v", app)
		}
	}
}

func TestRecordedLogsMatchWhatWasObserved(t *testing.T) {
	for _, run := range importtest.Runs {
		w := importtest.Corpus(t, Format, "recorded/"+run+"/resourcemanager.log.gz").Workload
		importtest.CheckObserved(t, w, run, 0)

		text, err := os.ReadFile(testfiles.Shared(t, "corpus/recorded/"+run+"/rest/apps.json"))
		var dump struct {
			Apps struct{ App []rmreport.Report }
		}
		if err != nil || json.Unmarshal(text, &dump) != nil {
			t.Fatal("cannot read the dump: ", err)
		}
		totals := map[string]float64{}
		for _, report := range dump.Apps.App {
			totals[report.ID] = float64(report.MemorySeconds-report.PreemptedMemorySeconds) * 1000
		}
		for _, app := range w.Apps {
			total := float64(app.AMMemoryMB) * float64(*app.Recorded.FinishMs-*app.Recorded.StartMs)
			for _, row := range app.Tasks {
				total += float64(row.MemoryMB) * float64(row.DurationMs)
			}
			// The AM's exit and each container's wait for its AM are in the total, and not in the trace.
			if share := total / totals[app.ID]; share < 0.88 || share > 1.01 {
				t.Errorf("%s: the containers of %s hold %.2f of its memory-seconds", run, app.Name, share)
			}
		}
	}
}

func FuzzLog(f *testing.F) { importtest.Fuzz(f, Format, "rm.log", oldLog, summary) }
