// Package confedit writes what a run needs of an operator's configuration, and works out how to change
// values in the real files. Those may hold secrets, so nothing else of them reaches an output.
package confedit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"yarnsim/internal/files/input"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/model"
)

// errByHand says that a setting has no place in a file that can be changed.
var errByHand = errors.New("no file holds it")

// Files are an operator's real files, with changes that are made only in memory.
type Files struct {
	dir    string // the folder that holds them
	single bool   // one file was named, and not its folder
	hadoop model.Config
	edited map[string]file // by path
	byHand []string
	// allByHand is set once a whole file has no place, since the other changes make no sense without it.
	allByHand bool
}

// A file in UTF-16 is held as UTF-8.
type file struct {
	original, text []byte
	encoding       encoding.Encoding
	digest         string   // the SHA-256 of the bytes on the disk, or "missing"
	reliedOn       bool     // the changes are right only while it stays as it is
	splices        []splice // what leads from original to text
	whole          bool     // the text owes nothing to the original
}

// Open takes the path of a configuration, and what config made of it.
func Open(path string, hadoop model.Config) *Files {
	f := &Files{dir: filepath.Clean(path), hadoop: hadoop, edited: map[string]file{}}
	if input.IsFile(path) {
		f.dir, f.single = filepath.Dir(path), true
	}
	return f
}

// Clone returns a copy to change.
func (f *Files) Clone() *Files {
	clone := *f
	clone.edited, clone.byHand = maps.Clone(f.edited), slices.Clone(f.byHand)
	return &clone
}

func (f *Files) read(path string) (file, error) {
	if known, ok := f.edited[path]; ok {
		return known, nil
	}
	text, err := input.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{encoding: encoding.Nop, digest: "missing"}, nil
	}
	read := file{encoding: encoding.Nop, digest: fmt.Sprintf("%x", sha256.Sum256(text))}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(text, []byte(mark)) {
			read.encoding = unicode.UTF16(order, unicode.IgnoreBOM)
			text, err = read.encoding.NewDecoder().Bytes(text)
			break
		}
	}
	read.original, read.text = text, text
	return read, err
}

// RelyOn notes that the changes are made from the file that holds a source.
func (f *Files) RelyOn(source model.Source) error {
	if !isRead(source) {
		return nil
	}
	path := filepath.Clean(source.File)
	relied, err := f.read(path)
	relied.reliedOn = true
	f.edited[path] = relied
	return err
}

// Put adds or replaces a whole file in the folder.
func (f *Files) Put(name string, text []byte) error {
	if f.isExport() {
		f.byHand = append(f.byHand, "all of conf/"+name+" in the output folder")
		f.allByHand = true
		return nil
	}
	path := filepath.Join(f.dir, name)
	old, err := f.read(path)
	f.edited[path] = file{original: old.original, text: text, encoding: encoding.Nop, digest: old.digest, whole: true}
	return err
}

