package collected

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/importer"
	"yarnsim/traces/rmreport"
)

// longPauseMs is the time without a poll from which an import says that it knows only totals.
const longPauseMs = 30 * 60_000

// Format returns the format of a collected folder. Its reports count together with those of saved REST replies.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "collected polls",
		Recognize: func(_ *importer.File, head []byte) bool { return sign.Match(head) },
		Group:     func(file *importer.File) string { return filepath.Dir(file.Name) },
		Read:      read,
		Combine:   rmreport.Combine,
		Absorbs:   rest.Format(flag.NewFlagSet("", flag.ContinueOnError)).Name,
	}
}

// A reading is the import of one folder.
type reading struct {
	out       *importer.Output
	ids       []string
	histories map[string]*rmreport.History
	refused   map[string]bool
	last      Header
	hidden    int
	pauses    int
	longest   Gap // of the pauses
}

func read(folder *importer.File, out *importer.Output) error {
	r := &reading{out: out, histories: map[string]*rmreport.History{}, refused: map[string]bool{}}
	for _, file := range folder.Parts() {
		err := r.readFile(file)
		switch {
		case errors.Is(err, ErrNewer):
			return err
		case err != nil && !errors.Is(err, ErrTorn):
			out.Unreadable(file, err)
		}
	}
	for _, id := range r.ids {
		out.Add(importer.Part{App: traces.App{ID: id}, Detail: r.histories[id]})
	}
	if r.hidden > 0 {
		r.missing("the collector's user was not allowed to view some applications, up to %s at a time; "+
			"collect as a YARN administrator (yarn.admin.acl)", human.Count(r.hidden))
	}
	if r.pauses > 0 {
		out.Warnf("the polls have %s of over %s, the longest from %s to %s; of what ran then, only totals are known",
			human.Plural(r.pauses, "pause"), human.Duration(int64(longPauseMs)), Moment(r.longest.FromMs), Moment(r.longest.ToMs))
	}
	if len(r.ids) == 0 {
		out.Warnf("no application has been collected yet")
	}
	return nil
}

func (r *reading) readFile(file *importer.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return Decode(content, r.addPoll)
}

func (r *reading) addPoll(poll *Poll) error {
	reports, err := poll.Reports()
	if err != nil {
		return err
	}
	for _, report := range reports {
		r.addReport(report)
	}
	if poll.HadoopVersion != r.last.HadoopVersion {
		r.out.SawHadoop(poll.HadoopVersion, poll.AtMs, importer.Basis{Trust: importer.Measured, Note: "the ResourceManager's info page"})
	}
	r.noteBreaks(poll.Header)
	r.hidden, r.last = max(r.hidden, poll.Hidden), poll.Header
	return nil
}

func (r *reading) noteBreaks(poll Header) {
	if poll.Gap != nil {
		r.missing("%v", poll.Gap)
	}
	switch pauseMs := poll.AtMs - r.last.AtMs; {
	case r.last.AtMs == 0: // the oldest segments may be moved away
	case poll.PreviousMs > r.last.AtMs:
		r.out.Damagedf("the polls after %s and up to %s are missing from its folder", Moment(r.last.AtMs), Moment(poll.PreviousMs))
	case pauseMs > longPauseMs:
		r.pauses++
		if pauseMs > r.longest.ToMs-r.longest.FromMs {
			r.longest = Gap{FromMs: r.last.AtMs, ToMs: poll.AtMs}
		}
	}
}

// missing reports history that nothing can bring back. So it stops no import, but every answer from the trace names it.
func (r *reading) missing(format string, args ...any) {
	r.out.Remember([]string{fmt.Sprintf(format, args...)})
}

// String says what is missing.
func (g *Gap) String() string {
	sentence := fmt.Sprintf("applications that ended between %s and %s may be missing, since the ResourceManager "+
		"had forgotten some before the collector could ask", Moment(g.FromMs), Moment(g.ToMs))
	if g.Vanished > 0 {
		sentence += fmt.Sprintf("; the end of %s that had been running is unknown", human.Plural(g.Vanished, "application"))
	}
	return sentence
}

func (r *reading) addReport(report *rmreport.Report) {
	if err := report.Check(); err != nil {
		if !r.refused[report.ID] {
			r.out.Damagedf("%.80s cannot be replayed: %v", report.ID, err)
		}
		r.refused[report.ID] = true
		return
	}
	if r.histories[report.ID] == nil {
		r.ids, r.histories[report.ID] = append(r.ids, report.ID), &rmreport.History{}
	}
	r.histories[report.ID].Add(report)
}
