package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
)

// MostRows is how many rows of each table suit a terminal.
const MostRows = 25

// Page returns the answer for people, with at most so many rows in each table.
func (f *Forecast) Page(rows int) *page.Page {
	p := &page.Page{
		Title: "Forecast from " + time.UnixMilli(f.NowMs).UTC().Format("2006-01-02 15:04:05") + " UTC",
		Subtitle: fmt.Sprintf("%s on %s, holding %s of %s and asking for %s more", human.Plural(len(f.Apps), "live application"),
			human.Plural(f.Nodes, "node"), human.Memory(f.HeldMB), human.Memory(f.MemoryMB), human.Memory(f.PendingMB)),
	}
	reports.Begin(p, f.Basis)
	p.Findings(slices.Concat(f.backlogNotes(), f.targetNotes(), f.deadlineNotes(), f.doubtNotes())...)
	f.addTrials(p)
	f.addDeadlines(p, rows)
	f.addApps(p, rows)
	p.Heading("Assumed")
	p.List(f.Assumptions...)
	p.Textf("Each range is meant to hold nine times in ten, by %s. Nothing was changed on the cluster.", human.Plural(f.Futures, "simulated future"))
	return p
}

// clock writes a time from now as a time of day in UTC, with its date if that is not within a day.
func (f *Forecast) clock(ms float64) string {
	if math.IsInf(ms, 1) {
		return "later"
	}
	layout := "15:04"
	if math.Abs(ms) >= dayMs*5/6 {
		layout = "Jan 2 15:04"
	}
	return time.UnixMilli(f.NowMs + int64(ms)).UTC().Round(time.Minute).Format(layout)
}

func span(ms float64) string {
	if math.IsInf(ms, 1) {
		return "later"
	}
	return human.Duration(math.Round(ms/1000) * 1000)
}

// String writes the ends.
func (r Range) String() string {
	switch {
	case math.IsInf(r.Low, 1):
		return ""
	case span(r.Low) == span(r.High):
		return span(r.Low)
	default:
		return span(r.Low) + " to " + span(r.High)
	}
}

func (f *Forecast) inWords(r Range) string {
	if math.IsInf(r.Median, 1) {
		return "later than the forecast looks, if ever"
	}
	return fmt.Sprintf("in %s (%s), at about %s", span(r.Median), r, f.clock(r.Median))
}

func (f *Forecast) backlogNotes() []page.Note {
	var toStart, toGrow int
	for _, app := range f.Apps {
		if app.Start != nil {
			toStart++
		} else if app.PendingMB > 0 {
			toGrow++
		}
	}
	switch {
	case len(f.Apps) == 0:
		return []page.Note{{Text: "Nothing runs or waits now."}}
	case slices.ContainsFunc(f.Apps, func(a App) bool { return a.Failure != "" }):
		return []page.Note{{Text: "When the backlog clears cannot be told, since some live applications would not run under these settings.", Tone: page.Bad}}
	case f.Stuck != "":
		return []page.Note{{Text: "The backlog does not clear by itself. " + f.Stuck, Tone: page.Bad}}
	case f.Clears.Median == 0:
		return []page.Note{{Text: "There is no backlog: no live application waits for room or behind a limit.", Tone: page.Good}}
	case toStart+toGrow == 0:
		return []page.Note{{Text: "Nothing waits now, but a backlog is about to form. It clears " + f.inWords(f.Clears) + "."}}
	default:
		return []page.Note{{Text: fmt.Sprintf("The backlog clears %s. Waiting to start: %s. Waiting for more containers: %s.",
			f.inWords(f.Clears), human.Count(toStart), human.Count(toGrow)), Tone: page.Bad}}
	}
}

