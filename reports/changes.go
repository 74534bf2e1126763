package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/advice"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// This file puts changes into words, and into text to paste.

// inWords is like "root.etl weight from 1 to 2".
func inWords(changes []results.Change) string {
	var phrases []string
	for _, change := range distinct(changes) {
		phrases = append(phrases, fmt.Sprintf("%s from %s to %s%s", change.Setting, orUnset(change.From), orUnset(change.To), forWhom(change, changes)))
	}
	return human.List(phrases)
}

// Remedy returns some changes in the form that the workbench applies to a draft.
func Remedy(changes []results.Change) page.Remedy {
	remedy := page.Remedy{Text: "Change " + inWords(changes) + ".", Settings: map[string]string{}}
	for _, change := range changes {
		switch {
		case change.Scope != "":
			remedy.WhatIf = append(remedy.WhatIf, advice.WhatIf(change))
		case change.Setting == results.NodesSetting:
			remedy.Nodes = change.To
		default:
			remedy.Settings[change.Property()] = change.To
		}
	}
	return remedy
}

func isAlike(a, b results.Change) bool { return a.Setting == b.Setting && a.To == b.To }

// distinct returns the first change of each setting to each value. The others are for further applications.
func distinct(changes []results.Change) (firsts []results.Change) {
	for _, change := range changes {
		if !slices.ContainsFunc(firsts, func(c results.Change) bool { return isAlike(c, change) }) {
			firsts = append(firsts, change)
		}
	}
	return firsts
}

func orUnset(value string) string { return cmp.Or(value, "unset") }

// forWhom lists the scopes for which a change's setting is changed.
func forWhom(change results.Change, changes []results.Change) string {
	var scopes []string
	for _, other := range changes {
		if isAlike(other, change) && other.Scope != "" {
			scopes = append(scopes, other.Scope)
		}
	}
	if len(scopes) == 0 {
		return ""
	}
	return " (for " + human.List(scopes) + ")"
}

// addPastes gives the text for each file that changes.
func addPastes(p *Page, changes []results.Change) {
	var files, steps []string
	texts := map[string]string{}
	for _, change := range changes {
		if change.XML != "" && texts[change.File] == "" {
			files = append(files, change.File)
		}
		texts[change.File] += change.XML
		if change.How != "" && !slices.Contains(steps, change.How) {
			steps = append(steps, change.How)
		}
	}
	for _, file := range files {
		p.Heading("To paste into " + file + ", in place of any value that it has")
		p.Code(texts[file])
	}
	if len(steps) > 0 {
		p.Heading("On the cluster")
		p.List(steps...)
	}
}

// shortSetting keeps a table narrow enough for a terminal.
func shortSetting(setting string) string {
	return strings.TrimPrefix(strings.TrimPrefix(setting, capacityconf.Prefix), "yarn.resourcemanager.monitor.capacity.preemption.")
}

// shortValue does the same for the name of one of Hadoop's classes.
func shortValue(value string) string {
	if strings.HasPrefix(value, "org.apache.") {
		return value[strings.LastIndex(value, ".")+1:]
	}
	return orUnset(value)
}
