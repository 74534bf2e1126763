package planted

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// shellPiece matches a single-quoted text, a double-quoted text, an escaped character, or any other character.
var shellPiece = regexp.MustCompile(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|.`)

var unescapeDoubleQuoted = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`")

// splitWords splits a line as a shell would, and refuses one in which a shell would see more than words.
func splitWords(line string) (words []string, err error) {
	inWord := false
	for _, piece := range shellPiece.FindAllString(line, -1) {
		switch {
		case piece == " ":
			inWord = false
			continue
		case len(piece) == 1 && strings.ContainsAny(piece, "'\"\\;&|<>()$`\n"):
			return nil, errors.New("a shell would stumble over " + piece)
		case piece[0] == '\'':
			piece = piece[1 : len(piece)-1]
		case piece[0] == '"':
			piece = unescapeDoubleQuoted.Replace(piece[1 : len(piece)-1])
		case piece[0] == '\\':
			piece = piece[1:]
		}
		if !inWord {
			words = append(words, "")
			inWord = true
		}
		words[len(words)-1] += piece
	}
	return words, nil
}

var plainWord = regexp.MustCompile(`^[\w./=-]+$`)

func joinWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func TestFlagsAreSplitAsByAShell(t *testing.T) {
	got, err := splitWords(`-D 'root.a weight=2'  --what-if "a \"b\"" 'it'\''s' ''`)
	must(t, err)
	want := []string{"-D", "root.a weight=2", "--what-if", `a "b"`, "it's", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, line := range []string{`-D 'open`, `-D a=(b)`} {
		if _, err := splitWords(line); err == nil {
			t.Errorf("%s was taken", line)
		}
	}
}