// Set gives a setting a value where it is defined, or adds it. It is named as in package knob.
func (f *Files) Set(setting, value string) error {
	path, err := f.home(setting)
	if err == nil {
		err = f.setIn(path, setting, value)
	}
	switch {
	case errors.Is(err, errByHand):
		f.byHand = append(f.byHand, setting+" = "+value)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f *Files) setIn(path, setting, value string) error {
	edited, err := f.read(path)
	if err != nil {
		return err
	}
	var change splice
	if hadoopconf.IsXML(edited.text) {
		change, err = setInXML(edited.text, setting, value)
	} else {
		change, err = setInExport(edited.text, f.definedIn(path, setting), setting, value)
	}
	if err != nil {
		return err
	}
	edited.text = change.apply(edited.text)
	edited.splices = append(slices.Clip(edited.splices), change)
	f.edited[path] = edited
	return nil
}

// kin returns the properties that belong in the same one of Hadoop's files as the setting.
func (f *Files) kin(setting string) model.Properties {
	name, _ := knob.XML(setting, "")
	kin := model.Properties{}
	for key, property := range map[string]model.Properties{hadoopconf.SiteFile: f.hadoop.Site, hadoopconf.CapacityFile: f.hadoop.Capacity}[name] {
		if fileOf(key) == name && strings.HasPrefix(key, "yarn.") {
			kin[key] = property
		}
	}
	return kin
}

func (f *Files) definedIn(path, setting string) model.Properties {
	kin := f.kin(setting)
	maps.DeleteFunc(kin, func(_ string, p model.Property) bool { return filepath.Clean(p.Source.File) != path })
	return kin
}

// home returns the path of the file that defines the setting, or that should. It starts a file that is missing.
func (f *Files) home(setting string) (string, error) {
	name, _ := knob.XML(setting, "")
	if f.allByHand || name == "" || name == knob.SparkDefaults {
		return "", errByHand
	}
	standard, kin := filepath.Join(f.dir, name), f.kin(setting)
	sources := []model.Source{kin[setting].Source}
	switch name {
	case hadoopconf.CapacityFile:
		sources = append(sources, kin[capacityconf.RootQueuesKey].Source)
	case hadoopconf.FairFile:
		sources = append(sources, f.hadoop.Allocations.Source)
	}
	if f.isExport() || f.single && name == hadoopconf.SiteFile {
		for _, key := range slices.Sorted(maps.Keys(kin)) {
			sources = append(sources, kin[key].Source)
		}
	}
	for _, source := range sources {
		if isRead(source) {
			return filepath.Clean(source.File), nil
		}
	}
	_, started := f.edited[standard]
	switch {
	case started:
		return standard, nil
	case f.isExport(): // a file beside it would be read in its place
		return standard, errByHand
	case !input.IsFile(standard):
		return standard, f.start(name)
	case name != hadoopconf.SiteFile && f.single: // it holds other queues than the assumed ones
		return standard, errByHand
	}
	return standard, nil
}

// isRead reports whether a value comes from a file, and not from a flag or an assumption.
func isRead(source model.Source) bool { return source.Line > 0 && input.IsFile(source.File) }

// isExport reports whether a cluster manager's export stands for the site's files.
func (f *Files) isExport() bool {
	if !f.single && input.IsFile(filepath.Join(f.dir, hadoopconf.SiteFile)) {
		return false
	}
	var sources []model.Source
	for _, property := range f.hadoop.Capacity {
		sources = append(sources, property.Source)
	}
	if f.hadoop.Allocations != nil {
		sources = append(sources, f.hadoop.Allocations.Source)
	}
	return slices.ContainsFunc(sources, func(source model.Source) bool { return hadoopconf.IsExport(source.File) })
}

// start makes a missing file. One for queues begins with those that were assumed.
func (f *Files) start(name string) error {
	root := &model.Element{Name: "configuration"}
	switch name {
	case hadoopconf.CapacityFile:
		kin := f.kin(capacityconf.RootQueuesKey)
		for _, key := range slices.Sorted(maps.Keys(kin)) {
			if kin[key].Source.File == model.Assumed {
				root.Children = append(root.Children, Property(key, kin[key].Value))
			}
		}
	case hadoopconf.FairFile:
		root = neededOf(f.hadoop.Allocations)
		if assumed := f.hadoop.Site[fairconf.UserAsDefaultKey]; assumed.Source.File == model.Assumed {
			if err := f.Set(fairconf.UserAsDefaultKey, assumed.Value); err != nil {
				return err
			}
		}
	}
	return f.Put(name, Encode(root))
}

// changed returns the paths of the files that differ from those on the disk.
func (f *Files) changed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.edited)), func(path string) bool {
		return bytes.Equal(f.edited[path].original, f.edited[path].text)
	})
}

// name returns the way from the folder to a file. A way that leads out starts from where the folder really is.
func (f *Files) name(path string) string {
	name, err := filepath.Rel(f.dir, path)
	if err != nil || !filepath.IsLocal(name) {
		name, _ = filepath.Rel(input.RealPath(f.dir), input.RealPath(path)) // both are absolute
	}
	return filepath.ToSlash(name)
}
