package jhist

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/avro"

	"yarnsim/traces/importer"
	"yarnsim/traces/internal/importtest"
)

const epoch = 1_700_000_000_000

// schema has one kind of record with every field, and one field that is not read.
const schema = `{"type":"record","name":"Event","fields":[{"name":"type","type":"string"},{"name":"event","type":[{"type":"record","name":"Any","fields":[` +
	`{"name":"jobid","type":"string","default":""},{"name":"taskid","type":"string","default":""},{"name":"attemptId","type":"string","default":""},` +
	`{"name":"error","type":"string","default":""},{"name":"splitLocations","type":"string","default":""},{"name":"state","type":"string","default":"x"},` +
	`{"name":"submitTime","type":"long","default":0},{"name":"startTime","type":"long","default":0},{"name":"finishTime","type":"long","default":0},` +
	`{"name":"shuffleFinishTime","type":"long","default":0},{"name":"totalMaps","type":"int","default":0},{"name":"totalReduces","type":"int","default":0},` +
	`{"name":"counters","type":["null",{"type":"record","name":"Counters","fields":[{"name":"groups","type":{"type":"array","items":{"type":"record","name":"Group","fields":[` +
	`{"name":"counts","type":{"type":"array","items":{"type":"record","name":"Count","fields":[{"name":"name","type":"string"},{"name":"value","type":"long"}]}}}]}}}]}]},` +
	`{"name":"workflowId","type":["null","string"]},{"name":"workflowNodeName","type":["null","string"]},{"name":"workflowAdjacencies","type":["null","string"]}]}]}]}`

type fields = map[string]any

type record struct {
	kind string
	fields
}

func ran(kind, id string, start, end int64, outcome string, more fields) []record {
	task := "task_1_1_" + id[:strings.LastIndex(id, "_")]
	last := fields{"attemptId": id, "finishTime": epoch + end}
	for key, value := range more {
		last[key] = value
	}
	return []record{
		{"TASK_STARTED", fields{"taskid": task, "splitLocations": "a,b"}},
		{kind + "_ATTEMPT_STARTED", fields{"taskid": task, "attemptId": id, "startTime": epoch + start}},
		{kind + "_ATTEMPT_" + outcome, last},
	}
}

var wholeJob = slices.Concat(
	[]record{{"JOB_SUBMITTED", fields{"jobid": "job_1_1", "submitTime": epoch}}, {"JOB_INITED", fields{"totalMaps": 2, "totalReduces": 1}}},
	ran("MAP", "m_0_0", 5000, 15_000, "FINISHED", nil),
	ran("MAP", "m_1_0", 5000, 9000, "KILLED", fields{"error": "Container preempted by scheduler"}),
	ran("MAP", "m_1_1", 40_000, 42_000, "FAILED", nil),
	[]record{{"MAP_ATTEMPT_KILLED", fields{"attemptId": "m_1_2"}}},
	ran("MAP", "m_1_3", 60_000, 80_000, "FINISHED", nil),
	ran("REDUCE", "r_0_0", 16_000, 88_000, "FINISHED", fields{"shuffleFinishTime": epoch + 81_000}),
	[]record{{"JOB_FINISHED", fields{"finishTime": epoch + 88_100}}},
)

func asJSON(records []record) string {
	text := jsonVersion + "\n" + schema + "\n"
	for _, r := range records {
		line, _ := json.Marshal(fields{"type": r.kind, "event": fields{"Any": r.fields}})
		text += string(line) + "\n\n"
	}
	return text
}

func asBinary(t testing.TB, records []record) string {
	text, parsed := []byte(binaryVersion+"\n"+schema+"\n"), avro.MustParse(schema)
	for _, r := range records {
		var err error
		text, err = parsed.AppendEncode(text, fields{"type": r.kind, "event": fields{"Any": r.fields}})
		if err != nil {
			t.Fatal(err)
		}
	}
	return string(text)
}

func confOf(keysAndValues ...string) string {
	text := "<configuration>"
	for i := 0; i < len(keysAndValues); i += 2 {
		text += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", keysAndValues[i], keysAndValues[i+1])
	}
	return text + "</configuration>"
}

func TestWaitingAndPreemptionAreTakenOutOfTheWork(t *testing.T) {
	for _, content := range []string{asJSON(wholeJob), asBinary(t, wholeJob)} {
		app := importtest.MustTexts(t, Format, "job", content, "job_1_1_conf.xml", confOf()).Workload.Apps[0]
		want := "map 1x10000ms 1024MB; map 1x2000ms 1024MB; map 1x20000ms 1024MB; reduce 1x8000ms 1024MB"
		if got := importtest.Rows(app); got != want || app.ID != "application_1_1" || app.Recorded.Estimated || app.Tasks[0].Hosts != nil {
			t.Errorf("got %s in %+v, want %s", got, app, want)
		}
	}
}

