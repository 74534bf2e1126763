// Package runs keeps the runs of an experiment in brief, and writes the folder of its answer.
package runs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// A Row is one run. If it failed, it has only its settings, its seed and the error.
type Row struct {
	Settings []string             `json:"settings"` // one for each of the table's keys
	Seed     uint64               `json:"seed"`
	Day      int                  `json:"day,omitempty"` // the drawn day that it ran, if any
	Hadoop   config.ChosenRelease `json:"hadoop,omitzero"`
	Error    string               `json:"error,omitempty"`
	Figures  map[string]float64   `json:"figures,omitempty"` // by column; one that the run lacks is left out
	// Smoothest and Burstiest have the Figures of the two workloads that fit the totals, where some applications have only those.
	Smoothest map[string]float64 `json:"smoothest_figures,omitempty"`
	Burstiest map[string]float64 `json:"burstiest_figures,omitempty"`
	Stuck     bool               `json:"stuck,omitempty"`
	Cause     string             `json:"top_cause,omitempty"`
	Setting   string             `json:"top_setting,omitempty"`
	Targets   []results.Verdict  `json:"targets,omitempty"`
	Warnings  []string           `json:"warnings,omitempty"`
}

// Nudged returns the inputs of a repeat, as experiments.Runner makes them: the first is unchanged.
func Nudged(in config.Inputs, repeat int) config.Inputs {
	if repeat > 0 {
		in.Seed, in.Nudge = in.Seed+config.Count(repeat), true
	}
	return in
}

var (
	counts = []string{"cluster_nodes", "apps", "incomplete", "containers", "end_ms", "cluster_memory_mb", "cluster_vcores"}
	shares = []string{"memory_in_use", "idle_while_waiting", "fairness", "preempted_share", "node_local_share", "cost"}
)

// Of sums a run up.
func Of(s *results.Summary, settings ...string) Row {
	row := Row{Settings: settings, Seed: s.Seed, Day: s.Day, Hadoop: s.Hadoop, Stuck: s.Stuck, Targets: s.Targets, Warnings: s.Warnings, Figures: s.FiguresByColumn()}
	for i, verdict := range s.Targets {
		if verdict.Value != nil {
			row.Figures[targetColumn(i)] = *verdict.Value
		}
	}
	if bursty := s.AsBurstiest(); bursty != nil {
		row.addRange(Of(bursty).Figures)
	}
	if waits := s.Totals.Waits; len(waits) > 0 {
		row.Cause, row.Setting = waits[0].Cause, waits[0].Setting
	}
	return row
}

// addRange takes the figures of the burstiest workload. Among the row's own, that of a target is the worse of the two.
func (r *Row) addRange(burstiest map[string]float64) {
	r.Smoothest, r.Burstiest = maps.Clone(r.Figures), burstiest
	set := func(figures map[string]float64, column string, reading *results.Reading) {
		delete(figures, column)
		if reading != nil && reading.Value != nil {
			figures[column] = *reading.Value
		}
	}
	for i, verdict := range r.Targets {
		set(r.Smoothest, targetColumn(i), verdict.Smoothest)
		set(r.Burstiest, targetColumn(i), verdict.Burstiest)
	}
}

// targetColumn names the figure that was measured for the i-th target.
func targetColumn(i int) string { return fmt.Sprintf("target_%d", i+1) }

// Met reports whether the run worked and met every target.
func (r Row) Met() bool { return r.Ruling() == results.Met }

// Ruling returns the worst of the targets'. A run that failed has missed them.
func (r Row) Ruling() results.Ruling {
	if r.Error != "" {
		return results.Missed
	}
	return results.WorstRuling(r.Targets, results.Verdict.Ruling)
}

// A Point is the runs of one scenario, under several seeds or on several drawn days.
type Point []Row

// Met reports whether every target was met under every seed, or on enough days.
func (p Point) Met() bool { return p.Ruling() == results.Met }

// Ruling returns the worst of the targets'. If a run failed, they are missed.
func (p Point) Ruling() results.Ruling {
	if p.HasFailed() {
		return results.Missed
	}
	return results.OverallRuling(p.Verdicts())
}

