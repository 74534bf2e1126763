package tez

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/traces"
	"yarnsim/traces/importer"
)

const (
	sessionKey  = "tez.am.mode.session"
	sleepKey    = "tez.am.sleep.time.before.exit.millis"
	queueKey    = "tez.queue.name"
	tagsKey     = "tez.application.tags"
	priorityKey = "tez.am.application.priority"
)

// A dimension names the properties that size containers. Hive uses its own, or else MapReduce's.
type dimension struct{ master, task, hive, mapReduce string }

var (
	memory = dimension{"tez.am.resource.memory.mb", "tez.task.resource.memory.mb", "hive.tez.container.size", "mapreduce.map.memory.mb"}
	vcores = dimension{"tez.am.resource.cpu.vcores", "tez.task.resource.cpu.vcores", "hive.tez.cpu.vcores", "mapreduce.map.cpu.vcores"}
)

// keepProperties returns the properties that are used. The rest can hold secrets.
func keepProperties(all map[string]string) map[string]string {
	kept := map[string]string{}
	for key, value := range all {
		used := isModelled(key) || slices.Contains([]string{queueKey, tagsKey, priorityKey}, key) || memory.has(key) || vcores.has(key)
		if used && !secret.Is(key, value) {
			kept[key] = strings.TrimSpace(value)
		}
	}
	return kept
}

func isModelled(key string) bool {
	if !strings.HasPrefix(key, "tez.") {
		return false
	}
	entry, _ := catalog.Lookup(key)
	return entry.Status == catalog.Modelled || entry.Status == catalog.Approximated
}

func (d dimension) has(key string) bool {
	return slices.Contains([]string{d.master, d.task, d.hive, d.mapReduce}, key)
}

// amount returns a property's positive number, or else 0, which leaves it to the trace's default.
func (h *history) amount(key string) int32 {
	n, _ := strconv.ParseInt(h.properties[key], 10, 32)
	return int32(max(0, n))
}

func (h *history) taskAmount(d dimension) int32 {
	if _, isHive := h.properties[d.hive]; isHive {
		return cmp.Or(h.amount(d.hive), h.amount(d.mapReduce))
	}
	return h.amount(d.task)
}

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
		Tags: h.properties[tagsKey], Conf: map[string]string{}, Recorded: &traces.Recorded{},
	}}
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
		if p := h.dags[number].plan; p != nil {
			part.Name = cmp.Or(part.Name, p.DAGName)
		}
	}
	for key, value := range h.properties {
		if isModelled(key) {
			part.Conf[key] = value
		}
	}
	if len(h.dags) > 1 {
		part.Conf[sessionKey] = "true"
	}
	h.addWork(&part)
	return part
}

func (h *history) addWork(part *importer.Part) {
	l := h.layOut(traces.Tasks{MemoryMB: h.taskAmount(memory), VCores: h.taskAmount(vcores)})
	session := strings.EqualFold(part.Conf[sessionKey], "true")
	state, endedMs := h.outcome()
	part.Tasks, part.Damage, part.Recorded.State = l.rows, h.damage(l), state
	// Tez does not log when a session is closed. The ResourceManager knows.
	if state != "" && !session && endedMs >= part.SubmitMs {
		part.Recorded.FinishMs = &endedMs
	}
	if state == "KILLED" {
		part.KilledMs = part.Recorded.FinishMs
	}
	if len(l.rows) > 0 {
		part.Work = importer.Basis{Trust: importer.Measured, Note: "task times and the pauses between DAGs; sizes from the AM's properties"}
	}
	// The tasks that a DAG had left are not known.
	part.Recorded.Estimated = state == "" || state == "KILLED" || part.Damage != nil
	part.Joined = func(app *traces.App) {
		// The ResourceManager hears only that a session was closed in good order, whatever became of its DAGs.
		if state == "FAILED" && app.Recorded.State == "FINISHED" {
			app.Recorded.State = state
		}
		if session && len(l.rows) > 0 && app.Recorded.FinishMs != nil {
			end := l.end + int64(cmp.Or(h.amount(sleepKey), 5000))
			app.Conf["yarnsim.tez.session-close-ms"] = strconv.FormatInt(max(0, *app.Recorded.FinishMs-end), 10)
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

// damage says which entities the files should hold, and do not.
func (h *history) damage(l *layout) (damage []string) {
	lacks := func(what, entityType string) {
		damage = append(damage, fmt.Sprintf("its Tez history lacks %s; from a Timeline Server, also save all of %s", what, entityType))
	}
	succeeded := map[int]int{}
	for k, a := range h.attempts {
		if a.succeeded {
			succeeded[k.dag]++
		}
	}
	for _, number := range slices.Sorted(maps.Keys(h.dags)) {
		d := h.dags[number]
		counted := d.succeededTasks != nil
		if counted && succeeded[number] < *d.succeededTasks || !counted && d.status == "SUCCEEDED" && len(h.attempts) == 0 {
			lacks(fmt.Sprintf("finished tasks of DAG %d", number), "TEZ_TASK_ATTEMPT_ID")
			break
		}
	}
	if h.properties == nil && len(l.rows) > 0 {
		lacks("the properties that give the sizes of its containers", "TEZ_APPLICATION")
	}
	if l.lacksPlan {
		lacks("the plan of a DAG, which orders its vertices", "TEZ_DAG_EXTRA_INFO")
	}
	return damage
}
