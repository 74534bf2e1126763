package shape_test

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/scope"
	"yarnsim/traces/shape"
)

func workloadOf(t *testing.T, csv string) *traces.Workload {
	t.Helper()
	w, _, err := traces.Read("trace.csv", strings.NewReader(csv))
	return must(t)(w, err)
}

// whatIf also requires that the workload stays as it was.
func whatIf(t *testing.T, w *traces.Workload, text string) *traces.Workload {
	t.Helper()
	before := w.Digest()
	changed := must(t)(shape.WhatIf(w, text))
	if w.Digest() != before || len(w.LeftOut) > 0 {
		t.Errorf("%s has changed the workload that it was given", text)
	}
	return changed
}

const teams = `app_id,name,user,queue,app_type,submit_ms,duration_ms
a,load_1,ann,root.etl.night,spark,0,1
b,load_2,bob,etl,mapreduce,0,1
c," x*, y: z?\ ",ann,adhoc,generic,0,1
d,,bob,etl2,generic,0,1
`

func TestAScopeChoosesByAllItsTerms(t *testing.T) {
	w := workloadOf(t, teams)
	w.Apps[2].Name = ` x*, y: z?\ `
	for terms, want := range map[string]string{
		"id=a": "bcd", "name=load_?": "cd", "name=d": "abc", "type=Spark": "bcd", " user = bob , name=l* ": "acd",
		"queue=etl": "cd", "root.etl": "cd", "queue=night": "bcd", "queue=etl*": "c",
		"name=" + scope.Literal(w.Apps[2].Name): "abd",
	} {
		var left string
		for _, app := range whatIf(t, w, terms+": drop").Apps {
			left += app.ID
		}
		if left != want {
			t.Errorf("to drop %s leaves %s, want %s", terms, left, want)
		}
	}
}

func TestAWhatIfThatCanChangeNothingIsRefused(t *testing.T) {
	w := workloadOf(t, teams)
	for text, want := range map[string]string{
		"name=load":                        "a scope, a colon and a change",
		"name=load: drop":                  "no application matches 'name=load'",
		`name=load\*: drop`:                "no application matches",
		"usr=ann: drop":                    "did you mean user=?",
		": drop":                           "needs a scope",
		"id=*: drop":                       "leaves no application",
		"id=a: drop, load=2":               "leaves nothing",
		"id=a: load=30%":                   "1.3 for 30% more",
		"id=a: duration=2":                 "such as 1.2x",
		"id=a: shift=2":                    "such as 2h",
		"id=a: queue=a b":                  "one queue",
		"id=a: copy=":                      "one word",
		"submitted=01:00..02:00: drop":     "no time of day",
		"id=a: dorp":                       "is not a change",
		"id=a: memory=8":                   "such as 8GiB",
		"id=a: memory=NaNx":                "such as 8GiB",
		"id=a: memory=1e30x":               "would ask for",
		"id=a: spark.executor.core=2":      "did you mean spark.executor.cores?",
		"id=a: spark.executor.cores=many":  "is not a whole number",
		"id=b: spark.executor.cores=2":     "only a spark application",
		"id=b: mapreduce.map.memory.mb=2":  "write memory=SIZE",
		"id=b: yarnsim.am.heartbeat-ms=10": "with -D",
	} {
		if _, err := shape.WhatIf(w, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestFollowersGoOnAsIfADroppedApplicationHadEndedAtOnce(t *testing.T) {
	w := workloadOf(t, `app_id,submit_ms,duration_ms,after_apps,think_ms,parent_app
a,100,1000,,,
b,0,1000,a,10,
c,0,1000,b,20,
kid,0,1000,,,b
last,0,1000,kid,5,
late,9000,1000,,,
both,0,1000,a late,7,
`)
	for scope, want := range map[string]string{
		"id=a":    "c@0[b]+20 kid@0[]+0 last@0[kid]+5 both@0[late]+7 b@110[]+0 late@9000[]+0",
		"id=b":    "c@0[a]+30 last@0[a]+15 both@0[a late]+7 a@100[]+0 late@9000[]+0",
		"id=late": "b@0[a]+10 c@0[b]+20 kid@0[]+0 last@0[kid]+5 both@0[a]+7907 a@100[]+0",
	} {
		var got []string
		for _, app := range whatIf(t, w, scope+": drop").Apps {
			got = append(got, fmt.Sprintf("%s@%d%v+%d", app.ID, app.SubmitMs, app.AfterApps, app.ThinkMs))
		}
		if text := strings.Join(got, " "); text != want {
			t.Errorf("without %s:\n got %s\nwant %s", scope, text, want)
		}
	}
}

func TestAFollowerThatMovesOutOfTheWindowIsStillCounted(t *testing.T) {
	w := workloadOf(t, "app_id,submit_ms,duration_ms,after_apps\na,0,5000,\nb,5000,1000,a\n")
	changed := whatIf(t, must(t)(shape.Window(w, 4000, 0)), "id=a: drop")
	if b := &changed.Apps[0]; b.SubmitMs != 0 || !changed.Counts(b) {
		t.Errorf("b is submitted at %d, and counted: %t", b.SubmitMs, changed.Counts(b))
	}
}

func TestASizeChangesWhereverTheTraceGivesIt(t *testing.T) {
	w := workloadOf(t, `app_id,app_type,submit_ms,duration_ms,memory_mb,conf.spark.executor.memory,conf.hive.tez.container.size
rows,spark,0,1,4505,,
heap,spark,0,1,,4g,
hive,tez,0,1,,,4096
tez,tez,0,1,4096,,
`)
	for text, want := range map[string]int32{
		"id=heap: memory=8GiB":                      8192,
		"id=heap: memory=1GiB":                      1024,
		"id=heap: memory=0.5x":                      2253,
		"id=heap: spark.executor.memory=2g":         2432,
		"id=rows: spark.executor.memoryOverhead=2g": 6144,
		"id=hive: memory<=3GiB":                     3072,
		"id=tez: memory <= 8GiB":                    4096,
		"id=hive: memory=0.5x":                      2048,
		"id=tez: tez.task.resource.memory.mb=6000":  6000,
	} {
		for _, app := range whatIf(t, w, text).Apps {
			if got := app.Tasks[0].MemoryMB; strings.HasPrefix(text, "id="+app.ID) && got != want {
				t.Errorf("%s gives %d MB, want %d", text, got, want)
			}
		}
	}
}
