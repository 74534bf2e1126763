package traces_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"yarnsim/traces"
)

func readBookings(t *testing.T, text string) (*traces.Workload, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.csv")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	w, _, err := traces.ReadFile(path)
	return w, err
}

func TestANameStartsANewBookingAfterItsDeadlineUnlessItRepeats(t *testing.T) {
	w, err := readBookings(t, `app_id,submit_ms,reservation,deadline_ms,reservation_period_ms,reservation_containers,duration_ms
load1,0,nightly,,,,1
report1,10,nightly,50,,7,1
load2,100,nightly,,,,1
report2,110,nightly,150,,,1
first,200,daily,250,60000,,1
second,60200,daily,60250,,,1
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, b := range w.Bookings() {
		got = append(got, fmt.Sprint(b.Name, b.Apps, b.StartMs, *b.DeadlineMs, b.Containers))
	}
	if want := []string{"nightly[0 1] 0 50 7", "nightly[2 3] 100 150 0", "daily[4 5] 200 250 0"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
	var written strings.Builder
	if err := w.WriteCSV(&written); err != nil {
		t.Fatal(err)
	}
	if again, err := readBookings(t, written.String()); err != nil || !reflect.DeepEqual(again.Apps, w.Apps) {
		t.Errorf("it reads back differently (%v):\n%s", err, &written)
	}
}

func TestABookingNeedsMoreContainersForAnEarlierDeadline(t *testing.T) {
	// Each task takes 100 s with its start, and the longest chain 105 s.
	for deadline, want := range map[int]int64{100_000: 41, 1_000_000: 6, 5_000_000: 2} {
		w, err := readBookings(t, fmt.Sprintf("app_id,submit_ms,reservation,deadline_ms,count,duration_ms,memory_mb\na,0,r,%d,40,95000,3000\n", deadline))
		if err != nil {
			t.Fatal(err)
		}
		if need := w.NeedOf(w.Bookings()[0]); need != (traces.Need{MemoryMB: 3000, VCores: 1, Containers: want}) {
			t.Errorf("by %d ms it needs %+v; want %d containers", deadline, need, want)
		}
	}
}

func TestABookingThatCannotBeMadeNamesItsLine(t *testing.T) {
	for row, want := range map[string]string{
		"r,,,":     "has a deadline_ms",
		",9,4,":    "reservation is empty",
		"r,9,0,":   "reservation_containers",
		"r,9,,864": "write at least 60000",
	} {
		_, err := readBookings(t, "app_id,submit_ms,duration_ms,reservation,deadline_ms,reservation_containers,reservation_period_ms\nok,0,1,,,,\nbad,0,1,"+row+"\n")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "trace.csv: line 3") {
			t.Errorf("%s: got %v; want %q at line 3", row, err, want)
		}
	}
}
