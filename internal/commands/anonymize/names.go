package anonymize

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/hadoopconf/sparkconf"
)

// A namespace gives names pseudonyms that sort as the names do. It first only collects the names.
type namespace struct {
	kind       string
	prefix     func(name string) string
	kept       []string
	pseudonyms map[string]string
}

func newNamespace(kind, prefix string, kept ...string) *namespace {
	return &namespace{kind, func(string) string { return prefix }, append(kept, "", "*"), map[string]string{}}
}

// aroundKept starts a pseudonym with a letter that sorts against "default" and "root" as the name does.
func aroundKept(name string) string {
	switch {
	case name < "default":
		return "a"
	case name < "root":
		return "n"
	}
	return "x"
}

func aroundDefaultRack(name string) string {
	if name < "default-rack" {
		return "cabinet"
	}
	return "rack"
}

// stagePrefix keeps the mark of a Spark stage that leaves no shuffle output.
func stagePrefix(name string) string {
	if strings.HasPrefix(name, sparkconf.ResultPrefix) {
		return sparkconf.ResultPrefix
	}
	return "stage"
}

// of returns the pseudonym, which is empty until assign has run.
func (n *namespace) of(name string) string {
	if slices.Contains(n.kept, name) {
		return name
	}
	pseudonym, known := n.pseudonyms[name]
	if !known {
		n.pseudonyms[name] = ""
	}
	return pseudonym
}

// parts replaces each part of a path.
func (n *namespace) parts(path, separator string) string { return eachPart(path, separator, n.of) }

func (n *namespace) assign() {
	names := slices.Sorted(maps.Keys(n.pseudonyms))
	width := len(strconv.Itoa(len(names)))
	for i, name := range names {
		n.pseudonyms[name] = fmt.Sprintf("%s%0*d", n.prefix(name), width, i+1)
	}
}

// keepPathOrder is for names that are joined with dots. "etl" sorts before "etl-2", but "etl.x" after
// "etl-2.x", so a name that continues another with a sign below the dot gets a pseudonym that does too.
func (n *namespace) keepPathOrder() {
	for _, name := range slices.Sorted(maps.Keys(n.pseudonyms)) {
		for end := len(name) - 1; end > 0; end-- {
			stem, known := n.pseudonyms[name[:end]]
			if slices.Contains(n.kept, name[:end]) {
				stem, known = name[:end], true
			}
			if known && name[end] < '.' {
				n.pseudonyms[name] = stem + "-" + n.pseudonyms[name][1:]
				break
			}
		}
	}
}

// eachPart changes what lies between the separators, and keeps them and the blanks around them.
func eachPart(text, separators string, change func(string) string) string {
	var out strings.Builder
	for {
		end := strings.IndexAny(text, separators)
		if end < 0 {
			end = len(text)
		}
		part := text[:end]
		if word := strings.TrimSpace(part); word != "" {
			part = strings.Replace(part, word, change(word), 1)
		}
		out.WriteString(part)
		if end == len(text) {
			return out.String()
		}
		out.WriteByte(text[end])
		text = text[end+1:]
	}
}

// name is for anything that placement can turn into a queue's name, so that equal names stay equal:
// a user, a group, an application's name, a part of a queue's path. Hadoop spells their dots _dot_ there.
func (r *renamer) name(text string) string {
	if placement.IsVariable(text) {
		return text
	}
	return r.names.of(queuepath.Escape(text))
}

func (r *renamer) queue(path string) string { return eachPart(path, ".", r.name) }

// place is for a host, or a rack's path.
func (r *renamer) place(text string) string {
	if strings.HasPrefix(text, "/") {
		return r.racks.parts(text, "/")
	}
	return r.hosts.of(text)
}

func (r *renamer) resourceType(text string) string { return r.types.of(text) }
