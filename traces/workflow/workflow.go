// Package workflow resolves the links between applications, after_apps and parent_app, into a graph.
package workflow

import (
	"maps"
	"slices"

	"yarnsim/traces"
)

// Links are what one application says about the others.
type Links struct {
	ID     string
	After  []string
	Parent string
}

// A Node is an application's place in its workflow. Applications are positions in their list.
type Node struct {
	After, Followers []int
	Parent           int // -1 if it has no launcher
	Children         []int
}

// Needs returns the applications on which its submission depends.
func (n *Node) Needs() []int {
	if n.Parent < 0 {
		return n.After
	}
	return append(slices.Clip(n.After), n.Parent)
}

// A Graph has a node for each application that is linked to another.
type Graph map[int]*Node

// Link resolves the links of n applications. It passes over an id that none of them has.
func Link(n int, linksOf func(app int) Links) Graph {
	named := map[string]int{}
	for app := range n {
		links := linksOf(app)
		for _, id := range links.After {
			named[id] = -1
		}
		if links.Parent != "" {
			named[links.Parent] = -1
		}
	}
	for app := range n {
		if id := linksOf(app).ID; named[id] < 0 {
			named[id] = app
		}
	}
	g := Graph{}
	for app := range n {
		links := linksOf(app)
		for _, id := range links.After {
			if earlier := named[id]; earlier >= 0 {
				g.node(app).After = append(g.node(app).After, earlier)
				g.node(earlier).Followers = append(g.node(earlier).Followers, app)
			}
		}
		if parent, has := named[links.Parent]; has && parent >= 0 {
			g.node(app).Parent = parent
			g.node(parent).Children = append(g.node(parent).Children, app)
		}
	}
	return g
}

// Of links the applications of a workload.
func Of(apps []traces.App) Graph {
	return Link(len(apps), func(i int) Links { return Links{apps[i].ID, apps[i].AfterApps, apps[i].ParentApp} })
}

func (g Graph) node(app int) *Node {
	if g[app] == nil {
		g[app] = &Node{Parent: -1}
	}
	return g[app]
}

// InOrder returns the linked applications so that each comes after those that it needs. It leaves out any in a cycle.
func (g Graph) InOrder() (apps []int) {
	unmet := make(map[int]int, len(g))
	for _, app := range slices.Sorted(maps.Keys(g)) {
		unmet[app] = len(g[app].Needs())
		if unmet[app] == 0 {
			apps = append(apps, app)
		}
	}
	for i := 0; i < len(apps); i++ {
		for _, next := range slices.Concat(g[apps[i]].Followers, g[apps[i]].Children) {
			unmet[next]--
			if unmet[next] == 0 {
				apps = append(apps, next)
			}
		}
	}
	return apps
}

// Workflows splits n applications into those that are linked to each other, directly or not. One that
// stands alone is a workflow too. Members rise, and so do the first members.
func (g Graph) Workflows(n int) (workflows [][]int) {
	seen := make([]bool, n)
	for first := range n {
		if seen[first] {
			continue
		}
		seen[first] = true
		members := []int{first}
		for i := 0; i < len(members) && g[first] != nil; i++ {
			node := g[members[i]]
			for _, other := range slices.Concat(node.Needs(), node.Followers, node.Children) {
				if !seen[other] {
					seen[other], members = true, append(members, other)
				}
			}
		}
		slices.Sort(members)
		workflows = append(workflows, members)
	}
	return workflows
}
