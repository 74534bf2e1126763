package commands

import (
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/internal/experiments/rightsize"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

const usageTable outdir.Kind = "table of usage"

// A usageOutput is where usage writes: to one CSV file, to a report, to a folder with both and the answer as JSON, or nowhere.
type usageOutput struct {
	trialOutput
	isCSV     bool
	tableName string // in a folder
}

func beginUsageOutput(out, tableName string) (o usageOutput, err error) {
	o = usageOutput{isCSV: strings.EqualFold(filepath.Ext(out), ".csv"), tableName: tableName}
	switch {
	case out == "":
	case IsResult(out):
		err = Usagef("%s holds a result, which would be lost; name a file that ends in .csv or .html, or a new folder", out)
	case slices.Contains([]string{".xlsx", ".xls", ".ods", ".json", ".parquet", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(out))):
		err = Usagef("usage writes no %s file; name one that ends in .csv or .html, or a folder", filepath.Ext(out))
	case o.isCSV:
		o.file, err = outdir.BeginFile(out, usageTable)
	default:
		o.trialOutput, err = beginTrialOutput(out, "")
	}
	return o, err
}

func (o usageOutput) commit(report *page.Page, answer any, writeTable func(path string) error) error {
	switch {
	case o.isCSV:
		return o.file.Commit(writeTable)
	case o.dir != nil:
		if err := writeTable(o.dir.Path(o.tableName)); err != nil {
			return err
		}
	case o.file == nil:
		return nil
	}
	return o.trialOutput.commit(report, answer)
}

func columnsOf(kind table.Type, names ...string) (columns []table.Column) {
	for _, name := range names {
		columns = append(columns, table.Column{Name: name, Type: kind})
	}
	return columns
}

// writeBill has no row for the total, so that a spreadsheet can sum each column.
func writeBill(path string, bill *results.Bill) error {
	columns := slices.Concat(columnsOf(table.Text, "name", "kind"), columnsOf(table.Int, "apps"),
		columnsOf(table.Float, "cost", "held_cost", "idle_cost", "share", "held_gib_hours", "used_gib_hours", "unused_gib_hours", "unknown_share",
			"idle_container_gib_hours", "lost_gib_hours", "held_vcore_hours", "used_core_hours", "cpu_unknown_share"))
	return table.WriteFile(path, columns, func(w *table.Writer) {
		for _, g := range bill.Groups {
			w.Text(g.Name)
			w.Text(string(g.Kind))
			w.Int(int64(g.Apps))
			for _, figure := range []*float64{&g.Cost, &g.HeldCost, &g.IdleCost, &g.Share, &g.HeldGiBHours, g.UsedGiBHours, g.UnusedGiBHours, &g.UnknownShare,
				g.IdleContainerGiBHours, &g.LostGiBHours, &g.HeldVCoreHours, g.UsedCoreHours, &g.CPUUnknownShare} {
				if figure == nil {
					w.Null()
				} else {
					w.Float(*figure)
				}
			}
			w.EndRow()
		}
	})
}

func writeProposals(path string, proposals []rightsize.Proposal) error {
	columns := slices.Concat(columnsOf(table.Text, "user", "name", "type"),
		columnsOf(table.Int, "runs", "resized_runs", "peak_memory_mb", "largest_memory_mb", "new_memory_mb"),
		columnsOf(table.Float, "held_gib_hours", "new_held_gib_hours"), columnsOf(table.Text, "settings"))
	return table.WriteFile(path, columns, func(w *table.Writer) {
		for _, p := range proposals {
			for _, text := range []string{p.User, p.Name, p.Type} {
				w.Text(text)
			}
			for _, n := range []int64{int64(p.Runs), int64(p.Resized), p.PeakMB, slices.Max(p.FromMB), p.ToMB} {
				w.Int(n)
			}
			w.Float(p.HeldGiBHours)
			w.Float(p.NewHeldGiBHours)
			w.Text(strings.Join(p.Settings, " "))
			w.EndRow()
		}
	})
}