// HasFailed reports whether some run gave no result.
func (p Point) HasFailed() bool {
	return slices.ContainsFunc(p, func(row Row) bool { return row.Error != "" })
}

// IsOverDays reports whether the runs are of several drawn days.
func (p Point) IsOverDays() bool { return len(p) > 1 && p[0].Day != p[1].Day }

// Verdicts returns those of each target.
func (p Point) Verdicts() [][]results.Verdict {
	return results.ByTarget(p, func(row Row) []results.Verdict { return row.Targets })
}

// Estimate sums a figure up over the runs that have it.
func (p Point) Estimate(column string) results.Estimate {
	return p.estimate(column, ownFigures)
}

func (p Point) estimate(column string, figures func(Row) map[string]float64) results.Estimate {
	return results.EstimateOf(p.values(column, figures))
}

// values are NaN where a run lacks the figure.
func (p Point) values(column string, figures func(Row) map[string]float64) (values []float64) {
	for _, row := range p {
		values = append(values, figureOf(figures(row), column))
	}
	return values
}

// Differs reports whether a figure differs from another point's beyond chance.
func (p Point) Differs(other Point, column string) bool {
	return results.Difference(p.values(column, ownFigures), other.values(column, ownFigures)).IsClear()
}

func ownFigures(r Row) map[string]float64 { return r.Figures }

// A Table is runs that differ in the settings that Keys names.
type Table struct {
	Keys    []string `json:"keys"`
	Targets []string `json:"targets"`
	Rows    []Row    `json:"rows"`
}

// Warnings returns those of all the runs, each once.
func (t *Table) Warnings() (warnings []string) {
	for _, row := range t.Rows {
		for _, warning := range row.Warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// Releases returns those of all the runs, each once.
func (t *Table) Releases() (releases []config.ChosenRelease) {
	for _, row := range t.Rows {
		isKnown := func(r config.ChosenRelease) bool { return r.Version == row.Hadoop.Version }
		if row.Error == "" && !slices.ContainsFunc(releases, isKnown) {
			releases = append(releases, row.Hadoop)
		}
	}
	return releases
}

// WriteAnswer puts report.html and answer.json in a folder that is being written.
func WriteAnswer(dir *outdir.Dir, report *page.Page, answer any) error {
	html, err := report.HTML()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(answer, "", "  ")
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(dir.Path("report.html"), html, 0o666), os.WriteFile(dir.Path("answer.json"), append(text, '\n'), 0o666))
}

// Write fills an experiment's folder with the runs table, report.html and the answer as JSON, and commits it.
func (t *Table) Write(dir *outdir.Dir, format string, report *page.Page, answer any) error {
	if err := WriteAnswer(dir, report, answer); err != nil {
		return err
	}
	columns := t.columns()
	heads := make([]table.Column, len(columns))
	for i, c := range columns {
		heads[i] = c.Column
	}
	err := table.WriteFile(dir.Path("runs."+cmp.Or(format, "parquet")), heads, func(w *table.Writer) {
		for i := range t.Rows {
			for _, c := range columns {
				c.write(w, &t.Rows[i])
			}
			w.EndRow()
		}
	})
	if err != nil {
		return err
	}
	return dir.Commit()
}

func figureOf(figures map[string]float64, name string) float64 {
	if value, has := figures[name]; has {
		return value
	}
	return math.NaN()
}

// PointFor returns the runs as a point that has only the i-th target.
func PointFor(runs *results.Runs, i int) (point Point) {
	for _, summary := range runs.Summaries {
		row := Of(summary)
		row.Targets = row.Targets[i : i+1]
		point = append(point, row)
	}
	return point
}

// Relocate makes runs of a temporary folder name the place that it is moved to.
func Relocate(runs *results.Runs, from, to string) {
	for _, s := range runs.Summaries {
		s.Inputs.Scenario.Conf = to
		for i, warning := range s.Warnings {
			s.Warnings[i] = strings.ReplaceAll(warning, from, to)
		}
	}
}
