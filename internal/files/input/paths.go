package input

import (
	"os"
	"path/filepath"
)

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// RealPath returns the absolute path without links of a file that need not exist yet.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // without a working directory, reading and writing fail too
	if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return resolved
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}

// IsWithin reports whether a path is a folder or lies in it, by whatever links. Neither need exist yet.
func IsWithin(path, dir string) bool {
	inside, err := filepath.Rel(RealPath(dir), RealPath(path))
	return err == nil && filepath.IsLocal(inside)
}
