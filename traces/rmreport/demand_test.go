package rmreport

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yarnsim/traces"
	"yarnsim/traces/importer"
)

const submitted = 1_700_000_000_000

// A stretch is what a test's application holds and asks for besides its AM of 1 GiB, in containers of 4 GiB.
type stretch struct{ seconds, holds, asks int64 }

// polled returns the reports of an application at some interval, and the one after its end.
func polled(everySeconds int64, life ...stretch) (reports []*Report) {
	now := Report{ID: "application_1_0001", Type: "SPARK", State: "RUNNING", StartedMs: submitted, LaunchMs: new(int64(submitted))}
	for _, s := range life {
		for range s.seconds {
			now.AllocatedMB, now.AllocatedVCores, now.RunningContainers = 1024+4096*s.holds, 1+2*s.holds, 1+s.holds
			now.Requests = []Request{{"*", s.asks, Size{4096, 2}}, {"/rack", s.asks, Size{4096, 2}}}
			now.ElapsedMs += 1000
			now.MemorySeconds += now.AllocatedMB
			if now.ElapsedMs%(1000*everySeconds) == 0 {
				reports = append(reports, new(now))
			}
		}
	}
	now.State, now.FinishedMs, now.AllocatedMB, now.RunningContainers, now.Requests = "FINISHED", submitted+now.ElapsedMs, -1, -1, nil
	return append(reports, &now)
}

func combined(reports []*Report) importer.Part {
	var parts []importer.Part
	for _, report := range reports {
		parts = append(parts, importer.Part{Detail: report})
	}
	return Combine(parts)
}

// seconds returns how long each stage takes at its full width, by that width. Pauses have the width 0.
func seconds(part importer.Part) map[int32]float64 {
	byWidth := map[int32]float64{}
	for _, row := range part.Tasks {
		byWidth[row.Count] += float64(row.DurationMs) / 1000
		byWidth[0] += float64(row.DelayMs) / 1000
	}
	return byWidth
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1+want/20 }

func TestAPeakAndAPauseAreKept(t *testing.T) {
	part := combined(polled(30, stretch{10, 0, 0}, stretch{125, 100, 0}, stretch{600, 0, 0}, stretch{200, 10, 0}))
	got := seconds(part)
	if part.Type != traces.Malleable || part.Recorded.TotalsOnly || part.Work.Trust != importer.Inferred || !near(got[100], 125) || !near(got[10], 200) || !near(got[0], 600) {
		t.Errorf("it is %s with %v; want 100 containers for 125 s, none for 600 s and 10 for 200 s", part.Type, got)
	}
	if row := part.Tasks[0]; part.AMMemoryMB != 1024 || row.MemoryMB != 4096 || row.VCores != 2 {
		t.Errorf("its AM has %d MB, and its containers %d MB and %d vcores", part.AMMemoryMB, row.MemoryMB, row.VCores)
	}
}

func TestTheOldClustersStarvationIsTakenOut(t *testing.T) {
	got := seconds(combined(polled(30, stretch{10, 0, 0}, stretch{600, 0, 40}, stretch{1190, 10, 30})))
	if !near(got[40], 290) || got[0] > 20 {
		t.Errorf("it takes %v; want the work of 10 containers for 1,190 s to be done by the 40 that it wanted, and no pause", got)
	}
}

func TestReportsThatAreFarApartGiveOnlyTotals(t *testing.T) {
	life := []stretch{{3600, 100, 0}, {7300, 1, 0}}
	if part := combined(polled(3600, life...)); part.Type != traces.Spark || !part.Recorded.TotalsOnly {
		t.Errorf("hourly reports give a %s application", part.Type)
	}
	if part := combined(polled(60, life...)); part.Type != traces.Malleable || len(part.Tasks) > 4 {
		t.Errorf("a report each minute gives a %s application of %d rows", part.Type, len(part.Tasks))
	}
}

func TestAnAMOfAnotherSizeIsToldFromTheRest(t *testing.T) {
	reports := polled(30, stretch{100, 3, 0}, stretch{100, 7, 0})
	for _, r := range reports[:len(reports)-1] {
		r.AllocatedMB += 4096
	}
	if part := combined(reports); part.AMMemoryMB != 5120 || part.Tasks[0].MemoryMB != 4096 {
		t.Errorf("its AM has %d MB and its containers %d; want 5120 and 4096", part.AMMemoryMB, part.Tasks[0].MemoryMB)
	}
}

func TestContainersOfTwoSizesAreNotTakenForAHugeAM(t *testing.T) {
	// It has 86 maps of 1 GiB and 10 reduces of 4 GiB, and asks for more maps.
	r := Report{Type: "MAPREDUCE", AllocatedMB: 128 * 1024, AllocatedVCores: 97, RunningContainers: 97, Requests: []Request{{"*", 500, Size{1024, 1}}}}
	for _, requests := range [][]Request{r.Requests, nil} {
		r.Requests = requests
		now := []Sample{r.Sample()}
		if master := r.MasterSize(now); master.Memory != 2048 || TaskSize(now, master).Memory != 1024 {
			t.Errorf("its AM has %v, and a task %v", master, TaskSize(now, master))
		}
	}
}

func TestAMeanOfTwoSizesIsNotTakenForASize(t *testing.T) {
	// It has two maps of 3 GiB and two reduces of 2 GiB.
	r := Report{Type: "MAPREDUCE", AllocatedMB: 12 * 1024, AllocatedVCores: 5, RunningContainers: 5}
	for _, askedMB := range []int32{3072, 2560} {
		r.Requests = []Request{{"*", 4, Size{askedMB, 1}}}
		if got := TaskSize([]Sample{r.Sample()}, Size{2048, 1}); got.Memory != askedMB {
			t.Errorf("asking for %d MB, a task has %d", askedMB, got.Memory)
		}
	}
}

func TestThePhasesKeepTheWorkInAnyOrderOfTheReports(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		life := []stretch{{10, 0, 0}, {70, 5, 0}}
		work := 70.0 * 5
		for range rapid.IntRange(1, 8).Draw(t, "stretches") {
			s := stretch{rapid.Int64Range(1, 400).Draw(t, "seconds"), rapid.Int64Range(0, 50).Draw(t, "holds"), rapid.Int64Range(0, 1).Draw(t, "asks") * 20}
			life, work = append(life, s), work+float64(s.seconds*s.holds)
		}
		reports := polled(30, life...)
		shuffled := rapid.Permutation(slices.Concat(reports, reports[:1])).Draw(t, "order")
		for _, part := range []importer.Part{combined(reports), combined(shuffled)} {
			var got float64
			for width, seconds := range seconds(part) {
				got += float64(width) * seconds
			}
			if part.Type != traces.Malleable || !near(got, work) {
				t.Fatalf("a %s application has %.0f container-seconds, want %.0f", part.Type, got, work)
			}
		}
	})
}
