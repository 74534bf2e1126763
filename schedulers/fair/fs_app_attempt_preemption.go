package fair

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// starvation is an attempt's state in preemption.
type starvation struct {
	// These are what it may preempt for: its own lack of fair share, and its portion of its queue's lack of
	// minimum share. They stand until an update looks at the attempt again.
	minshareStarvation, fairshareStarvation model.Resource
	lastTimeAtFairShare                     sim.Time
	nextStarvationCheck                     sim.Time
	isInStarvedApps                         bool
	requestsMade                            int

	// These are its own containers that are marked for preemption, and their sum.
	containersToBePreempted map[*schedulers.Container]bool
	resourcesToBePreempted  model.Resource
}

// A requestOrder is where a request stands in Hadoop's table of an attempt's requests, which preemption reads oldest first.
type requestOrder struct {
	request  *schedulers.Request // nil while the table has nothing for it
	sequence int
	// outlivedTotal says that hosts or racks stayed in the table when grants took its total to 0.
	outlivedTotal bool
}

// isStarved needs no timeout, and holds without preemption too.
func (a *fsAppAttempt) isStarved() bool {
	return a.queue.policy.isUsageBelowShare(a.Used, a.fairShare()) || !a.minshareStarvation.IsZero()
}

func (a *fsAppAttempt) totalStarvation() model.Resource {
	return a.fairshareStarvation.Plus(a.minshareStarvation)
}

// shouldCheckForStarvation is false for a while after the attempt has preempted.
func (a *fsAppAttempt) shouldCheckForStarvation() bool {
	return a.scheduler.now() >= a.nextStarvationCheck
}

// updateFairshareStarvation sets how far the attempt is below the threshold of its fair share, once that has lasted for the timeout.
func (a *fsAppAttempt) updateFairshareStarvation() {
	now := a.scheduler.now()
	threshold := multiply(a.fairShare(), a.queue.FairShareThreshold).Min(a.demand)
	a.fairshareStarvation = model.Resource{}
	if !a.queue.policy.isUsageBelowShare(a.Used, threshold) {
		a.lastTimeAtFairShare = now
	} else if now-a.lastTimeAtFairShare >= a.queue.FairShareTimeout {
		a.fairshareStarvation = subtractNonNegative(threshold, a.Used)
	}
}

func (a *fsAppAttempt) setMinshareStarvation(starvation model.Resource) {
	wasStarved := !a.minshareStarvation.IsZero()
	isStarved := !starvation.IsZero()
	a.minshareStarvation = starvation
	switch {
	case isStarved && !wasStarved:
		a.queue.numMinshareStarvedApps++
		a.scheduler.skip.minshareStarvationBegan(a)
	case wasStarved && !isStarved:
		a.queue.numMinshareStarvedApps--
	}
}

// trackRequestOrder follows a change in a request's count.
func (a *fsAppAttempt) trackRequestOrder(request *schedulers.Request) {
	order := &a.stateOf(request).order
	inTable := order.request != nil
	switch {
	case !inTable && request.Count > 0:
		a.requestsMade++
		*order = requestOrder{request: request, sequence: a.requestsMade}
	case inTable && request.Count == 0 && request.Places() > 0:
		order.outlivedTotal = true
	case inTable && request.Count == 0:
		*order = requestOrder{}
	}
}

// A resourceRequest is a number of containers of one size on a host, on a rack or anywhere.
type resourceRequest struct {
	name  model.ResourceName
	size  model.Resource
	count int
}

// starvedResourceRequests returns as many of the attempt's requests, oldest first, as its starvation covers in memory.
func (a *fsAppAttempt) starvedResourceRequests() []resourceRequest {
	var starved []resourceRequest
	pending := a.totalStarvation()
	for _, order := range a.requestsOldestFirst() {
		size := order.request.Size
		for name, count := range order.distinctResourceNames(a.scheduler) {
			if pending.IsZero() || size.Memory == 0 {
				break
			}
			count = min(count, int(math.Floor(float64(float32(pending.Memory)/float32(size.Memory)))))
			pending = subtractNonNegative(pending, size.Times(count))
			starved = append(starved, resourceRequest{name, size, count})
		}
	}
	return starved
}

