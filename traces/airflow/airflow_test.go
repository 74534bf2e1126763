package airflow_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"yarnsim/traces/airflow"
	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
)

const (
	appColumns  = "app_id,name,tags,submit_ms,recorded_finish_ms,recorded_state,duration_ms\n"
	taskColumns = "dag_id,run_id,task_id,start_date,end_date,state"
)

var second = regexp.MustCompile(`@-?\d+`)

// write saves a table in which @N stands for the Nth second of a day.
func write(t testing.TB, text string) string {
	t.Helper()
	text = second.ReplaceAllStringFunc(text, func(at string) string {
		n, _ := strconv.Atoi(at[1:])
		return time.Date(2025, 3, 4, 0, 0, n, 0, time.UTC).Format(time.DateTime)
	})
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// app is a row of a trace. It has succeeded unless a state is given.
func app(id, name, tags string, submitS, finishS int, state ...string) string {
	return fmt.Sprintf("%s,%s,%q,@%d,@%d,%s,1000\n", id, name, tags, submitS, finishS, cmp.Or(append(state, "FINISHED")...))
}

func tags(task, run string) string { return "airflow,dag_id=etl,task_id=" + task + ",run_id=" + run }

func importFile(t testing.TB, trace, export string) (_ *importer.Result, err error) {
	im := formats.NewImporter()
	if export != "" {
		im.Airflow, err = airflow.ReadExport(write(t, export))
		if err != nil {
			return nil, err
		}
	}
	return im.Import(context.Background(), []string{trace})
}

func mustImport(t testing.TB, trace, export string) *importer.Result {
	t.Helper()
	result, err := importFile(t, trace, export)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// links describes each follower, as in "c<a,b+5": c is submitted five seconds after a and b.
func links(result *importer.Result) string {
	var all []string
	for _, app := range result.Workload.Apps {
		if app.AfterApps != nil {
			all = append(all, fmt.Sprintf("%s<%s+%d", app.ID, strings.Join(app.AfterApps, ","), app.ThinkMs/1000))
		}
	}
	return strings.Join(all, " ")
}

func TestLinks(t *testing.T) {
	const hive = "Airflow HiveOperator task for worker1.ETL.%s.2025-03-03T00:00:00+00:00"
	for _, c := range []struct{ name, apps, export, want, says string }{{
		name:   "a sensor's time is think time",
		apps:   app("a", "a", "", 2, 10) + app("b", "ETL-b-20250304", "", 102, 110),
		export: "\nETL,1,a,@0,@11,success\nETL,1,wait,@12,@99,success\nETL,1,b,@100,@111,success",
		want:   "b<a+92", says: "Matched 2 of 3 task instances to 2 applications: 2 by name and time.",
	}, {
		name: "an order that one run breaks is chance",
		apps: app("a1", "a", "", 1, 9) + app("b1", "b", "", 11, 19) + app("c1", "c", "", 21, 29) +
			app("a2", "a", "", 101, 109) + app("b2", "b", "", 111, 150) + app("c2", "c", "", 121, 129),
		export: "\nETL,1,a,@0,@10,success\nETL,1,b,@10,@20,success\nETL,1,c,@20,@30,success" +
			"\nETL,2,a,@100,@110,success\nETL,2,b,@110,@151,success\nETL,2,c,@120,@130,success",
		want: "b1<a1+2 c1<a1+12 b2<a2+2 c2<a2+12",
	}, {
		name: "a skipped step neither breaks a chain nor speaks against it",
		apps: app("a1", "a", "", 1, 9) + app("b1", "b", "", 11, 19) + app("c1", "c", "", 21, 29) + app("a2", "a", "", 101, 109) + app("c2", "c", "", 121, 129),
		export: "\nETL,1,a,@0,@10,success\nETL,1,b,@10,@20,success\nETL,1,c,@20,@30,success" +
			"\nETL,2,a,@100,@110,success\nETL,2,b,\\N,NULL,skipped\nETL,2,c,@120,@130,success",
		want: "b1<a1+2 c1<b1+2 c2<a2+12",
	}, {
		name: "declared edges lead through other steps, and past a failure",
		apps: app("a", "a", "", 1, 9) + app("x", "x", "", 1, 5) + app("b", "b", "", 21, 29, "FAILED") + app("c", "c", "", 41, 49),
		export: ",upstream_task_ids\nETL,1,a,@0,@10,success,[]\nETL,1,x,@0,@6,success,\nETL,1,py,@10,@20,success,['a']" +
			"\nETL,1,b,@20,@30,failed,{py}\nETL,1,c,@40,@50,success,b",
		want: "b<a+12 c<a+32",
	}, {
		name:   "an upstream task that the export lacks leaves it to the times",
		apps:   app("a", "a", "", 1, 9) + app("b", "b", "", 21, 29),
		export: ",upstream\nETL,1,a,@0,@10,success,\nETL,1,b,@20,@30,success,sensor",
		want:   "b<a+12",
	}, {
		name:   "so does a column that is empty throughout",
		apps:   app("a", "a", "", 1, 9) + app("b", "b", "", 21, 29),
		export: ",upstream\nETL,1,a,@0,@10,success,\nETL,1,b,@20,@30,success,",
		want:   "b<a+12",
	}, {
		name:   "a declared cycle makes none",
		apps:   app("a", "a", "", 1, 1) + app("b", "b", "", 1, 1),
		export: ",upstream\nETL,1,a,@1,@1,success,b\nETL,1,b,@1,@1,success,a b",
		want:   "b<a+0",
	}, {
		name: "each try follows upstream, and only the success is followed",
		apps: app("a", "", tags("a", "manual__x"), 1, 9) + app("b1", "", tags("b", "manual__x"), 11, 19, "FAILED") +
			app("b2", "", tags("b", "manual__x"), 51, 59) + app("c", "", tags("c", "manual__x"), 61, 69),
		export: "\nETL,manual__X,a,@0,@10,success\nETL,manual__X,b,@50,@60,success\nETL,manual__X,c,@60,@70,success",
		want:   "b1<a+2 b2<a+42 c<b2+2", says: "4 by tags or properties",
	}, {
		name: "tasks that were cleared follow the new try",
		apps: app("a1", "a", "", 1, 9) + app("b1", "b", "", 11, 19) + app("a2", "a", "", 101, 109) + app("b2", "b", "", 111, 119),
		export: "\nETL,1,a,@100,@110,success\nETL,1,b,@110,@120,success" +
			"\nETL,1,a,@0,@10,success\nETL,1,b,@10,@20,success",
		want: "b1<a1+2 a2<a1+92 b2<b1,a2+2",
	}, {
		name: "mapped instances do not follow each other",
		apps: app("a", "a", "", 1, 9) + app("m0", "m", "", 11, 19) + app("m1", "m", "", 21, 29) + app("z", "z", "", 31, 39),
		export: ",region_index\nETL,1,a,@0,@10,success,-1\nETL,1,m,@10,@20,success,0\nETL,1,m,@20,@30,success,1" +
			"\nETL,1,z,@30,@40,success,-1",
		want: "m0<a+2 m1<a+12 z<m0,m1+2", says: "Matched 4 of 4",
	}, {
		name: "a mapped group goes by index",
		apps: app("m0", "", "", 1, 9) + app("m1", "", "", 1, 29) + app("n0", "", "", 11, 19) + app("n1", "", "", 31, 39),
		export: ",map_index,app_id\nETL,1,m,@0,@10,success,0,m0\nETL,1,m,@0,@30,success,1,m1" +
			"\nETL,1,n,@10,@20,success,0,n0\nETL,1,n,@30,@40,success,1,n1",
		want: "n0<m0+2 n1<m1+2", says: "4 by id",
	}, {
		name:   "a name that fits two runs links nothing",
		apps:   app("a", "a", "", 1, 9) + app("b", "b", "", 21, 29),
		export: "\nETL,1,a,@0,@10,success\nETL,1,b,@20,@30,success\nETL,2,b,@15,@40,success",
		says:   "Left out 1 application that could be of several",
	}, {
		name:   "a session that two tasks share is of neither",
		apps:   app("a", "", "", 1, 9) + app("s", "", "", 21, 49),
		export: ",application_id\nETL,1,a,@0,@10,success,a\nETL,1,b,@20,@30,success,s\nETL,1,c,@40,@50,success,s",
		says:   "Left out 1 application that could be of several",
	}, {
		name:   "a query that mentions a task is not that task",
		apps:   app("a", "a", "", 1, 9) + app("q", "select * from orders", "", 21, 25) + app("o", "orders.py", "", 22, 29),
		export: "\nETL,1,a,@0,@10,success\nETL,1,orders,@20,@30,success",
		want:   "o<a+13",
	}, {
		name: "the operator's own name needs a try to itself",
		apps: app("a", "arrow-spark", "", 1, 9) + app("b", "arrow-spark", "", 21, 29) + app("c", "arrow-spark", "", 41, 49) + app("other", "arrow-spark", "", 42, 45),
		export: ",operator\nETL,1,a,@0,@10,success,SparkSubmitOperator\nETL,1,b,@20,@30,success,SparkSubmitOperator" +
			"\nETL,1,py,@20,@30,success,PythonOperator\nETL,1,c,@40,@50,success,SparkSubmitOperator",
		want: "b<a+12", says: "Left out 2 applications",
	}, {
		name:   "an application that outlives its task is not waited for",
		apps:   app("a", "a", "", 1, 9) + app("s", "stream", "", 11, 900) + app("c", "c", "", 21, 29),
		export: "\nETL,1,a,@0,@10,success\nETL,1,stream,@10,@15,success\nETL,1,c,@20,@30,success",
		want:   "s<a+2 c<a+12",
	}, {
		name:   "a trace without recorded ends takes the task's",
		apps:   "a,a,,@1,,,1000\nb,b,,@21,,,1000\n",
		export: "\nETL,1,a,@0,@10,success\nETL,1,b,@20,@30,success",
		want:   "b<a+11",
	}, {
		name:   "Hive's name finds the earlier try through the last",
		apps:   app("a", fmt.Sprintf(hive, "g.a"), "", 1, 9) + app("b1", fmt.Sprintf(hive, "b"), "", 11, 19, "FAILED") + app("b2", fmt.Sprintf(hive, "b"), "", 51, 59),
		export: "\nETL,1,g.a,@0,@10,success\nETL,1,b,@50,@60,success",
		want:   "b1<a+2 b2<a+42",
	}, {
		name: "Hive's names link without an export",
		apps: app("a1", fmt.Sprintf(hive, "a"), "", 1, 9) + app("a2", fmt.Sprintf(hive, "a"), "", 10, 15) + app("b", fmt.Sprintf(hive, "b"), "", 21, 29),
		want: "a2<a1+1 b<a2+6",
	}, {
		name: "tags link without an export, within each run",
		apps: app("a1", "", tags("a", "1"), 1, 9) + app("a2", "", tags("a", "2"), 10, 15) + app("b1", "", tags("b", "1"), 21, 29) +
			app("b2", "", "airflow.ctx.dag_id:ETL, airflow_task_id=b,run:2", 31, 39) + app("c", "", "dag_id=etl,task_id=c", 51, 59),
		want: "b1<a1+12 b2<a2+16", says: "Left out 1 application with a task but no run",
	}, {
		name: "applications of one tagged task that overlap are not chained",
		apps: app("m0", "", tags("m", "1"), 1, 9) + app("m1", "", tags("m", "1"), 2, 20) + app("m2", "", tags("m", "1"), 11, 25) + app("z", "", tags("z", "1"), 31, 39),
		want: "z<m0,m1,m2+6",
	}} {
		t.Run(c.name, func(t *testing.T) {
			if c.export != "" {
				c.export = taskColumns + c.export
			}
			result := mustImport(t, write(t, appColumns+c.apps), c.export)
			if got := links(result); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			var summary strings.Builder
			if err := result.WriteSummary(&summary); err != nil || !strings.Contains(summary.String(), c.says) {
				t.Errorf("the summary lacks %q: %v\n%s", c.says, err, &summary)
			}
		})
	}
}

func TestAnExportMendsWhatTagsAloneHadLinked(t *testing.T) {
	first := mustImport(t, write(t, appColumns+app("a", "", tags("a", "1"), 1, 9)+app("b", "", tags("b", "1"), 11, 19)+app("c", "", tags("c", "1"), 21, 29)), "")
	trace := filepath.Join(t.TempDir(), "trace.parquet")
	if err := first.Workload.WriteFile(trace); err != nil {
		t.Fatal(err)
	}
	again := mustImport(t, trace, taskColumns+",upstream\nETL,1,a,@0,@10,success,\nETL,1,b,@10,@20,success,\nETL,1,c,@20,@30,success,a")
	if links(first) != "b<a+2 c<b+2" || links(again) != "c<a+12" {
		t.Errorf("got %q and then %q", links(first), links(again))
	}
}

func TestAnExportThatCannotBeUsedSaysWhy(t *testing.T) {
	trace := write(t, appColumns+app("a", "a", "", 1, 9)+app("b", "b", "", 21, 29))
	for export, want := range map[string]string{
		taskColumns + "\nETL,1,a,@7200,@7210,success":                           "seem to be 2h ahead of the applications'",
		taskColumns + ",app_id\nETL,1,x,@-19800,@-19790,success,a":              "seem to be 5h30m behind",
		taskColumns + "\nETL,1,a,@900000,@900010,success":                       "export the same days",
		taskColumns + "\nETL,1,a,@12,@15,success":                               "submitted while it did not run",
		taskColumns + "\nETL,1,x,@0,@10,success":                                "add a column application_id",
		taskColumns + "\nETL,1,a,@0,@10,success\nETL,2,a,@0,@10,success":        "could each be of several",
		taskColumns + "\nETL,1,a,@0,@10,failed":                                 "no row has the state success",
		taskColumns + "\nETL,1,a,03/04/2025 00:00,@10,success":                  `line 2: start_date is "03/04/2025 00:00"`,
		taskColumns + "\nETL,1,a,1741046400,1741046410,success":                 "epoch milliseconds",
		taskColumns + "\nETL,1,a,@10,@0,success":                                "before start_date",
		taskColumns + "\nETL,,a,@0,@10,success":                                 "names no run",
		"dag_id,task_id,start_date,end_date,state\nETL,a,@0,@10,success":        "add run_id",
		"dag_id,run_id,start_date,end_date,state\nETL,a_dag_run,@0,@10,success": "no column task_id",
	} {
		if _, err := importFile(t, trace, export); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", export, err, want)
		}
	}
}

func TestExportsOfEachKindGiveTheSame(t *testing.T) {
	trace := write(t, appColumns+app("a", "a", "", 1, 9)+app("b", "b", "", 21, 29))
	for kind, export := range map[string]string{
		"psql in a zone": taskColumns + "\nETL,1,a,2025-03-04 05:30:00.123456+05:30,2025-03-04 05:30:10+05:30,success\nETL,1,b,2025-03-03 19:00:20-05,@30+00,success",
		"mysql --batch":  "dag_id\ttask_id\texecution_date\tstart_date\tend_date\tstate\nETL\ta\t@0\t@0\t@10\tsuccess\nETL\tb\t@0\t@20\t@30\tsuccess\nETL\tc\t@0\tNULL\tNULL\tNULL",
		"REST":           "dag_id,dag_run_id,logical_date,task_id,start_date,end_date,state\nETL,1,,a,2025-03-04T00:00:00Z,@10,success\nETL,1,,b,2025-03-04T00:00:20+00:00,@30,success",
		"a spreadsheet":  "\ufeffDag Id;Run Id;Task Id;Start Date;End Date;State\r\nETL;1;b;@20;@30;SUCCESS\r\nETL;1;a;@0;@10;Success\r\n",
	} {
		if got := links(mustImport(t, trace, export)); got != "b<a+12" {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}

func TestRandomRunsLinkOnlyToEarlierSuccesses(t *testing.T) {
	random, linked := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		apps, export := appColumns, taskColumns+",map_index,app_id,"+[]string{"upstream", "note"}[random.IntN(2)]+"\nETL,0,t,@0,@0,success,-1,,"
		for i := range 12 {
			id, start, length, outcome := fmt.Sprint("a", i), random.IntN(12), random.IntN(3), random.IntN(5)/4
			apps += app(id, "", "", start, start+length, []string{"FINISHED", "FAILED"}[outcome])
			export += fmt.Sprintf("\nETL,%d,t%d,@%d,@%d,%s,%d,%s,t%d", random.IntN(2), random.IntN(4), start, start+length,
				[]string{"success", "failed"}[outcome], random.IntN(2), id, random.IntN(4))
		}
		succeeded := map[string]bool{}
		for _, app := range mustImport(t, write(t, apps), export).Workload.Apps {
			for _, id := range app.AfterApps {
				linked++
				if !succeeded[id] {
					t.Fatalf("%s follows %s in\n%s", app.ID, id, export)
				}
			}
			succeeded[app.ID] = app.Recorded.State == "FINISHED"
		}
	}
	if linked < 200 {
		t.Errorf("only %d links were tried", linked)
	}
}

// Bytes allocated stand in for time, which a shared machine does not measure well.
func TestTenTimesTheRowsCostAboutTenTimesAsMuch(t *testing.T) {
	for shape, place := range map[string]func(i, n int) (run, task, index, startS int){
		"many runs":        func(i, _ int) (int, int, int, int) { return i / 10, i % 10, -1, 20 * i },
		"a long chain":     func(i, _ int) (int, int, int, int) { return 0, i, -1, 20 * i },
		"two mapped steps": func(i, n int) (int, int, int, int) { return 0, 2 * i / n, i % (n / 2), 20 * (2 * i / n) },
	} {
		cost := func(n int) uint64 {
			var apps, export strings.Builder
			for i := range n {
				run, task, index, startS := place(i, n)
				apps.WriteString(app(fmt.Sprint("a", i), fmt.Sprint("step", task), "", startS+1, startS+9))
				fmt.Fprintf(&export, "\nETL,%d,step%d,@%d,@%d,success,%d", run, task, startS, startS+10, index)
			}
			trace := write(t, appColumns+apps.String())
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			all := mustImport(t, trace, taskColumns+",map_index"+export.String()).Workload.Apps
			runtime.ReadMemStats(&after)
			if all[n-1].AfterApps == nil {
				t.Errorf("%s: the last of %d follows nothing", shape, n)
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := cost(500), cost(5000); many > 15*few {
			t.Errorf("%s: %d bytes became %d", shape, few, many)
		}
	}
}
