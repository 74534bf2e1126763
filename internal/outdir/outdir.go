// Package outdir writes an output folder whole or not at all, and never touches a file that it did not write.
package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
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
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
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
	if err := writeManifest(d.staging, names); err != nil {
		return err
	}
	if d.existed {
		return d.replace(names)
	}
	if err := os.MkdirAll(filepath.Dir(d.target), 0o777); err != nil {
		return err
	}
	return os.Rename(d.staging, d.target)
}

// replace swaps the files one by one, since the folder itself may hold the user's own.
func (d *Dir) replace(names []string) error {
	old := readManifest(d.target)
	for _, name := range names {
		if path := filepath.Join(d.target, name); exists(path) && !slices.Contains(old, name) {
			return fmt.Errorf("%s was not written by yarnsim and is in the way; move it, or name another folder", path)
		}
	}
	// Listing both generations first means that an interrupted swap can be replaced in its turn.
	if err := writeManifest(d.target, slices.Concat(old, names)); err != nil {
		return err
	}
	for _, name := range old {
		if err := os.Remove(filepath.Join(d.target, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for parent := filepath.Dir(name); parent != "."; parent = filepath.Dir(parent) {
			_ = os.Remove(filepath.Join(d.target, parent)) // fails, rightly, while it holds anything
		}
	}
	for _, name := range append(names, manifest) {
		path := filepath.Join(d.target, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.Rename(d.Path(name), path); err != nil {
			return err
		}
	}
	return os.RemoveAll(d.staging)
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

// Wrote reports whether yarnsim wrote the file called name in the folder dir.
func Wrote(dir, name string) bool { return slices.Contains(readManifest(dir), name) }

// WriteFile replaces the single file at path, whole or not at all.
func WriteFile(path string, content []byte) error {
	staging := filepath.Join(filepath.Dir(path), stagingPrefix+rand.Text())
	defer os.Remove(staging)
	err := os.WriteFile(staging, content, 0o666)
	if err == nil {
		err = os.Rename(staging, path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

func checkReplaceable(dir string) error {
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

func writeManifest(dir string, names []string) error {
	return os.WriteFile(filepath.Join(dir, manifest), []byte(strings.Join(names, "\n")+"\n"), 0o666)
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