func TestAKilledJobKeepsTheTasksThatItHadLeft(t *testing.T) {
	records := append(slices.Clone(wholeJob[:5]), record{"JOB_KILLED", fields{"finishTime": epoch + 30_000}})
	app := importtest.MustTexts(t, Format, "job", asJSON(records)).Workload.Apps[0]
	want := "map 1x10000ms 1024MB; map 1x10000ms 1024MB; reduce 1x60000ms 1024MB"
	if got := importtest.Rows(app); got != want || *app.KilledMs != 30_000 || !app.Recorded.Estimated {
		t.Errorf("got %s in %+v, want %s", got, app, want)
	}
}

func TestTheLastAttemptOfTheAMCounts(t *testing.T) {
	w := importtest.MustTexts(t, Format, "job_2", asJSON(wholeJob), "job_1", asJSON(wholeJob[:5])).Workload
	if len(w.Apps) != 1 || w.Apps[0].Recorded.State != "FINISHED" {
		t.Errorf("got %+v", w.Apps)
	}
}

func TestAFileThatBreaksOffIsDamagedUnlessItIsStillWritten(t *testing.T) {
	for _, content := range []string{strings.TrimSpace(asJSON(wholeJob)), asBinary(t, wholeJob)} {
		for cut := 1; cut < 30; cut++ {
			start := content[:len(content)-cut]
			skipped := importtest.Damaged(t, Format, "breaks off", "job", start).Apps[0]
			running := importtest.MustTexts(t, Format, "job_1_1_1.jhist", start).Workload.Apps[0]
			if skipped.TaskCount() != 4 || running.TaskCount() != 4 || running.Recorded.State != "" {
				t.Fatalf("without its last %d bytes: %s, and %s", cut, importtest.Rows(skipped), importtest.Rows(running))
			}
		}
	}
	importtest.Damaged(t, Format, "last events are missing", "job_1_1-5-ann-sort-9-2-1-SUCCEEDED-q-6.jhist", asJSON(wholeJob[:5]))
}

func TestReducesThatFailedBeforeTheLastMapStay(t *testing.T) {
	early := slices.Concat(ran("REDUCE", "r_0_7", 6000, 9000, "FAILED", nil), ran("REDUCE", "r_0_8", 20_000, 70_000, "FAILED", nil))
	app := importtest.MustTexts(t, Format, "job", asJSON(slices.Insert(slices.Clone(wholeJob), 2, early...))).Workload.Apps[0]
	// The second only waited for maps, as it will in a replay.
	if got := importtest.Rows(app); !strings.HasSuffix(got, "reduce 1x3000ms 1024MB; reduce 1x0ms 1024MB; reduce 1x8000ms 1024MB") {
		t.Error(got)
	}
	if !app.Recorded.Estimated {
		t.Error("nothing gave its sizes, and it is not marked as estimated")
	}
}

func TestAConfigurationIsKnownByALateProperty(t *testing.T) {
	conf := confOf("hive.query.string", strings.Repeat("x", 200_000), "mapreduce.job.dir", "/staging/job_1_1", "mapreduce.map.memory.mb", "4096")
	if app := importtest.MustTexts(t, Format, "job", asJSON(wholeJob), "blk_7", conf).Workload.Apps[0]; app.Tasks[0].MemoryMB != 4096 {
		t.Error(importtest.Rows(app))
	}
}

func TestEveryWayToSizeAndPlaceAContainer(t *testing.T) {
	const am = "yarn.app.mapreduce.am.resource."
	for want, properties := range map[string][]string{
		"am 3072 2 [{yarn.io/gpu 1}] ; map 1024 ": {am + "mb", "1536", am + "memory-mb", "3Gi", am + "vcores", "2", am + "yarn.io/gpu", "1"},
		"am 1536 1 [] core; map 1024 spot":        {"mapreduce.job.am.node-label-expression", "core", "mapreduce.job.node-label-expression", "spot"},
		"am 1536 1 [] spot; map 1024 spot":        {"mapreduce.job.node-label-expression", "spot"},
		"am 1536 1 [] ; map 3814 ":                {"mapreduce.map.memory.mb", "1024", "mapreduce.map.resource.memory", "4G"},
		"am 1536 1 [] ; map 2000 ":                {"mapred.job.map.memory.mb", "2000"},
		"am 1536 1 [] ; map 5000 ":                {"mapreduce.map.memory.mb", "${size}", "size", "5000"},
		"am 1536 1 [] ; map 2560 ":                {"mapreduce.map.java.opts", "-Ddb.password=hunter2 -Xmx2g", "mapreduce.job.tags", "token=hunter2"},
	} {
		app := importtest.MustTexts(t, Format, "job", asJSON(wholeJob), "job_1_1_conf.xml", confOf(properties...)).Workload.Apps[0]
		got := fmt.Sprintf("am %d %d %v %s; map %d %s", app.AMMemoryMB, app.AMVCores, app.AMResources, app.AMLabel, app.Tasks[0].MemoryMB, app.Tasks[0].Label)
		if got != want || strings.Contains(fmt.Sprint(app), "hunter2") {
			t.Errorf("%v: got %q, want %q, in %+v", properties, got, want, app)
		}
	}
}

