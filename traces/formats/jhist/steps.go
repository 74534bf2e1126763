package jhist

import (
	"regexp"
	"slices"
	"strings"

	"yarnsim/traces/importer"
)

var (
	adjacency = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"="((?:[^"\\]|\\.)*)"`)
	escaped   = regexp.MustCompile(`\\(.)`)
)

// parseAdjacencies reads the AM's copy of mapreduce.workflow.adjacency.*, which is "node"="next,next" repeated.
// It returns the nodes that directly precede each node.
func parseAdjacencies(text string) map[string][]string {
	before := map[string][]string{}
	for _, pair := range adjacency.FindAllStringSubmatch(text, -1) {
		node := escaped.ReplaceAllString(pair[1], "$1")
		for next := range strings.SplitSeq(escaped.ReplaceAllString(pair[2], "$1"), ",") {
			next = strings.TrimSpace(next)
			before[next] = append(before[next], node)
		}
	}
	return before
}

// declaredStep returns nil for a job that is part of no workflow.
func declaredStep(workflow, node string, before map[string][]string) *importer.Step {
	if workflow == "" || node == "" {
		return nil
	}
	found, seen := []string{node}, map[string]bool{node: true}
	for i := 0; i < len(found); i++ {
		for _, earlier := range before[found[i]] {
			if !seen[earlier] {
				found, seen[earlier] = append(found, earlier), true
			}
		}
	}
	return &importer.Step{Workflow: workflow, Node: node, Upstream: slices.Clip(found[1:])}
}
