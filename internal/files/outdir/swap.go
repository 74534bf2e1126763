package outdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An earlier output is replaced file by file, since its folder may hold the user's own files too. So that no
// interruption loses both outputs, the new one first moves into the folder under the name ready, whole and in
// one step. From then on anybody can finish the swap.
const (
	ready = stagingPrefix + "done"
	// bin takes the earlier files. Once it is gone, all that the manifests name in the folder is new.
	bin = stagingPrefix + "bin"
)

func (d *Dir) replace(names []string) error {
	// Since Begin, the command may have read more, and the user may have edited a file.
	if err := checkEarlierOutput(d.target); err != nil {
		return err
	}
	root, err := os.OpenRoot(d.target)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier := readManifest(d.target)
	for _, name := range names {
		target := filepath.Join(d.target, name)
		_, err := root.Lstat(name)
		_, ours := earlier.sums[name]
		if linkAbove(d.target, name) != "" || !errors.Is(err, fs.ErrNotExist) && (err != nil || !ours) {
			return fmt.Errorf("%s was not written by yarnsim and is in the way; move it, or name another folder", target)
		}
		if err := keepMode(d.Path(name), target); err != nil {
			return cannotWrite(target, err)
		}
	}
	if err := os.Mkdir(d.Path(bin), 0o777); err != nil {
		return cannotWrite(d.target, err)
	}
	if err := os.Rename(d.staging, filepath.Join(d.target, ready)); err != nil {
		return cannotWrite(d.target, err)
	}
	return settle(d.target)
}

// settle finishes putting a new output in place, if the process that wrote it was stopped while it did so.
func settle(dir string) error {
	if !exists(filepath.Join(dir, ready)) {
		return nil
	}
	// The folder may come from somebody else, so no link in it may lead a step outside.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, step := range swapSteps(root) {
		// What is missing has been moved by an earlier try.
		if err := step(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot put the new files of %s in place: %w", dir, err)
		}
	}
	return nil
}

// swapSteps may be begun again after any of them. The folder never holds files of both outputs.
func swapSteps(root *os.Root) (steps []func() error) {
	old, names := readManifest(root.Name()).names(), readManifest(filepath.Join(root.Name(), ready)).names()
	for i, name := range slices.Backward(summariesLast(old)) {
		if info, err := root.Lstat(name); err == nil && !info.IsDir() {
			steps = append(steps, func() error { return root.Rename(name, path.Join(ready, bin, strconv.Itoa(i))) })
		}
	}
	steps = append(steps, func() error { return root.RemoveAll(path.Join(ready, bin)) })
	for _, name := range summariesLast(names) {
		steps = append(steps,
			func() error { return root.MkdirAll(path.Dir(name), 0o777) },
			func() error { return root.Rename(path.Join(ready, name), name) })
	}
	return append(steps,
		func() error { removeEmptyFolders(root, old); return nil },
		func() error { return root.Rename(path.Join(ready, manifestName), manifestName) },
		func() error { return root.RemoveAll(ready) })
}

// summariesLast orders files so that the JSON, by which a folder passes for a result, comes after all that it describes.
func summariesLast(names []string) []string {
	rank := func(name string) int {
		if path.Ext(name) != ".json" {
			return 0
		} else if strings.Contains(name, "/") {
			return 1
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

func removeEmptyFolders(root *os.Root, names []string) {
	for _, name := range names {
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			if info, err := root.Lstat(parent); err == nil && info.IsDir() {
				_ = root.Remove(parent) // fails, rightly, while it holds anything
			}
		}
	}
}
