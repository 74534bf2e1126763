package capacity

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A cohort is the waiting attempts of one user in one leaf that ask for the same AM. A limit that
// refuses one refuses all, so a look at a long backlog can end once each cohort has been refused.
type cohort struct {
	am      schedulers.Demand
	waiting int
	refused uint64 // the latest of the leaf's activations that did
}

func (u *user) cohort(am schedulers.Demand) *cohort {
	i := slices.IndexFunc(u.cohorts, func(c *cohort) bool { return c.am == am })
	if i < 0 {
		i, u.cohorts = len(u.cohorts), append(u.cohorts, &cohort{am: am})
	}
	return u.cohorts[i]
}

// queueUp lets an attempt wait for room under the AM limit.
func (s *scheduler) queueUp(a *app) {
	q, p := a.queue, a.amPart()
	s.countMissedHeadrooms(q)
	if p.smallestAM.IsZero() {
		p.smallestAM = a.am.Size
	}
	p.smallestAM = p.smallestAM.Min(a.am.Size)
	a.stage, a.hold, a.holder = waiting, p.amKey, q
	s.cluster.Reconsider(a.Attempt)
	q.countAttempts(a.user, 1, 0)
	a.cohort = a.user.cohort(a.am)
	a.cohort.waiting++
	q.waiting = inserted(q.waiting, a, byTurn)
	if s.cluster.Total.Memory > 0 {
		s.activate(q)
	}
}

func (a *app) amPart() *part { return a.queue.parts[a.am.Partition.Index] }

// activate starts the waiting attempts whose AMs fit under the limits of the queue and of their user.
// It steps over those that do not fit, and a queue may always run one.
func (s *scheduler) activate(q *queue) {
	if len(q.waiting) == 0 {
		return
	}
	for _, p := range q.parts {
		p.amLimit, p.userAMLimit = s.amLimit(p), model.Unbounded()
	}
	q.activations++
	for i, refused, room := 0, 0, s.mayActivate(q); room && refused < len(q.waiting); {
		switch a := q.waiting[i]; {
		case a.cohort.refused == q.activations:
			i++
		case s.amFits(a):
			q.waiting = slices.Delete(q.waiting, i, i+1)
			s.start(a)
			room = s.mayActivate(q)
		default:
			a.cohort.refused, refused = q.activations, refused+a.cohort.waiting
		}
	}
}

func (s *scheduler) start(a *app) {
	q, p, u := a.queue, a.amPart(), a.user
	a.stage = active
	a.cohort.waiting--
	s.setHold(a, "", nil)
	q.countAttempts(u, -1, 1)
	p.amUsed, u.in(p).amUsed = p.amUsed.Plus(a.am.Size), u.in(p).amUsed.Plus(a.am.Size)
	q.enlist(a)
}

func (s *scheduler) amLimit(p *part) resource {
	var allowed resource
	if p.partition.Index == 0 {
		allowed = p.queue.allowed
	}
	return s.AMLimit(&p.rule, allowed, p.share.AMShare)
}

// mayActivate reports whether even the smallest AM could still start, which spares a look at a long backlog.
func (s *scheduler) mayActivate(q *queue) bool {
	for _, p := range q.parts {
		if !p.smallestAM.IsZero() && (p.amUsed.IsZero() || s.Fits(p.amUsed.Plus(p.smallestAM), p.amLimit)) {
			return true
		}
	}
	return false
}

func (s *scheduler) amFits(a *app) bool {
	q, p := a.queue, a.amPart()
	first := p.amUsed.IsZero()
	if !first && !s.Fits(p.amUsed.Plus(a.am.Size), p.amLimit) {
		return false
	}
	u := q.join(a.user)
	if p.userAMLimit == model.Unbounded() { // the first user's weight counts for all, as in Hadoop
		own := s.UserAMLimit(&p.rule, p.share.AMShare, u.weight, q.askers+q.onlyWaiting)
		p.userAMLimit = s.Min(s.cluster.Total, own, p.amLimit)
	}
	return first || s.Fits(u.in(p).amUsed.Plus(a.am.Size), p.userAMLimit)
}

func (s *scheduler) setHold(a *app, setting string, holder *queue) {
	if a.hold != setting {
		a.hold, a.holder = setting, holder
		s.cluster.Reconsider(a.Attempt)
	}
}

// dequeue takes an attempt out of its leaf, at whatever stage.
func (s *scheduler) dequeue(a *app) {
	q := a.queue
	s.countMissedHeadrooms(q)
	u := q.join(a.user)
	switch a.stage {
	case active:
		p := a.amPart()
		q.delist(a)
		if a.moved {
			a.moved, q.moved = false, without(q.moved, a)
		}
		p.amUsed, u.in(p).amUsed = p.amUsed.Minus(a.am.Size), u.in(p).amUsed.Minus(a.am.Size)
		q.countAttempts(u, 0, -1)
	case waiting:
		q.waiting = removed(q.waiting, a, byTurn)
		a.cohort.waiting--
		q.countAttempts(u, -1, 0)
	default:
		q.parked = without(q.parked, a)
		q.countAttempts(u, -1, 0) // Hadoop does this too, though it never counted the attempt
	}
	a.stage = outside
	if u.waiting+u.active == 0 {
		q.forget(u)
	}
	s.activate(q)
}
