package importer_test

import (
	"fmt"
	"slices"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/importtest"
)

func recorded(id, name, tags string, submitS, finishS int64) importer.Part {
	p := part(id, 1000*submitS)
	p.Name, p.Tags, p.Recorded = name, tags, &traces.Recorded{FinishMs: new(1000 * finishS), State: "FINISHED"}
	p.Tasks[0].DurationMs = 1000 * (finishS - submitS)
	return p
}

func oozieRun() []importer.Part {
	const tag = "oozie-0123456789abcdef0123456789abcdef"
	return []importer.Part{
		recorded("hive", "oozie:launcher:T=hive:W=w:A=load:ID=7-W", tag, 0, 100),
		recorded("q1", "select 1", tag, 10, 40),
		recorded("q2", "select 2", "x,"+tag, 45, 95),
		// This launcher ends as soon as it has submitted its child.
		recorded("mr", "oozie:launcher:T=map-reduce:W=w:A=sum:ID=7-W", "", 103, 115),
		recorded("sum", "oozie:action:T=map-reduce:W=w:A=sum:ID=7-W", "", 110, 200),
		recorded("other", "oozie:launcher:T=java:W=w:A=end:ID=8-W", "", 201, 210),
		recorded("end", "oozie:launcher:T=java:W=w:A=end:ID=7-W", "", 202, 210),
	}
}

func checkLinks(t *testing.T, parts []importer.Part, want ...string) {
	t.Helper()
	var got []string
	for _, app := range importtest.MustTexts(t, partsFormat, "parts", file(parts...)).Workload.Apps {
		got = append(got, fmt.Sprintf("%s: parent %q, after %v +%ds, works %ds", app.ID, app.ParentApp, app.AfterApps, app.ThinkMs/1000, app.Tasks[0].DurationMs/1000))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestOozieNamesAndTagsMakeAWorkflow(t *testing.T) {
	checkLinks(t, oozieRun(),
		`hive: parent "", after [] +0s, works 15s`,
		`q1: parent "hive", after [] +0s, works 30s`,
		`q2: parent "hive", after [q1] +5s, works 50s`,
		`mr: parent "", after [hive] +3s, works 12s`,
		`sum: parent "", after [hive] +10s, works 90s`,
		`other: parent "", after [] +0s, works 9s`,
		`end: parent "", after [mr sum] +2s, works 8s`)
}

func TestALauncherThatIsShortenedKeepsNoMoreCPUTimeThanFits(t *testing.T) {
	for cpuMs, want := range map[int64]string{8000: "8000", 40_000: "15000"} {
		parts := oozieRun()
		parts[0].Tasks[0].CPUMs = &cpuMs
		launcher := importtest.MustTexts(t, partsFormat, "parts", file(parts...)).Workload.Apps[0]
		importtest.CheckUsage(t, launcher, "main 15000ms cpu="+want+" shuffle=0 peak=0")
	}
}

func TestAHiveQueryFollowsOnlyItsOwnSuccessfulJobs(t *testing.T) {
	const tag = "hive_20240101120000_0a1b2c3d-0000-4000-8000-0123456789ab"
	failed := recorded("failed", "", tag, 1, 5)
	failed.Recorded.State = "KILLED"
	checkLinks(t, []importer.Part{recorded("a", "", tag, 0, 10), failed, recorded("b", "", "nightly", 11, 12), recorded("c", "", tag, 14, 20)},
		`a: parent "", after [] +0s, works 10s`,
		`failed: parent "", after [] +0s, works 4s`,
		`b: parent "", after [] +0s, works 1s`,
		`c: parent "", after [a] +4s, works 6s`)
}

func TestAShortenedLauncherKeepsTheCPUTimeThatFits(t *testing.T) {
	for recordedMs, want := range map[int64]int64{4000: 4000, 60_000: 15_000, 200_000: 30_000} {
		parts := oozieRun()
		parts[0].Tasks[0].CPUMs = new(recordedMs)
		launcher := importtest.MustTexts(t, partsFormat, "parts", file(parts...)).Workload.Apps[0]
		if got := *launcher.Tasks[0].CPUMs; got != want {
			t.Errorf("of %d ms, %d are left; want %d", recordedMs, got, want)
		}
	}
}
