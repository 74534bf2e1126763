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

const summaryFile = "summary.json"

// A Folder is a result being written. Nothing of it shows until Commit.
type Folder struct {
	path       string
	dir        *outdir.Dir
	format     table.Format
	containers *containerWriter
}

// Create starts a result folder at path, which must be new, empty or an earlier result, and
// streams the recorder's containers into it. The tables are "parquet" (also if empty) or "csv".
func Create(path, tables string, recorder *Recorder) (*Folder, error) {
	f := &Folder{path: path, format: table.Parquet}
	if tables != "" {
		f.format = table.Format(tables)
	}
	if f.format != table.Parquet && f.format != table.CSV {
		return nil, fmt.Errorf("tables are parquet or csv, not %q", tables)
	}
	var err error
	if f.dir, err = outdir.Begin(path); err != nil {
		return nil, err
	}
	if f.containers, err = newContainerWriter(f.table("containers"), f.format, recorder.resources[2:]); err != nil {
		f.dir.Discard()
		return nil, f.cannotWrite(err)
	}
	recorder.containers = f.containers
	return f, nil
}

func (f *Folder) table(name string) string { return f.dir.Path(name + "." + string(f.format)) }

// Err returns the first failure to write a container, so that a long run can stop when the disk is full.
func (f *Folder) Err() error { return f.cannotWrite(f.containers.rows.Err()) }

// Discard removes whatever has not been committed. Defer it.
func (f *Folder) Discard() {
	_ = f.containers.file.Close() // after Commit it is closed already
	f.dir.Discard()
}

// Commit writes the other tables, the summary and report.html unless that is nil, and puts the folder in place.
func (f *Folder) Commit(r *Result, report []byte) error {
	var summary bytes.Buffer
	err := errors.Join(
		r.Summary.WriteJSON(&summary),
		f.containers.close(),
		writeApps(f.table("apps"), r),
		writeWaits(f.table("waits"), r),
		writeQueues(f.table("queues"), r),
		writeNodes(f.table("nodes"), r),
		writeManager(f.table("resourcemanager"), r),
		os.WriteFile(f.dir.Path(summaryFile), summary.Bytes(), 0o666),
	)
	if err == nil && report != nil {
		err = os.WriteFile(f.dir.Path("report.html"), report, 0o666)
	}
	if err != nil {
		return f.cannotWrite(err)
	}
	return f.dir.Commit()
}

// cannotWrite names the folder that was asked for, not the hidden one, and the innermost cause.
func (f *Folder) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return f.cannotWrite(joined.Unwrap()[0])
	}
	if cause := errors.Unwrap(err); cause != nil {
		return f.cannotWrite(cause)
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// Read loads the result in a folder, but for its containers.
func Read(dir string) (*Result, error) {
	r := &Result{}
	if err := readSummary(dir, &r.Summary); err != nil {
		return nil, err
	}
	r.Timeline.Intervals = intervalsUpTo(r.Summary.End)
	extension := "." + string(table.Parquet)
	// The user may have saved a copy of a table in the other format beside ours.
	if _, err := os.Stat(filepath.Join(dir, "apps"+extension)); err != nil || outdir.Wrote(dir, "apps.csv") {
		extension = "." + string(table.CSV)
	}
	for _, part := range []struct {
		name string
		read func(string, *Result) error
	}{{"apps", readApps}, {"waits", readWaits}, {"queues", readQueues}, {"nodes", readNodes}, {"resourcemanager", readManager}} {
		if err := part.read(filepath.Join(dir, part.name+extension), r); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s has no %s table; run it again with --out", dir, part.name)
		} else if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// IsFolder reports whether path is a folder with a summary.json.
func IsFolder(path string) bool {
	return outdir.Holds(path, summaryFile)
}

func readSummary(dir string, s *Summary) error {
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	if IsComparison(dir) {
		return fmt.Errorf("%s holds a comparison; name one of the result folders inside it", dir)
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
