package reports

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// The most groups that a bill lists one by one.
const (
	briefGroups  = 40
	reportGroups = 2_000
)

// Bill is the answer of usage, for a terminal.
func Bill(b *results.Bill, s *results.Summary) *Page { return billPage(b, s, briefGroups) }

// BillReport is Bill with room for more groups.
func BillReport(b *results.Bill, s *results.Summary) *Page {
	p := billPage(b, s, reportGroups)
	addInputs(p, s)
	return p
}

func billPage(b *results.Bill, s *results.Summary, most int) *Page {
	p := &Page{Title: "Usage by " + string(b.By), Subtitle: runTitle(s)}
	Begin(p, b.Basis)
	p.Findings(billNotes(b, s)...)
	addBillTable(p, b, most)
	return p
}

// addUsage is the section of a run's report. A result of version 1.0.0 has none.
func addUsage(p *Page, r *results.Result) {
	for _, by := range []results.Grouping{results.ByQueue, results.ByUser} {
		b, err := r.Bill(results.Billing{By: by, Idle: results.IdleApart})
		if err != nil || b.Total.Apps == 0 {
			return
		}
		p.Heading("Usage by " + string(by))
		addBillTable(p, b, reportGroups)
	}
	p.Textf("'yarnsim usage' also goes by name or by tag, shares out the idle capacity, and proposes smaller containers.")
}

func billNotes(b *results.Bill, s *results.Summary) (notes []page.Note) {
	add := func(format string, args ...any) { notes = append(notes, page.Note{Text: fmt.Sprintf(format, args...)}) }
	if b.Cost > 0 {
		add("The cluster cost %s %s. Of that, %s (%s) went on idle capacity, %s.",
			human.Number(b.Cost), between(b.Period, s), human.Number(b.IdleCost), human.Percent(b.IdleCost/b.Cost), idleWords[b.Idle])
	} else {
		add("The nodes have no cost_per_hour, so shares are of the cluster's %s GiB-hours %s. Of those, %s were idle capacity, %s.",
			human.Number(b.PaidGiBHours), between(b.Period, s), human.Number(b.IdleGiBHours), idleWords[b.Idle])
	}
	if s.MeasureFrom > 0 || s.MeasureTo > 0 {
		add("Every application pays for what it held in that time, whenever it was submitted.")
	}
	if s.MeasureTo > 0 {
		add("This result runs until its counted work has ended. For a bill that ends at --to, name the trace.")
	}
	if s.Stuck {
		add("The run got stuck, and the bill ends where it was stopped.")
	}
	if key := b.By.TagKey(); key != "" {
		add("An application without the tag %s stays under its own user.", key)
	}
	if b.PooledQueries > 0 {
		add("HiveServer2's pooled sessions held the containers of %s, and pay for them as the user hive.", human.Plural(b.PooledQueries, "application"))
	}
	if !s.KeepsSpans {
		add("This result does not record idle containers; run it again to see them.")
	}
	switch t := &b.Total; {
	case t.UsedGiBHours == nil:
		add("No container has a peak_memory_mb, so it is not known how much of the memory was used.")
	case t.UnknownShare > 0:
		add("%s of the memory that was held has no known peak, and counts neither as used nor as unused.", human.Percent(t.UnknownShare))
	}
	return notes
}

var idleWords = map[results.IdlePolicy]string{
	results.IdleApart:       "which is listed apart",
	results.IdleByUse:       "which is shared out by use",
	results.IdleByGuarantee: "which is shared out by the queues' guarantees",
}

// A billColumn is shown unless it has nothing to say of the whole bill.
type billColumn struct {
	page.Column
	isShown bool
	cell    func(*results.Group) any
}

func billColumns(b *results.Bill) []billColumn {
	t, isShared := &b.Total, b.Cost > 0 && b.Idle != results.IdleApart
	hasPeaks, hasCPU := t.UsedGiBHours != nil, t.UsedCoreHours != nil
	all := []billColumn{
		{page.Col("cost", page.Number), b.Cost > 0, func(g *results.Group) any { return g.Cost }},
		{page.Col("for idle capacity", page.Number), isShared, func(g *results.Group) any { return g.IdleCost }},
		{page.Col("share", page.Percent), true, func(g *results.Group) any { return g.Share }},
		heldColumn("apps", page.Count, true, func(g *results.Group) any { return g.Apps }),
		heldColumn("GiB-hours held", page.Number, true, func(g *results.Group) any { return g.HeldGiBHours }),
		heldColumn("used", page.Number, hasPeaks, func(g *results.Group) any { return ifKnown(g.UsedGiBHours) }),
		heldColumn("unused", page.Number, hasPeaks, func(g *results.Group) any { return ifKnown(g.UnusedGiBHours) }),
		heldColumn("no peak", page.Percent, hasPeaks && t.UnknownShare > 0, func(g *results.Group) any { return g.UnknownShare }),
		heldColumn("in idle containers", page.Number, t.IdleContainerGiBHours != nil, func(g *results.Group) any { return ifKnown(g.IdleContainerGiBHours) }),
		heldColumn("lost", page.Number, t.LostGiBHours > 0, func(g *results.Group) any { return g.LostGiBHours }),
		heldColumn("vcore-hours held", page.Number, true, func(g *results.Group) any { return g.HeldVCoreHours }),
		heldColumn("core-hours used", page.Number, hasCPU, func(g *results.Group) any { return ifKnown(g.UsedCoreHours) }),
		heldColumn("no cpu_ms", page.Percent, hasCPU && t.CPUUnknownShare > 0, func(g *results.Group) any { return g.CPUUnknownShare }),
	}
	return slices.DeleteFunc(all, func(c billColumn) bool { return !c.isShown })
}

// heldColumn is empty for idle capacity, which holds nothing.
func heldColumn(name string, unit page.Unit, isShown bool, cell func(*results.Group) any) billColumn {
	return billColumn{page.Col(name, unit), isShown, func(g *results.Group) any {
		if g.Kind == results.OfIdle {
			return nil
		}
		return cell(g)
	}}
}

func ifKnown(figure *float64) any {
	if figure == nil {
		return nil
	}
	return *figure
}

// addBillTable lists the dearest groups of each kind, and says what the rest come to.
func addBillTable(p *Page, b *results.Bill, most int) {
	columns := billColumns(b)
	t := page.Table{Columns: []page.Column{{Name: string(b.By)}}, Searchable: len(b.Groups) > briefGroups}
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Column)
	}
	add := func(g *results.Group) {
		row := []any{g.Name}
		for _, c := range columns {
			row = append(row, c.cell(g))
		}
		t.Add(row...)
	}
	listed, restShare := map[results.GroupKind]int{}, 0.0
	for i := range b.Groups {
		g := &b.Groups[i]
		listed[g.Kind]++
		if listed[g.Kind] <= most {
			add(g)
		} else {
			restShare += g.Share
		}
	}
	more := len(b.Groups) - len(t.Rows)
	add(&b.Total)
	p.Table(t)
	if more > 0 {
		p.Textf("And %s more, with %s of the bill. 'yarnsim usage' has them all with --json or --out.", human.Count(more), human.Percent(restShare))
	}
}
