package traces

import (
	"slices"
	"strings"
)

// A graph lists, for each node, the nodes that it waits for.
type graph [][]int

// order returns the nodes so that each follows those that it waits for. If there is no such order it
// returns a cycle, in which each node waits for the next, and the last for the first.
func (g graph) order() (sorted, cycle []int) {
	const unseen, onPath, done = 0, 1, 2
	state, next := make([]uint8, len(g)), make([]int, len(g))
	var path []int
	for start := range g {
		if state[start] == unseen {
			path, state[start] = append(path, start), onPath
		}
		for len(path) > 0 {
			node := path[len(path)-1]
			if next[node] == len(g[node]) {
				path, sorted, state[node] = path[:len(path)-1], append(sorted, node), done
				continue
			}
			needed := g[node][next[node]]
			next[node]++
			switch state[needed] {
			case unseen:
				path, state[needed] = append(path, needed), onPath
			case onPath:
				return nil, path[slices.Index(path, needed):]
			}
		}
	}
	return sorted, nil
}

// describeCycle writes a cycle as "a -> b -> a".
func describeCycle(cycle []int, name func(node int) string) string {
	const most = 10
	var names []string
	for _, node := range cycle {
		names = append(names, name(node))
	}
	names = slices.Compact(names)
	if len(names) > most {
		names = append(names[:most], "...")
	}
	if len(names) == 1 || names[len(names)-1] != names[0] {
		names = append(names, names[0])
	}
	return strings.Join(names, " -> ")
}
