package rightsize

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
)

// briefLines is the most jobs, or flags, that a terminal lists.
const briefLines = 40

// Page is the answer for a terminal.
func (a *Answer) Page() *page.Page { return a.page(briefLines) }

// Report is the answer with nothing left out.
func (a *Answer) Report() *page.Page { return a.page(math.MaxInt) }

func (a *Answer) page(most int) *page.Page {
	p := &page.Page{Title: "Right-sizing", Subtitle: fmt.Sprintf("%s of headroom, %s", human.Percent(a.Headroom), human.Plural(a.Runs, "replay"))}
	reports.Begin(p, a.Basis)
	if a.After == nil {
		p.Findings(page.Note{Text: "No job can be given smaller containers."})
	} else {
		p.Findings(a.findings()...)
		a.addReplays(p)
		a.addProposals(p, most)
		a.addSettings(p, most)
		a.addWhatIf(p, most)
	}
	a.addKept(p, most)
	reports.AddAssumptions(p, a.assumptions)
	return p
}

func (a *Answer) findings() (notes []page.Note) {
	add := func(format string, args ...any) { notes = append(notes, page.Note{Text: fmt.Sprintf(format, args...)}) }
	resized := 0
	for _, proposal := range a.Proposals {
		resized += proposal.Resized
	}
	add("The new sizes shrink %s.", human.Plural(resized, "application"))
	switch {
	case a.Nodes != nil:
		add("%s", a.Nodes.sentences())
	case a.Before.Cost > 0:
		add("With autoscaling they %s, out of a cost of %s.", saving(*a.CostSaved, human.Number(math.Abs(*a.CostSaved))), human.Number(a.Before.Cost))
	default:
		add("With autoscaling they %s node-hours, out of %s.", saving(*a.NodeHoursSaved, human.Number(math.Abs(*a.NodeHoursSaved))), human.Number(a.Before.NodeHours))
	}
	if len(a.Targets) > 0 {
		add("The yardstick is that every application that completes today still does, and, on the trace as it is and not on drawn days: %s.", strings.Join(a.Targets, "; "))
	} else {
		add("The yardstick is that no queue is slower than today, and no deadline is newly missed. --target sets another.")
	}
	switch {
	case !a.After.Met && a.Before.Met:
		notes = append(notes, page.Note{Text: "On today's cluster the new sizes miss the yardstick, which today's sizes meet.", Tone: page.Bad})
	case !a.After.Met:
		notes = append(notes, page.Note{Text: "Today's cluster misses the yardstick with either sizes.", Tone: page.Bad})
	case !a.Before.Met:
		notes = append(notes, page.Note{Text: "On today's cluster the new sizes meet the yardstick, which today's sizes miss.", Tone: page.Good})
	}
	add("On today's cluster, all waits together go from %s to %s.", human.Duration(a.Before.WaitMs), human.Duration(a.After.WaitMs))
	return notes
}

// saving puts a verb before the size of an amount that may be negative.
func saving(amount float64, size string) string {
	if amount < 0 {
		return "add " + size
	}
	return "save " + size
}

func (n *Nodes) sentences() string {
	needs := fmt.Sprintf("Today's sizes need %s, and the new ones %s. The cluster has %s.", n.Before.words(), n.After.words(), human.Count(n.Today))
	switch {
	case n.Saved == nil:
		return "No saving in nodes can be given. " + needs
	case *n.Saved == 0:
		return "They save no node. " + needs
	}
	text := "They " + saving(float64(*n.Saved), human.Plural(max(*n.Saved, -*n.Saved), "node"))
	if *n.CostPerHourSaved != 0 {
		text += ", or " + human.Number(math.Abs(*n.CostPerHourSaved)) + " an hour"
	}
	return text + ". " + needs
}

func (n Need) words() string {
	if n.Fewest == nil {
		return "more than " + human.Plural(n.Tried[len(n.Tried)-1].Nodes, "node") + " if any number will do"
	}
	return human.Plural(*n.Fewest, "node")
}

