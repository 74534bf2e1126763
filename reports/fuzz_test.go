package reports_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/reports"
	"yarnsim/results"
)

// FuzzResultFolder changes one file of a result, which must then be refused by name or be fit to show.
func FuzzResultFolder(f *testing.F) {
	const specimen = "../results/testdata/format1-csv"
	names := []string{"summary.json", "apps.csv", "waits.csv", "queues.csv", "nodes.csv"}
	var originals [][]byte
	for i, name := range names {
		content, err := os.ReadFile(filepath.Join(specimen, name))
		if err != nil {
			f.Fatal(err)
		}
		originals = append(originals, content)
		f.Add(uint8(i), content)
	}
	dir := f.TempDir()
	if err := os.CopyFS(dir, os.DirFS(specimen)); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, pick uint8, content []byte) {
		file := int(pick) % len(names)
		put := func(content []byte) {
			if err := os.WriteFile(filepath.Join(dir, names[file]), content, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		put(content)
		defer put(originals[file])
		c, err := results.ReadComparison([]string{dir, specimen})
		if err != nil {
			if !strings.Contains(err.Error(), dir) {
				t.Errorf("no file is named in: %v", err)
			}
			return
		}
		result := c.Runs[0].Result
		reports.Explain(reports.Examine(result, results.Always))
		for i := range result.Apps {
			reports.Story(reports.ExamineApps(result, []*results.App{&result.Apps[i]}, results.Always))
		}
		reports.Comparison(c)
		reports.Gains(c)
		if _, err := reports.HTML(result); err != nil {
			t.Error(err)
		}
	})
}
