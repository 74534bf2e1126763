package results

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

const gibHour = int64(1024 * sim.Hour)

// billable costs 100 for an hour of 100 GiB. Its containers cost 40, and root.p.spare is guaranteed a tenth that nobody uses.
func billable() *Result {
	r := &Result{
		Summary: Summary{End: sim.Hour, KeepsSpans: true, Cluster: Cluster{Cost: 100}},
		Sizes:   []Size{{Paid: gib(100)}},
		Apps: []App{
			{ID: "1", User: "hive", Queue: "root.a", Tags: "nightly, UserID=Ana", VCoreMs: int64(4 * sim.Hour), Use: Use{CPU: &CPUUse{CPUMs: int64(2 * sim.Hour)}},
				Holdings: []model.Holding{{To: sim.Hour / 2, IdleMB: 4096}}},
			{ID: "2", User: "hive", Queue: "root.a", Tags: "userids=x"},
			{ID: "3", User: "ana", Queue: "root.p.b", WarmUp: true},
		},
		Charges: []Charge{
			{App: "1", Queue: "root.a", MemoryMBMs: 10 * gibHour, VCoreMs: int64(2 * sim.Hour), Measured: MemoryUse{8 * gibHour, 3 * gibHour}, Cost: 10},
			{App: "2", Queue: "root.a", MemoryMBMs: 10 * gibHour, LostMBMs: gibHour, Cost: 20},
			{App: "3", Queue: "root.p.b", MemoryMBMs: 10 * gibHour, Cost: 10},
		},
	}
	// The children of root.p promise more than it has, as queues that are made on demand may.
	for _, q := range []QueueSummary{{Queue: "root", GuaranteeMB: 100}, {Queue: "root.a", GuaranteeMB: 50}, {Queue: "root.p", GuaranteeMB: 50},
		{Queue: "root.p.b", GuaranteeMB: 80}, {Queue: "root.p.spare", GuaranteeMB: 20}} {
		q.NoTimeline = true
		r.Summary.Queues = append(r.Summary.Queues, q)
	}
	return r
}

func billOf(t *testing.T, r *Result, billing Billing) *Bill {
	t.Helper()
	bill, err := r.Bill(billing)
	if err != nil {
		t.Fatal(err)
	}
	return bill
}

func costsOf(b *Bill) string {
	var lines []string
	for _, g := range b.Groups {
		lines = append(lines, fmt.Sprint(g.Name, " ", g.Cost))
	}
	return strings.Join(lines, ", ")
}

func TestWhoPaysWhat(t *testing.T) {
	for billing, want := range map[Billing]string{
		{By: ByQueue, Idle: IdleApart}:                  "root.a 30, root.p.b 10, (idle) 60",
		{By: ByUser, Idle: IdleByUse}:                   "hive 75, ana 25",
		{By: ByName, Idle: IdleByGuarantee}:             "2 40, 3 34, 1 20, (idle in root.p.spare) 6",
		{By: "tag=userid", Idle: IdleApart}:             "ana 20, hive 20, (idle) 60",
		{By: ByUser, Idle: IdleByUse, Only: "user=ana"}: "ana 25, (others) 75",
	} {
		if got := costsOf(billOf(t, billable(), billing)); got != want {
			t.Errorf("%+v gave %s, want %s", billing, got, want)
		}
	}
}

