package formats_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
)

const archiveSamples = "testdata/archives"

func importBytes(ctx context.Context, content []byte) (*importer.Result, error) {
	return formats.NewImporter().Import(ctx, nil, importer.Reply{Name: "sample", Body: content})
}

// Each sample is small enough to work out on paper, and lies beside the trace that it must give.
func TestArchiveSamples(t *testing.T) {
	wanted, _ := filepath.Glob(archiveSamples + "/*.want")
	if len(wanted) == 0 {
		t.Fatal("no samples")
	}
	for _, path := range wanted {
		result, err := formats.NewImporter().Import(t.Context(), []string{strings.TrimSuffix(path, ".want")})
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		want, err := os.ReadFile(path)
		if err != nil || result.Workload.WriteCSV(&got) != nil || got.String() != string(want) {
			t.Errorf("%s: %v, got:\n%s", path, err, &got)
		}
	}
}

func TestBadArchivesNameTheirPlace(t *testing.T) {
	const swf = " 0 0 5 1 -1 -1 1 5 -1 1 1 1 1 1 1 -1 -1\n"
	for text, want := range map[string]string{
		"a\t0\t0\t1\t1\t1\nb\t1\t1\t1e30\t0\t0\n":              "SWIM: line 2: application \"b\": it has 2,147,483,647 tasks",
		"a\t0\t0\t1\t1\t1\n\nb\t1\t1\t-1\t0\t0\n":              "SWIM: line 3: -1 is negative",
		"1" + swf + "1" + swf:                                  "SWF: line 2: job 1 comes twice",
		"1" + swf + strings.Repeat("9", 2<<20):                 "SWF: line 2: it is longer than the limit",
		"M1,1,j,1,Failed,1,2,50,1\nM2,x,j,1,Failed,1,2,50,1\n": `Alibaba: line 2: instance_num is "x"`,

		`{"job.start.ms":0,"job.tasks":[]}` + "\n\n" + `{"job.start.ms":0,"job.tasks":[{}]}`: "SLS: the object at line 3: a container has no duration",
		`{"job.start.ms":0,"job.tasks":[],"job.count":1e15}`:                                 "which is the limit; lower job.count",
		`{"job.start.ms":0,"job.tasks":[`:                                                    "it is not valid JSON",
		`{"num_jobs":1000000000000000,"workloads":[{"job_classes":[]}]}`:                     "write num_jobs from 1 to",
		`{"jobID":"j","submitTime":"noon","mapTasks":[]}`:                                    "submitTime cannot be string",
	} {
		if _, err := importBytes(t.Context(), []byte(text)); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}
