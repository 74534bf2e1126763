// Package outdir writes an output, a folder or a single file, whole or not at all. It replaces only what
// yarnsim wrote, nobody has changed since, and the command has not read.
package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const stagingPrefix = ".yarnsim-writing-"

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
	d.existed = home == d.target
	if d.existed {
		if err := checkFolder(d.target); err != nil {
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
	if err := writeManifest(d.staging, names); err != nil {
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
func Wrote(dir, name string) bool { return slices.Contains(readManifest(dir).names(), name) }

// checkFolder refuses a folder that is somebody else's, or in which replacing the earlier output would lose something.
func checkFolder(dir string) error {
	if err := checkEarlierOutput(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	foreign := func(entry fs.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), stagingPrefix) && !strings.HasSuffix(entry.Name(), manifestName)
	}
	if slices.ContainsFunc(entries, foreign) && len(readManifest(dir).sums) == 0 {
		return fmt.Errorf("%s is not a yarnsim result, and is left as it is; name a new or empty folder", dir)
	}
	return nil
}

func checkEarlierOutput(dir string) error {
	if err := settle(dir); err != nil {
		return err
	}
	earlier := readManifest(dir)
	for _, name := range earlier.names() {
		if err := checkEarlierFile(earlier, name); err != nil {
			return fmt.Errorf("%w, or name another folder than %s", err, dir)
		}
	}
	return nil
}

func checkEarlierFile(earlier manifest, name string) error {
	if link := linkAbove(earlier.dir, name); link != "" {
		return fmt.Errorf("%s is a link that yarnsim did not make; move it", link)
	}
	file := filepath.Join(earlier.dir, name)
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return checkReplaceable(file, info, "output", func() bool { return earlier.vouchesFor(name) || sealed(file, Report) })
}

// cannotWrite names the place that was asked for, not the hidden one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		return cannotWrite(path, cause)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSymlink
}

// linkAbove returns the subfolder of dir, on the way to the file called name, that is a link.
func linkAbove(dir, name string) string {
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if isLink(filepath.Join(dir, parent)) {
			return filepath.Join(dir, parent)
		}
	}
	return ""
}
