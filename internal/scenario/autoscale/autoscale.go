// Package autoscale grows and shrinks a cluster by its pending and free memory, as Dataproc's autoscaler does.
package autoscale

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	samplePeriod = 5 * sim.Second
	// rank puts the autoscaler after the scripted events and random faults of its millisecond.
	rank = 1 << 36
)

// A Cloud is what the autoscaler sees of a cluster, and can do to it.
type Cloud interface {
	// Memory returns the ResourceManager's metrics in MB, if it answers.
	Memory() (pending, used, total int64, ok bool)
	// Held returns the memory in use on a node, and less than 0 for one that is out of service.
	Held(model.NodeID) int64
	// Launch orders a node like this one, and calls ready when it has booted.
	Launch(like model.NodeSpec, boot sim.Time, ready func())
	// Drain lets a node's work end, for at most the timeout, and then gives the node back.
	Drain(id model.NodeID, timeout sim.Time)
}

// A Scaler applies a policy to a cloud.
type Scaler struct {
	policy  *config.ScalingPolicy
	clock   *sim.Clock
	cloud   Cloud
	members [][]model.NodeID // by pool, oldest first
	booting int
	// leaving holds the nodes that drain or have had notice. They count towards the maximum until they are gone.
	leaving map[model.NodeID]leaver
	timer   sim.Timer

	// The cooldown's start, and its samples of pending less free memory.
	since     sim.Time
	shortfall float64
	samples   int

	// grownFor is the load at the last growth, for as long as it stays the same. Shrinking meanwhile
	// could swing for ever around a request that no node would ever be granted.
	grownFor *load
}

type leaver struct {
	pool int
	ours bool // the autoscaler has sent it away
}

type load struct{ pending, used int64 }

// Start begins to watch the cloud, whose nodes it learns from Adopt.
func Start(policy *config.ScalingPolicy, clock *sim.Clock, cloud Cloud) *Scaler {
	s := &Scaler{policy: policy, clock: clock, cloud: cloud, members: make([][]model.NodeID, len(policy.Pools)), leaving: map[model.NodeID]leaver{}}
	s.timer.Init(model.ScriptedEvent, rank, sim.Func(s.look))
	s.timer.Background = true
	clock.Set(&s.timer, samplePeriod)
	return s
}

// Adopt counts on a node that has started, whoever ordered it, if its group is one of the policy's.
func (s *Scaler) Adopt(id model.NodeID, group string) {
	if pool := slices.IndexFunc(s.policy.Pools, func(p config.Pool) bool { return p.Node.Group == group }); pool >= 0 {
		s.members[pool] = append(s.members[pool], id)
	}
}

// Notice stops counting on a node that is about to be taken away.
func (s *Scaler) Notice(id model.NodeID) {
	for pool, members := range s.members {
		if at := slices.Index(members, id); at >= 0 {
			s.members[pool] = slices.Delete(members, at, at+1)
			s.leaving[id] = leaver{pool: pool}
		}
	}
}

// Forget frees the place of a node that has gone.
func (s *Scaler) Forget(id model.NodeID) {
	s.Notice(id)
	delete(s.leaving, id)
}

// leavers counts the nodes that are leaving each pool, and reports whether the autoscaler has sent any of them away.
func (s *Scaler) leavers() (byPool []int, draining bool) {
	byPool = make([]int, len(s.members))
	for _, node := range s.leaving {
		byPool[node.pool]++
		draining = draining || node.ours
	}
	return byPool, draining
}

