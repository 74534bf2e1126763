package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
)

const summaryFile = "summary.json"

// A Folder is a result being written. Nothing of it shows until Commit.
type Folder struct {
	path       string
	dir        *outdir.Dir
	format     table.Format
	recorder   *Recorder
	containers *containerWriter
	demands    *demandWriter
}

// Create starts a result folder at path, which must be new, empty or an earlier result. The tables are "parquet"
// (also if empty) or "csv". From then on the recorder counts on another goroutine, which streams the containers
// into the folder, and ends with the recorder's Finish or the folder's Discard.
//
// Runs that keep no folder mostly go side by side, and have no core to spare for such a goroutine.
func Create(path, tables string, recorder *Recorder) (*Folder, error) {
	format := cmp.Or(table.Format(tables), table.Parquet)
	if format != table.Parquet && format != table.CSV {
		return nil, fmt.Errorf("tables are parquet or csv, not %q", tables)
	}
	dir, err := outdir.Begin(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{path: path, dir: dir, format: format, recorder: recorder}
	file, err := os.Create(f.table("containers"))
	if err != nil {
		dir.Discard()
		return nil, cannotWrite(path, err)
	}
	demands, err := os.Create(f.table("demands"))
	if err != nil {
		_ = file.Close()
		dir.Discard()
		return nil, cannotWrite(path, err)
	}
	f.demands = newDemandWriter(path, demands, format, recorder.resources)
	f.containers = newContainerWriter(path, file, format, recorder.resources[2:], hasPeaks(recorder.workload), recorder.nodesQueue(), recorder.subClusterNames())
	recorder.tally.containers, recorder.tally.demands = f.containers, f.demands
	recorder.keepsFolder = true
	recorder.background = startBackground(recorder.tally)
	return f, nil
}

// BurstiestPath is where the result of the burstiest workload goes, to be committed with this one.
func (f *Folder) BurstiestPath() string { return f.dir.Path(burstiestFolder) }

func (f *Folder) table(name string) string { return f.dir.Path(name + "." + string(f.format)) }

// Discard removes whatever has not been committed. Defer it.
func (f *Folder) Discard() {
	f.recorder.takeTallyBack()
	_ = f.containers.file.Close() // after Write it is closed already
	_ = f.demands.file.Close()
	f.dir.Discard()
}

// Write writes the other tables, the summary, and report.html unless report is nil. They are made side by side,
// so report must not change the result. Of several errors it returns the same one each time.
func (f *Folder) Write(r *Result, report func(*Result) ([]byte, error)) error {
	tableJob := func(name string, write func(string, *Result) error) func() error {
		return func() error { return cannotWrite(f.path, write(f.table(name), r)) }
	}
	return sideBySide(
		func() error { return f.writeReport(r, report) },
		func() error { return cannotWrite(f.path, writeSummary(f.dir.Path(summaryFile), r)) },
		f.containers.close,
		f.demands.close,
		tableJob("apps", writeApps),
		tableJob("waits", writeWaits),
		tableJob("charges", writeCharges),
		tableJob("spans", writeSpans),
		tableJob("holdings", holdings.write),
		tableJob("asks", asks.write),
		tableJob("episodes", writeEpisodes),
		tableJob("events", writeEvents),
		tableJob("cluster", writeCluster),
		tableJob("settings", writeSettings),
		tableJob("queues", writeQueues),
		tableJob("nodes", writeNodes),
		tableJob("node_states", f.recorder.nodeStates.write),
		tableJob("subclusters", writeSubClusters),
		tableJob("resourcemanager", writeManager),
	)
}

// Commit puts the folder in place, once Write has filled it.
func (f *Folder) Commit() error { return f.dir.Commit() }

func (f *Folder) writeReport(r *Result, report func(*Result) ([]byte, error)) error {
	if report == nil {
		return nil
	}
	html, err := report(r)
	if html == nil || err != nil {
		return err
	}
	return cannotWrite(f.path, os.WriteFile(f.dir.Path("report.html"), html, 0o666))
}

func writeSummary(path string, r *Result) error {
	var summary bytes.Buffer
	encoder := json.NewEncoder(&summary)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(&r.Summary); err != nil {
		return err
	}
	return os.WriteFile(path, summary.Bytes(), 0o666)
}

// sideBySide waits for all the jobs, and returns the error of the first in the list that has one.
func sideBySide(jobs ...func() error) error {
	errs := make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		running.Go(func() { errs[i] = catchPanic(job) })
	}
	running.Wait()
	return cmp.Or(errs...)
}

// cannotWrite names the folder that was asked for, not the hidden one, and the innermost cause.
func cannotWrite(folder string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		return cannotWrite(folder, cause)
	}
	return fmt.Errorf("cannot write %s: %w", folder, err)
}
