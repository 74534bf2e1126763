package confedit_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/results"
	"yarnsim/traces"
)

func TestWhatIsNeededRunsTheSame(t *testing.T) {
	folders, _ := filepath.Glob(filepath.Join(testfiles.Shared(t, "hadoop/cases"), "*"))
	for _, folder := range folders {
		// Further seeds of a family add time, and no kind of setting.
		if strings.HasSuffix(folder, "-2") || strings.HasSuffix(folder, "-3") {
			continue
		}
		t.Run(filepath.Base(folder), func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			workload, _, err := traces.ReadFile(filepath.Join(folder, "trace.csv"))
			must(err)
			in := config.Inputs{Cluster: filepath.Join(folder, "nodes.csv")}
			if _, err := os.Stat(filepath.Join(folder, "events.csv")); err == nil {
				in.Events = filepath.Join(folder, "events.csv")
			}
			run := func(conf string) (*config.Scenario, []results.App) {
				in.Conf = conf
				resolved, err := in.Resolve(workload)
				must(err)
				result, err := yarnsim.Run(t.Context(), resolved, workload, yarnsim.Options{})
				must(err)
				return &resolved.Scenario, result.Apps
			}
			scenario, want := run(filepath.Join(folder, "conf"))
			written := t.TempDir()
			must(confedit.WriteNeeded(written, scenario))
			if _, got := run(written); len(want) == 0 || !reflect.DeepEqual(got, want) {
				t.Error("the applications fare differently")
			}
		})
	}
}
