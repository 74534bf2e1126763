package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
)

func TestTheWorkflowForPullRequestsFailsOnlyAHarmfulChange(t *testing.T) {
	examples := filepath.Join(testfiles.Root(), "examples")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(read(t, filepath.Join(examples, "pull-request", "queues.yml"))), &workflow); err != nil {
		t.Fatal(err)
	}
	pipeline := filepath.Join(examples, "nightly-pipeline")
	queues := read(t, filepath.Join(pipeline, "conf", "capacity-scheduler.xml"))
	for name, c := range map[string]struct {
		change *strings.Replacer
		status int
		says   []string
	}{
		"a higher maximum": {strings.NewReplacer("maximum-capacity</name><value>50", "maximum-capacity</name><value>60"), 0,
			[]string{"| root.etl | maximum | 128 GiB | 153.6 GiB |", "Passed"}},
		"half of the queue": {strings.NewReplacer("adhoc.capacity</name><value>50", "adhoc.capacity</name><value>75", "<value>50", "<value>25"), 3,
			[]string{"| root.etl | guarantee | 128 GiB | 64 GiB |", "FAILED: root.etl"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			err := errors.Join(os.CopyFS("base", os.DirFS(pipeline)), os.Mkdir("conf", 0o777),
				os.WriteFile("conf/capacity-scheduler.xml", []byte(c.change.Replace(queues)), 0o666),
				os.WriteFile("nodes.csv", []byte("node,memory_mb,vcores,count\nn,32768,16,8\n"), 0o666))
			if err != nil {
				t.Fatal(err)
			}
			output(t, "import", "base/trace.csv", "-o", "trace.parquet")
			var summary strings.Builder
			status := 0
			for _, step := range workflow.Jobs["judge"].Steps {
				if command, _, _ := strings.Cut(step.Run, ">>"); status == 0 && strings.HasPrefix(command, "yarnsim ") {
					status = cli.Main(wordsOf(command)[1:], &summary, &summary)
				}
			}
			for _, want := range c.says {
				if status != c.status || !strings.Contains(summary.String(), want) {
					t.Fatalf("want status %d and %q, got %d and\n%s", c.status, want, status, &summary)
				}
			}
		})
	}
}