func (f *Forecast) targetNotes() (notes []page.Note) {
	for _, t := range f.Targets {
		word, tone := "AT RISK", page.Bad
		if t.Met {
			word, tone = "met", page.Good
		}
		figure := func(x float64) string {
			if math.IsInf(x, 1) {
				return "never finished"
			}
			return t.Measure.Format(x)
		}
		text := fmt.Sprintf("Target %s: %s. It holds in %s of the futures, with a %s of %s (%s to %s).",
			t.Target, word, human.Percent(t.Chance), t.Measure, figure(t.Value.Median), figure(t.Value.Low), figure(t.Value.High))
		if t.DueMs != nil {
			text += " That counts from " + time.UnixMilli(f.NowMs+*t.DueMs).UTC().Format("15:04 UTC on Jan 2") + "."
		}
		notes = append(notes, page.Note{Tone: tone, Text: text})
	}
	return notes
}

func (f *Forecast) deadlineNotes() []page.Note {
	atRisk := slices.DeleteFunc(slices.Clone(f.Deadlines), func(d Deadline) bool { return !d.AtRisk() })
	switch {
	case len(f.Deadlines) == 0:
		return nil
	case len(atRisk) == 0:
		return []page.Note{{Text: fmt.Sprintf("No deadline is at risk, of %s.", human.Count(len(f.Deadlines))), Tone: page.Good}}
	default:
		worst := atRisk[0]
		return []page.Note{{Tone: page.Bad, Text: fmt.Sprintf("Deadlines at risk: %s of %s. %s is due at %s, and misses that in %s of the futures.",
			human.Count(len(atRisk)), human.Count(len(f.Deadlines)), worst.Name, f.clock(float64(worst.DueMs)), human.Percent(worst.Missed))}}
	}
}

func (f *Forecast) doubtNotes() (notes []page.Note) {
	guessed := slices.DeleteFunc(slices.Clone(f.Apps), func(a App) bool {
		return a.Basis == FromRuns || a.Basis == FromLog || a.Basis == FromTotals || a.Basis == Unending
	})
	if len(guessed) > 0 {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("No earlier run explains %s of %s, so those ranges are wide. More --history would narrow them.",
			human.Count(len(guessed)), human.Plural(len(f.Apps), "live application"))})
	}
	if totals := slices.DeleteFunc(slices.Clone(f.Apps), func(a App) bool { return a.Basis != FromTotals }); len(totals) > 0 {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("For %s, only the totals of earlier runs are known, which hide their peaks and pauses. "+
			"Event logs or 'yarnsim collect' would show those.", human.Plural(len(totals), "live application"))})
	}
	if f.unexplained > 0 {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("These settings do not explain the wait of %s, which would start at once under them, "+
			"so the forecast is too early. Name the cluster's own files with --conf.", human.Plural(f.unexplained, "application"))})
	}
	failing := slices.DeleteFunc(slices.Clone(f.Apps), func(a App) bool { return a.Failure == "" })
	if len(failing) > 0 {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("%s would not finish under these settings, so check that they are the cluster's. %s: %s",
			human.Plural(len(failing), "live application"), failing[0].ID, failing[0].Failure)})
	}
	return notes
}

func words(names ...string) (columns []page.Column) {
	for _, name := range names {
		columns = append(columns, page.Col(name, page.Words))
	}
	return columns
}

func (f *Forecast) addTrials(p *page.Page) {
	if f.triedFutures == 0 {
		return
	}
	p.Heading("What could be done now")
	if len(f.Trials) == 0 {
		p.Textf("Nothing waits, so there is nothing to gain.")
		return
	}
	hasLimits := len(f.Deadlines)+len(f.Targets) > 0
	t := page.Table{Columns: words("action", "helps", "backlog clears in", "mean time left", "delays most")}
	if hasLimits {
		t.Columns = append(t.Columns, words("misses in the mean future")...)
	}
	for _, trial := range f.Trials {
		helps, delays := page.Note{Text: "no"}, ""
		if trial.Helps {
			helps = page.Note{Text: "yes", Tone: page.Good}
		}
		if trial.Worst != "" {
			delays = trial.Worst + ", by " + span(trial.WorstDelayMs)
		}
		row := []any{trial.What, helps, span(trial.Before.Clears.Median) + " → " + span(trial.After.Clears.Median),
			span(trial.Before.MeanRemainingMs) + " → " + span(trial.After.MeanRemainingMs), delays,
			human.Number(trial.Before.Missed) + " → " + human.Number(trial.After.Missed)}
		t.Add(row[:len(t.Columns)]...)
	}
	p.Table(t)
	p.Textf("Both sides of each arrow are of the same %d futures, so the first may differ from the figures of all %d.", f.triedFutures, f.Futures)
	if f.Trials[0].Before.Missed > 1-likely && f.Trials[0].merit.missed <= 0 {
		p.Textf("None of these saves a deadline or a target.")
	}
	if best := f.Trials[0]; best.Helps {
		addHow(p, best)
	} else {
		p.Textf("None of these helps by more than chance would.")
	}
}

