package config

import (
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
)

// A scenario may name any file, such as a keytab, and a parser's message quotes what it stumbles on.
// These patterns find the quotations of the XML, JSON, YAML and table parsers.
var (
	quotation = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|\\B'(?:[^'\\\\]|\\\\.)*'|`(?s:.*)`|</?[^\\s<>]+>|U\\+[0-9A-F]+")
	xmlTail   = regexp.MustCompile(`(invalid character entity|invalid XML name|in space|element name after|invalid characters between)(?s:.*)`)
)

var xmlWords = []string{"--", "configuration", "property", "name", "value", "description", "final", "allocations", "queue", "pool", "user", "rule", "nodes"}

// withoutQuotations takes a file's own text out of a parser's message, and keeps only the given words.
func withoutQuotations(message string, words ...string) string {
	return quotation.ReplaceAllStringFunc(message, func(quoted string) string {
		word := strings.Trim(quoted, "\"'`</>")
		_, isElement := catalog.Lookup("queue/" + word)
		if isElement || slices.Contains(words, word) {
			return quoted
		}
		return "(...)"
	})
}

// xmlReason is withoutQuotations for the XML parser, which also ends some messages with bare text.
func xmlReason(message string) string {
	return withoutQuotations(xmlTail.ReplaceAllString(message, "$1"), xmlWords...)
}
