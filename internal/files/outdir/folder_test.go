package outdir

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func put(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(path), 0o666); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, names ...string) error {
	t.Helper()
	d, err := Begin(dir)
	if err != nil {
		return err
	}
	defer d.Discard()
	for _, name := range names {
		put(t, d.Path(name))
	}
	return d.Commit()
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, _ := filesUnder(dir); !slices.Equal(got, want) {
		t.Errorf("files are %v, want %v", got, want)
	}
}

func TestReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "out")
	if err := write(t, dir, "apps.csv", "fifo/apps.csv", "fair/apps.csv"); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(dir, "fifo", "notes.txt"))
	if err := write(t, dir, "apps.parquet"); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, manifestName, "apps.parquet", "fifo/notes.txt")

	put(t, filepath.Join(dir, "apps.csv"))
	if err := write(t, dir, "apps.csv"); err == nil || !strings.Contains(err.Error(), "in the way") {
		t.Errorf("writing over the user's file gave %v", err)
	}
	wantFiles(t, dir, manifestName, "apps.csv", "apps.parquet", "fifo/notes.txt")
}

func TestRefusesWhatIsNotAResult(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, "summary.json"))
	for _, path := range []string{dir, filepath.Join(dir, "summary.json"), filepath.Join(dir, "summary.json", "out")} {
		if err := write(t, path, "apps.csv"); err == nil {
			t.Errorf("%s was accepted", path)
		}
	}
	wantFiles(t, dir, "summary.json")
}

func TestDiscardLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	d, err := Begin(filepath.Join(parent, "a", "out"))
	if err != nil {
		t.Fatal(err)
	}
	put(t, d.Path("apps.csv"))
	d.Discard()
	if entries, _ := os.ReadDir(parent); len(entries) != 0 {
		t.Errorf("left %v", entries)
	}
}
