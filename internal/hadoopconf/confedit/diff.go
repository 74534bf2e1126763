package confedit

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/encoding"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/secret"
)

// hidden stands for each byte of a file that must reach no output. XML cannot hold it.
const hidden = "\x00"

// Diff returns the changes for patch -p1. There is none if it would have to show more of a file than a run
// needs, such as a comment or a password on a changed line, or if patch cannot make the changes.
func (f *Files) Diff() (text string, ok bool) {
	for _, path := range f.changed() {
		file, name := f.edited[path], f.name(path)
		if !hadoopconf.IsXML(file.text) || file.encoding != encoding.Nop || !filepath.IsLocal(name) {
			return "", false
		}
		lines := slices.Collect(strings.Lines(string(diff.Diff("a", f.masked(file.original), "b", f.masked(file.text)))))
		hunks := strings.Join(lines[min(3, len(lines)):], "") // after the lines that name the files
		if strings.Contains(hunks, hidden) {
			hunks = withoutContext(hunks)
		}
		if hunks == "" || strings.Contains(hunks, hidden) {
			return "", false
		}
		if strings.Contains(name, " ") {
			name += "\t"
		}
		text += "--- a/" + name + "\n+++ b/" + name + "\n" + hunks
	}
	return text, len(f.byHand) == 0
}

// masked hides all of a document but its blanks, and the tags and values of what a run needs.
func (f *Files) masked(text []byte) []byte {
	shown := bytes.Clone(text)
	for i, b := range text {
		if !strings.ContainsRune(" \t\r\n", rune(b)) {
			shown[i] = hidden[0]
		}
	}
	root, err := scan(text)
	if err != nil {
		return shown
	}
	show := func(from, to int) { copy(shown[from:to], text[from:to]) }
	if prolog := text[:root.start]; !bytes.Contains(prolog, []byte("<!")) {
		show(0, root.start)
	}
	var visit func(n *node)
	visit = func(n *node) {
		if n.hasPlainTag() {
			show(n.start, n.inner)
		}
		show(n.end, n.out)
		for _, words := range n.words {
			if len(n.children) == 0 && !fairconf.HoldsElements(n.name) && n != root {
				show(words.from, words.to)
			}
		}
		for _, child := range n.children {
			if f.needs(n, child) {
				visit(child)
			}
		}
	}
	visit(root)
	return shown
}

func (n *node) hasPlainTag() bool {
	for name := range n.attributes {
		if !isNeededAttribute(name) {
			return false
		}
	}
	return true
}

func (f *Files) needs(n, child *node) bool {
	switch {
	case child.name == "property":
		key, value := child.field("name"), child.field("value")
		// Only config knows the site's own list of secret keys.
		return value != "" && NeededValue(key, value) == value && f.hadoop.Capacity[key].Value != secret.Hidden
	case n.name == "property":
		return slices.Contains([]string{"name", "value", "final"}, child.name)
	}
	return isNeededElement(n.name, child.name)
}

// withoutContext makes a hunk of each run of changed lines, and leaves the others out.
func withoutContext(hunks string) string {
	var out, changed strings.Builder
	var oldLine, newLine, removed, added int // the lines before the run, and those in it
	flush := func() {
		if removed+added > 0 {
			// An empty range is named by the line before it.
			fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s", oldLine+min(removed, 1), removed, newLine+min(added, 1), added, changed.String())
		}
		oldLine, newLine, removed, added = oldLine+removed, newLine+added, 0, 0
		changed.Reset()
	}
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			flush()
			var count int
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &oldLine, &count, &newLine) // diff always writes it so
			oldLine, newLine = max(oldLine-1, 0), max(newLine-1, 0)
		case ' ':
			flush()
			oldLine, newLine = oldLine+1, newLine+1
		case '-':
			removed++
		case '+':
			added++
		}
		if removed+added > 0 {
			changed.WriteString(line)
		}
	}
	flush()
	return out.String()
}
