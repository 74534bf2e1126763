// Package outdir writes an output folder whole or not at all, and never touches a file that it did not write.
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
	"slices"
	"strings"
)

const (
	// manifest lists the files that yarnsim wrote in a folder, one a line. Only those may be replaced.
	manifest      = ".yarnsim"
	stagingPrefix = ".yarnsim-writing-"
)

// A Dir is a folder being written. Its files stay in a hidden place until Commit.
type Dir struct {
	target, staging string
	existed         bool
}

// Begin starts to write the folder at path, which must be new, empty or an earlier output.
func Begin(path string) (*Dir, error) {
	d := &Dir{target: filepath.Clean(path)}
	// Staging on the target's own file system lets Commit rename rather than copy.
	home := d.target
	for !exists(home) && home != filepath.Dir(home) {
		home = filepath.Dir(home)
	}
	if info, err := os.Stat(home); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; the output needs a folder of its own", home)
	}
	if d.existed = home == d.target; d.existed {
		if err := checkReplaceable(d.target); err != nil {
			return nil, err
		}
	}
	d.staging = filepath.Join(home, stagingPrefix+rand.Text())
	if err := os.Mkdir(d.staging, 0o777); err != nil {
		return nil, cannotWrite(path, err)
	}
	return d, nil
}

// BeginOrScratch is Begin for a command that reads one folder and writes its changed copy. With no path, the
// folder is a temporary one, never to be committed.
func BeginOrScratch(path, read string) (*Dir, error) {
	if path == "" {
		staging, err := os.MkdirTemp("", "yarnsim-")
		return &Dir{staging: staging}, err
	}
	out, _ := filepath.Abs(path) // without a working directory, Begin fails too
	in, _ := filepath.Abs(read)
	if inside, err := filepath.Rel(out, in); err == nil && filepath.IsLocal(inside) {
		return nil, fmt.Errorf("%s is read, and would be replaced by the output; name another folder than %s", read, path)
	}
	return Begin(path)
}

// Path returns where to write the file or subfolder that will be called name.
func (d *Dir) Path(name string) string { return filepath.Join(d.staging, name) }

// Discard removes whatever has not been committed. Defer it.
func (d *Dir) Discard() { _ = os.RemoveAll(d.staging) }

// Commit puts the files in place, and removes those of an earlier output.
func (d *Dir) Commit() error {
	names, err := filesUnder(d.staging)
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.Path(manifest), []byte(strings.Join(names, "\n")+"\n"), 0o666); err != nil {
		return cannotWrite(d.target, err)
	}
	if d.existed {
		return d.replace(names)
	}
	if err := os.MkdirAll(filepath.Dir(d.target), 0o777); err != nil {
		return err
	}
	return os.Rename(d.staging, d.target)
}

// Scratch returns the path of a hidden file in an output folder, for work that outlasts an interruption.
// It makes the folder, and refuses one that Begin would.
func Scratch(path, name string) (string, error) {
	d, err := Begin(path)
	if err != nil {
		return "", err
	}
	d.Discard()
	return filepath.Join(d.target, stagingPrefix+name), os.MkdirAll(d.target, 0o777)
}

// Holds reports whether the output folder dir has a file called name. It first finishes a swap that was interrupted.
func Holds(dir, name string) bool { return settle(dir) == nil && exists(filepath.Join(dir, name)) }

// Wrote reports whether yarnsim wrote the file called name in the folder dir.
func Wrote(dir, name string) bool { return slices.Contains(readManifest(dir), name) }

// WriteFile replaces the single file at path, whole or not at all.
func WriteFile(path string, content []byte) error {
	return StreamFile(path, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// StreamFile is WriteFile for content that is made as it is written.
func StreamFile(path string, write func(io.Writer) error) error {
	staging := filepath.Join(filepath.Dir(path), stagingPrefix+rand.Text())
	file, err := os.Create(staging)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(staging)
	if err = cmp.Or(write(file), file.Close()); err == nil {
		err = os.Rename(staging, path)
	}
	return cannotWrite(path, err)
}

// cannotWrite names the place that was asked for, not the hidden one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

func checkReplaceable(dir string) error {
	if err := settle(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	foreign := func(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), stagingPrefix) }
	if slices.ContainsFunc(entries, foreign) && len(readManifest(dir)) == 0 {
		return fmt.Errorf("%s is not a yarnsim result, and is left as it is; name a new or empty folder", dir)
	}
	return nil
}

func filesUnder(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

func readManifest(dir string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, manifest)) // without one, no file is ours
	names := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
