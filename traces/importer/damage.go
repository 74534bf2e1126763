package importer

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/traces"
)

// damageError says why some of the history cannot be read, from a sentence for each file or application, and what to do.
func damageError(causes []string) error {
	const mend = "mend or replace that, or add --skip-damaged to go on without it"
	return errors.New(strings.Join(append(firstFew(causes), mend), "\n  "))
}

var (
	errUnknownFormat = errors.New("not in a format that yarnsim imports (see 'yarnsim import --help')")
	errEmpty         = errors.New("it is empty")
	errNotRegular    = errors.New("not a regular file")
	errClusterTable  = errors.New("it lists nodes or events, and no work")
)

const tarMagicAt = 257

// whyUnknown says what a file is that no format recognises.
func whyUnknown(name string, head []byte) error {
	hasColumns := func(columns ...string) bool {
		_, err := table.NewReader(name, bytes.NewReader(head), columns...)
		return err == nil
	}
	text := bytes.TrimSpace(head)
	switch {
	case len(text) == 0:
		return errEmpty
	case bytes.HasPrefix(head[min(tarMagicAt, len(head)):], []byte("ustar")), bytes.HasPrefix(head, []byte(zipMagic)):
		return errors.New("it is a tar archive, or a zip archive within another; unpack it first")
	case extensionOf(name) == ".json" && text[0] != '{' && text[0] != '[': // such as a server's login page
		return errors.New("it is not JSON; fetch or copy it again")
	case hasColumns("node", "memory_mb"), hasColumns("time_ms", "action"):
		return errClusterTable
	case extensionOf(name) == ".csv" && IsPart(name):
		return errors.New("its first line does not name a trace's columns; write the table with a header in each part")
	}
	return errUnknownFormat
}

var (
	// historyName matches what Hadoop, Spark and data frames call their files, and packings that cannot be looked into.
	historyName = regexp.MustCompile(`(?i)^(application_\d+_\d+|events_\d+_|history\.txt\.appattempt|part-\d|\d{6}_\d+$)` +
		`|\.(jhist|parquet|swf|orc|avro|bz2|xz|7z|lz4|lzf|snappy)(\.gz|\.zst)?$`)
	digits = regexp.MustCompile(`[0-9a-f]*\d[0-9a-f]*`)
)

// extensionOf looks beneath a compression's.
func extensionOf(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
}

// kindOf is the same for two files of a folder if their names suggest that they hold the same kind of thing.
func kindOf(name string) string {
	folder, base := filepath.Split(name)
	if extension := extensionOf(base); extension == ".csv" || extension == ".tsv" {
		return folder + "*" + extension
	}
	return folder + digits.ReplaceAllString(base, "0")
}

func stemOf(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) + ".*" }

// A sorter tells damaged history from files that are none. Content that no format recognises may be
// either, so there the name decides.
type sorter struct {
	named map[string]bool // by the user
	read  map[string]bool // kindOf and stemOf the files that gave applications
}

func newSorter(paths []string, tasks []*task) sorter {
	s := sorter{named: map[string]bool{}, read: map[string]bool{}}
	for _, path := range paths {
		s.named[filepath.Clean(path)] = true
	}
	for _, t := range tasks {
		if len(t.out.parts) == 0 {
			continue
		}
		for _, file := range t.file.Parts() {
			s.read[kindOf(file.Name)], s.read[stemOf(file.Name)] = true, true
		}
	}
	return s
}

func (s sorter) isDamage(file Skipped) bool {
	is := func(kind error) bool { return errors.Is(file.Err, kind) }
	base := filepath.Base(file.Name)
	switch {
	case s.named[filepath.Clean(file.Name)]:
		return true
	case is(errNotRegular), is(errClusterTable):
		return false
	case is(table.ErrWorkbook): // unless it has been saved as CSV
		return !s.read[stemOf(file.Name)]
	case is(errEmpty) && strings.HasSuffix(base, ".inprogress"): // Spark has not yet flushed its first event
		return false
	case is(errEmpty) && strings.Contains(base, ".log"): // just rotated
		return false
	case is(errEmpty) && slices.Contains([]string{".csv", ".json"}, extensionOf(base)):
		return true
	case is(errEmpty), is(errUnknownFormat), is(traces.ErrOtherTable):
		_, inTable := table.PartitionOf(filepath.Base(filepath.Dir(file.Name)))
		return historyName.MatchString(base) || s.read[kindOf(file.Name)] || inTable && extensionOf(base) == ".csv"
	}
	return true
}

// damagef notes history that is left out. A trace may be passed on, so what it remembers names no folder.
func (r *Result) damagef(file, format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	if file == "" {
		r.damage, r.leftOut = append(r.damage, sentence), append(r.leftOut, sentence)
		return
	}
	r.damage = append(r.damage, file+": "+sentence)
	r.leftOut = append(r.leftOut, shortName(file)+": "+sentence)
}

// shortName is a file's own name, with the partitions that tell it from its namesakes.
func shortName(file string) string {
	steps := strings.Split(filepath.ToSlash(file), "/")
	first := len(steps) - 1
	for first > 0 && strings.Contains(steps[first-1], "=") {
		first--
	}
	return strings.Join(steps[first:], "/")
}
