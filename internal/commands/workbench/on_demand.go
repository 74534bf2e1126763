package workbench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// This file is about the queues that the work brings, which check knows nothing of.

// findQueues gives a draft check's rows. Those count the queues that the baseline made on demand, since they take their shares.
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
	if len(made) > 0 {
		l.rowsBefore, _ = withDeclared(l.rowsBefore, l.inputs.given, l.inputs.resolved, l.inputs.workload, made)
		l.rows, l.countsOnDemand = withDeclared(l.rows, l.setup.Inputs, l.resolved, l.workload, l.onDemand)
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

// withDeclared returns the rows once some queues are declared as the scheduler would make them, and whether it takes that.
// Under Capacity those get no row, since a setting would not declare one.
func withDeclared(rows []check.Queue, in config.Inputs, resolved *config.Resolved, w *traces.Workload, paths []string) ([]check.Queue, bool) {
	isFair := settingsOf(resolved.Scheduler) == "fair"
	declare, values := declareForCapacity, knob.Read(resolved.Hadoop)
	if isFair {
		declare = declareForFair
	}
	properties := map[string]string{}
	maps.Copy(properties, in.Properties)
	for _, path := range paths {
		declare(properties, values, path)
	}
	in.Properties = properties
	report := check.Run(in, check.Options{Workload: w})
	if len(report.Errors) > 0 {
		return rows, false
	}
	if isFair {
		return report.Queues, true
	}
	isDeclared := map[check.Place]bool{}
	for _, row := range rows {
		isDeclared[row.Place] = true
	}
	return slices.DeleteFunc(report.Queues, func(row check.Queue) bool { return !isDeclared[row.Place] }), true
}

func declareForFair(properties map[string]string, values knob.Values, path string) {
	properties[fairconf.Setting{Owner: path, Element: "weight"}.String()] = "1"
	if most := values.Written(fairconf.Setting{Owner: queuepath.Parent(path), Element: "maxChildResources"}.String()); most != "" {
		properties[fairconf.Setting{Owner: path, Element: "maxResources"}.String()] = most
	}
}

func declareForCapacity(properties map[string]string, values knob.Values, path string) {
	listKey, shareKey := capacityconf.QueueKey(queuepath.Parent(path), "queues"), capacityconf.QueueKey(path, "capacity")
	siblings := cmp.Or(properties[listKey], values.Written(listKey))
	if above := queuepath.Parent(path); siblings == "" && above != "root" && values.Written(capacityconf.QueueKey(above, "capacity")) == "" {
		properties[capacityconf.QueueKey(above, "capacity")] = shareOfMadeParent(values, above)
	}
	properties[listKey] = strings.TrimPrefix(siblings+","+queuepath.Name(path), ",")
	share, _ := values.Find(shareKey)
	properties[shareKey] = share.Value
}

// shareOfMadeParent is needed since the reader takes a queue that it does not know for a leaf.
func shareOfMadeParent(values knob.Values, path string) string {
	of := func(template string) string {
		return values.Written(capacityconf.QueueKey(queuepath.Parent(path), "auto-queue-creation-v2."+template+".capacity"))
	}
	return cmp.Or(of("parent-template"), of("template"), capacityconf.Weight("1"))
}

func (l *loadedDraft) onDemandNotes() (notes []Finding) {
	children := map[string][]string{}
	for _, path := range l.onDemand {
		children[queuepath.Parent(path)] = append(children[queuepath.Parent(path)], queuepath.Name(path))
	}
	ending := "The tree counts them, and a setting declares one."
	if !l.countsOnDemand {
		ending = "The tree leaves them out."
	} else if len(without(l.onDemand, l.rows)) > 0 {
		ending = "The other queues' amounts allow for them."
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