func (a *Answer) addReplays(p *page.Page) {
	replays := page.Table{Columns: []page.Column{{Name: "sizes"}, page.Col("GiB-hours held", page.Number), page.Col("waits", page.Duration),
		page.Col("late", page.Count), page.Col("incomplete", page.Count), page.Col("node-hours", page.Number)}}
	add := func(name string, f *Figures) {
		replays.Add(name, f.HeldGiBHours, f.WaitMs, f.Late, f.Incomplete, f.NodeHours)
	}
	add("today's", &a.Before)
	add("new", a.After)
	queues := page.Table{Columns: []page.Column{{Name: "queue"}, page.Col("mean duration", page.Duration), page.Col("with the new sizes", page.Duration), {Name: "change"}}}
	for _, s := range a.Queues {
		switch {
		case s.Lost > 0:
			queues.Add(s.Name, s.Before.Mean, nil, page.Note{Text: human.Count(s.Lost) + " no longer complete", Tone: page.Bad})
		case s.Gain() < 0:
			queues.Add(s.Name, s.Before.Mean, s.After.Mean, page.Note{Text: "slower", Tone: page.Bad})
		case s.Gain() > 0:
			queues.Add(s.Name, s.Before.Mean, s.After.Mean, page.Note{Text: "faster", Tone: page.Good})
		}
	}
	p.Heading("On today's cluster")
	p.Table(replays)
	p.Table(queues)
}

func (a *Answer) addProposals(p *page.Page, most int) {
	t := page.Table{Columns: []page.Column{{Name: "user"}, {Name: "job"}, page.Col("runs", page.Count), page.Col("resized", page.Count), page.Col("highest peak", page.Memory),
		{Name: "from"}, page.Col("to", page.Memory), page.Col("GiB-hours saved", page.Number)}, Searchable: len(a.Proposals) > briefLines}
	for _, proposal := range a.Proposals[:min(most, len(a.Proposals))] {
		from := human.Range(human.Memory(slices.Min(proposal.FromMB)), human.Memory(slices.Max(proposal.FromMB)))
		t.Add(proposal.User, proposal.Name, proposal.Runs, proposal.Resized, proposal.PeakMB, from, proposal.ToMB, proposal.HeldGiBHours-proposal.NewHeldGiBHours)
	}
	p.Heading("Proposals")
	p.Table(t)
	addRest(p, len(a.Proposals)-len(t.Rows))
}

func addRest(p *page.Page, more int) {
	if more > 0 {
		p.Textf("And %s more, with --json or --out.", human.Count(more))
	}
}

// addSettings goes by user, since that is whom they are handed to.
func (a *Answer) addSettings(p *page.Page, most int) {
	var lines []string
	for _, proposal := range a.Proposals[:min(most, len(a.Proposals))] {
		which := proposal.User + ", for " + proposal.Name
		if proposal.Resized < proposal.Runs {
			which += " where it asks for more than " + human.Memory(proposal.ToMB)
		}
		settings := cmp.Or(strings.Join(proposal.Settings, " "), "ask for containers of "+human.Memory(proposal.ToMB))
		lines = append(lines, which+": "+settings)
	}
	p.Heading("Settings for each user")
	p.List(lines...)
	p.Textf("A smaller heap may spill or collect garbage more, which the replay does not show. Try each size on one run first.")
}

func (a *Answer) addWhatIf(p *page.Page, most int) {
	var flags []string
	for _, proposal := range a.Proposals {
		for _, text := range proposal.WhatIf {
			flags = append(flags, human.Command([]string{"--what-if", text}))
		}
	}
	p.Heading("To replay it")
	if len(flags) > most {
		p.Textf("It takes %s, which --json and --out have, and -D %s=1 unless you set that yourself.", human.Plural(len(flags), "--what-if flag"), config.TaskCoresKey)
		return
	}
	p.Textf("Add these flags to a command, and -D %s=1 unless you set that yourself:", config.TaskCoresKey)
	p.Code(strings.Join(flags, " \\\n"))
}

var reasonWords = map[Reason]string{
	unknownPeak:    "the peak of some run is unknown",
	notRecurring:   "it has only one run, or no name",
	fits:           "its peak and the headroom fill its containers",
	sizedElsewhere: "-D, a site file or a profile sets its size",
	severalSizes:   "its stages differ in size, and one size does not suit them all",
	noHeap:         "its overhead and off-heap memory would leave no heap",
}

// addKept lists first the jobs with the most runs.
func (a *Answer) addKept(p *page.Page, most int) {
	if len(a.Kept) == 0 {
		return
	}
	kept := slices.SortedStableFunc(slices.Values(a.Kept), func(a, b Kept) int { return cmp.Compare(b.Runs, a.Runs) })
	t := page.Table{Columns: []page.Column{{Name: "user"}, {Name: "job"}, page.Col("runs", page.Count), {Name: "why"}}, Searchable: len(kept) > briefLines}
	for _, job := range kept[:min(most, len(kept))] {
		t.Add(job.User, job.Name, job.Runs, reasonWords[job.Reason])
	}
	p.Heading("Left as they are")
	p.Table(t)
	addRest(p, len(kept)-len(t.Rows))
}
