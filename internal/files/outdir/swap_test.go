package outdir

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// readyToSwap makes a folder as a process leaves it that is killed just after its commit has begun.
func readyToSwap(t *testing.T, before, after []string) *os.Root {
	t.Helper()
	dir, next := t.TempDir(), filepath.Join(t.TempDir(), "next")
	for folder, names := range map[string][]string{dir: before, next: after} {
		if err := write(t, folder, names...); err != nil {
			t.Fatal(err)
		}
	}
	must(t, os.Mkdir(filepath.Join(next, bin), 0o777))
	must(t, os.Rename(next, filepath.Join(dir, ready)))
	root, err := os.OpenRoot(dir)
	must(t, err)
	t.Cleanup(func() { root.Close() })
	return root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents returns the text of those of the files that exist.
func contents(dir string, names []string) (texts []string) {
	for _, name := range names {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			texts = append(texts, string(text))
		}
	}
	return texts
}

func TestASwapMayBeKilledAfterAnyStep(t *testing.T) {
	before, after := []string{"fifo/apps.csv", "summary.json", "waits.csv"}, []string{"fair/apps.csv", "summary.json", "waits.csv"}
	for done, last := 0, false; !last; done++ {
		root := readyToSwap(t, before, after)
		dir, steps := root.Name(), swapSteps(root)
		put(t, filepath.Join(dir, "notes.txt"))
		older, newer := contents(dir, before), contents(filepath.Join(dir, ready), after)
		for _, step := range steps[:done] {
			must(t, step())
		}
		if exists(filepath.Join(dir, "summary.json")) && !slices.Equal(contents(dir, before), older) && !slices.Equal(contents(dir, after), newer) {
			t.Errorf("after %d steps a part of an output has a summary", done)
		}
		if !Holds(dir, "summary.json") || !slices.Equal(contents(dir, after), newer) || exists(filepath.Join(dir, "fifo")) {
			t.Errorf("after %d steps the swap was not finished", done)
		}
		wantFiles(t, dir, manifestName, "fair/apps.csv", "notes.txt", "summary.json", "waits.csv")
		last = done == len(steps)
	}
}

func TestASwapStaysInsideItsFolder(t *testing.T) {
	dir, outside := readyToSwap(t, []string{"summary.json"}, []string{"link/a.csv", "summary.json"}).Name(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if Holds(dir, "summary.json") {
		t.Error("the folder passes for a result")
	}
	wantFiles(t, outside)
}

func TestAFileWhereAFolderMustGoStopsTheSwapBeforeItBegins(t *testing.T) {
	dir := t.TempDir()
	must(t, write(t, dir, "summary.json"))
	put(t, filepath.Join(dir, "fair"))
	if err := write(t, dir, "fair/apps.csv"); err == nil {
		t.Error("the user's file was no obstacle")
	}
	wantFiles(t, dir, manifestName, "fair", "summary.json")
}
