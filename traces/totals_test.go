package traces_test

import (
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/traces"
)

// These are rows as release 1.0.0 wrote them. The Spark application ran for 100 s, and the others for 65 s.
const firstReleaseRows = `app_id,submit_ms,app_type,recorded_start_ms,recorded_finish_ms,recorded_state,estimated,delay_ms,count,duration_ms,format_version
spread,0,spark,1000,101000,FINISHED,true,,7,86500,1
spread,0,spark,1000,101000,FINISHED,true,,1,4000,1
no-launch-time,0,mapreduce,,65000,FINISHED,true,,3,60000,1
mostly-am,0,generic,0,65000,FINISHED,true,50000,1,10000,1
no-totals,0,generic,0,65000,FINISHED,true,,1,60000,1
measured,0,generic,0,65000,FINISHED,false,,3,60000,1
killed,0,generic,0,65000,KILLED,true,,3,59999,1
two-kinds,0,generic,0,65000,KILLED,true,,3,60000,1
two-kinds,0,generic,0,65000,KILLED,true,,2,1000,1
modelled,0,mapreduce,,,,true,,3,60000,1
`

func withTotalsOnly(w *traces.Workload) string {
	var ids []string
	for i := range w.Apps {
		if w.Apps[i].HasTotalsOnly() {
			ids = append(ids, w.Apps[i].ID)
		}
	}
	return strings.Join(ids, " ")
}

func TestTotalsThatTheFirstReleaseSpreadAreRecognised(t *testing.T) {
	if got := withTotalsOnly(readText(t, firstReleaseRows)); got != "spread no-launch-time mostly-am" {
		t.Errorf("these have totals only: %s", got)
	}
}

func TestATraceRemembersWhatItSaysOfTotals(t *testing.T) {
	const header = "app_id,submit_ms,recorded_finish_ms,estimated,totals_only,count,duration_ms\n"
	for rows, want := range map[string]string{
		"stated,0,,,true,3,1000\nother,0,,true,,3,1000\n": "stated",
		"denied,0,65000,true,false,3,60000\n":             "",
	} {
		for _, name := range []string{"trace.csv", "trace.parquet"} {
			path := filepath.Join(t.TempDir(), name)
			if err := readText(t, header+rows).WriteFile(path); err != nil {
				t.Fatal(err)
			}
			w, _, err := traces.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if got := withTotalsOnly(w); got != want || !w.Apps[0].Recorded.Estimated {
				t.Errorf("%s of %q: %q have totals only, and the first has %+v", name, rows, got, w.Apps[0].Recorded)
			}
		}
	}
}

// A stored result runs again only if its trace has the digest that it had then.
func TestTotalsOnlyIsNoPartOfTheDigest(t *testing.T) {
	const header = "app_id,submit_ms,estimated,totals_only,count,duration_ms\n"
	with, without := readText(t, header+"a,0,true,true,3,1000\n"), readText(t, header+"a,0,true,,3,1000\n")
	if with.Digest() != without.Digest() {
		t.Error("the digests differ")
	}
}
