package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/table"
)

// A listing is the files under some paths, each once, in a fixed order.
type listing struct {
	files    []*File
	skipped  []Skipped
	archives []io.Closer
	seen     map[string]bool
	root     string // the path being listed
}

// add lists a path that the user named, which therefore must exist.
func (l *listing) add(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, cause(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: a pipe or device cannot be imported; save it to a file first", name)
	}
	l.root = name
	l.visit(name)
	return nil
}

func (l *listing) exclude(name string) {
	if name != "" {
		l.seen[input.RealPath(name)] = true
	}
}

func (l *listing) visit(name string) {
	if err := l.tryVisit(name); err != nil {
		l.skipped = append(l.skipped, Skipped{name, cause(err)})
	}
}

func (l *listing) tryVisit(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	// Links are followed, so a file can be met twice, and a folder within itself.
	target := input.RealPath(name)
	if l.seen[target] {
		return nil
	}
	l.seen[target] = true
	switch {
	case info.IsDir():
		entries, err := os.ReadDir(name)
		if isVersioned(entries) {
			return errors.New("it is a table of Delta Lake or Hudi, whose files also hold deleted rows; export it as plain Parquet")
		}
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNames(a.Name(), b.Name()) })
		for _, entry := range entries {
			if !hidden(entry.Name()) {
				l.visit(filepath.Join(name, entry.Name()))
			}
		}
		return err
	case !info.Mode().IsRegular():
		return errNotRegular
	}
	input.Note(name)
	if isZip(name) {
		return l.addArchive(name, info.Size())
	}
	open := func() (io.ReadCloser, error) { return os.Open(name) }
	l.files = append(l.files, &File{Name: name, root: l.root, stored: open, size: info.Size(), room: table.MostUnpacked(info.Size()), onDisk: true})
	return nil
}

func (l *listing) addArchive(name string, size int64) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return err
	}
	l.archives = append(l.archives, archive)
	slices.SortStableFunc(archive.File, func(a, b *zip.File) int { return compareNames(a.Name, b.Name) })
	// Members share the archive's room by their sizes, so many of them, or ones that overlap, gain nothing.
	weight := func(member *zip.File) float64 { return float64(member.CompressedSize64) + 1 }
	var total float64
	for _, member := range archive.File {
		total += weight(member)
	}
	for _, member := range archive.File {
		room := int64(float64(table.MostUnpacked(size)) * weight(member) / total)
		if !member.FileInfo().IsDir() && !slices.ContainsFunc(strings.Split(path.Clean(member.Name), "/"), hidden) {
			l.files = append(l.files, &File{Name: name + "/" + member.Name, root: l.root, stored: member.Open, size: int64(member.UncompressedSize64), room: room})
		}
	}
	return nil
}

func (l *listing) close() {
	for _, archive := range l.archives {
		archive.Close()
	}
}

// hidden follows Hadoop's convention, which covers checksums and _SUCCESS markers, and Spark's, which spares
// partitions. Excel's lock files begin with ~$.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

const zipMagic = "PK\x03\x04"

func isZip(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false // the error shows when the file is read
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	return bytes.HasPrefix(head, []byte(zipMagic)) && !table.IsWorkbook(head)
}

// cause drops the operation and path from a file error, for a message that names the file itself.
func cause(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		return pathErr.Err
	}
	return err
}

// compareNames orders text with its numbers compared as numbers, so that events_2 precedes events_10.
func compareNames(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		if x == 0 || y == 0 {
			x, y = 1, 1
		}
		if x != y {
			return x - y
		}
		if order := strings.Compare(a[:x], b[:y]); order != 0 {
			return order
		}
		a, b = a[x:], b[y:]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
