package fair

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers/internal/ties"
	"yarnsim/sim"
)

// A maxRunningAppsEnforcer keeps attempts non-runnable while their user or one of their queues is at its maxRunningApps.
type maxRunningAppsEnforcer struct {
	scheduler *scheduler
	users     map[string]*userApps
}

// userApps are a user's applications in all queues.
type userApps struct {
	maxRunningApps  int
	settingName     string // behind maxRunningApps
	numRunnableApps int
	nonRunnableApps []*fsAppAttempt // oldest first
}

func (e *maxRunningAppsEnforcer) init(s *scheduler) {
	e.scheduler = s
	e.users = map[string]*userApps{}
}

func (e *maxRunningAppsEnforcer) user(name string) *userApps {
	u := e.users[name]
	if u == nil {
		u = &userApps{}
		e.configure(u, name)
		e.users[name] = u
	}
	return u
}

func (e *maxRunningAppsEnforcer) configure(u *userApps, name string) {
	allocations := e.scheduler.queues.allocations
	u.maxRunningApps = allocations.MaxAppsOf(name)
	u.settingName = "userMaxAppsDefault"
	if _, own := allocations.UserMaxApps[name]; own {
		u.settingName = "user " + name + " maxRunningApps"
	}
}

func (u *userApps) canRunMoreApps() bool { return u.numRunnableApps < u.maxRunningApps }

func (q *fsQueue) canRunMoreApps() bool { return q.numRunnableApps < q.MaxRunningApps }

// canAppBeRunnable returns the limit that has no room for one more attempt of a user in a leaf, or the zero Refusal.
func canAppBeRunnable(u *userApps, leaf *fsLeafQueue) model.Refusal {
	if !u.canRunMoreApps() {
		return runningAppsRefusal(u.settingName, "", u.numRunnableApps, u.maxRunningApps)
	}
	for q := &leaf.fsQueue; q != nil; q = q.up() {
		if !q.canRunMoreApps() {
			return runningAppsRefusal(q.settingNames.maxRunningApps, q.Path, q.numRunnableApps, q.MaxRunningApps)
		}
	}
	return model.Refusal{}
}

func runningAppsRefusal(setting, queue string, running, limit int) model.Refusal {
	return model.Refusal{Cause: model.RunningAppsLimit, Setting: setting, Queue: queue,
		Used: model.Resource{Memory: int64(running)}, Limit: model.Resource{Memory: int64(limit)}}
}

// track takes in a new attempt, as runnable or not.
func (e *maxRunningAppsEnforcer) track(a *fsAppAttempt) {
	a.user = e.user(a.App.User)
	a.nonRunnableBecause = canAppBeRunnable(a.user, a.queue)
	if a.nonRunnableBecause.Cause == model.NoCause {
		e.trackRunnableApp(a)
		return
	}
	a.queue.nonRunnableApps = append(a.queue.nonRunnableApps, a)
	a.user.nonRunnableApps = append(a.user.nonRunnableApps, a)
}

// untrack forgets an attempt, and gives its place to those that the same limits held back.
func (e *maxRunningAppsEnforcer) untrack(a *fsAppAttempt) {
	if a.isRunnable {
		e.untrackRunnableApp(a)
		e.updateRunnabilityOnAppRemoval(a.user, a.queue)
	} else {
		untrackNonRunnableApp(a)
	}
}

func (e *maxRunningAppsEnforcer) trackRunnableApp(a *fsAppAttempt) {
	a.isRunnable = true
	a.runnableSince = e.scheduler.updateThread.updates
	a.queue.addRunnableApp(a)
	e.countRunnable(a, 1)
}

func (e *maxRunningAppsEnforcer) untrackRunnableApp(a *fsAppAttempt) {
	a.isRunnable = false
	a.queue.runnableApps = without(a.queue.runnableApps, a)
	e.countRunnable(a, -1)
}

func (e *maxRunningAppsEnforcer) countRunnable(a *fsAppAttempt, change int) {
	a.user.numRunnableApps += change
	for q := &a.queue.fsQueue; q != nil; q = q.up() {
		q.numRunnableApps += change
	}
	e.scheduler.skip.runnabilityChanged(a, change)
}

func untrackNonRunnableApp(a *fsAppAttempt) {
	a.queue.nonRunnableApps = without(a.queue.nonRunnableApps, a)
	a.user.nonRunnableApps = without(a.user.nonRunnableApps, a)
}