func TestAGuaranteeCountsForAsLongAsItLastsInTheWindow(t *testing.T) {
	r := billable()
	r.Summary.MeasureFrom, r.Summary.Interval = sim.Hour/2, sim.Hour/4
	r.Summary.Queues = []QueueSummary{{Queue: "root"}, {Queue: "root.a"}, {Queue: "root.p"}}
	for _, mb := range [][]float64{{8, 8, 8, 8}, {8, 8, 4, 0}, {0, 0, 4, 8}} {
		r.Timeline.Queues = append(r.Timeline.Queues, QueueSeries{Columns: map[string][]float64{"guarantee_memory_mb": mb}})
	}
	if got, want := costsOf(billOf(t, r, Billing{By: ByQueue, Idle: IdleByGuarantee})), "root.p.b 55, root.a 45"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMemoryWithoutAPeakIsNeitherUsedNorUnused(t *testing.T) {
	groups := billOf(t, billable(), Billing{By: ByUser}).Groups
	hive, ana := groups[0], groups[1]
	expect(t, map[string][2]float64{
		"held": {hive.HeldGiBHours, 20}, "used": {*hive.UsedGiBHours, 5}, "unused": {*hive.UnusedGiBHours, 3}, "unknown": {hive.UnknownShare, 0.6},
		"idle containers": {*hive.IdleContainerGiBHours, 2}, "lost": {hive.LostGiBHours, 1}, "the cores of half a life": {*hive.UsedCoreHours, 1},
	})
	if ana.UsedGiBHours != nil || ana.UnusedGiBHours != nil || ana.UsedCoreHours != nil || ana.UnknownShare != 1 {
		t.Errorf("nothing is known of %+v", ana)
	}
}

func TestWithoutPricesSharesAreOfMemory(t *testing.T) {
	r := billable()
	r.Summary.Cluster.Cost = 0
	b := billOf(t, r, Billing{By: ByUser})
	expect(t, map[string][2]float64{"hive": {b.Groups[0].Share, 0.2}, "idle": {b.Groups[2].Share, 0.7}, "idle hours": {b.IdleGiBHours, 70}, "cost": {b.Total.Cost, 0}})
}

func TestNobodyIsPaidForAnOverfullCluster(t *testing.T) {
	r := billable()
	r.Summary.Cluster.Cost = 20
	b := billOf(t, r, Billing{By: ByUser})
	if got, want := costsOf(b), "hive 15, ana 5, (idle) 0"; got != want || len(b.Warnings) != 1 {
		t.Errorf("got %s with %q, want %s and a warning", got, b.Warnings, want)
	}
}

func TestAFolderOfFormat1HasABill(t *testing.T) {
	for _, specimen := range []string{"format1-csv", "format1-parquet"} {
		r, err := ReadWithCharges(filepath.Join("testdata", specimen))
		if err != nil {
			t.Fatal(err)
		}
		b := billOf(t, r, Billing{By: ByName})
		if math.Abs(b.Groups[0].Cost-0.2)+math.Abs(b.Groups[1].Cost-0.08)+math.Abs(b.Groups[2].Cost-0.72) > 1e-4 || b.Groups[0].IdleContainerGiBHours != nil || len(b.Warnings) != 1 {
			t.Errorf("%s gave %s with %q", specimen, costsOf(b), b.Warnings)
		}
	}
}

// Version 1.0.0 gave the cost of the whole run, whatever the window.
func TestAWindowOfFormat1IsBilledWithItsWarmUp(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, summaryFile)
	copyErr := os.CopyFS(dir, os.DirFS("testdata/format1-csv"))
	summary, readErr := os.ReadFile(path)
	writeErr := os.WriteFile(path, []byte(strings.Replace(string(summary), `"end_ms"`, `"measure_from_ms": 50000, "end_ms"`, 1)), 0o666)
	r, err := ReadWithCharges(dir)
	if err := cmp.Or(copyErr, readErr, writeErr, err); err != nil {
		t.Fatal(err)
	}
	if b := billOf(t, r, Billing{By: ByName}); b.From != 0 || b.Total.Apps != 2 || !slices.Contains(b.Warnings, wholeRunWarning) {
		t.Errorf("got %s from %d ms, with %q", costsOf(b), b.From, b.Warnings)
	}
}

func TestChargesAreRebuiltFromTheContainers(t *testing.T) {
	dir := t.TempDir()
	want := write(t, dir, "csv").Charges
	if err := os.Remove(filepath.Join(dir, "charges.csv")); err != nil {
		t.Fatal(err)
	}
	r, err := ReadWithCharges(dir)
	if err != nil || len(r.Charges) != len(want) || len(want) == 0 {
		t.Fatalf("got %v, %v; want %v", r, err, want)
	}
	for i, got := range r.Charges {
		got.Cost, want[i].Cost = tidy(got.Cost), tidy(want[i].Cost)
		if got != want[i] {
			t.Errorf("got %+v, want %+v", got, want[i])
		}
	}
}
