package tez

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/catalog"
	"yarnsim/traces"
	"yarnsim/traces/importer"
)

const (
	sessionKey = "tez.am.mode.session"
	sleepKey   = "tez.am.sleep.time.before.exit.millis"
	queueKey   = "tez.queue.name"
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
		if isModelled(key) || key == queueKey || memory.has(key) || vcores.has(key) {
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
		Conf: map[string]string{},
	}}
	if part.SubmitMs > 0 {
		part.Submission = importer.Basis{Trust: importer.Inferred, Note: "submit time from the AM"}
	}
	if h.launched > 0 && h.launched >= part.SubmitMs {
		part.Recorded = &traces.Recorded{StartMs: new(h.launched)}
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
	if part.Tasks = l.rows; len(l.rows) == 0 {
		part.Warnings = append(part.Warnings, "its Tez history has no finished task; from a Timeline Server, also save TEZ_TASK_ATTEMPT_ID")
		return
	}
	part.Work = importer.Basis{Trust: importer.Measured, Note: "task times and the pauses between DAGs; sizes from the AM's properties"}
	if h.properties == nil {
		part.Warnings = append(part.Warnings, "its Tez history has no TEZ_APPLICATION, so sizes and settings are Tez's defaults")
	}
	if l.lacksPlan {
		part.Warnings = append(part.Warnings, "its Tez history lacks the plan of a DAG, so those vertices start at their recorded times; from a Timeline Server, also save TEZ_DAG_EXTRA_INFO")
	}
	if l.unfinished {
		part.Warnings = append(part.Warnings, "its Tez history lacks the end of a DAG, so it runs only the tasks that had ended")
	}
	if strings.EqualFold(part.Conf[sessionKey], "true") {
		end := l.end + int64(cmp.Or(h.amount(sleepKey), 5000))
		// Tez does not log when a session is closed. The ResourceManager knows.
		part.Joined = func(app *traces.App) {
			if app.Recorded != nil && app.Recorded.FinishMs != nil {
				app.Conf["yarnsim.tez.session-close-ms"] = strconv.FormatInt(max(0, *app.Recorded.FinishMs-end), 10)
			}
		}
	}
}
