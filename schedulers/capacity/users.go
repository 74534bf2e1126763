package capacity

import (
	"slices"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// users is what a leaf knows of its users.
type users struct {
	known   map[string]*user
	present []*user // in order of joining
	sharing []*user // those among whom the limit is shared, in order of joining
	// askers counts the users who ask for something. onlyWaiting counts those with no active attempt,
	// as of the last time that a limit was worked out. The AM limit of a user follows their sum.
	askers, onlyWaiting, onlyWaitingNow int
	sharingWeight, weights              float32
	// version moves when Hadoop marks its limits as out of date, and outdated is when it last did.
	version  uint64
	outdated sim.Moment
	// edits moves with version, and whenever else a fresh look at the limits could find something new.
	edits                 uint64
	factorKey, percentKey string
}

// userPart is a leaf's limit on its users within one partition.
type userPart struct {
	rule        calc.UserRule
	userCeiling resource
	ratio       float32  // the running sum of its users' ratios
	sharingUsed resource // what the sharing users hold
	limits      [limitKinds]cachedLimit
	staleSince  sim.Moment  // when limits[ownNodes] went out of date
	fresh       cachedLimit // limits[ownNodes] as it would be now; its version is one of edits
	// allOver is the edits at which every asking attempt was last found to be over its user's limit.
	allOver uint64
}

// A limitKind is one of the user limits that Hadoop keeps for a partition.
type limitKind uint8

const (
	ownNodes  limitKind = iota
	lentNodes           // on a partition that lends its idle nodes
	allUsers            // for preemption inside the queue
	limitKinds
)

type cachedLimit struct {
	limit   resource
	version uint64
}

// A user is one user within one leaf.
type user struct {
	name             string
	weight           float32
	present, sharing bool
	waiting, active  int // attempts
	asking           int // applications
	parts            []holding
	cohorts          []*cohort
}

// A holding is what a user has in one partition.
type holding struct {
	used, reserved, amUsed resource // used includes reserved
	ratio                  float32
}

func (u *user) in(p *part) *holding {
	for len(u.parts) <= p.partition.Index {
		u.parts = append(u.parts, holding{})
	}
	return &u.parts[p.partition.Index]
}

func (q *queue) user(name string) *user {
	if q.known[name] == nil {
		if q.known == nil {
			q.known = map[string]*user{}
		}
		q.known[name] = &user{name: name}
	}
	return q.known[name]
}

func (q *queue) weightOf(name string) float32 {
	if weight, ok := q.Weights[name]; ok {
		return weight
	}
	return 1
}

func (q *queue) join(u *user) *user {
	if !u.present {
		u.present, u.weight = true, q.weightOf(u.name)
		q.present = append(q.present, u)
		q.weights += u.weight
	}
	return u
}

// countAttempts changes how many of a user's attempts wait and are active.
func (q *queue) countAttempts(u *user, waiting, active int) {
	if q.join(u).onlyWaits() {
		q.onlyWaitingNow--
	}
	if u.waiting, u.active = u.waiting+waiting, u.active+active; u.onlyWaits() {
		q.onlyWaitingNow++
	}
}

func (u *user) onlyWaits() bool { return u.waiting > 0 && u.active <= 0 }

// forget drops a user who has no attempts. The applications for which the user asks still count.
func (q *queue) forget(u *user) {
	q.present, q.sharing = without(q.present, u), without(q.sharing, u)
	clear(u.parts)
	u.present, u.sharing, u.waiting, u.active = false, false, 0, 0
	q.sumWeights()
}

func (q *queue) sumWeights() {
	q.weights, q.sharingWeight = q.weigh(q.present), q.weigh(q.sharing)
	q.edits++
}

func (q *queue) weigh(list []*user) (sum float32) {
	if len(q.Weights) == 0 {
		return float32(len(list))
	}
	for _, u := range list {
		sum += u.weight
	}
	return sum
}

// startAsking notes that a request has risen from zero. It counts only if the user has an active attempt.
func (s *scheduler) startAsking(a *app) {
	q, u := a.queue, a.user
	if a.counted || u.present && u.active <= 0 {
		return
	}
	a.counted = true
	if u.asking++; u.asking == 1 {
		q.askers++
		s.setSharing(q, q.join(u), true)
	}
}

func (s *scheduler) stopAsking(a *app) {
	q, u := a.queue, a.user
	if !a.counted {
		return
	}
	a.counted = false
	if u.asking--; u.asking == 0 {
		q.askers--
		s.setSharing(q, u, false)
	}
}

func (s *scheduler) setSharing(q *queue, u *user, sharing bool) {
	s.outdateLimits(q)
	s.cluster.ReconsiderQueue(q.book)
	if u.sharing == sharing {
		return
	}
	sign := 1
	if u.sharing = sharing; sharing {
		q.sharing = append(q.sharing, u)
	} else {
		q.sharing, sign = without(q.sharing, u), -1
	}
	q.sharingWeight = q.weigh(q.sharing)
	for i := range u.parts {
		q.parts[i].sharingUsed = q.parts[i].sharingUsed.Plus(u.parts[i].used.Times(sign))
	}
}

// charge changes what an attempt's user and queues hold, by a container or a reservation.
func (s *scheduler) charge(a *app, partition *schedulers.Partition, change resource) {
	q := a.queue
	p, u := q.parts[partition.Index], q.join(a.user)
	q.markMoved(a)
	s.addUse(p, change)
	h := u.in(p)
	if h.used = h.used.Plus(change); u.sharing {
		p.sharingUsed = p.sharingUsed.Plus(change)
	}
	ratio := s.ratio(&h.used, &partition.Total)
	p.ratio += ratio - h.ratio
	h.ratio = ratio
	s.outdateLimits(q)
	s.passes.wake()
}

func (s *scheduler) resetRatios(p *part) {
	p.ratio = 0
	for _, u := range p.queue.present {
		h := u.in(p)
		h.ratio = s.ratio(&h.used, &p.partition.Total)
		p.ratio += h.ratio
	}
}

func (s *scheduler) outdateLimits(q *queue) {
	q.outdated = s.cluster.Clock.Moment()
	for _, p := range q.parts {
		if p.limits[ownNodes].version == q.version {
			p.staleSince = q.outdated
		}
	}
	q.version++
	q.edits++
}

// userLimit returns the limit on a user of weight 1 as Hadoop has it, which works it out only when
// it is marked as out of date, and then also counts the users who only wait.
func (s *scheduler) userLimit(p *part, kind limitKind) *resource {
	q, cached := p.queue, &p.limits[kind]
	if cached.version == q.version {
		return &cached.limit
	}
	return s.renewUserLimit(p, kind)
}

func (s *scheduler) renewUserLimit(p *part, kind limitKind) *resource {
	q, cached := p.queue, &p.limits[kind]
	switch cached.version = q.version; kind {
	case ownNodes:
		cached.limit = s.freshUserLimit(p)
	case lentNodes:
		cached.limit = s.UserLimit(&p.rule, p.userLoad(), p.partition.Total)
	default:
		cached.limit = s.UserLimit(&p.rule, calc.UserLoad{Ratio: p.ratio, Weights: q.weights, Everyone: true}, p.userCeiling)
	}
	q.onlyWaiting = q.onlyWaitingNow
	return &cached.limit
}

// freshUserLimit returns the limit as it would be worked out now. No decision can tell that it was asked.
func (s *scheduler) freshUserLimit(p *part) resource {
	if p.fresh.version != p.queue.edits {
		p.fresh = cachedLimit{s.UserLimit(&p.rule, p.userLoad(), p.userCeiling), p.queue.edits}
	}
	return p.fresh.limit
}

func (p *part) userLoad() calc.UserLoad {
	return calc.UserLoad{Ratio: p.ratio, Weights: p.queue.sharingWeight, Held: p.sharingUsed}
}

// countMissedHeadrooms does what the heartbeats that a leaf's AMs slept through would have done: each
// asks for headroom, and so renews a limit that is out of date. Call it before the leaf's attempts change.
func (s *scheduler) countMissedHeadrooms(q *queue) {
	now := s.cluster.Clock.Moment()
	for _, p := range q.parts {
		for _, a := range q.active {
			if p.limits[ownNodes].version == q.version || p.staleSince == now {
				break
			}
			if a.Beat == nil || !slices.Contains(a.partitions, p.partition) {
				continue
			}
			if beat := a.Beat.Last(); q.outdated.Before(beat) {
				s.userLimit(p, ownNodes)
			} else if p.staleSince.Before(beat) {
				q.onlyWaiting = q.onlyWaitingNow
				p.staleSince = q.outdated
			}
		}
	}
}

// Headroom is what the attempt's user may still take, summed over the partitions that it has asked for.
func (s *scheduler) Headroom(attempt *schedulers.Attempt) (sum resource) {
	a := appOf(attempt)
	q := a.queue
	for _, partition := range a.partitions {
		p, limit := q.parts[partition.Index], q.allowed
		if partition.Index > 0 {
			limit = p.maximum
		}
		userLimit := s.Weigh(*s.userLimit(p, ownNodes), a.user.weight, s.step)
		room := s.RoundDown(calc.Remainder(userLimit, a.user.in(p).used).Min(calc.Remainder(limit, p.used)), s.step)
		sum = sum.Plus(s.Min(partition.Total, partition.Total.Minus(s.root.parts[partition.Index].used), room))
	}
	return sum
}
