// Package confedit copies an operator's configuration, and changes values in it. All else stays byte for byte.
package confedit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"yarnsim/internal/knob"
	"yarnsim/model"
)

// The standard names of Hadoop's files.
const (
	SiteFile     = "yarn-site.xml"
	CapacityFile = "capacity-scheduler.xml"
	FairFile     = "fair-scheduler.xml"
)

const (
	maxFileBytes = 64 << 20
	noProperties = "<?xml version=\"1.0\"?>\n<configuration>\n</configuration>\n"
)

// A Folder is a configuration in memory.
type Folder struct {
	// Warnings name the files that could not be copied.
	Warnings        []string
	original, files map[string]file
	names           map[string]string // by the path that a file was read from
	hadoop          model.Config
	allocations     string // the name of the Fair scheduler's file
}

// A file in UTF-16 is held as UTF-8.
type file struct {
	text     []byte
	encoding encoding.Encoding
	mode     fs.FileMode
}

// Open reads the configuration at a path, given what config made of it. What came from
// an export or was assumed is written out as the XML that Hadoop reads.
func Open(path string, hadoop model.Config) (*Folder, error) {
	f := &Folder{files: map[string]file{}, names: map[string]string{}, hadoop: hadoop}
	if err := f.copy(filepath.Clean(path)); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(hadoop.Capacity)) {
		if property := hadoop.Capacity[key]; f.names[filepath.Clean(property.Source.File)] == "" && property.Source.File != "-D" {
			if err := f.Set(key, property.Value); err != nil {
				return nil, err
			}
		}
	}
	if hadoop.Allocations != nil {
		if f.allocations = f.names[filepath.Clean(hadoop.Allocations.Source.File)]; f.allocations == "" {
			f.allocations = FairFile
			f.Put(FairFile, Encode(hadoop.Allocations))
		}
	}
	f.original = maps.Clone(f.files)
	return f, nil
}

func (f *Folder) copy(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	} else if !info.IsDir() {
		return f.copySingle(path)
	}
	// An export would be read in place of the XML that is written for it.
	exports := map[string]bool{}
	for _, property := range f.hadoop.Capacity {
		exports[filepath.Clean(property.Source.File)] = filepath.Ext(property.Source.File) != ".xml"
	}
	exports[filepath.Join(path, CapacityFile)] = exports[filepath.Join(path, "scheduler-conf.json")]
	return fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		source := filepath.Join(path, name)
		switch {
		case err == nil && entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || isOutput(source)):
			return fs.SkipDir
		case err == nil && (entry.IsDir() || exports[source] || strings.HasPrefix(entry.Name(), ".")):
		case err == nil:
			err = f.read(source, name)
		}
		if err != nil {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s is not copied: %v", source, cmp.Or(errors.Unwrap(err), err)))
		}
		return nil
	})
}

func isOutput(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".yarnsim"))
	return err == nil
}

// copySingle gives a file that was named by itself its standard name.
func (f *Folder) copySingle(path string) error {
	switch from := func(source model.Source) bool { return filepath.Clean(source.File) == path }; {
	case filepath.Ext(path) != ".xml":
		return nil
	case f.hadoop.Allocations != nil && from(f.hadoop.Allocations.Source):
		return f.read(path, FairFile)
	case from(f.hadoop.Capacity["yarn.scheduler.capacity.root.queues"].Source):
		return f.read(path, CapacityFile)
	default:
		return f.read(path, SiteFile)
	}
}

func (f *Folder) read(path, name string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return errors.New("it is not a plain file of at most 64 MiB")
	}
	text, err := os.ReadFile(path)
	read := file{text, encoding.Nop, info.Mode().Perm() | 0o200}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if filepath.Ext(name) == ".xml" && bytes.HasPrefix(text, []byte(mark)) {
			read.encoding = unicode.UTF16(order, unicode.UseBOM)
			read.text, err = read.encoding.NewDecoder().Bytes(text)
		}
	}
	if err == nil {
		f.files[name], f.names[path] = read, name
	}
	return err
}

// Clone returns a copy to change.
func (f *Folder) Clone() *Folder {
	clone := *f
	clone.files = maps.Clone(f.files)
	return &clone
}

// Put adds or replaces a whole file.
func (f *Folder) Put(name string, text []byte) { f.files[name] = file{text, encoding.Nop, 0o666} }

// DropAllocations takes the Fair scheduler's file out.
func (f *Folder) DropAllocations() { delete(f.files, f.allocations) }

// Set gives a setting a value where it is defined, or adds it. It is named as in package knob.
func (f *Folder) Set(setting, value string) error {
	name, asNew := knob.XML(setting, value)
	defined := f.hadoop.Site[setting]
	switch name {
	case CapacityFile:
		defined = f.hadoop.Capacity[setting]
	case FairFile:
		name = f.allocations
	}
	if name = cmp.Or(f.names[filepath.Clean(defined.Source.File)], name); f.files[name].text == nil {
		f.Put(name, []byte(noProperties))
	}
	edited := f.files[name]
	root, err := scan(edited.text)
	if err == nil && name == f.allocations {
		edited.text, err = setElement(edited.text, root, setting, value)
	} else if err == nil {
		edited.text = setProperty(edited.text, root, setting, value, asNew)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	f.files[name] = edited
	return nil
}

func setElement(text []byte, at *node, setting, value string) ([]byte, error) {
	steps := knob.Steps(setting)
	for i, step := range steps {
		next := at.last(func(n *node) bool { return step.Is(n.name, n.attributes["name"]) })
		switch isRoot := i == 0 && step.Is("queue", "root"); {
		case next != nil:
			at = next
		case isRoot && len(steps) == 2:
			return nil, errors.New("it has no element for root")
		case !isRoot: // which the file may leave out
			return addChild(text, at, knob.Nest(steps[i:], value)), nil
		}
	}
	return setText(text, at, value), nil
}

// Diff returns what has changed since Open, for patch -p1.
func (f *Folder) Diff() (text string) {
	both := maps.Clone(f.original)
	maps.Copy(both, f.files)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		changes := diff.Diff("a/"+name, f.original[name].text, "b/"+name, f.files[name].text)
		_, changes, _ = bytes.Cut(changes, []byte("\n")) // a line that repeats the names
		text += string(changes)
	}
	return text
}

// Write makes the folder.
func (f *Folder) Write(dir string) error {
	for name, file := range f.files {
		path := filepath.Join(dir, name)
		text, err := file.encoding.NewEncoder().Bytes(file.text)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777)); err == nil {
			err = os.WriteFile(path, text, file.mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
