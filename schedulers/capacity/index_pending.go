package capacity

import (
	"slices"

	"yarnsim/schedulers"
)

// A pendingIndex holds in order the applications that wait for a leaf's AM limit. Hadoop tries every one
// whenever an attempt comes or goes. But activation only uses up room, so a limit that refuses one AM refuses
// all later ones like it, and the search of a long backlog can end as soon as each kind has been refused.
type pendingIndex struct {
	apps     []*app
	groups   []*amGroup
	searches uint64
}

// An amGroup is the pending applications whose AMs have the same size and partition.
type amGroup struct {
	am     schedulers.Demand
	size   int
	open   int // how many the search under way has neither activated nor ruled out
	byUser map[*user]*userGroup
}

// A userGroup is those of an amGroup that belong to one user.
type userGroup struct {
	of        *amGroup
	size      int
	refusedIn uint64 // the latest search that ruled them out
}

func (x *pendingIndex) add(a *app) {
	i := slices.IndexFunc(x.groups, func(g *amGroup) bool { return g.am == a.am })
	if i < 0 {
		i = len(x.groups)
		x.groups = append(x.groups, &amGroup{am: a.am, byUser: map[*user]*userGroup{}})
	}
	group := x.groups[i]
	if group.byUser[a.user] == nil {
		group.byUser[a.user] = &userGroup{of: group}
	}
	a.pendingGroup = group.byUser[a.user]
	a.pendingGroup.size++
	group.size++
	x.apps = insertSorted(x.apps, a, comparePending)
}

func (x *pendingIndex) remove(a *app) {
	x.apps = removeSorted(x.apps, a, comparePending)
	own, group := a.pendingGroup, a.pendingGroup.of
	a.pendingGroup = nil
	own.size--
	group.size--
	if own.size == 0 {
		delete(group.byUser, a.user)
	}
	if group.size == 0 {
		x.groups = without(x.groups, group)
	}
}

// search calls try for the applications in order, leaving out those whose refusal is certain, and
// removes those that are activated.
func (x *pendingIndex) search(try func(*app) activation) {
	x.searches++
	for _, group := range x.groups {
		group.open = group.size
	}
	for i, open := 0, len(x.apps); open > 0; {
		a := x.apps[i]
		own, group := a.pendingGroup, a.pendingGroup.of
		if group.open == 0 || own.refusedIn == x.searches {
			i++
			continue
		}
		var settled int
		switch try(a) {
		case activated:
			x.remove(a)
			settled = 1
		case overUserAMLimit:
			own.refusedIn = x.searches
			settled = own.size
		case overQueueAMLimit:
			settled = group.open
		}
		group.open -= settled
		open -= settled
	}
}
