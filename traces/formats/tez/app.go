package tez

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/importer"
)

const (
	defaultSleepMs          = 5000
	defaultSessionTimeoutMs = 300_000
	// longestAMLaunchMs is more than an AM takes to start.
	longestAMLaunchMs = 30_000
)

// combine makes one application of all that its files say.
func combine(parts []importer.Part) importer.Part {
	h := newHistory()
	for _, part := range parts {
		h.merge(part.Detail.(*history))
	}
	part := importer.Part{App: traces.App{
		ID: parts[0].ID, Type: traces.Tez, User: h.user, Queue: cmp.Or(h.queue, h.properties[queueKey]),
		SubmitMs:   cmp.Or(h.submitted, h.first),
		AMMemoryMB: h.amount(memory.master), AMVCores: h.amount(vcores.master),
		Tags: h.properties[tagsKey], Conf: h.modelledProperties(), Recorded: &traces.Recorded{},
	}}
	part.Airflow = h.label
	if priority, err := strconv.ParseInt(h.properties[priorityKey], 10, 32); err == nil {
		part.Priority = &priority
	}
	if part.SubmitMs > 0 {
		part.Submission = importer.Basis{Trust: importer.Inferred, Note: "submit time from the AM"}
	}
	if h.launched > 0 && h.launched >= part.SubmitMs {
		part.Recorded.StartMs = new(h.launched)
	}
	for _, number := range slices.Sorted(maps.Keys(h.dags)) {
		part.Name = cmp.Or(part.Name, h.dags[number].name)
		if number > 1 {
			part.Conf[sessionKey] = "true"
		}
	}
	h.addWork(&part)
	pinDefaultSizes(&part.App)
	return part
}

func (h *history) addWork(part *importer.Part) {
	l := h.layOut()
	session := strings.EqualFold(part.Conf[sessionKey], "true")
	state, endedMs := h.outcome()
	part.Tasks = l.rows
	part.Recorded.State = state
	// A session outlives its last DAG. The ResourceManager knows by how long.
	if state != "" && !session && endedMs >= part.SubmitMs {
		part.Recorded.FinishMs = &endedMs
	}
	if state == "KILLED" {
		part.KilledMs = part.Recorded.FinishMs
	}
	gaps := h.gaps(l)
	part.Damage, part.Warnings = gaps.damage, gaps.warnings
	part.Work = h.basis(l)
	// The tasks that a DAG had left are not known.
	part.Recorded.Estimated = state == "" || state == "KILLED" || gaps.damage != nil || gaps.warnings != nil
	if session && len(l.rows) > 0 {
		h.addSession(part.Conf, l, endedMs)
	}
	part.Joined = func(app *traces.App) {
		// The ResourceManager hears only that a session was closed in good order, whatever became of its DAGs.
		if state == "FAILED" && app.Recorded.State == "FINISHED" {
			app.Recorded.State = state
		}
		if session && len(l.rows) > 0 && app.Recorded.FinishMs != nil {
			end := l.end + int64(cmp.Or(h.amount(sleepKey), defaultSleepMs))
			app.Conf[closeKey] = strconv.FormatInt(max(0, *app.Recorded.FinishMs-end), 10)
		}
		h.keepLatencies(app)
		if len(h.amStarts) == 0 && app.Recorded.StartMs != nil {
			addFirstPause(app, h.first-*app.Recorded.StartMs)
		}
	}
}

func (h *history) basis(l *layout) importer.Basis {
	switch {
	case len(l.rows) == 0:
		return importer.Basis{}
	case len(l.unplanned) > 0 || l.unsized:
		return importer.Basis{Trust: importer.Inferred, Note: "task times, without the DAGs' edges or the containers' sizes"}
	case h.properties == nil:
		return importer.Basis{Trust: importer.Measured, Note: "task times, sizes and pauses from the AM's log, which lacks the AM's own size"}
	case len(h.logged.sizes) > 0:
		return importer.Basis{Trust: importer.Measured, Note: "task times and the pauses between DAGs; sizes from the AM's log"}
	}
	return importer.Basis{Trust: importer.Measured, Note: "task times and the pauses between DAGs; sizes from the AM's properties"}
}

// addSession sets what the AM's log shows of a session's end, and what its pauses show of its timeout.
func (h *history) addSession(conf map[string]string, l *layout, lastDAGEnded int64) {
	if lastDAGEnded > 0 && h.logged.lastDAGEnded > 0 && h.logged.sessionClosed > 0 {
		closed := lastDAGEnded + h.logged.sessionClosed - h.logged.lastDAGEnded
		conf[closeKey] = strconv.FormatInt(max(0, closed-l.end), 10)
	}
	if h.properties == nil && h.logged.properties[timeoutKey] == "" && l.longestPauseMs > defaultSessionTimeoutMs {
		conf[timeoutKey] = "-1"
	}
}

// addFirstPause keeps the first DAG where it was, if the history lacks the AM's start and the AM had long been there.
func addFirstPause(app *traces.App, sinceLaunchMs int64) {
	if sinceLaunchMs <= longestAMLaunchMs {
		return
	}
	for i := range app.Tasks {
		if len(app.Tasks[i].After) == 0 {
			app.Tasks[i].DelayMs += sinceLaunchMs
		}
	}
}

// outcome returns FAILED if any DAG failed, and else the state of the last, with its end. The state is "" until that has ended.
func (h *history) outcome() (state string, endedMs int64) {
	failed := false
	for _, number := range slices.Sorted(maps.Keys(h.dags)) {
		d := h.dags[number]
		failed, endedMs = failed || d.status == "FAILED" || d.status == "ERROR", d.ended
		switch {
		case d.ended <= 0:
			state = ""
		case failed:
			state = "FAILED"
		case d.status == "KILLED":
			state = "KILLED"
		default:
			state = "FINISHED"
		}
	}
	return state, endedMs
}
