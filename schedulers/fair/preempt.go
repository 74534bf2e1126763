package fair

import (
	"iter"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/ties"
)

// A preemptor chooses the containers that starved applications take from others.
type preemptor struct {
	starved      ties.Heap[*app]
	resting      []*app // those that have preempted, by their next check
	claimedNodes int
	// fruitless holds the sizes for which no node had victims, since this update began or last doomed any.
	fruitless []model.Resource
}

// doom is the Data of a container that has been chosen.
type doom struct{}

func isDoomed(c *schedulers.Container) bool { return c.Data != nil }

// An ask is a request with anything in its table.
type ask struct {
	*schedulers.Request
	// outlivedTotal says that hosts or racks stayed in the table when grants took its total to 0.
	outlivedTotal bool
}

// noteRequest keeps the order in which an application made its requests.
func (a *app) noteRequest(request *schedulers.Request) {
	i := slices.IndexFunc(a.asked, func(k ask) bool { return k.Request == request })
	switch {
	case i < 0 && request.Count > 0:
		a.asked = append(a.asked, ask{Request: request})
	case i >= 0 && request.Count == 0 && request.Places() > 0:
		a.asked[i].outlivedTotal = true
	case i >= 0 && request.Count == 0:
		a.asked = slices.Delete(a.asked, i, i+1)
	}
}

// preemptFor chooses containers for as many of an application's requests as its shortfall covers,
// and has them killed after the wait.
func (s *scheduler) preemptFor(a *app) {
	var chosen []*schedulers.Container
	left := a.shortfall()
	for _, request := range a.asked {
		for place, count := range s.distinctPlaces(request) {
			if left.IsZero() || request.Size.Memory == 0 {
				break
			}
			count = min(count, int(math.Floor(float64(float32(left.Memory)/float32(request.Size.Memory)))))
			left = lessOrZero(left, request.Size.Times(count))
			for range count {
				victims := s.findVictims(place, request.Size, a.App.DataCentre)
				if len(victims) == 0 {
					break
				}
				s.doom(victims, a)
				chosen = append(chosen, victims...)
			}
		}
	}
	if len(chosen) > 0 {
		var owners []*schedulers.Attempt
		for _, c := range chosen {
			owners = append(owners, c.Attempt)
		}
		s.cluster.Clock.At(s.now()+s.site.WaitBeforeKill, model.PreemptionKill, 0, func() {
			for i, c := range chosen {
				if c.Attempt == owners[i] { // else it has been recovered since
					s.cluster.Kill(c)
				}
			}
		})
	}
}

// distinctPlaces yields the places of a request that do not overlap, with their counts. Hadoop takes
// the oldest entries of the table. AMs send the total, then racks, then hosts, so that is the total,
// unless others have outlived it.
func (s *scheduler) distinctPlaces(request ask) iter.Seq2[model.ResourceName, int] {
	return func(yield func(model.ResourceName, int) bool) {
		if !request.outlivedTotal || request.Places() == 0 {
			yield(model.Anywhere, request.Count)
			return
		}
		for _, racks := range []bool{true, false} {
			for place, count := range request.Preferences() {
				rack := s.cluster.Topology.Rack(place)
				if isRack := rack == model.Anywhere; isRack == racks && (isRack || !request.Names(rack)) && !yield(place, count) {
					return
				}
			}
		}
	}
}

func (s *scheduler) doom(victims []*schedulers.Container, starved *app) {
	s.fruitless = s.fruitless[:0]
	for _, c := range victims {
		owner := appOf(c.Attempt)
		c.Data, owner.doomed = doom{}, owner.doomed.Plus(c.Size)
		s.addClaim(c.Node, starved, c.Size)
	}
}

// A choice is containers of one node whose end would make room for one request.
type choice struct {
	containers []*schedulers.Container // those of one application together
	ams        int
}

// findVictims returns the containers on the first node of a place that cost the fewest AMs. To spare
// AMs it also looks beyond the place. It returns none if that node has room already.
func (s *scheduler) findVictims(place model.ResourceName, size model.Resource, centre string) []*schedulers.Container {
	best := choice{ams: math.MaxInt}
	if place != model.Anywhere {
		if s.improve(&best, s.nodesAt[place], size, centre); best.ams == math.MaxInt {
			return nil
		}
	}
	anywhere := place == model.Anywhere && centre == ""
	if anywhere && !s.exhaustive && slices.Contains(s.fruitless, size) {
		return nil
	}
	s.improve(&best, s.cluster.Nodes, size, centre)
	if anywhere && len(best.containers) == 0 {
		s.fruitless = append(s.fruitless, size)
	}
	return best.containers
}

func (s *scheduler) improve(best *choice, nodes []*schedulers.Node, size model.Resource, centre string) {
	for _, node := range nodes {
		if best.ams == 0 {
			return
		}
		if centre != "" && node.DataCentre != centre {
			continue
		}
		if c, found := s.chooseOn(node, size); found && c.ams < best.ams {
			*best = c
		}
	}
}

// chooseOn takes a node's tasks, newest first, and then its AMs, until the size fits.
func (s *scheduler) chooseOn(node *schedulers.Node, size model.Resource) (c choice, found bool) {
	claims, room := claimsOn(node), unclaimed(node)
	if claims.barrenAt == s.updatesRun && !size.FitsIn(room) {
		return c, false
	}
	for container := range inOrderOfPreemption(node) {
		if isDoomed(container) && !container.Ended || isRemoved(container.Attempt.App) {
			continue
		}
		if s.mayPreempt(container, c.containers) {
			c.add(container)
			room = room.Plus(container.Size)
		}
		if size.FitsIn(room) {
			return c, true
		}
	}
	if len(c.containers) == 0 {
		claims.barrenAt = s.updatesRun
	}
	return c, false
}

func inOrderOfPreemption(node *schedulers.Node) iter.Seq[*schedulers.Container] {
	return func(yield func(*schedulers.Container) bool) {
		for _, c := range slices.Backward(node.Containers) {
			if !c.IsAM() && !yield(c) {
				return
			}
		}
		for _, c := range node.Containers {
			if c.IsAM() && !yield(c) {
				return
			}
		}
	}
}

// mayPreempt reports whether a container's owner would still have its fair share without it, and without the others chosen.
func (s *scheduler) mayPreempt(c *schedulers.Container, chosen []*schedulers.Container) bool {
	owner := appOf(c.Attempt)
	if c.Ended || !owner.queue.Preemptable || c.IsAM() && !owner.queue.preemptsAMs {
		return false
	}
	left := owner.Used.Minus(owner.doomed).Minus(c.Size)
	for _, other := range chosen {
		if other.Attempt == c.Attempt {
			left = left.Minus(other.Size)
		}
	}
	return !s.isBelow(owner.queue.Policy, left, s.shareOf(owner))
}

func (c *choice) add(container *schedulers.Container) {
	if container.IsAM() {
		c.ams++
	}
	at := len(c.containers)
	for i, other := range c.containers {
		if other.Attempt == container.Attempt {
			at = i + 1
		}
	}
	c.containers = slices.Insert(c.containers, at, container)
}