func TestABrokenConfigurationIsNotQuoted(t *testing.T) {
	_, err := importtest.Texts(t, importer.New(Format), "job_1_1_conf.xml", confOf("db.password", "a&hunter2;"))
	if err == nil || !strings.Contains(err.Error(), "line 1 is not XML") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for content, want := range map[string]string{
		strings.Replace(asJSON(wholeJob), `"JOB_INITED"`, "oops", 1): "line 5: invalid character",
		asJSON(wholeJob[1:]):              "no JOB_SUBMITTED event",
		binaryVersion + "\n{\n":           "line 2",
		jsonVersion + "\n":                "no schema",
		confOf("mapreduce.job.dir", "/x"): "which job it configures",
	} {
		if _, err := importtest.Texts(t, importer.New(Format), "job", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

var sampleConf = confOf("mapreduce.map.memory.mb", "-1", "mapreduce.map.java.opts", "-Xmx1g -Xmx2g", "mapreduce.map.resource.yarn.io/gpu", "1",
	"mapreduce.reduce.memory.mb", "3000", "mapreduce.reduce.cpu.vcores", "2", "mapreduce.reduce.node-label-expression", "ssd",
	"yarn.app.mapreduce.am.resource.mb", "512", "mapreduce.job.priority", "HIGH", "mapreduce.job.running.map.limit", "0",
	"mapreduce.job.reduce.slowstart.completedmaps", "0.8", "fs.s3a.secret.key", "secret")

func TestTheConfigurationGivesSizesAndSettings(t *testing.T) {
	im := importer.New(Format)
	if err := im.Options.Set("keep-hosts", "true"); err != nil {
		t.Fatal(err)
	}
	result, err := importtest.Texts(t, im, "job_1_1_conf.xml", sampleConf, "history", asBinary(t, wholeJob))
	if err != nil {
		t.Fatal(err)
	}
	app := result.Workload.Apps[0]
	first, last := app.Tasks[0], app.Tasks[len(app.Tasks)-1]
	got := fmt.Sprint([]any{first.MemoryMB, first.Resources, first.Hosts, last.MemoryMB, last.VCores, last.Label, app.AMMemoryMB, *app.Priority, app.Conf})
	if want := "[2560 [{yarn.io/gpu 1}] [a b] 3000 2 ssd 512 4 map[mapreduce.job.reduce.slowstart.completedmaps:0.8 " +
		"mapreduce.map.speculative:false mapreduce.reduce.speculative:false]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDeclaredWorkflowsAreFollowedThroughStagesWithoutJobs(t *testing.T) {
	stage := func(job, node string, submit int64) []record {
		return []record{{"JOB_SUBMITTED", fields{"jobid": job, "submitTime": epoch + submit, "workflowId": "hive_q", "workflowNodeName": node,
			"workflowAdjacencies": `"s\.1"="move" "move"="s\.3,s\.4" `}}, {"JOB_FINISHED", fields{"finishTime": epoch + submit + 10_000}}}
	}
	wrapped := strings.Replace(asJSON(stage("job_1_3", "s.3", 50_000)), `"hive_q"`, `{"string":"hive_q"}`, 1)
	apps := importtest.MustTexts(t, Format, "1", asBinary(t, stage("job_1_1", "s.1", 0)), "2", asJSON(stage("job_1_2", "s.2", 20_000)), "3", wrapped).Workload.Apps
	if got := fmt.Sprint(apps[1].AfterApps, apps[2].AfterApps, apps[2].ThinkMs); got != "[] [application_1_1] 40000" {
		t.Errorf("got %s", got)
	}
}

func FuzzHistory(f *testing.F) {
	importtest.Fuzz(f, Format, "job", asJSON(wholeJob), asBinary(f, wholeJob))
}

func FuzzConf(f *testing.F) {
	f.Add(sampleConf)
	history := asJSON(wholeJob)
	f.Fuzz(func(t *testing.T, content string) {
		// Sizes past the limits of a trace are the only thing that can cost the job itself.
		im := importer.New(Format)
		im.SkipDamaged = true
		_, err := importtest.Texts(t, im, "job", history, "job_1_1_conf.xml", content)
		if err != nil && !strings.Contains(err.Error(), "write numbers from") {
			t.Fatal(err)
		}
	})
}
