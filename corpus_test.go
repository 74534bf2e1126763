package yarnsim_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/traces/formats"
)

// holdsNoWorkload matches the corpus's notes, configurations, node lists and side tables.
var holdsNoWorkload = regexp.MustCompile(`README\.md$|/conf/|conf\.xml(\.gz)?$|^recorded/[^/]*/[^/]*\.csv$|` +
	`(/|-)(nodes|metrics|scheduler|info|appattempts|topology)[^/]*$|wta-shell/(workflows|workload)/`)

// A workload with more applications or tasks is always imported, but run only among the large tests.
const mostQuickApps, mostQuickTasks = 1000, 50_000

func TestEveryWorkloadOfTheCorpusRunsToItsEnd(t *testing.T) {
	corpus := testfiles.Shared(t, "corpus")
	for _, top := range []string{"traces", "recorded"} {
		err := fs.WalkDir(os.DirFS(corpus), top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			rolling := entry.IsDir() && strings.HasPrefix(entry.Name(), "eventlog_v2_")
			if rolling || !entry.IsDir() && !holdsNoWorkload.MatchString(name) {
				t.Run(name, func(t *testing.T) { importAndRun(t, filepath.Join(corpus, name)) })
			}
			if rolling {
				return fs.SkipDir
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func importAndRun(t *testing.T, path string) {
	im := formats.NewImporter()
	im.Strict = true
	imported, err := im.Import(t.Context(), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	w := imported.Workload
	var tasks int64
	for i := range w.Apps {
		tasks += w.Apps[i].TaskCount()
	}
	if len(w.Apps) > mostQuickApps || tasks > mostQuickTasks {
		testfiles.NeedLarge(t)
	}
	scenario, err := config.Inputs{}.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, w, yarnsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i := range result.Apps {
		if app := &result.Apps[i]; !app.Completed() {
			t.Fatalf("%d of %d applications did not complete; %s is %s: %s %s",
				result.Summary.Totals.Incomplete(), len(w.Apps), app.ID, app.State, app.Diagnostics, result.Summary.StuckReason)
		}
	}
}
