package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file shows what tasks really used, beside what their containers held.

// A useColumn is shown only if the trace gives what it needs. Its cell is nil for applications that lack that.
type useColumn struct {
	page.Column
	cell func(results.Use) any
}

var useColumns = []useColumn{
	cpuColumn("vcore-hours held", page.Number, func(u *results.CPUUse) any { return hours(u.VCoreMs) }),
	cpuColumn("core-hours used", page.Number, func(u *results.CPUUse) any { return hours(u.CPUMs) }),
	cpuColumn("lost to crowding", page.Duration, func(u *results.CPUUse) any { return u.Crowding }),
	shuffleColumn("over the network", page.Words, func(u *results.ShuffleUse) any { return megabytes(u.NetworkMB) }),
	shuffleColumn("copying", page.Duration, func(u *results.ShuffleUse) any { return u.Copying }),
	{page.Col("memory unused", page.Percent), func(u results.Use) any {
		if u.Memory == nil {
			return nil
		}
		return unusedShare(u.Memory)
	}},
}

func cpuColumn(name string, unit page.Unit, cell func(*results.CPUUse) any) useColumn {
	return useColumn{page.Col(name, unit), func(u results.Use) any {
		if u.CPU == nil {
			return nil
		}
		return cell(u.CPU)
	}}
}

func shuffleColumn(name string, unit page.Unit, cell func(*results.ShuffleUse) any) useColumn {
	return useColumn{page.Col(name, unit), func(u results.Use) any {
		if u.Shuffle == nil {
			return nil
		}
		return cell(u.Shuffle)
	}}
}

func hours(ms int64) float64 { return float64(ms) / float64(sim.Hour) }

func megabytes(mb float64) string {
	if mb > 0 && mb < 1 {
		return "<1 MiB"
	}
	return human.Memory(int64(math.Round(mb)))
}

func unusedShare(u *results.MemoryUse) float64 {
	return float64(u.UnusedMBMs) / float64(max(1, u.HeldMBMs))
}

// A useTable has the columns of which the whole run has something to say.
type useTable struct {
	page.Table
	shown []useColumn
}

func newUseTable(subject string, s *results.Summary) *useTable {
	t := &useTable{Table: page.Table{Columns: []page.Column{{Name: subject}}}}
	for _, c := range useColumns {
		if c.cell(s.Totals.Use) != nil {
			t.shown = append(t.shown, c)
			t.Columns = append(t.Columns, c.Column)
		}
	}
	return t
}

func (t *useTable) add(name any, use results.Use) {
	row := []any{name}
	for _, c := range t.shown {
		row = append(row, c.cell(use))
	}
	t.Add(row...)
}

const useHeading = "What tasks really used"

// addRealUse is by queue.
func addRealUse(p *Page, s *results.Summary) {
	if s.Totals.Use == (results.Use{}) {
		return
	}
	t := newUseTable("queue", s)
	queues := busyQueues(s)
	for _, q := range first(queues, summaryQueues) {
		t.add(q.Queue, q.Use)
	}
	if len(queues) != 1 {
		t.add("all", s.Totals.Use)
	}
	p.Heading(useHeading)
	p.Table(t.Table)
	if s.Totals.Use.CPU != nil {
		p.Textf("Tasks kept %s of the cores busy, while containers held %s of the vcores.",
			human.Percent(s.Cluster.CoresBusy), human.Percent(s.Totals.Utilisation[s.Resources[1]]))
	}
	if s.Totals.Use.Shuffle != nil {
		p.Textf("The shuffle took %s of what the nodes' links could receive.", human.Percent(s.Cluster.NetworkBusy))
	}
}

// addRealUseByApp lists the applications that lost most to crowding and copying, and then those that left most memory unused.
func addRealUseByApp(p *Page, r *results.Result, most int) {
	apps := r.Select(func(a *results.App) bool { return a.Use != results.Use{} })
	if len(apps) == 0 {
		return
	}
	slices.SortStableFunc(apps, func(a, b *results.App) int {
		return cmp.Or(cmp.Compare(lostTime(b), lostTime(a)), cmp.Compare(unusedMemory(b), unusedMemory(a)))
	})
	t := newUseTable("application", &r.Summary)
	for _, a := range first(apps, most) {
		t.add(appCell(a), a.Use)
	}
	t.Searchable = len(t.Rows) > summaryQueues
	p.Heading(useHeading + ", by application")
	p.Table(t.Table)
	addRest(p, len(apps)-len(t.Rows))
}

func lostTime(a *results.App) sim.Time { return a.Use.Crowding() + a.Use.Copying() }

func unusedMemory(a *results.App) int64 {
	if a.Use.Memory == nil {
		return 0
	}
	return a.Use.Memory.UnusedMBMs
}

// notableLoss is the share of all applications' time from which crowding or copying is among a run's findings.
const notableLoss = 0.05

func useNotes(s *results.Summary) (notes []page.Note) {
	if free := s.FreeComputing; free != nil {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("A node had up to %s busy on %g cores, and %s of all busy vcores had no core.",
			human.Plural(free.PeakVCores, "vcore"), free.Cores, human.Percent(free.Share))})
	}
	if held := s.Totals.Utilisation[s.Resources[1]]; held > 1 && s.Scheduler == "capacity" {
		notes = append(notes, page.Note{Text: fmt.Sprintf("Containers held %s of the vcores, since the scheduler counts only memory. "+
			"It counts vcores too with the DominantResourceCalculator as its %sresource-calculator.", human.Percent(held), capacityconf.Prefix)})
	}
	notable := max(1, notableLoss*s.Totals.Duration.Mean*float64(s.Totals.Duration.Count))
	if lost := s.Totals.Use.Crowding(); float64(lost) >= notable {
		notes = append(notes, page.Note{Text: fmt.Sprintf("Tasks wanted more cores than they got, which cost the applications %s in all.", human.Duration(lost))})
	}
	if lost := s.Totals.Use.Copying(); float64(lost) >= notable {
		notes = append(notes, page.Note{Text: fmt.Sprintf("Copying the shuffle over the nodes' links cost the applications %s in all.", human.Duration(lost))})
	}
	return notes
}

// useSentences tell one application's.
func useSentences(a *results.App) (lines []string) {
	use := a.Use
	if u := use.CPU; u != nil {
		lines = append(lines, fmt.Sprintf("Its tasks computed for %s of one core, and it lost %s to crowding.", human.Duration(u.CPUMs), human.Duration(u.Crowding)))
	}
	if u := use.Shuffle; u != nil {
		lines = append(lines, fmt.Sprintf("Its tasks fetched %s, of which %s crossed the network. That took %s of its time.",
			megabytes(u.MB), megabytes(u.NetworkMB), human.Duration(u.Copying)))
	}
	if u := use.Memory; u != nil && a.Completed() { // one that failed may have lacked memory
		lines = append(lines, fmt.Sprintf("Even at their peaks, its tasks left %s of their containers' memory unused.", human.Percent(unusedShare(u))))
	}
	return lines
}
