package reports

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/traces/shape"
)

// Begin names the release at the end of a page's head, and puts any cause for doubt before all else.
func Begin(p *Page, basis results.Basis) {
	if p.Subtitle != "" {
		p.Subtitle += asRelease(basis)
	} else {
		p.Title += asRelease(basis)
	}
	addDoubts(p, basis)
}

func asRelease(basis results.Basis) string {
	if basis.Hadoop.Version == "" {
		return ""
	}
	return AsReleases(basis.Hadoop)
}

// AsReleases returns the end of a page's head that names releases, each once.
func AsReleases(releases ...config.ChosenRelease) string {
	var phrases []string
	for _, release := range releases {
		if !slices.Contains(phrases, release.String()) {
			phrases = append(phrases, release.String())
		}
	}
	return ", as " + human.List(phrases)
}

func addDoubts(p *Page, basis results.Basis) {
	var notes []page.Note
	add := func(format string, args ...any) {
		notes = append(notes, page.Note{Text: fmt.Sprintf(format, args...), Tone: page.Doubt})
	}
	if basis.Estimated == nil {
		add("This result does not record how much of its work is estimated; run it again to see.")
	} else if basis.Estimated.Apps > 0 {
		add("Estimated: %s. The trace does not have the real tasks, so times may be far off.", partText(basis.Estimated))
	}
	if basis.TotalsOnly != nil {
		add("%s", totalsSentences(basis.TotalsOnly))
	}
	if basis.StillRunning != nil && basis.StillRunning.Apps > 0 {
		add("Still running when recorded: %s. The trace has only what was done until then.", partText(basis.StillRunning))
	}
	if basis.Drawn != "" {
		add("%s", basis.Drawn)
	}
	for _, line := range basis.LeftOut {
		if shape.IsOfWhatIf(line) || strings.Contains(line, ": --what-if ") {
			add("%s", line)
		} else {
			add("Left out: %s", line)
		}
	}
	for _, line := range basis.Warnings {
		add("Warning: %s", line)
	}
	p.Lead(notes...)
}

func partText(part *results.Part) string {
	return fmt.Sprintf("%s of the work, in %s", human.Percent(part.Share), human.Plural(part.Apps, "application"))
}

// runPage starts an answer about one run.
func runPage(s *results.Summary) *Page {
	p := &Page{Title: runTitle(s)}
	Begin(p, s.Basis)
	return p
}