func (s *Scaler) look() {
	now := s.clock.Now()
	s.clock.Set(&s.timer, now+samplePeriod)
	leaving, draining := s.leavers()
	if draining {
		s.clock.Progress() // their places come free at the timeout, however long that is
	}
	if s.booting > 0 || s.policy.WaitForDrain && draining {
		s.startCooldown(now)
		return
	}
	pending, used, total, ok := s.cloud.Memory()
	if !ok {
		return
	}
	if s.grownFor != nil && *s.grownFor != (load{pending, used}) {
		s.grownFor = nil
	}
	shortfall := float64(pending - (total - used))
	s.shortfall += shortfall
	s.samples++
	if pending > 0 && s.grows(s.sizes(shortfall, leaving)) {
		s.clock.Progress() // help is on its way, so the run is not stuck, however long the cooldown
	}
	if now-s.since < s.policy.Cooldown {
		return
	}
	sizes := s.sizes(s.shortfall/float64(s.samples), leaving)
	s.startCooldown(now)
	if s.grows(sizes) && pending > 0 {
		s.grownFor = &load{pending, used}
	}
	for pool, size := range sizes {
		s.resize(pool, size)
	}
}

func (s *Scaler) startCooldown(now sim.Time) {
	s.since = now
	s.shortfall = 0
	s.samples = 0
}

func (s *Scaler) grows(sizes []int) bool {
	for pool, size := range sizes {
		if size > len(s.members[pool]) {
			return true
		}
	}
	return false
}

// sizes returns how many nodes each pool should have, given how much more memory is pending than free.
func (s *Scaler) sizes(shortfall float64, leaving []int) []int {
	p, sizes, nodes := s.policy, make([]int, len(s.members)), 0
	var memory, weights float64
	most := make([]int, len(s.members))
	for i, pool := range p.Pools {
		has := len(s.members[i])
		most[i] = min(pool.Max, max(has, pool.Max-leaving[i]))
		sizes[i] = min(max(has, pool.Min), most[i])
		nodes += has
		if pool.Max > pool.Min {
			memory += float64(pool.Weight) * float64(pool.Node.Capacity.Memory)
			weights += float64(pool.Weight)
		}
	}
	if weights == 0 {
		return sizes
	}
	exact := shortfall / (memory / weights)
	step, threshold := math.Ceil(exact*p.UpFactor), p.UpThreshold
	if exact < 0 {
		step, threshold = math.Ceil(exact*p.DownFactor), p.DownThreshold // both round towards the larger cluster
	}
	if math.Abs(step) < threshold*float64(nodes) || step < 0 && s.grownFor != nil {
		return sizes
	}
	missing := float64(nodes) + step
	for _, size := range sizes {
		missing -= float64(size)
	}
	for missing*step > 0 && s.move(sizes, most, cmp.Compare(step, 0)) {
		missing -= math.Copysign(1, step)
	}
	return sizes
}

// move adds a node to the pool that is furthest below its weight, or takes one from that furthest above.
func (s *Scaler) move(sizes, most []int, by int) bool {
	best, bestFill := -1, 0.0
	for i, pool := range s.policy.Pools {
		if size := sizes[i] + by; size < pool.Min || size > most[i] || by > 0 && pool.Weight == 0 {
			continue
		}
		fill := (float64(sizes[i]) + float64(by)/2) / float64(pool.Weight)
		if best < 0 || by > 0 && fill < bestFill || by < 0 && fill >= bestFill {
			best, bestFill = i, fill
		}
	}
	if best >= 0 {
		sizes[best] += by
	}
	return best >= 0
}

func (s *Scaler) resize(pool, size int) {
	for range size - len(s.members[pool]) {
		s.booting++
		s.cloud.Launch(s.policy.Pools[pool].Node, s.policy.Boot, func() {
			s.booting--
			s.since = s.clock.Now()
		})
	}
	if len(s.members[pool]) <= size {
		return
	}
	// The emptiest go, and of those the newest.
	staying := slices.SortedStableFunc(slices.Values(s.members[pool]), func(a, b model.NodeID) int { return cmp.Compare(s.cloud.Held(b), s.cloud.Held(a)) })
	s.members[pool] = slices.Sorted(slices.Values(staying[:size]))
	for _, id := range staying[size:] {
		s.leaving[id] = leaver{pool: pool, ours: true}
		s.cloud.Drain(id, s.policy.GracefulTimeout)
	}
}
