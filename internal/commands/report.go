package commands

import (
	"os"
	"path/filepath"
	"strings"

	"yarnsim/internal/files/outdir"
	"yarnsim/reports"
	"yarnsim/results"
)

// Report writes the HTML report of one result folder, or of several compared, and returns the file's path.
// An empty out chooses the usual one.
func Report(dirs []string, out string) (path string, err error) {
	path, err = reportPath(dirs, out)
	if err != nil {
		return "", err
	}
	comparison, err := results.ReadComparison(dirs)
	if err != nil {
		return "", err
	}
	file, err := outdir.BeginFile(path, outdir.Report)
	if err != nil {
		return "", err
	}
	defer file.Discard()
	var report []byte
	if len(comparison.Runs) == 1 {
		report, err = reports.HTML(comparison.Runs[0].Result)
	} else {
		report, err = reports.ComparisonHTML(comparison)
	}
	if err != nil {
		return "", err
	}
	return path, file.Commit(func(staged string) error { return os.WriteFile(staged, report, 0o666) })
}

func reportPath(dirs []string, out string) (string, error) {
	switch extension := strings.ToLower(filepath.Ext(out)); {
	case out == "" && len(dirs) == 1:
		return filepath.Join(dirs[0], "report.html"), nil
	case out == "":
		return "comparison.html", nil
	case extension != ".html" && extension != ".htm":
		return "", Usagef("the name after --out must end in .html")
	default:
		return out, nil
	}
}
