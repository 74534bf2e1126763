package traces_test

import (
	"bytes"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"yarnsim/traces"
)

const planned = `app_id,submit_ms,app_type,stage,after,edges,caches,uncaches,pool,barrier,count,duration_ms
a,0,,load,,,true,,,,2,1
a,,,none,,,,,,,0,1
a,,,fit,load none,,,,,,0,1
a,,,fit,,load=cache none=order,,,night shift,,1,1
a,,Spark,fit,,,false,load none,night shift,true,1,2
`

func TestAStagesPlanIsGatheredInItsFirstRowAndStored(t *testing.T) {
	w := readText(t, planned)
	want := []*traces.StagePlan{
		{Caches: true},
		{Edges: []traces.Edge{{Stage: "load", Kind: traces.Cache}}, Uncaches: []string{"load"}, Pool: "night shift", Barrier: true},
		nil,
	}
	for i, row := range w.Apps[0].Tasks {
		if !reflect.DeepEqual(row.Plan, want[i]) {
			t.Errorf("row %d has the plan %+v, want %+v", i, row.Plan, want[i])
		}
	}
	wantStoredWhole(t, w)
	if other := readText(t, strings.ReplaceAll(planned, "load=cache", "load=order")); other.Digest() == w.Digest() {
		t.Error("the digest does not depend on the edges")
	}
}

// wantStoredWhole writes a workload in both formats, and wants the same one back.
func wantStoredWhole(t *testing.T, w *traces.Workload) {
	t.Helper()
	for _, name := range []string{"t.csv", "t.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		if err := w.WriteFile(path); err != nil {
			t.Fatal(err)
		}
		got, warnings, err := traces.ReadFile(path)
		if err != nil || len(warnings) > 0 || !reflect.DeepEqual(got, w) {
			t.Errorf("%s: %v %v\n got %+v\nwant %+v", name, err, warnings, got, w)
		}
	}
}

func TestOnlyATraceWithAPlanHasVersion2(t *testing.T) {
	for text, want := range map[string]string{
		planned: ",2\n",
		"app_id,submit_ms,app_type,barrier,duration_ms\na,0,spark,false,5\n": ",1\n",
	} {
		var written strings.Builder
		if err := readText(t, text).WriteCSV(&written); err != nil || !strings.HasSuffix(written.String(), want) {
			t.Errorf("%v: got %s, want rows that end in %s", err, &written, want)
		}
	}
}

