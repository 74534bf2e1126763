package outdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yarnsim/internal/files/input"
)

func writeFile(path string, kind Kind, text string) error {
	f, err := BeginFile(path, kind)
	if err != nil {
		return err
	}
	defer f.Discard()
	return f.Commit(func(path string) error { return os.WriteFile(path, []byte(text), 0o666) })
}

func wantRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a refusal with %q", err, cause)
	}
}

func TestAFileReplacesOnlyAnUnchangedOneOfItsKind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	must(t, os.WriteFile(path, nil, 0o666)) // as mktemp leaves it
	must(t, writeFile(path, Trace, "first"))
	must(t, writeFile(path, Trace, "second"))
	wantRefusal(t, writeFile(path, EventLog, "third"), "no event log")
	must(t, os.WriteFile(path, []byte("edited"), 0o666))
	wantRefusal(t, writeFile(path, Trace, "fourth"), "edited")
	wantFiles(t, filepath.Dir(path), ".a.csv.yarnsim", "a.csv")
}

func TestALinkToAnEarlierOutputStaysALink(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "monday.csv"), filepath.Join(dir, "latest.csv")
	must(t, writeFile(path, Trace, "first"))
	if err := os.Symlink("monday.csv", link); err != nil {
		t.Skip(err)
	}
	must(t, writeFile(link, Trace, "second"))
	if got := contents(dir, []string{"monday.csv"}); !isLink(link) || got[0] != "second" {
		t.Errorf("the file has %q, and the link is one: %v", got, isLink(link))
	}
}

func TestWhatHappensDuringTheWorkStopsTheCommit(t *testing.T) {
	defer input.Track()()
	for cause, happen := range map[string]func(string){"edited": func(path string) { must(t, os.WriteFile(path, []byte("mine"), 0o666)) }, "is read": input.Note} {
		dir, path := t.TempDir(), filepath.Join(t.TempDir(), "a.csv")
		must(t, write(t, dir, "conf/a.xml"))
		must(t, writeFile(path, Trace, "first"))
		d, err := Begin(dir)
		must(t, err)
		f, err := BeginFile(path, Trace)
		must(t, err)
		happen(filepath.Join(dir, "conf", "a.xml"))
		happen(path)
		wantRefusal(t, d.Commit(), cause)
		wantRefusal(t, f.Commit(func(path string) error { return os.WriteFile(path, nil, 0o666) }), cause)
	}
}

func TestAReportWrittenAgainStillBelongsToItsFolder(t *testing.T) {
	dir := t.TempDir()
	must(t, write(t, dir, "apps.csv", reportName))
	wantRefusal(t, writeFile(filepath.Join(dir, "apps.csv"), Trace, "other"), "no trace")
	must(t, writeFile(filepath.Join(dir, reportName), Report, "other"))
	must(t, write(t, dir, "apps.csv", reportName))
}

func TestAFolderThatListsOnlyNamesIsJudgedByItsTimes(t *testing.T) {
	// Each folder has its files in the order of their times.
	folder := func(names ...string) string {
		dir := t.TempDir()
		must(t, os.Mkdir(filepath.Join(dir, "conf"), 0o777))
		for i, name := range names {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte("apps.csv\nconf/a.xml\nreport.html\nsummary.json\n"), 0o666))
			must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Unix(int64(1000+i), 0)))
		}
		return dir
	}
	must(t, write(t, folder("apps.csv", reportName, manifestName), "apps.csv"))
	wantRefusal(t, write(t, folder("conf/a.xml", manifestName), "apps.csv"), "checksum") // a copy of an edited one looks the same
	wantRefusal(t, write(t, folder(reportName, manifestName, "apps.csv"), "apps.csv"), "edited")
	wantRefusal(t, writeFile(filepath.Join(folder("apps.csv", manifestName, reportName), reportName), Report, "new"), "edited")
	must(t, writeFile(filepath.Join(folder(manifestName, reportName, "apps.csv"), reportName), Report, "new"))
}
