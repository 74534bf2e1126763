// Package catalog lists the settings that yarnsim knows, and how far it models each. The warnings
// about unknown and unmodelled settings and docs/configuration.md all come from it.
//
// The list is kept in settings/*.tsv, one file a topic. A file starts with "# Title", and each further
// line holds a setting, its default, its status and a note, separated by tabs. In a setting, <queue>
// stands for a queue's path, * for any text, and any other <word> for a name. An element of the Fair
// scheduler's file is written as a path: queue/weight.
package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yarnsim/internal/hadoopconf/capacityconf"
)

// A Status says how far a setting is modelled.
type Status string

// The statuses.
const (
	Modelled     Status = "modelled"
	Approximated Status = "approximated"
	Ignored      Status = "ignored"   // it bears on scheduling in Hadoop, but not here
	NoEffect     Status = "no-effect" // it is a real setting that decides nothing in Hadoop's scheduling
)

// An Entry is one setting, or a family of them.
type Entry struct {
	Pattern        string
	Default        string
	Status         Status
	Note           string
	matcher        func() *regexp.Regexp // few of them are needed in a run
	prefix, suffix string                // what comes before the first placeholder, and after the last
	literal        int                   // how many characters of Pattern are not placeholders
}

// IsModelled reports whether a run follows the setting, exactly or roughly.
func (e Entry) IsModelled() bool { return e.Status == Modelled || e.Status == Approximated }

// A Topic is the entries of one file.
type Topic struct {
	Title   string
	Entries []Entry
}

//go:embed settings/*.tsv
var files embed.FS

var placeholder = regexp.MustCompile(`<[a-z-]+>|\*`)

// capacityQueue starts the patterns of a Capacity queue's settings.
var capacityQueue = capacityconf.QueueKey("<queue>", "")

// Topics returns the whole catalogue, in order of file name.
var Topics = sync.OnceValue(func() []Topic {
	names, _ := fs.Glob(files, "settings/*.tsv")
	topics := make([]Topic, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		topics[i] = parseTopic(string(text))
	}
	return topics
})

func parseTopic(text string) Topic {
	title, rows, _ := strings.Cut(text, "\n")
	topic := Topic{Title: strings.TrimPrefix(title, "# ")}
	for row := range strings.SplitSeq(rows, "\n") {
		if row == "" || row[0] == '#' {
			continue
		}
		cells := append(strings.Split(row, "\t"), "", "", "")
		entry := Entry{Pattern: cells[0], Default: cells[1], Status: Status(cells[2]), Note: cells[3]}
		entry.literal = len(entry.Pattern)
		if strings.ContainsAny(entry.Pattern, "<*") {
			entry.literal = len(placeholder.ReplaceAllString(entry.Pattern, ""))
			entry.prefix = entry.Pattern[:strings.IndexAny(entry.Pattern, "<*")]
			entry.matcher = sync.OnceValue(func() *regexp.Regexp { return compile(strings.TrimPrefix(entry.Pattern, capacityQueue)) })
			entry.suffix = entry.Pattern[strings.LastIndexAny(entry.Pattern, ">*")+1:]
		}
		topic.Entries = append(topic.Entries, entry)
	}
	return topic
}

func compile(pattern string) *regexp.Regexp {
	var expression strings.Builder
	holes := placeholder.FindAllString(pattern, -1)
	for i, text := range placeholder.Split(pattern, -1) {
		expression.WriteString(regexp.QuoteMeta(text))
		switch {
		case i == len(holes):
		case holes[i] == "<queue>":
			expression.WriteString(`(root(?:\..+)?)`)
		case holes[i] == "<label>":
			expression.WriteString(`([^.]+)`)
		default:
			expression.WriteString(`(.+)`)
		}
	}
	return regexp.MustCompile(fmt.Sprintf("^%s$", expression.String()))
}

func (e *Entry) matches(key string) bool {
	if e.matcher == nil {
		return key == e.Pattern
	}
	return strings.HasSuffix(key, e.suffix) && strings.HasPrefix(key, e.prefix) && e.texts(key) != nil
}

// texts returns what a key has at each placeholder, or nil if it does not match.
// Where the path of a Capacity queue ends is for that scheduler's reader to say.
func (e *Entry) texts(key string) (texts []string) {
	if strings.HasPrefix(e.Pattern, capacityQueue) {
		parsed, ok := capacityconf.ParseKey(key)
		if !ok {
			return nil
		}
		texts = append(texts, parsed.Queue)
		key = strings.TrimPrefix(key, capacityconf.QueueKey(parsed.Queue, ""))
	}
	match := e.matcher().FindStringSubmatch(key)
	if match == nil {
		return nil
	}
	return append(texts, match[1:]...)
}

// Rewrite returns key, which the entry matches, with the text at each placeholder changed.
func (e Entry) Rewrite(key string, change func(placeholder, text string) string) string {
	if e.matcher == nil {
		return key
	}
	texts := e.texts(key)
	return placeholder.ReplaceAllStringFunc(e.Pattern, func(hole string) string {
		text := texts[0]
		texts = texts[1:]
		return change(hole, text)
	})
}

// Lookup returns the entry that describes key most closely.
func Lookup(key string) (Entry, bool) {
	entries := entryIndex()
	if entry, found := entries.byKey[key]; found {
		return *entry, true
	}
	for _, entry := range entries.families {
		if entry.matches(key) {
			return *entry, true
		}
	}
	return lookupDeclared(key)
}

type index struct {
	byKey    map[string]*Entry // those without a placeholder
	families []*Entry          // the others, the most literal first
}

var entryIndex = sync.OnceValue(func() index {
	x := index{byKey: map[string]*Entry{}}
	for _, topic := range Topics() {
		for i := range topic.Entries {
			if entry := &topic.Entries[i]; entry.matcher == nil {
				x.byKey[entry.Pattern] = entry
			} else {
				x.families = append(x.families, entry)
			}
		}
	}
	slices.SortStableFunc(x.families, func(a, b *Entry) int { return b.literal - a.literal })
	return x
})

// IsDefault reports whether value means the same as the entry's default.
func (e Entry) IsDefault(value string) bool {
	value = strings.TrimSpace(value)
	a, errA := strconv.ParseFloat(value, 64)
	b, errB := strconv.ParseFloat(e.Default, 64)
	return strings.EqualFold(value, e.Default) || errA == nil && errB == nil && a == b
}
