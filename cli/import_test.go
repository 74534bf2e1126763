package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
)

func TestImportFromAResourceManager(t *testing.T) {
	recorded := testfiles.Shared(t, "corpus/recorded/mr-capacity")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(recorded, "rest", path.Base(r.URL.Path)+".json"))
	}))
	defer server.Close()
	dir := t.TempDir()
	var stdout, stderr strings.Builder
	status := cli.Main([]string{"import", server.URL, filepath.Join(recorded, "jhist"), "-o", filepath.Join(dir, "day.parquet")}, &stdout, &stderr)
	if summary := strings.Join(strings.Fields(stdout.String()), " "); status != 0 ||
		!strings.Contains(summary, "8 measured ResourceManager REST") || !strings.Contains(summary, "7 measured job history") {
		t.Fatalf("status %d\n%s%s", status, &stdout, &stderr)
	}
	for _, name := range []string{"day.parquet", "day-cluster/nodes.json", "day-cluster/conf/capacity-scheduler.xml"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}