func (e *maxRunningAppsEnforcer) updateRunnabilityOnReload() {
	for name, u := range e.users {
		e.configure(u, name)
	}
	lists := gatherPossiblyRunnableAppLists(&e.scheduler.queues.root.fsQueue, nil)
	e.updateAppsRunnability(lists, math.MaxInt, func() bool { return true })
}

// updateRunnabilityOnAppRemoval looks below the highest queue that was full until now, and at the user if that was.
// As in Hadoop, no more become runnable than there are lists to look at.
func (e *maxRunningAppsEnforcer) updateRunnabilityOnAppRemoval(u *userApps, leaf *fsLeafQueue) {
	var highestQueue *fsQueue
	for q := &leaf.fsQueue; q != nil; q = q.up() {
		if q.numRunnableApps == q.MaxRunningApps-1 {
			highestQueue = q
		}
	}
	var lists [][]*fsAppAttempt
	if highestQueue != nil {
		lists = gatherPossiblyRunnableAppLists(highestQueue, lists)
	}
	userWasFull := u.numRunnableApps == u.maxRunningApps-1
	if userWasFull {
		lists = append(lists, u.nonRunnableApps)
	}
	most := len(lists)
	if highestQueue != nil {
		most -= e.updateAppsRunnability(lists, most, highestQueue.canRunMoreApps)
	}
	// Once the queue is full again, only the user's list can yield any.
	if userWasFull {
		e.updateAppsRunnability([][]*fsAppAttempt{u.nonRunnableApps}, most, u.canRunMoreApps)
	}
}

// gatherPossiblyRunnableAppLists appends the non-runnable applications of each leaf that the limits from a queue down have room for.
func gatherPossiblyRunnableAppLists(q *fsQueue, lists [][]*fsAppAttempt) [][]*fsAppAttempt {
	if !q.canRunMoreApps() {
		return lists
	}
	if q.isLeaf() {
		return append(lists, q.asLeaf.nonRunnableApps)
	}
	for _, child := range q.childQueues() {
		lists = gatherPossiblyRunnableAppLists(child, lists)
	}
	return lists
}

// updateAppsRunnability makes applications runnable, oldest first, while there is room, and returns how many.
func (e *maxRunningAppsEnforcer) updateAppsRunnability(lists [][]*fsAppAttempt, most int, hasRoom func() bool) int {
	var madeRunnable []*fsAppAttempt
	apps := newMultiListStartTimeIterator(lists)
	for apps.hasNext() && len(madeRunnable) < most && hasRoom() {
		a := apps.next()
		if a.isRunnable {
			continue // it was in its user's list too
		}
		refusal := canAppBeRunnable(a.user, a.queue)
		if refusal.Setting != a.nonRunnableBecause.Setting {
			e.scheduler.cluster.Reconsider(a.Attempt)
		}
		a.nonRunnableBecause = refusal
		if refusal.Cause == model.NoCause {
			e.trackRunnableApp(a)
			madeRunnable = append(madeRunnable, a)
		}
	}
	for _, a := range madeRunnable {
		untrackNonRunnableApp(a)
	}
	return len(madeRunnable)
}

// A multiListStartTimeIterator merges lists of applications by their start. Empty lists stay in its heap,
// because they too decide between applications of the same millisecond.
type multiListStartTimeIterator struct{ lists ties.Heap[[]*fsAppAttempt] }

func newMultiListStartTimeIterator(lists [][]*fsAppAttempt) *multiListStartTimeIterator {
	it := &multiListStartTimeIterator{}
	it.lists.Compare = func(a, b []*fsAppAttempt) int { return cmp.Compare(firstStartTime(a), firstStartTime(b)) }
	for _, list := range lists {
		it.lists.Push(list)
	}
	return it
}

func firstStartTime(list []*fsAppAttempt) sim.Time {
	if len(list) == 0 {
		return math.MaxInt64
	}
	return list[0].Started
}

func (it *multiListStartTimeIterator) hasNext() bool {
	return it.lists.Len() > 0 && len(it.lists.First()) > 0
}

func (it *multiListStartTimeIterator) next() *fsAppAttempt {
	list := it.lists.Pop()
	it.lists.Push(list[1:])
	return list[0]
}

// without removes an application from a list. It is usually near the front, so the front is what moves.
func without(list []*fsAppAttempt, a *fsAppAttempt) []*fsAppAttempt {
	i := slices.Index(list, a)
	copy(list[1:], list[:i])
	list[0] = nil
	return list[1:]
}
