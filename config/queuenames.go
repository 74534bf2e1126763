package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/acl"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
)

// queueNames holds the paths of a run's queues. The value says whether any name may stand below that one.
type queueNames map[string]bool

// noteQueues records the queues of a configuration, before overrides add elements to it. A refresh may bring more.
func (r *resolver) noteQueues(config model.Config) {
	r.queues.add("root")
	if r.settingsOf == capacityScheduler {
		for path, kind := range capacityconf.Declared(config.Capacity) {
			r.queues[path] = r.queues[path] || kind.Creates()
		}
		return
	}
	// The other schedulers make a queue for the application that names it.
	r.queues.add("root.default")
	for _, queue := range r.demand.queues {
		r.queues.add(queuepath.Full(queue))
	}
	if config.Allocations != nil {
		for _, path := range fairconf.Paths(config.Allocations) {
			r.queues.add(path)
		}
	}
}

func (q queueNames) add(path string) {
	for ; path != ""; path = queuepath.Parent(path) {
		if _, known := q[path]; !known {
			q[path] = false
		}
	}
}

// hasQueue reports whether the queue is declared, or can come to be in this run.
func (r *resolver) hasQueue(path string) bool {
	if _, declared := r.queues[path]; declared || path == "" {
		return declared
	}
	for above := queuepath.Parent(path); above != ""; above = queuepath.Parent(above) {
		if r.queues[above] {
			return true
		}
	}
	name := queuepath.Name(path)
	isPlaced := r.settingsOf == fairScheduler && r.isUserOrGroup(queuepath.Unescape(name))
	return (name == "*" || isPlaced) && r.hasQueue(queuepath.Parent(path))
}

// isUserOrGroup tells the names that the Fair scheduler's placement rules give to queues.
func (r *resolver) isUserOrGroup(name string) bool {
	for user, groups := range acl.ReadGroups(model.NewSettings(r.site)) {
		if user == name || slices.Contains(groups, name) {
			return true
		}
	}
	return r.demand.users[name]
}

// faultOfQueue says why a setting cannot be for this queue, or "".
func (r *resolver) faultOfQueue(path string, at model.Source) string {
	if r.hasQueue(path) {
		return ""
	}
	paths := slices.Sorted(maps.Keys(r.queues))
	if at != overrideSource {
		// A scenario serves many traces, and may describe a queue that this one does not use.
		paths = slices.DeleteFunc(paths, func(other string) bool { return !isSlipFor(path, other) })
		if len(paths) == 0 {
			return ""
		}
	}
	nearest := catalog.Closest(path, paths)
	sameName := slices.IndexFunc(paths, func(other string) bool { return strings.HasSuffix(other, path[len(queuepath.Parent(path)):]) })
	if sameName >= 0 {
		nearest = paths[sameName]
	}
	if nearest != "" {
		return fmt.Sprintf("there is no queue %s; did you mean %s?", path, nearest)
	}
	return fmt.Sprintf("there is no queue %s; the queues are %.300s", path, strings.Join(paths, ", "))
}

var digits = regexp.MustCompile(`\d+`)

// isSlipFor tells a mistyped path from that of a sibling, such as root.a beside root.b, or team1 beside team2.
func isSlipFor(typed, path string) bool {
	name := queuepath.Name(typed)
	return len(name) > 2 && catalog.Distance(typed, path) == 1 && digits.ReplaceAllString(typed, "") != digits.ReplaceAllString(path, "")
}
