package ipc

import (
	"strconv"

	"yarnsim/model"
	"yarnsim/sim"
)

// readSpan takes an empty value for none: Hadoop's defaults list some settings without one, and so do dumps of a configuration.
func readSpan(settings *model.Settings, key string, fallback, least sim.Time) sim.Time {
	if settings.String(key, "") == "" {
		return fallback
	}
	return min(settings.Millis(key, fallback, least), longestSpan)
}

// readCount does likewise.
func readCount(settings *model.Settings, key string, fallback, least int64) int64 {
	if settings.String(key, "") == "" {
		return fallback
	}
	count := settings.Int(key, fallback)
	if count < least || count > endless {
		settings.Refuse(key, "must be from %d to %d, not %d", least, endless, count)
		return fallback
	}
	return count
}

// readList returns the fallback unless the setting has as many items as that. Parse reports whether an item is of the kind.
func readList[T any](settings *model.Settings, key string, fallback []T, kind string, parse func(string) (T, bool)) []T {
	items := settings.List(key)
	if len(items) == 0 {
		return fallback
	}
	if len(items) != len(fallback) {
		settings.Refuse(key, "has %d values, and the number of priority levels calls for %d", len(items), len(fallback))
		return fallback
	}
	values := make([]T, len(items))
	for i, item := range items {
		var ok bool
		if values[i], ok = parse(item); !ok {
			settings.Refuse(key, "%q is not %s", item, kind)
			return fallback
		}
	}
	return values
}

func readWeights(settings *model.Settings, key string, fallback []int) []int {
	return readList(settings, key, fallback, "a whole number above 0", func(item string) (int, bool) {
		weight, err := strconv.ParseInt(item, 10, 32)
		return int(weight), err == nil && weight > 0
	})
}

func parseThreshold(text string) (sim.Time, bool) {
	span, ok := model.ParseDuration(text, 1)
	return span, ok && span > 0
}

// A namespace is the start of the settings of the server on one port, such as "ipc.8030.".
type namespace string

func namespaceOf(port string) namespace { return namespace("ipc." + port + ".") }

func (n namespace) key(name string) string { return string(n) + name }

// orShared returns the key of a setting that may also be given for all ports.
func (n namespace) orShared(settings *model.Settings, name string) string {
	if settings.String(n.key(name), "") == "" {
		return "ipc." + name
	}
	return n.key(name)
}

// orOlder returns the key of a setting whose older name, under faircallqueue, comes first.
func (n namespace) orOlder(settings *model.Settings, name, older string) string {
	older = n.key("faircallqueue." + older)
	if value := settings.String(older, ""); value != "" && value != "0" {
		return older
	}
	return n.key(name)
}

// isClass reports whether a setting names the one class. It warns of any other but the usual one, and of that takes the place.
func isClass(settings *model.Settings, key, class, usual string) bool {
	value := settings.String(key, "")
	if value != "" && value != class && value != usual {
		settings.Warn(key, "yarnsim does not run the class %s, and takes %s", value, usual)
	}
	return value == class
}
