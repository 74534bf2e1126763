package capacity

import (
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
)

// A maxRunningAppsEnforcer applies max-parallel-apps to queues and users. An attempt that it holds back is non-runnable.
type maxRunningAppsEnforcer struct {
	cs    *scheduler
	users map[string]*runningUser
}

// A runningUser is one user over all queues.
type runningUser struct {
	numRunnableApps int
	maxParallelApps int
	maxParallelKey  string // names the setting behind maxParallelApps
	nonRunnable     []*app
}

// A parallelLimit is the max-parallel-apps that holds an attempt back. The zero value is none.
type parallelLimit struct {
	key   string
	queue *queue // nil if it is the user's
}

func (e *maxRunningAppsEnforcer) user(name string) *runningUser {
	if e.users[name] == nil {
		e.users[name] = &runningUser{}
		e.users[name].configure(e.cs.config, name)
	}
	return e.users[name]
}

func (u *runningUser) configure(config *capacityconf.Config, name string) {
	u.maxParallelApps = config.UserParallel(name)
	u.maxParallelKey = config.UserParallelKey(name)
}

// exceededLimit returns the first limit that one more runnable attempt would pass: the user's, then the queues' from the leaf up.
func (a *app) exceededLimit() parallelLimit {
	if u := a.runningUser; u.numRunnableApps >= u.maxParallelApps {
		return parallelLimit{key: u.maxParallelKey}
	}
	for q := a.leaf.queue; q != nil; q = q.parent {
		if q.numRunnableApps >= q.MaxParallelApps {
			return parallelLimit{q.maxParallelKey, q}
		}
	}
	return parallelLimit{}
}

// tryToRun hands an attempt to its leaf if no limit holds it back, and reports whether it did.
func (e *maxRunningAppsEnforcer) tryToRun(a *app) bool {
	if limit := a.exceededLimit(); limit.key != a.heldBy.key {
		a.heldBy = limit
		e.cs.cluster.Reconsider(a.Attempt)
	}
	if a.heldBy.key != "" {
		return false
	}
	a.countRunnable(1)
	a.leaf.addApplicationAttempt(a)
	return true
}

func (a *app) countRunnable(change int) {
	a.runningUser.numRunnableApps += change
	for q := a.leaf.queue; q != nil; q = q.parent {
		q.numRunnableApps += change
	}
}

// trackApp takes a new attempt.
func (e *maxRunningAppsEnforcer) trackApp(a *app) {
	if !e.tryToRun(a) {
		a.leaf.addNonRunnableAttempt(a)
		a.runningUser.nonRunnable = append(a.runningUser.nonRunnable, a)
	}
}

// untrackApp follows the removal of an attempt, which may let others run.
func (e *maxRunningAppsEnforcer) untrackApp(a *app, wasRunnable bool) {
	u := a.runningUser
	if !wasRunnable {
		u.nonRunnable = without(u.nonRunnable, a)
		return
	}
	a.countRunnable(-1)
	var highest *queue // of those that were at their limit
	for q := a.leaf.queue; q != nil; q = q.parent {
		if q.numRunnableApps == q.MaxParallelApps-1 {
			highest = q
		}
	}
	var lists [][]*app
	if highest != nil {
		lists = gatherPossiblyRunnableAppLists(highest, nil)
	}
	if u.numRunnableApps == u.maxParallelApps-1 {
		lists = append(lists, u.nonRunnable)
	}
	e.updateAppsRunnability(lists, len(lists))
}

// updateRunnabilityOnReload follows a refresh, which may have raised any limit.
func (e *maxRunningAppsEnforcer) updateRunnabilityOnReload() {
	for name, u := range e.users {
		u.configure(e.cs.config, name)
	}
	e.updateAppsRunnability(gatherPossiblyRunnableAppLists(e.cs.queues.root, nil), capacityconf.Unlimited)
}

// gatherPossiblyRunnableAppLists appends the non-runnable attempts of each leaf under q that no queue's limit holds back.
func gatherPossiblyRunnableAppLists(q *queue, lists [][]*app) [][]*app {
	if q.numRunnableApps >= q.MaxParallelApps {
		return lists
	}
	if q.IsLeaf() {
		return append(lists, q.leaf.nonRunnable)
	}
	for _, child := range q.children {
		lists = gatherPossiblyRunnableAppLists(child, lists)
	}
	return lists
}

// updateAppsRunnability goes through some lists of non-runnable attempts, the oldest attempt first, and runs up to most of them.
func (e *maxRunningAppsEnforcer) updateAppsRunnability(lists [][]*app, most int) {
	var runnable []*app
	for len(runnable) < most {
		lists = slices.DeleteFunc(lists, func(list []*app) bool { return len(list) == 0 })
		if len(lists) == 0 {
			break
		}
		if a := takeOldest(lists); a.nonRunnable && e.tryToRun(a) {
			runnable = append(runnable, a)
		}
	}
	for _, a := range runnable {
		a.leaf.nonRunnable = without(a.leaf.nonRunnable, a)
		a.runningUser.nonRunnable = without(a.runningUser.nonRunnable, a)
	}
}

// takeOldest takes the oldest of the attempts that head some lists, none of which is empty.
func takeOldest(lists [][]*app) *app {
	oldest := 0
	for i, list := range lists {
		if list[0].Started < lists[oldest][0].Started {
			oldest = i
		}
	}
	a := lists[oldest][0]
	lists[oldest] = lists[oldest][1:]
	return a
}
