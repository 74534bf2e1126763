package workbench

import (
	"os"
	"path/filepath"
	"slices"

	"yarnsim/internal/files/input"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

// The views of a job, and the downloads that are not named elsewhere.
const (
	comparisonView = "comparison"
	reportView     = "report"
	answerView     = "answer"
	takeawayView   = "takeaway"
	reportFile     = "report.html"
	comparisonFile = "comparison.html"
)

// offers returns the views and the downloads that a job has, given its baseline or nil.
func (j *job) offers(before *job) (views, downloads []string) {
	views, downloads = []string{}, []string{}
	if j.State != done {
		return views, downloads
	}
	if j.hasResult() && before != nil && before.State == done {
		views, downloads = append(views, comparisonView), append(downloads, comparisonFile)
	}
	if j.hasResult() {
		views = append(views, reportView)
	}
	if j.Kind != storedResult {
		views = append(views, answerView)
	}
	for _, name := range []string{reportFile, diffFile, confedit.ScriptFile, scenarioFile} {
		if input.IsFile(j.fileOf(name)) {
			downloads = append(downloads, name)
		}
	}
	return append(views, takeawayView), downloads
}

// fileOf returns where a download is, if the job has it.
func (j *job) fileOf(name string) string {
	if name == reportFile && j.Kind != Tune { // whose report has the job's own patch
		return filepath.Join(j.output, name)
	}
	return j.path(name)
}

// ended returns a job that has succeeded, after which nothing of it changes, and its baseline if that has too.
func (b *Bench) ended(id int) (j, before *job, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	j, err = b.find(id)
	if err != nil {
		return nil, nil, err
	}
	if j.State != done {
		return nil, nil, refuse(ErrConflict, "job %d is %s, and has nothing to show", id, j.State)
	}
	if before = b.rivalOf(j); before != nil && before.State != done {
		before = nil
	}
	return j, before, nil
}

// ResultOf returns the result folder of a job.
func (b *Bench) ResultOf(id int) (string, error) {
	j, _, err := b.ended(id)
	if err != nil {
		return "", err
	}
	if !j.hasResult() {
		return "", refuse(ErrNotFound, "job %d is not one whole run", id)
	}
	return j.output, nil
}

// View returns one of a job's pages, as JSON.
func (b *Bench) View(id int, view string) ([]byte, error) {
	j, before, err := b.ended(id)
	if err != nil {
		return nil, err
	}
	if views, _ := j.offers(before); !slices.Contains(views, view) {
		return nil, refuse(ErrNotFound, "job %d has no view %.40q", id, view)
	}
	switch view {
	case comparisonView:
		comparison, _, err := compare(before, j)
		if err != nil {
			return nil, err
		}
		return reports.WholeComparison(comparison).JSON()
	case reportView:
		result, err := results.Read(j.output)
		if err != nil {
			return nil, err
		}
		return reports.WholeReport(result).JSON()
	case takeawayView:
		return takeaway(j, before)
	}
	return os.ReadFile(j.path(answerFile))
}

// Download returns one of a job's files.
func (b *Bench) Download(id int, name string) ([]byte, error) {
	j, before, err := b.ended(id)
	if err != nil {
		return nil, err
	}
	if _, downloads := j.offers(before); !slices.Contains(downloads, name) {
		return nil, refuse(ErrNotFound, "job %d has no download %.40q", id, name)
	}
	if name != comparisonFile {
		return os.ReadFile(j.fileOf(name))
	}
	comparison, _, err := compare(before, j)
	if err != nil {
		return nil, err
	}
	return reports.ComparisonHTML(comparison)
}

// compare sets a run against its baseline, in which it also judges the run's own targets. It returns the command that does the same.
func compare(before, after *job) (_ *results.Comparison, command string, err error) {
	dirs := []string{before.output, after.output}
	c, err := results.ReadComparison(dirs)
	if err != nil {
		return nil, "", err
	}
	words := append([]string{"yarnsim", "compare"}, dirs...)
	var more []results.Target
	for _, text := range added(c.Runs[0].Summaries[0].TargetTexts(), c.Runs[1].Summaries[0].TargetTexts()) {
		target, err := results.ParseTargets([]string{text})
		if err != nil {
			return nil, "", err
		}
		if _, err := c.Runs[0].Result.Judge(target); err == nil { // it may be for work that only a what-if brings
			more, words = append(more, target...), append(words, "--target", text)
		}
	}
	return c, human.Command(words), c.Judge(more)
}

func takeaway(j, before *job) ([]byte, error) {
	p := &page.Page{Title: "To take away", Subtitle: j.Name}
	if j.Command != "" {
		p.Heading("The command line")
		p.Textf("This gives the same answer:")
		p.Code(j.Command)
	}
	if before != nil && j.hasResult() {
		_, command, err := compare(before, j)
		if err != nil {
			return nil, err
		}
		p.Textf("This gives the comparison with the baseline:")
		p.Code(command)
	}
	if j.Patch != nil {
		j.Patch.addTo(p)
	}
	p.Heading("Where it is kept")
	p.Code(j.output)
	return p.JSON()
}
