package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/human"
)

const comparisonFile = "comparison.json"

// A Comparison is one workload in several scenarios. The others are measured against the first.
type Comparison struct {
	FormatVersion int `json:"format_version"`
	Basis
	Notes []string `json:"notes"` // what a reader must know to trust it
	Runs  []Runs   `json:"runs"`
	// Traces names those on which each scenario ran in turn, if there are several.
	Traces []string `json:"traces,omitempty"`
	// Gate is nil unless the queues are held to the first scenario's.
	Gate *Gate `json:"gate,omitempty"`
	// Upgrades has one for each scenario that ran on another release of Hadoop than the first.
	Upgrades []Upgrade `json:"upgrades,omitempty"`
}

// Ruling returns the worst of any target in the scenarios after the first. The first is how
// things stand, and its misses must not fail the change that mends them.
func (c *Comparison) Ruling() Ruling {
	return WorstRuling(c.Runs[min(1, len(c.Runs)-1):], func(r Runs) Ruling { return r.Ruling() })
}

// Subfolder returns the name of the result folder, inside a comparison's, of the scenario at a position.
func Subfolder(position int, name string) string {
	safe := []byte(fmt.Sprintf("%d-%.40s", position+1, name))
	for i, c := range safe {
		if letter := c | ' '; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') {
			safe[i] = '-'
		}
	}
	return string(safe)
}

// Write puts the comparison's own files in dir, beside a result folder for each scenario.
func (c *Comparison) Write(dir string) error {
	text, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, comparisonFile), append(text, '\n'), 0o666); err != nil {
		return err
	}
	return c.writeRepeats(dir)
}

// IsComparison reports whether path is a folder with a comparison.json.
func IsComparison(path string) bool {
	return outdir.Holds(path, comparisonFile)
}

// ReadComparison compares result folders, or loads the one folder of a comparison that was written.
func ReadComparison(dirs []string) (*Comparison, error) {
	if len(dirs) == 1 && IsComparison(dirs[0]) {
		return readWritten(dirs[0])
	}
	c := &Comparison{FormatVersion: FormatVersion, Notes: []string{}}
	names := human.ShortPaths(dirs)
	for i, dir := range dirs {
		result, err := Read(dir)
		if err != nil {
			return nil, err
		}
		c.Runs = append(c.Runs, Runs{Name: names[i], Result: result, Summaries: []*Summary{&result.Summary}})
		if !SameWorkload(&result.Summary, c.Runs[0].Summaries[0]) {
			c.Notes = append(c.Notes, fmt.Sprintf("%s and %s ran different workloads. Gains and losses cover only the application ids that they share.", dirs[0], dir))
		}
	}
	c.Review()
	return c, nil
}

// SameWorkload reports whether two runs had the same trace, wherever it lay, and shaped it alike.
func SameWorkload(a, b *Summary) bool {
	first, second := a.Inputs.Trace, b.Inputs.Trace
	first.Paths, second.Paths = nil, nil
	return first.Digest == second.Digest && first.Rules == second.Rules && slices.Equal(first.Args(), second.Args())
}

func readWritten(dir string) (*Comparison, error) {
	path, c := filepath.Join(dir, comparisonFile), &Comparison{}
	content, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := decodeVersioned(content, c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(c.Runs) == 0 || slices.ContainsFunc(c.Runs, func(r Runs) bool {
		return len(r.Summaries) == 0 || len(r.Summaries) != len(c.Runs[0].Summaries) || slices.ContainsFunc(r.Summaries, func(s *Summary) bool { return s == nil || s.check() != nil })
	}) {
		return nil, errors.New(path + ": it is damaged; run it again with --out")
	}
	for i := range c.Runs {
		runs := &c.Runs[i]
		runs.Result, err = Read(filepath.Join(dir, Subfolder(i, runs.Name)))
		if err != nil {
			return nil, err
		}
	}
	if err := c.readRepeats(dir); err != nil {
		return nil, err
	}
	c.Review()
	return c, nil
}

// Judge adds verdicts on more targets. Only the first seed has the applications to judge them by.
func (c *Comparison) Judge(targets []Target) error {
	for _, runs := range c.Runs {
		if runs.IsOverWorkloads() && len(targets) > 0 {
			return errors.New("of several drawn days or traces only the first is kept whole, so more targets cannot be judged; compare again with them")
		}
		verdicts, err := runs.Result.Judge(targets)
		if err != nil {
			return fmt.Errorf("%s: %w", runs.Name, err)
		}
		runs.Summaries[0].Targets = append(runs.Summaries[0].Targets, verdicts...)
	}
	c.Review()
	return nil
}