func addHow(p *page.Page, best Trial) {
	var lines []string
	for _, change := range best.Changes {
		lines = append(lines, change.XML)
	}
	switch {
	case best.Changes != nil:
		p.Textf("To %s, paste this into %s:", best.What, best.Changes[0].File)
		p.Code(strings.Join(lines, "\n"))
		if best.Command != "" {
			p.Textf("Then run:")
		}
	case best.Command != "":
		p.Textf("To %s:", best.What)
	default:
		p.Textf("The new nodes are taken to be there at once.")
	}
	if best.Command != "" {
		p.Code(best.Command)
	}
}

func (f *Forecast) addDeadlines(p *page.Page, rows int) {
	if len(f.Deadlines) == 0 {
		return
	}
	p.Heading("Deadlines")
	t := page.Table{Columns: append(words("name", "application", "due", "ends", "range"), page.Col("missed in", page.Percent))}
	for _, d := range f.Deadlines[:min(rows, len(f.Deadlines))] {
		t.Add(d.Name, cmp.Or(d.ID, "expected"), f.clock(float64(d.DueMs)), f.clock(d.Finish.Median), f.clock(d.Finish.Low)+" to "+f.clock(d.Finish.High), d.Missed)
	}
	p.Table(t)
	addRest(p, len(f.Deadlines)-rows)
}

func (f *Forecast) addApps(p *page.Page, rows int) {
	if len(f.Apps) == 0 {
		return
	}
	p.Heading("Live applications, by what they hold and ask for")
	t := page.Table{Searchable: true, Columns: slices.Concat(words("application", "name", "queue"),
		[]page.Column{page.Col("holds", page.Memory), page.Col("asks", page.Memory)}, words("starts in", "ends in", "range", "waits for", "work left from"))}
	apps := slices.SortedStableFunc(slices.Values(f.Apps), func(a, b App) int { return cmp.Compare(b.HeldMB+b.PendingMB, a.HeldMB+a.PendingMB) })
	for _, a := range apps[:min(rows, len(apps))] {
		starts := ""
		if a.Start != nil {
			starts = cmp.Or(a.Start.String(), "later")
		}
		t.Add(a.ID, a.Name, a.Queue, a.HeldMB, a.PendingMB, starts, span(a.Remaining.Median), a.Remaining.String(), a.WaitsFor, string(a.Basis))
	}
	p.Table(t)
	addRest(p, len(apps)-rows)
}

func addRest(p *page.Page, count int) {
	if count > 0 {
		p.Textf("And %s more, which --json and --out list.", human.Count(count))
	}
}

// inWords says what is expected besides the live applications.
func (o *outlook) inWords() string {
	var sources []string
	switch {
	case o.daily:
		sources = append(sources, "what the history has at this time on "+human.Plural(len(o.shifts), "other day"))
	case o.shifts != nil:
		sources = append(sources, "what followed the same jobs in the history")
	}
	if o.periodic != nil {
		sources = append(sources, human.Plural(len(o.periodic), "run")+" of jobs that come at steady intervals")
	}
	switch {
	case o.horizonMs == 0:
		return "no new applications, as --horizon is 0"
	case sources == nil:
		return "no new applications, since no job is known to be due; on a busy cluster that is too hopeful, and a day of --history mends it"
	default:
		return fmt.Sprintf("new applications for %s: %s", human.Duration(o.horizonMs), strings.Join(sources, ", and "))
	}
}
