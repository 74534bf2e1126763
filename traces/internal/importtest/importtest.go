// Package importtest holds what the tests of import formats share.
package importtest

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/importer"
)

// A Format is the constructor that each format's package exports.
type Format = func(*flag.FlagSet) importer.Format

// Texts imports files given as name, content, name, content and so on.
func Texts(t testing.TB, im *importer.Importer, namesAndContents ...string) (*importer.Result, error) {
	var replies []importer.Reply
	for i := 0; i < len(namesAndContents); i += 2 {
		replies = append(replies, importer.Reply{Name: namesAndContents[i], Body: []byte(namesAndContents[i+1])})
	}
	return im.Import(t.Context(), nil, replies...)
}

// MustTexts is Texts for files that must all be read.
func MustTexts(t testing.TB, format Format, namesAndContents ...string) *importer.Result {
	t.Helper()
	im := importer.New(format)
	im.Strict = true
	result, err := Texts(t, im, namesAndContents...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Corpus imports files or folders of the corpus, which must all be read. It skips the test without the corpus.
func Corpus(t testing.TB, format Format, names ...string) *importer.Result {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, testfiles.Shared(t, "corpus/"+name))
	}
	im := importer.New(format)
	im.Strict = true
	result, err := im.Import(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Rows describes an application's tasks, as in "map 2x1000ms 1024MB; reduce 1x500ms 2048MB".
func Rows(app traces.App) string {
	var rows []string
	for _, row := range app.Tasks {
		rows = append(rows, fmt.Sprintf("%s %dx%dms %dMB", row.Stage, row.Count, row.DurationMs, row.MemoryMB))
	}
	return strings.Join(rows, "; ")
}

// Usage describes what each row uses, as in "map 1000ms cpu=800 shuffle=0 peak=300". An unknown CPU time is "?".
func Usage(app traces.App) (rows []string) {
	for _, row := range app.Tasks {
		cpu := "?"
		if row.CPUMs != nil {
			cpu = strconv.FormatInt(*row.CPUMs, 10)
		}
		rows = append(rows, fmt.Sprintf("%s %dms cpu=%s shuffle=%g peak=%d", row.Stage, row.DurationMs, cpu, row.ShuffleMB, row.PeakMemoryMB))
	}
	return rows
}

// CheckUsage compares the first rows of an application with some, as Usage describes them.
func CheckUsage(t testing.TB, app traces.App, want ...string) {
	t.Helper()
	got := Usage(app)
	if !slices.Equal(got[:min(len(got), len(want))], want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// UsageTotals returns the sums over all tasks, and the highest peak.
func UsageTotals(apps []traces.App) (cpuMs int64, shuffleMB float64, peakMB int32) {
	for _, app := range apps {
		for _, row := range app.Tasks {
			if row.CPUMs != nil {
				cpuMs += int64(row.Count) * *row.CPUMs
			}
			shuffleMB += float64(row.Count) * row.ShuffleMB
			peakMB = max(peakMB, row.PeakMemoryMB)
		}
	}
	return cpuMs, shuffleMB, peakMB
}

// Runs are the recorded runs of the corpus.
var Runs = []string{"mr-capacity", "mr-fair", "spark-preemption"}

// A Row is a row of a CSV file, by column.
type Row map[string]string

// Int returns a cell's number, or 0.
func (r Row) Int(column string) int64 {
	n, _ := strconv.ParseInt(r[column], 10, 64) // an empty cell is 0
	return n
}

// Table reads a CSV file of the corpus.
func Table(t testing.TB, name string) []Row {
	t.Helper()
	text, err := os.ReadFile(testfiles.Shared(t, "corpus/"+name))
	if err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]Row, len(lines)-1)
	for i := range rows {
		rows[i] = Row{}
		for j, column := range lines[0] {
			rows[i][column] = lines[i+1][j]
		}
	}
	return rows
}

// CheckObserved compares a workload with what a recorded run observed. A start may be late by startSlackMs.
func CheckObserved(t *testing.T, w *traces.Workload, run string, startSlackMs int64) {
	t.Helper()
	observed := Table(t, "recorded/"+run+"/observed.csv")
	if len(w.Apps) != len(observed) {
		t.Fatalf("%s: %d applications, want %d", run, len(w.Apps), len(observed))
	}
	for i, row := range observed {
		app := w.Apps[i]
		got := fmt.Sprint([]any{app.ID, app.Name, app.User, app.Queue, app.Recorded.State, app.SubmitMs, *app.Recorded.FinishMs, app.KilledMs != nil})
		want := fmt.Sprint([]any{row["app_id"], row["name"], row["user"], row["queue"], row["state"], row["submit_ms"], row["finish_ms"], row["state"] == "KILLED"})
		if got != want {
			t.Errorf("%s: got %s, want %s", run, got, want)
		}
		if late := *app.Recorded.StartMs - row.Int("am_allocated_ms"); late < 0 || late > startSlackMs {
			t.Errorf("%s: %s starts %d ms after its AM was allocated", run, app.Name, late)
		}
	}
}

// Fuzz requires that any content gives either an error or a trace that can be read back.
func Fuzz(f *testing.F, format Format, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		result, err := Texts(t, importer.New(format), name, content)
		if err != nil {
			return
		}
		var trace bytes.Buffer
		if err := result.Workload.WriteCSV(&trace); err != nil {
			t.Fatal(err)
		}
		if _, _, err := traces.Read("trace.csv", &trace); err != nil {
			t.Fatal(err)
		}
	})
}

// Damaged requires that the files are refused with a message that holds want. It returns what is left when that is skipped.
func Damaged(t testing.TB, format Format, want string, namesAndContents ...string) *traces.Workload {
	t.Helper()
	im := importer.New(format)
	if _, err := Texts(t, im, namesAndContents...); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
	im.SkipDamaged = true
	result, err := Texts(t, im, namesAndContents...)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Workload.LeftOut) == 0 {
		t.Errorf("the trace does not remember %q", want)
	}
	return result.Workload
}
