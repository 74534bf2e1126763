package fair

import (
	"cmp"
	"slices"
)

// levels lists the priorities of the applications that ask, highest first. A node is offered to
// each level in turn. Without absolute priority every application has priority 0.
type levels []level

type level struct {
	priority int32
	apps     int
}

func (l *levels) count(priority int32, apps int) {
	i, found := slices.BinarySearchFunc(*l, priority, func(at level, p int32) int { return cmp.Compare(p, at.priority) })
	if !found {
		*l = slices.Insert(*l, i, level{priority: priority})
	}
	if (*l)[i].apps += apps; (*l)[i].apps == 0 {
		*l = slices.Delete(*l, i, i+1)
	}
}

// outrank reports whether an application of higher priority asks. Then this one may hold no node in reserve.
func (l levels) outrank(a *app) bool { return len(l) > 0 && l[0].priority > a.App.Priority }