func TestEdgesMayBeAListInParquet(t *testing.T) {
	type row struct {
		ID       string   `parquet:"app_id"`
		Submit   int64    `parquet:"submit_ms"`
		Type     string   `parquet:"app_type"`
		Stage    string   `parquet:"stage"`
		After    []string `parquet:"after,list"`
		Edges    []string `parquet:"edges,list"`
		Duration int64    `parquet:"duration_ms"`
	}
	var file bytes.Buffer
	err := parquet.Write(&file, []row{
		{"a", 0, "tez", "x=1", nil, nil, 1},
		{"a", 0, "tez", "y", nil, nil, 1},
		{"a", 0, "tez", "z", []string{"x=1", "y"}, []string{"y=one-to-one", "x=1=broadcast"}, 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	app := &readText(t, file.String()).Apps[0]
	if got := app.EdgeKinds(&app.Tasks[2]); !slices.Equal(got, []traces.EdgeKind{traces.Broadcast, traces.OneToOne}) {
		t.Errorf("got %v", got)
	}
}

func TestTheDefaultKindOfAnEdge(t *testing.T) {
	for _, c := range []struct {
		appType, parent string
		want            traces.EdgeKind
	}{
		{traces.Spark, "scan", traces.Shuffle},
		{traces.Spark, "result-1", traces.Order},
		{traces.Spark, "driver", traces.Order},
		{traces.Tez, "q2/result", traces.Shuffle},
		{traces.Tez, "q1/scan", traces.Order},
	} {
		app := traces.App{Type: c.appType}
		if got := app.EdgeKind(&traces.Tasks{Stage: "q2/join"}, c.parent); got != c.want {
			t.Errorf("%s after %s: got %s, want %s", c.appType, c.parent, got, c.want)
		}
	}
}

func TestAWrongPlanIsRefused(t *testing.T) {
	const header = "app_id,submit_ms,duration_ms,format_version,app_type,stage,after,edges,uncaches,pool,barrier\na,0,1,2,,x,,,,,\na,0,1,2,"
	checkRefusals(t, header, map[string]string{
		"spark,y,x,x=shufle,,,":                        `line 3: application "a": stage "y": edges has "x=shufle", but the kinds of a spark application are [shuffle cache order]`,
		"spark,y,x,x=broadcast,,,":                     "the kinds of a spark application",
		"tez,y,x,x=cache,,,":                           "the kinds of a tez application",
		"spark,y,,x=order,,,":                          `edges names "x", which is not in its after`,
		"spark,y,x,x=order x=cache,,,":                 `edges names "x" twice`,
		"spark,y,x,x,,,":                               `edges has "x", which is not STAGE=KIND`,
		"spark,y,x,,z,,":                               `uncaches names "z"`,
		"spark,y,x,,,,maybe":                           `barrier is "maybe"`,
		"tez,y,x,,,p,":                                 "pool is only for spark, not for tez",
		",y,x,x=order,,,":                              "edges is only for spark and tez, not for generic",
		",y,x,,,,false":                                "",
		"spark,y,x,,,p,\na,0,1,2,,y,,,,q,":             `line 4: application "a": the rows of stage "y" differ in pool`,
		"spark,y,x,x=order,,,\na,0,1,2,,y,,x=cache,,,": "differ in edges",
	})
	checkRefusals(t, "app_id,submit_ms,duration_ms,pool\n", map[string]string{"a,0,1,etl": "did you mean queue?"})
}

func TestAUsersOwnColumnWithTheNameOfAPlansIsIgnored(t *testing.T) {
	for _, text := range []string{
		"queue,pool\na,0,1,q,blue",
		"app_type,queue,pool\na,0,1,spark,q,blue\nb,0,1,mapreduce,q,red",
		"app_type,edges\na,0,1,spark,1000000",
		"app_type,barrier\na,0,1,spark,sound",
		"app_type,format_version,caches\na,0,1,spark,1,true",
	} {
		w, warnings, err := traces.Read("t.csv", strings.NewReader("app_id,submit_ms,duration_ms,"+text))
		if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "is ignored") || w.Apps[0].Tasks[0].Plan != nil {
			t.Errorf("%q: %v %q", text, err, warnings)
		}
	}
}

func TestASlipInAColumnThatIsPlainlyAPlansIsRefused(t *testing.T) {
	const header = "app_id,submit_ms,duration_ms,app_type,stage,after,edges,caches\na,0,1,,load,,,\na,0,1,"
	checkRefusals(t, header, map[string]string{
		"spark,y,load,load:cache,":                  `line 3: application "a": edges has "load:cache", which is not STAGE=KIND`,
		"spark,y,load,load,":                        "not STAGE=KIND",
		"spark,y,load,cache,":                       "not STAGE=KIND",
		"spark,y,load,load->cached,":                "not STAGE=KIND",
		"spark,y,load,load=cache,\na,0,1,,z,y,?,":   `edges has "?"`,
		",y,load,load=cache,":                       "edges is only for spark and tez",
		"spark,y,load,,ture":                        "neither true nor false",
		"spark,y,load,,true\na,0,1,,z,y,,sometimes": "neither true nor false",
		"spark,y,load,sharp and round,":             "",
	})
	for name, meant := range map[string]string{"edge": "edges", "egdes": "edges", "uncache": "uncaches", "cache": "caches", "barriers": "barrier",
		"conf.yarnsim.spark.pool.bi.wieght": "conf.yarnsim.spark.pool.bi.weight"} {
		checkRefusals(t, "app_id,submit_ms,duration_ms,", map[string]string{name + "\na,0,1,x": "did you mean " + meant + "?"})
	}
	checkRefusals(t, "app_id,submit_ms,duration_ms,", map[string]string{"carrier,cached,tool\na,0,1,x,y,z": ""})
}

func TestSpacesAroundTheEqualsSignOfAnEdgeDoNoHarm(t *testing.T) {
	const rows = "app_id,submit_ms,duration_ms,app_type,stage,after,edges\na,0,1,spark,x,,\na,0,1,,y,,\na,0,1,,z,x y,"
	want := []traces.Edge{{Stage: "x", Kind: traces.Cache}, {Stage: "y", Kind: traces.Order}}
	for _, cell := range []string{"x = cache y = order", "x= cache y =order"} {
		w, warnings, err := traces.Read("t.csv", strings.NewReader(rows+cell))
		if err != nil || len(warnings) > 0 || !reflect.DeepEqual(w.Apps[0].Tasks[2].Plan.Edges, want) {
			t.Errorf("%q: %v %q", cell, err, warnings)
		}
	}
}
