package results

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"yarnsim/sim"
)

func write(t *testing.T, dir, tables string) *Result {
	t.Helper()
	var folder *Folder
	result := record(t, 0, func(r *Recorder) {
		var err error
		folder, err = Create(dir, tables, r)
		if err != nil {
			t.Fatal(err)
		}
	})
	defer folder.Discard()
	if err := folder.Write(result, nil); err != nil {
		t.Fatal(err)
	}
	if err := folder.Commit(); err != nil {
		t.Fatal(err)
	}
	return result
}

func isSame(a, b *Result) bool {
	return reflect.DeepEqual([]any{a.Summary, a.Apps, a.Timeline, a.Settings(), a.Charges}, []any{b.Summary, b.Apps, b.Timeline, b.Settings(), b.Charges})
}

func TestAFolderReadsBackAsItWasWritten(t *testing.T) {
	dir := t.TempDir()
	for _, tables := range []string{"parquet", "csv"} { // the second replaces the first
		want := write(t, dir, tables)
		got, err := Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		if !isSame(got, want) {
			t.Errorf("%s gave\n%+v\nwant\n%+v", tables, got, want)
		}
	}
}

// The specimens are never written again: they stand for the folders that users have kept.
func TestFoldersOfFormat1StayReadable(t *testing.T) {
	for _, specimen := range []string{"format1-csv", "format1-parquet"} {
		got, err := Read(filepath.Join("testdata", specimen))
		if err != nil {
			t.Fatal(err)
		}
		late := got.Apps[1]
		if late.Name != "=cmd()" || late.Finished != 100_000 || *late.Deadline != 90_000 || late.Waits[0].Limit != gib(2) || late.GangWait != sim.Never ||
			got.Summary.Totals.Start.Max != 10_000 || got.Timeline.Queues[1].Columns["used_memory_mb_mean"][70] != 2048 || got.Timeline.Nodes[0].Utilisation[0] != 0.4 {
			t.Errorf("%s was misread: %+v", specimen, got)
		}
	}
}

func TestADamagedFolderIsRefusedWithTheCause(t *testing.T) {
	for _, damage := range []struct{ file, old, new, want string }{
		{"summary.json", `"format_version": 1`, `"format_version": 2, "totals": "new"`, "format_version 2 is newer"},
		{"summary.json", `"seed": 0`, `"seed": `, "summary.json: it is damaged"},
		{"summary.json", `"end_ms": 100000`, `"end_ms": 100000000000`, "not the summary of one run"},
		{"waits.csv", "am-limit", "bad-luck", `"bad-luck" is not a cause`},
		{"waits.csv", "late", "other", "not in the apps table"},
		{"apps.csv", "finish_ms", "end", "finish_ms"},
		{"queues.csv", "99000,", "199000,", "outside the run"},
	} {
		dir := t.TempDir()
		write(t, dir, "csv")
		path := filepath.Join(dir, damage.file)
		content, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(strings.Replace(string(content), damage.old, damage.new, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("%s with %s: got %v, want %q", damage.file, damage.new, err, damage.want)
		}
	}
}

func FuzzSummary(f *testing.F) {
	specimen, err := os.ReadFile("testdata/format1-csv/summary.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(specimen)
	f.Add([]byte(`{"format_version":1,"end_ms":-5}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		var s Summary
		if s.decode(content) == nil && intervalsUpTo(s.End) > maxIntervals {
			t.Errorf("a run of %d ms would need %d intervals", s.End, intervalsUpTo(s.End))
		}
	})
}