func (a *fsAppAttempt) requestsOldestFirst() []requestOrder {
	var orders []requestOrder
	for _, state := range a.requests {
		if state.order.request != nil {
			orders = append(orders, state.order)
		}
	}
	slices.SortFunc(orders, func(x, y requestOrder) int { return cmp.Compare(x.sequence, y.sequence) })
	return orders
}

// distinctResourceNames is Hadoop's VisitedResourceRequestTracker. It yields the oldest entries of a request that do not
// overlap, with their counts. That is the total, unless others have outlived it.
func (o requestOrder) distinctResourceNames(s *scheduler) iter.Seq2[model.ResourceName, int] {
	request, topology := o.request, s.cluster.Topology
	return func(yield func(model.ResourceName, int) bool) {
		if request.Updates != nil {
			yield(request.Updates.Host, request.Count)
			return
		}
		if !o.outlivedTotal || request.Places() == 0 {
			yield(model.Anywhere, request.Count)
			return
		}
		visitedWhole := map[model.ResourceName]bool{} // of each rack so far: whether as a whole, or by its hosts
		for _, name := range namesOldestFirst(request, topology) {
			if name == model.Anywhere && len(visitedWhole) == 0 {
				yield(name, request.Count)
				return
			}
			rack := cmp.Or(topology.Rack(name), name)
			whole, visited := visitedWhole[rack]
			if name == model.Anywhere || len(s.nodes.byResourceName[name]) == 0 || visited && whole != (name == rack) {
				continue
			}
			visitedWhole[rack] = name == rack
			if !yield(name, request.At(name)) {
				return
			}
		}
	}
}

// namesOldestFirst returns the entries of a request. Within one heartbeat, AMs send the total, then racks, then hosts.
func namesOldestFirst(request *schedulers.Request, topology *model.Topology) []model.ResourceName {
	var total, racks, hosts []model.ResourceName
	if request.Count > 0 {
		total = append(total, model.Anywhere)
	}
	for name := range request.Preferences() {
		if topology.Rack(name) == model.Anywhere {
			racks = append(racks, name)
		} else {
			hosts = append(hosts, name)
		}
	}
	names := slices.Concat(total, racks, hosts)
	slices.SortStableFunc(names, func(x, y model.ResourceName) int { return cmp.Compare(request.Since(x), request.Since(y)) })
	return names
}

// canContainerBePreempted reports whether the attempt would still have its fair share without a container, and
// without those of its own that are marked for preemption or among the ones under consideration.
func (a *fsAppAttempt) canContainerBePreempted(c *schedulers.Container, considered []*schedulers.Container) bool {
	if !a.queue.Preemptable || c.IsAM() && !a.queue.preemptsAMs {
		return false
	}
	usageAfter := a.Used.Minus(a.resourcesToBePreempted).Minus(c.Size)
	for _, other := range considered {
		if other.Attempt == a.Attempt {
			usageAfter = usageAfter.Minus(other.Size)
		}
	}
	return !a.queue.policy.isUsageBelowShare(usageAfter, a.fairShare())
}

func (a *fsAppAttempt) trackContainerForPreemption(c *schedulers.Container) {
	if a.containersToBePreempted == nil {
		a.containersToBePreempted = map[*schedulers.Container]bool{}
	}
	a.containersToBePreempted[c] = true
	a.resourcesToBePreempted = a.resourcesToBePreempted.Plus(c.Size)
}

func (a *fsAppAttempt) isMarkedForPreemption(c *schedulers.Container) bool {
	return len(a.containersToBePreempted) > 0 && a.containersToBePreempted[c]
}

func (a *fsAppAttempt) untrackContainerForPreemption(c *schedulers.Container) {
	if a.isMarkedForPreemption(c) {
		delete(a.containersToBePreempted, c)
		a.resourcesToBePreempted = a.resourcesToBePreempted.Minus(c.Size)
	}
}
