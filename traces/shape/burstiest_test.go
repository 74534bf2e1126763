package shape_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/shape"
)

const totalsHeader = "app_id,submit_ms,app_type,queue,user,recorded_start_ms,recorded_finish_ms,recorded_state,totals_only,count,duration_ms\n"

func rowsOf(app *traces.App) string {
	var rows []string
	for _, row := range app.Tasks {
		rows = append(rows, fmt.Sprintf("%s: %d of %d after %d", row.Stage, row.Count, row.DurationMs, row.DelayMs))
	}
	return strings.Join(rows, ", ")
}

func TestTotalsBecomeAPeakAndAPause(t *testing.T) {
	for _, c := range []struct{ rule, appType, marked, durationMs, want string }{
		{"four times as wide", "generic", "true", "400000", "result: 40 of 100000 after 0, end: 1 of 0 after 300000"},
		{"a driver needs no executor", "spark", "true", "400000", "result: 40 of 100000 after 0, driver: 1 of 0 after 300000"},
		{"MapReduce pauses first", "mapreduce", "true", "400000", "map: 40 of 100000 after 300000"},
		{"no task gets shorter than 15 s", "tez", "true", "40000", "result: 20 of 20000 after 0, end: 1 of 0 after 20000"},
		{"a brief one stays", "tez", "true", "29000", "main: 10 of 29000 after 0"},
		{"a service stays flat", "service", "true", "400000", "main: 10 of 400000 after 0"},
		{"known tasks stay", "generic", "false", "400000", "main: 10 of 400000 after 0"},
	} {
		w := workloadOf(t, totalsHeader+fmt.Sprintf("a,0,%s,q,u,0,,,%s,10,%s\n", c.appType, c.marked, c.durationMs))
		if got := rowsOf(&shape.Burstiest(w).Apps[0]); got != c.want {
			t.Errorf("%s: got %s", c.rule, got)
		}
	}
}

func TestNoPauseIsAssumedWhileTheQueueWasFull(t *testing.T) {
	w := workloadOf(t, totalsHeader+`starved,0,generic,full,a,0,,,true,10,400000
elsewhere,0,generic,other,b,0,,,true,10,400000
prompt,1000,generic,other,c,6000,,,true,1,1000
waits,100000,generic,full,d,250000,,,true,1,1000
waits-too,200000,generic,full,e,300000,,,true,1,1000
`)
	apps := shape.Burstiest(w).Apps
	if starved, elsewhere := apps[0].Tasks[1].DelayMs, apps[1].Tasks[1].DelayMs; starved != 150_000 || elsewhere != 300_000 {
		t.Errorf("the pauses are %d ms in a queue that was full for half of the run, and %d ms in the other", starved, elsewhere)
	}
}

func TestBackToBackTotalsWaitForEachOther(t *testing.T) {
	w := workloadOf(t, totalsHeader+`first,0,generic,q,ann,0,60000,FINISHED,true,1,55000
second,70000,generic,q,ann,70000,130000,FINISHED,true,1,55000
measured,140000,generic,q,ann,140000,200000,FINISHED,false,1,55000
`)
	apps := shape.Burstiest(w).Apps
	if !slices.Equal(apps[1].AfterApps, []string{"first"}) || apps[1].ThinkMs != 10_000 || apps[2].AfterApps != nil {
		t.Errorf("second follows %v by %d ms, and measured follows %v", apps[1].AfterApps, apps[1].ThinkMs, apps[2].AfterApps)
	}
}

func TestBurstiestLeavesItsInputAndIsItsOwnBurstiest(t *testing.T) {
	const rows = totalsHeader + "a,0,spark,q,u,0,400000,FINISHED,true,10,400000\nb,400000,mapreduce,q,u,420000,,,true,10,400000\n"
	w := workloadOf(t, rows)
	bursty := shape.Burstiest(w)
	if !reflect.DeepEqual(w, workloadOf(t, rows)) {
		t.Error("the workload that was given has changed")
	}
	if bursty.HasTotalsOnly() || !reflect.DeepEqual(bursty, shape.Burstiest(bursty)) {
		t.Error("its peaks would be raised again")
	}
}

func TestCopiesOfTotalsHaveTotalsOnly(t *testing.T) {
	w := workloadOf(t, totalsHeader+"a,0,generic,q,u,0,60000,FINISHED,true,10,55000\nb,90000,generic,q,u,90000,150000,KILLED,true,10,55000\n")
	scaled := must(t)(shape.Load(w, 2.5, 1))
	if len(scaled.Apps) < 5 || slices.ContainsFunc(scaled.Apps, func(app traces.App) bool { return !app.HasTotalsOnly() }) {
		t.Errorf("got %+v", scaled.Apps)
	}
}
