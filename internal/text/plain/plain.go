// Package plain keeps users' text harmless in a terminal.
package plain

import (
	"strconv"
	"strings"
	"unicode"
)

// Text spells out control characters, so that a name cannot move the cursor or start a line.
func Text(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Lines is Text for a message that has line ends of its own.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Text(line)
	}
	return strings.Join(lines, "\n")
}
