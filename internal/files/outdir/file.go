package outdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Kind is what a single file holds. A file replaces only one of its own kind, so that a slip of the hand
// does not put a log where a trace was.
type Kind string

// The kinds of single files.
const (
	Trace    Kind = "trace"
	Report   Kind = "report"
	EventLog Kind = "event log"
)

// A File is a single file being written. It stays in a hidden place until Commit.
type File struct {
	name    string // as the user typed it
	target  string // where that leads, if it is a link
	staging string // a folder, which keeps others out until the file has its final mode
	kind    Kind
}

// BeginFile starts to write the file at path, which must be new, empty or an earlier output of the kind.
func BeginFile(path string, kind Kind) (*File, error) {
	f := &File{name: path, target: path, kind: kind}
	if isLink(path) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, fmt.Errorf("%s is a link that leads nowhere; delete it, or name another file", path)
		}
		f.target = target
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	f.staging = filepath.Join(filepath.Dir(f.target), stagingPrefix+rand.Text())
	if err := os.Mkdir(f.staging, 0o700); err != nil {
		return nil, cannotWrite(path, err)
	}
	return f, nil
}

func (f *File) check() error {
	info, err := os.Lstat(f.target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return cannotWrite(f.name, err)
	}
	asWritten := func() bool { return info.Size() == 0 || sealed(f.target, f.kind) || f.isReportOfFolder() }
	if err := checkReplaceable(f.target, info, string(f.kind), asWritten); err != nil {
		return fmt.Errorf("%w, or name another file", err)
	}
	return nil
}

func (f *File) isReportOfFolder() bool {
	dir, name := filepath.Split(f.target)
	return f.kind == Report && name == reportName && readManifest(dir).vouchesFor(name)
}

// Discard removes whatever has not been committed. Defer it.
func (f *File) Discard() { _ = os.RemoveAll(f.staging) }

// Commit has write make the file at a hidden path with the same extension, and then puts it in place.
func (f *File) Commit(write func(path string) error) error {
	staged := filepath.Join(f.staging, filepath.Base(f.name))
	if err := write(staged); err != nil {
		return cannotWrite(f.name, err)
	}
	// Since BeginFile, the command may have read more, and the user may have edited the file.
	if err := f.check(); err != nil {
		return err
	}
	seal, err := sealOf(staged, f.kind)
	if err != nil {
		return cannotWrite(f.name, err)
	}
	if err := keepMode(staged, f.target); err != nil {
		return cannotWrite(f.name, err)
	}
	if err := os.Rename(staged, f.target); err != nil {
		return cannotWrite(f.name, err)
	}
	if f.isReportOfFolder() {
		return nil
	}
	return StreamFile(sealPath(f.target), func(out io.Writer) error {
		_, err := fmt.Fprintln(out, seal)
		return err
	})
}

// StreamFile writes the file at path whole or not at all, and replaces whatever is there. It is for a Go
// program's own files, and for those inside a Dir or a File.
func StreamFile(path string, write func(io.Writer) error) error {
	staging := filepath.Join(filepath.Dir(path), stagingPrefix+rand.Text())
	file, err := os.Create(staging)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(staging)
	err = cmp.Or(keepMode(staging, path), write(file), file.Close())
	if err == nil {
		err = os.Rename(staging, path)
	}
	return cannotWrite(path, err)
}
