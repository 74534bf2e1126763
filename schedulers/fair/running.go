package fair

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"yarnsim/model"
	"yarnsim/schedulers/internal/ties"
	"yarnsim/sim"
)

// A user's applications are counted over all queues.
type user struct {
	limit   int
	blame   string // the setting behind the limit
	running int
	held    []*app // oldest first
}

func (s *scheduler) userNamed(name string) *user {
	u := s.users[name]
	if u == nil {
		u = &user{}
		s.configureUser(u, name)
		s.users[name] = u
	}
	return u
}

func (s *scheduler) configureUser(u *user, name string) {
	u.limit, u.blame = s.allocations.MaxAppsOf(name), "userMaxAppsDefault"
	if _, own := s.allocations.UserMaxApps[name]; own {
		u.blame = "user " + name + " maxRunningApps"
	}
}

// limitOn returns the running-applications limit that has no room for the application, if any.
func limitOn(a *app) model.Refusal {
	refusal := func(setting, path string, running, limit int) model.Refusal {
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: setting, Queue: path,
			Used: model.Resource{Memory: int64(running)}, Limit: model.Resource{Memory: int64(limit)}}
	}
	if u := a.user; u.running >= u.limit {
		return refusal(u.blame, "", u.running, u.limit)
	}
	for q := a.queue; q != nil; q = q.parent {
		if q.running >= q.MaxRunningApps {
			return refusal(q.blame.running, q.Path, q.running, q.MaxRunningApps)
		}
	}
	return model.Refusal{}
}

// admit lets a new attempt run, or holds it.
func (s *scheduler) admit(a *app) {
	if a.heldBy = limitOn(a); a.heldBy.Cause == model.NoCause {
		s.letRun(a)
	} else {
		a.queue.held, a.user.held = append(a.queue.held, a), append(a.user.held, a)
	}
}

func (s *scheduler) letRun(a *app) {
	leaf := a.queue
	a.isRunnable, a.joinedAt = true, s.updatesRun
	after := sort.Search(len(leaf.runnable), func(i int) bool { return leaf.runnable[i].Started > a.Started })
	leaf.runnable = slices.Insert(leaf.runnable, after, a)
	leaf.weights.Add(a.weight, 1)
	s.countRunning(a, 1)
	s.refile(a)
}

func (s *scheduler) countRunning(a *app, change int) {
	a.user.running += change
	s.reshare(a.queue)
	for q := a.queue; q != nil; q = q.parent {
		wasActive := q.running > 0
		if q.running += change; q.parent != nil && wasActive != (q.running > 0) {
			s.reshare(q.parent)
		}
	}
}

// dismiss forgets an attempt, and gives its place to those that the same limits held.
func (s *scheduler) dismiss(a *app) {
	if !a.isRunnable {
		unhold(a)
		return
	}
	a.isRunnable, a.queue.runnable = false, without(a.queue.runnable, a)
	a.queue.weights.Add(a.weight, -1)
	s.countRunning(a, -1)

	var opened *queue // the highest queue that was full until now
	for q := a.queue; q != nil; q = q.parent {
		if q.running == q.MaxRunningApps-1 {
			opened = q
		}
	}
	var lists [][]*app
	if opened != nil {
		lists = heldBelow(opened, lists)
	}
	u, userOpened := a.user, a.user.running == a.user.limit-1
	if userOpened {
		lists = append(lists, u.held)
	}
	// Hadoop lets no more run than there are lists. Once the queue is full again, only the user's list can yield any.
	most := len(lists)
	if opened != nil {
		most -= s.release(lists, most, func() bool { return opened.running < opened.MaxRunningApps })
	}
	if userOpened {
		s.release([][]*app{u.held}, most, func() bool { return u.running < u.limit })
	}
}

// heldBelow appends the held applications of each leaf that a queue's limits leave room for.
func heldBelow(q *queue, lists [][]*app) [][]*app {
	if q.running >= q.MaxRunningApps {
		return lists
	}
	if q.isLeaf {
		return append(lists, q.held)
	}
	for _, child := range q.children {
		lists = heldBelow(child, lists)
	}
	return lists
}

// release lets held applications run, oldest first, while there is room, and returns how many. Empty
// lists stay in the heap, because they too decide between applications of the same millisecond.
func (s *scheduler) release(lists [][]*app, most int, hasRoom func() bool) int {
	firstStart := func(list []*app) sim.Time {
		if len(list) == 0 {
			return math.MaxInt64
		}
		return list[0].Started
	}
	merged := ties.Heap[[]*app]{Compare: func(a, b []*app) int { return cmp.Compare(firstStart(a), firstStart(b)) }}
	for _, list := range lists {
		merged.Push(list)
	}
	var released []*app
	for merged.Len() > 0 && len(merged.First()) > 0 && len(released) < most && hasRoom() {
		list := merged.Pop()
		merged.Push(list[1:])
		a := list[0]
		if a.isRunnable {
			continue // it was in its user's list too
		}
		was := a.heldBy.Setting
		if a.heldBy = limitOn(a); a.heldBy.Setting != was {
			s.cluster.Reconsider(a.Attempt)
		}
		if a.heldBy.Cause == model.NoCause {
			s.letRun(a)
			released = append(released, a)
		}
	}
	for _, a := range released {
		unhold(a)
	}
	return len(released)
}

func unhold(a *app) {
	a.queue.held, a.user.held = without(a.queue.held, a), without(a.user.held, a)
}

// without removes an application from a list. It is usually near the front, so that is the part that moves.
func without(list []*app, a *app) []*app {
	i := slices.Index(list, a)
	copy(list[1:], list[:i])
	list[0] = nil
	return list[1:]
}
