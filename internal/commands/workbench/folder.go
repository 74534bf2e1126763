package workbench

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/files/input"
	"yarnsim/results"
)

// A folder has each job's output, such as run-3, and the rest of it under jobs/3. Several processes may share
// the folder: each takes a number by making the latter.
type folder struct {
	dir  string
	last int // the highest number that is known to be taken
}

const (
	markFile      = ".yarnsim-workbench"
	jobsFolder    = "jobs"
	recordFile    = "job.json"
	recordVersion = 1
	private       = 0o700 // since others may share the machine
)

// A record is what is kept of a job. It is written last, so a folder without one is of a job that never ended.
type record struct {
	FormatVersion int `json:"format_version"`
	Job
	// Stamp is that of the inputs from which it was made.
	Stamp string `json:"stamp,omitempty"`
	// Result is the folder of a result that the workbench did not write.
	Result string `json:"result,omitempty"`
	Patch  *patch `json:"patch,omitempty"`
}

func openFolder(s commands.Setup) (folder, error) {
	dir, err := chooseFolder(s)
	if err != nil {
		return folder{}, err
	}
	for _, path := range s.Trace.Paths {
		if input.IsWithin(dir, path) {
			return folder{}, commands.Usagef("the runs would be kept inside %s, which is read; name another folder with --out", path)
		}
	}
	if err := os.MkdirAll(dir, private); err != nil {
		return folder{}, fmt.Errorf("the runs cannot be kept: %w; name another folder with --out", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return folder{}, err
	}
	mark := filepath.Join(dir, markFile)
	if len(entries) > 0 && !input.IsFile(mark) {
		return folder{}, fmt.Errorf("%s holds other files than a workbench's; name a new or empty folder", dir)
	}
	return folder{dir: dir}, cmp.Or(os.WriteFile(mark, nil, 0o666), os.MkdirAll(filepath.Join(dir, jobsFolder), private))
}

// chooseFolder gives each trace and configuration a folder of its own, unless one is named.
func chooseFolder(s commands.Setup) (string, error) {
	if s.Out != "" {
		return config.Absolute(s.Out), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", commands.Usagef("the runs have no place to be kept, since %v; name a folder with --out", err)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", s.Trace.Paths, s.Inputs.Conf))
	return filepath.Join(cache, "yarnsim", "workbench", fmt.Sprintf("%x", sum[:4])), nil
}

// load returns the jobs that have ended, the oldest first. It passes over a record that is damaged, and leaves its folder alone.
func (f *folder) load() (jobs []*job, err error) {
	entries, err := os.ReadDir(filepath.Join(f.dir, jobsFolder))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		f.last = max(f.last, id)
		path := filepath.Join(f.dir, jobsFolder, entry.Name(), recordFile)
		var r record
		text, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(text, &r) != nil || r.ID != id {
			continue
		}
		if r.FormatVersion > recordVersion {
			return nil, fmt.Errorf("%s: format_version %d is newer than this yarnsim, which reads %d; upgrade yarnsim", path, r.FormatVersion, recordVersion)
		}
		if slices.Contains([]Kind{storedResult, baseline, Run, Plan, Tune, Try}, r.Kind) { // since a path is made of it
			jobs = append(jobs, f.jobOf(r))
		}
	}
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(a.ID, b.ID) })
	return jobs, nil
}

func (f *folder) claim(r record) (*job, error) {
	for {
		f.last++
		r.ID = f.last
		j := f.jobOf(r)
		if _, err := os.Lstat(j.ownOutput()); err == nil {
			continue
		}
		if err := os.Mkdir(j.dir, private); !errors.Is(err, fs.ErrExist) {
			return j, err
		}
	}
}

func (f *folder) jobOf(r record) *job {
	j := &job{record: r, dir: filepath.Join(f.dir, jobsFolder, strconv.Itoa(r.ID))}
	j.output = cmp.Or(r.Result, j.ownOutput())
	return j
}

// ownOutput is named after the job, since that is what a comparison calls it.
func (j *job) ownOutput() string {
	return filepath.Join(j.dir, "..", "..", fmt.Sprintf("%s-%d", j.Kind, j.ID))
}

func (j *job) path(name string) string { return filepath.Join(j.dir, name) }

func (j *job) hasResult() bool { return j.State == done && results.IsFolder(j.output) }

func (j *job) save() error {
	j.FormatVersion = recordVersion
	text, err := json.MarshalIndent(j.record, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(j.path(recordFile), append(text, '\n'), 0o666)
}

// remove never takes a result that the workbench did not write.
func (j *job) remove() error { return cmp.Or(os.RemoveAll(j.ownOutput()), os.RemoveAll(j.dir)) }
