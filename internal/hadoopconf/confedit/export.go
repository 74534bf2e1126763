package confedit

import (
	"bytes"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/model"
)

// An exportForm is a way in which a cluster manager writes a property. Its pattern has KEY for the key,
// and three groups: the whole entry, the key, and the value.
type exportForm struct {
	pattern string
	quote   func(value string) string
	// join returns what must follow a copy of the entry at text[at:] that is put before it.
	join func(text []byte, at int) (string, bool)
}

var exportForms = []exportForm{
	{ // Ambari, EMR and Dataproc, which puts the file's name before the key
		`(?m)(?:^|[\s{,])(["']?(?:[\w-]+:)?(KEY)["']?\s*:\s*("[^"\\]*"|'[^']*'|[^\s,}"']+))`, strconv.Quote, joinEntries,
	},
	{ // the ResourceManager's scheduler-conf answer
		`(\{\s*"name"\s*:\s*"(KEY)"\s*,\s*"value"\s*:\s*("[^"\\]*")\s*\})`, strconv.Quote, joinEntries,
	},
	{ // XML in a string, as in a CDP template
		`(<property>(?:\s|\\[nrt])*<name>(KEY)</name>(?:\s|\\[nrt])*<value>([^<]*)</value>)`, html.EscapeString,
		func([]byte, int) (string, bool) { return "</property>", true },
	},
}

// joinEntries parts two entries of JSON with a comma, and two of YAML with a new line.
func joinEntries(text []byte, at int) (string, bool) {
	indent := indentAt(text, at)
	startsLine := bytes.HasSuffix(text[:at], []byte("\n"+indent))
	before := bytes.TrimSpace(text[:at])
	inBrackets := len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], "{[,")
	switch {
	case inBrackets && startsLine:
		return "," + newlineOf(text) + indent, true
	case inBrackets:
		return ", ", true
	}
	return newlineOf(text) + indent, startsLine
}

// setInExport changes a property's entry. For a new property it copies the entry of one of its kin, which the export defines.
func setInExport(text []byte, kin model.Properties, key, value string) (splice, error) {
	if old, defined := kin[key]; defined {
		form, at := findEntry(text, key, old.Value)
		if at == nil {
			return splice{}, errByHand
		}
		return splice{at[6], at[7], form.quote(value)}, nil
	}
	for _, other := range slices.Sorted(maps.Keys(kin)) {
		form, at := findEntry(text, other, kin[other].Value)
		if at == nil {
			continue
		}
		if joint, ok := form.join(text, at[2]); ok {
			entry := string(text[at[2]:at[4]]) + key + string(text[at[5]:at[6]]) + form.quote(value) + string(text[at[7]:at[3]])
			return splice{at[2], at[2], entry + joint}, nil
		}
	}
	return splice{}, errByHand
}

// findEntry returns where the groups of a property's entry lie, or nil unless it has just one, with this value.
func findEntry(text []byte, key, value string) (form exportForm, at []int) {
	entries := 0
	for _, candidate := range exportForms {
		pattern := regexp.MustCompile(strings.Replace(candidate.pattern, "KEY", regexp.QuoteMeta(key), 1))
		for _, match := range pattern.FindAllSubmatchIndex(text, -1) {
			form = candidate
			at = match
			entries++
		}
	}
	if entries != 1 || strings.Trim(string(text[at[6]:at[7]]), `"' `) != strings.TrimSpace(value) {
		return form, nil
	}
	return form, at
}
