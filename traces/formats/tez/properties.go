package tez

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/traces"
)

const (
	sessionKey  = "tez.am.mode.session"
	sleepKey    = "tez.am.sleep.time.before.exit.millis"
	timeoutKey  = "tez.session.am.dag.submit.timeout.secs"
	closeKey    = "yarnsim.tez.session-close-ms"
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
	return entry.IsModelled()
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

// sizeOf returns the size of a vertex's containers, and whether any file gives it.
func (h *history) sizeOf(vertex key) (s size, known bool) {
	s = size{memoryMB: h.taskAmount(memory), vcores: h.taskAmount(vcores)}
	logged, isLogged := h.logged.sizes[vertex]
	if isLogged {
		s.memoryMB = logged.memoryMB
	}
	// A scheduler that counts only memory grants one vcore, whatever was asked.
	if logged.vcores > 1 {
		s.vcores = logged.vcores
	}
	return s, isLogged || h.properties != nil
}

// modelledProperties returns those that the model reads. The log shows defaults too, which the application did not set.
func (h *history) modelledProperties() map[string]string {
	conf := map[string]string{}
	for key, value := range h.properties {
		if isModelled(key) && !memory.has(key) && !vcores.has(key) { // sizes have their own columns
			conf[key] = value
		}
	}
	for key, value := range h.logged.properties {
		entry, _ := catalog.Lookup(key)
		if isModelled(key) && !entry.IsDefault(value) {
			conf[key] = cmp.Or(conf[key], value)
		}
	}
	return conf
}

// pinDefaultSizes says that a size is the application's own where a run would take it for the trace's default.
func pinDefaultSizes(app *traces.App) {
	const defaultMB = 1024
	if app.AMMemoryMB == defaultMB {
		app.Conf[memory.master] = strconv.Itoa(defaultMB)
	}
	if slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.MemoryMB == defaultMB }) {
		app.Conf[memory.task] = strconv.Itoa(defaultMB)
	}
}
