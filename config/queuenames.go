package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/model"
)

// queueNames holds the paths of a run's queues. The value says whether any name may stand below that one.
type queueNames map[string]bool

// noteQueues records the queues of a configuration, before overrides add elements to it. A refresh may bring more.
func (r *resolver) noteQueues(config model.Config) {
	r.queues.add("root")
	if r.Scheduler == capacityScheduler {
		r.queues.addCapacity(model.NewSettings(config.Capacity), "root")
		return
	}
	// The other schedulers make a queue for the application that names it.
	r.queues.add("root.default")
	for _, queue := range r.demand.queues {
		r.queues.add(fullPath(queue))
	}
	if config.Allocations != nil {
		r.queues.addFair(config.Allocations, "root")
	}
}

func (q queueNames) add(path string) {
	for ; path != ""; path = parentOf(path) {
		if _, known := q[path]; !known {
			q[path] = false
		}
	}
}

func (q queueNames) addCapacity(settings *model.Settings, path string) {
	key := capacityPrefix + path + "."
	q[path] = q[path] || settings.Bool(key+"auto-create-child-queue.enabled", false) || settings.Bool(key+"auto-queue-creation-v2.enabled", false)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(settings.List(key + "queues")))) {
		q.addCapacity(settings, path+"."+name)
	}
}

func (q queueNames) addFair(element *model.Element, path string) {
	for _, child := range element.Children {
		name := strings.TrimSpace(child.Attributes["name"])
		switch {
		case child.Name == "queuePlacementPolicy" || child.Name == "rule":
			if target := child.Attributes["queue"]; target != "" {
				q.add(fullPath(target))
			}
			q.addFair(child, path)
		case child.Name != "queue" && child.Name != "pool":
		case name == "root" && element.Name == "allocations":
			q.addFair(child, path)
		default:
			q.add(path + "." + name)
			q.addFair(child, path+"."+name)
		}
	}
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// hasQueue reports whether the queue is declared, or can come to be in this run.
func (r *resolver) hasQueue(path string) bool {
	if _, declared := r.queues[path]; declared || path == "" {
		return declared
	}
	for above := parentOf(path); above != ""; above = parentOf(above) {
		if r.queues[above] {
			return true
		}
	}
	name := strings.TrimPrefix(path, parentOf(path)+".")
	isPlaced := r.Scheduler == fairScheduler && r.isUserOrGroup(strings.ReplaceAll(name, "_dot_", "."))
	return (name == "*" || isPlaced) && r.hasQueue(parentOf(path))
}

// isUserOrGroup tells the names that the Fair scheduler's placement rules give to queues.
func (r *resolver) isUserOrGroup(name string) bool {
	mapping := r.site["hadoop.user.group.static.mapping.overrides"].Value
	groups := strings.FieldsFunc(mapping, func(c rune) bool { return strings.ContainsRune("=,; \n", c) })
	return r.demand.users[name] || slices.Contains(groups, name)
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
	sameName := slices.IndexFunc(paths, func(other string) bool { return strings.HasSuffix(other, path[len(parentOf(path)):]) })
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
	name := typed[len(parentOf(typed))+1:]
	return len(name) > 2 && catalog.Distance(typed, path) == 1 && digits.ReplaceAllString(typed, "") != digits.ReplaceAllString(path, "")
}
