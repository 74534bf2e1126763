package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
)

// Read loads the result in a folder, but for its containers.
func Read(dir string) (*Result, error) {
	r := &Result{}
	if err := readSummary(dir, &r.Summary); err != nil {
		return nil, err
	}
	r.Timeline.Intervals = intervalsUpTo(r.Summary.End)
	pathOf := tablePaths(dir)
	tables := []tableReader{{"apps", readApps}, {"waits", readWaits}, {"queues", readQueues}, {"nodes", readNodes}, {"resourcemanager", readManager},
		{"subclusters", readSubClusters}}
	if r.Summary.KeepsSpans {
		tables = append(tables, []tableReader{{"spans", readSpans}, {"holdings", holdings.read}, {"asks", asks.read},
			{"episodes", readEpisodes}, {"events", readEvents}, {"settings", readSettings}, {"cluster", readCluster}, {"charges", readCharges}}...)
	}
	for _, part := range tables {
		if err := part.read(pathOf(part.name), r); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s has no %s table; run it again with --out", dir, part.name)
		} else if err != nil {
			return nil, err
		}
	}
	if !r.Summary.KeepsSpans {
		spreadWaits(r)
	}
	if r.Summary.Burstiest != nil {
		return r, r.readBurstiest(dir)
	}
	return r, nil
}

// tablePaths returns where a folder has the table of each name.
func tablePaths(dir string) func(name string) string {
	extension := "." + string(table.Parquet)
	// The user may have saved a copy of a table in the other format beside ours.
	if _, err := os.Stat(filepath.Join(dir, "apps"+extension)); err != nil || outdir.Wrote(dir, "apps.csv") {
		extension = "." + string(table.CSV)
	}
	return func(name string) string { return filepath.Join(dir, name+extension) }
}

type tableReader struct {
	name string
	read func(path string, r *Result) error
}

// IsFolder reports whether path is a folder with a summary.json.
func IsFolder(path string) bool {
	return outdir.Holds(path, summaryFile)
}

// RefuseAnswer returns an error for the folder of an answer from many runs, which keeps none of them whole.
func RefuseAnswer(path string) error {
	if !IsFolder(path) && outdir.Wrote(path, "answer.json") {
		return fmt.Errorf("%s holds an answer with its report.html, and no whole run; 'yarnsim run --out DIR' keeps one, and with --day N one of the drawn days", path)
	}
	return nil
}

func readSummary(dir string, s *Summary) error {
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	if IsComparison(dir) {
		return fmt.Errorf("%s holds a comparison; name one of the result folders inside it", dir)
	}
	if err := RefuseAnswer(dir); err != nil {
		return err
	}
	if !IsFolder(dir) {
		return fmt.Errorf("%s is not a result folder; 'yarnsim run --out DIR' writes one", dir)
	}
	path := filepath.Join(dir, summaryFile)
	content, err := input.ReadFile(path)
	if err != nil {
		return err
	}
	if err := s.decode(content); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *Summary) decode(content []byte) error {
	if err := decodeVersioned(content, s); err != nil {
		return err
	}
	s.Scheduler = secret.Scheduler(s.Scheduler) // version 1.0.0 stored a command whole
	return s.check()
}

func (s *Summary) check() error {
	if s.FormatVersion < 1 || s.End < 0 || s.End > longestRun || s.Interval != intervalFor(s.End) ||
		len(s.Resources) < 2 || len(s.Resources) > 2+model.MaxCustomTypes {
		return errors.New("it is not the summary of one run; 'yarnsim run --out DIR' writes one")
	}
	return nil
}

// decodeVersioned looks at the version first, since a newer format need not fit our types.
func decodeVersioned(content []byte, into any) error {
	var head struct {
		FormatVersion int `json:"format_version"`
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	err := json.Unmarshal(content, &head)
	if err == nil && head.FormatVersion > FormatVersion {
		return fmt.Errorf("format_version %d is newer than the %d that this yarnsim reads; use a newer yarnsim", head.FormatVersion, FormatVersion)
	}
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("it is damaged (%w); run it again with --out", err)
	}
	return nil
}
