package commands

import (
	"os"
	"path/filepath"
	"strings"

	"yarnsim/internal/experiments/runs"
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
	return path, commitReport(file, report)
}

func commitReport(file *outdir.File, html []byte) error {
	return file.Commit(func(staged string) error { return os.WriteFile(staged, html, 0o666) })
}

func reportPath(dirs []string, out string) (string, error) {
	switch {
	case out == "" && len(dirs) == 1:
		return filepath.Join(dirs[0], "report.html"), nil
	case out == "":
		return "comparison.html", nil
	case !isHTML(out):
		return "", Usagef("the name after --out must end in .html")
	default:
		return out, nil
	}
}

func isHTML(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

// A trialOutput is where the report of some trials goes: to one file, to a folder with the answer as JSON, or nowhere.
type trialOutput struct {
	file *outdir.File
	dir  *outdir.Dir
}

// beginTrialOutput takes the result's own folder to mean the report in it.
func beginTrialOutput(out, result string) (o trialOutput, err error) {
	own, _ := os.Stat(result) // it has been read
	if named, err := os.Stat(out); err == nil && os.SameFile(named, own) {
		out = filepath.Join(out, "report.html")
	} else if out != "" && (results.IsFolder(out) || results.IsComparison(out)) {
		return o, Usagef("%s holds another result; name a file that ends in .html, or a new folder", out)
	}
	if isHTML(out) {
		o.file, err = outdir.BeginFile(out, outdir.Report)
	} else if out != "" {
		o.dir, err = outdir.Begin(out)
	}
	return o, err
}

func (o trialOutput) discard() {
	if o.file != nil {
		o.file.Discard()
	} else if o.dir != nil {
		o.dir.Discard()
	}
}

func (o trialOutput) commit(report *reports.Page, answer any) error {
	if o.dir != nil {
		if err := runs.WriteAnswer(o.dir, report, answer); err != nil {
			return err
		}
		return o.dir.Commit()
	}
	html, err := report.HTML()
	if err != nil {
		return err
	}
	return commitReport(o.file, html)
}
