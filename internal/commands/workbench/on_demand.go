package workbench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// This file is about the queues that the work brings, which check knows nothing of.

// findQueues gives a draft check's rows. Under Fair those include the queues that the baseline made on demand, since they take their shares.
func (b *Bench) findQueues(l *loadedDraft) {
	l.rows, l.rowsBefore = l.report.Queues, check.Run(l.inputs.given, check.Options{Workload: l.inputs.workload}).Queues
	dir, _ := b.yardstick(l.inputs)
	if dir == "" {
		return
	}
	result, err := b.judge.read(dir)
	if err != nil || result.Summary.Scheduler != l.report.Scheduler {
		return
	}
	var made []string
	for _, queue := range result.Summary.Queues {
		made = append(made, queue.Queue)
	}
	made = without(made, l.rowsBefore)
	l.onDemand = without(made, l.rows)
	if len(made) > 0 && settingsOf(l.resolved.Scheduler) == "fair" {
		l.rowsBefore = withDeclared(l.rowsBefore, l.inputs.given, l.inputs.resolved, l.inputs.workload, made)
		l.rows = withDeclared(l.rows, l.setup.Inputs, l.resolved, l.workload, l.onDemand)
	}
}

// without returns the paths that have no row.
func without(paths []string, rows []check.Queue) []string {
	known := map[string]bool{"": true} // of the applications that no queue took
	for _, row := range rows {
		known[row.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return known[path] })
}

// withDeclared returns the rows once some queues are declared as the Fair scheduler would make them. If that is refused, they stay as they are.
func withDeclared(rows []check.Queue, in config.Inputs, resolved *config.Resolved, w *traces.Workload, paths []string) []check.Queue {
	values, properties := knob.Read(resolved.Hadoop), map[string]string{}
	for _, path := range paths {
		properties[fairconf.Setting{Owner: path, Element: "weight"}.String()] = "1"
		if most := values.Written(fairconf.Setting{Owner: queuepath.Parent(path), Element: "maxChildResources"}.String()); most != "" {
			properties[fairconf.Setting{Owner: path, Element: "maxResources"}.String()] = most
		}
	}
	maps.Copy(properties, in.Properties)
	in.Properties = properties
	if report := check.Run(in, check.Options{Workload: w}); len(report.Errors) == 0 {
		return report.Queues
	}
	return rows
}

func (l *loadedDraft) onDemandNotes() (notes []Finding) {
	children := map[string][]string{}
	for _, path := range l.onDemand {
		children[queuepath.Parent(path)] = append(children[queuepath.Parent(path)], queuepath.Name(path))
	}
	ending := "The tree counts them, and a setting declares one."
	if len(without(l.onDemand, l.rows)) > 0 {
		ending = "The tree leaves them out."
	}
	for _, parent := range slices.Sorted(maps.Keys(children)) {
		notes = append(notes, Finding{Level: isNote, Queue: parent,
			Message: fmt.Sprintf("The work makes %s on demand under %s, such as %s. %s", human.Plural(len(children[parent]), "queue"), parent, children[parent][0], ending)})
	}
	return notes
}

// doubtfulMoves warns of what-ifs that move applications to a queue which the tree lacks. Only a run tells whether that is made on demand.
func (l *loadedDraft) doubtfulMoves() (warnings []Finding) {
	moved := map[string]bool{}
	for i := range l.workload.Apps {
		if app := &l.workload.Apps[i]; app.Admitted {
			moved[app.Queue] = true
		}
	}
	for _, queue := range slices.Sorted(maps.Keys(moved)) {
		isIt := func(row check.Queue) bool {
			return row.Leaf && (row.Path == queuepath.Full(queue) || queuepath.Name(row.Path) == queue)
		}
		at := slices.IndexFunc(l.draft.WhatIf, func(text string) bool { return strings.Contains(text, queue) })
		if at >= 0 && !slices.ContainsFunc(l.rows, isIt) {
			warnings = append(warnings, Finding{Level: isWarning, Field: itemField("what_if", at),
				Message: fmt.Sprintf("there is no leaf queue %s; unless the scheduler makes one on demand, the run is refused", queue)})
		}
	}
	return warnings
}
