package scope

import (
	"regexp"
	"strings"
	"unicode"
)

// special are the signs, besides blanks, that a backslash takes as they are. Before any other it is itself, as in CORP\ann.
const special = `\*?,:=`

func isSpecial(c rune) bool { return strings.ContainsRune(special, c) || unicode.IsSpace(c) }

// Glob returns what matches a whole text, in which * stands for any text and ? for one character.
func Glob(glob string) *regexp.Regexp { return whole(globExpression(glob)) }

func whole(expression string) *regexp.Regexp { return regexp.MustCompile("(?s)^" + expression + "$") }

// globExpression turns * and ? into a regular expression, and leaves out the blanks at both ends.
func globExpression(glob string) string {
	var expression, blanks strings.Builder
	add := func(piece string) {
		expression.WriteString(blanks.String() + piece)
		blanks.Reset()
	}
	signs := []rune(strings.TrimLeftFunc(glob, unicode.IsSpace))
	for i := 0; i < len(signs); i++ {
		switch c := signs[i]; {
		case c == '\\' && i+1 < len(signs) && isSpecial(signs[i+1]):
			i++
			add(regexp.QuoteMeta(string(signs[i])))
		case c == '*':
			add(".*")
		case c == '?':
			add(".")
		case unicode.IsSpace(c):
			blanks.WriteRune(c)
		default:
			add(regexp.QuoteMeta(string(c)))
		}
	}
	return expression.String()
}

// Split cuts a text at each sign from which the separator matches, unless a backslash precedes it. Only that one sign is left out.
func Split(text string, separator *regexp.Regexp) (parts []string) {
	from := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if separator.MatchString(text[i:]) {
			parts, from = append(parts, text[from:i]), i+1
		}
	}
	return append(parts, text[from:])
}

// Literal returns the value of a term that matches only this text, as in "name=" + Literal(name).
func Literal(text string) string {
	var literal strings.Builder
	for i, c := range text {
		atAnEnd := i == 0 || i+len(string(c)) == len(text)
		if strings.ContainsRune(special, c) || unicode.IsSpace(c) && atAnEnd {
			literal.WriteByte('\\')
		}
		literal.WriteRune(c)
	}
	return literal.String()
}
