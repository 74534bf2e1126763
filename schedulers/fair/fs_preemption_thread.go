package fair

import (
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// An fsPreemptionThread chooses the containers that starved applications take from others. It runs at the end of an update.
type fsPreemptionThread struct {
	scheduler   *scheduler
	starvedApps fsStarvedApps
}

func (t *fsPreemptionThread) init(s *scheduler) {
	t.scheduler = s
	t.starvedApps.init()
}

func (t *fsPreemptionThread) run() {
	for !t.starvedApps.isEmpty() {
		a := t.starvedApps.take()
		t.preemptContainers(t.identifyContainersToPreempt(a))
		a.nextStarvationCheck = t.scheduler.now() + t.delayBeforeNextStarvationCheck()
	}
}

// delayBeforeNextStarvationCheck is the time until an application may preempt again. Hadoop means to add four
// heartbeats, but reads their interval before it is set.
func (t *fsPreemptionThread) delayBeforeNextStarvationCheck() sim.Time {
	site := &t.scheduler.site
	delay := site.WaitBeforeKill + site.WaitBeforeNextCheck
	if site.Continuous {
		delay += 10 * site.ContinuousSleep
	}
	return delay
}

// identifyContainersToPreempt marks containers for preemption, for one container of the starved application at a time.
func (t *fsPreemptionThread) identifyContainersToPreempt(starved *fsAppAttempt) []*schedulers.Container {
	var all []*schedulers.Container
	for _, request := range starved.starvedResourceRequests() {
		for range request.count {
			containers := t.identifyContainersForOneContainer(request, starved.App.DataCentre)
			if len(containers) == 0 {
				break
			}
			t.trackPreemptions(containers, starved)
			all = append(all, containers...)
		}
	}
	return all
}

func (t *fsPreemptionThread) trackPreemptions(containers []*schedulers.Container, starved *fsAppAttempt) {
	s := t.scheduler
	for _, c := range containers {
		s.attemptOf(c.Attempt).trackContainerForPreemption(c)
		s.nodes.get(c.Node).addPreempted(starved, c.Size)
	}
	s.skip.containersMarkedForPreemption()
}

// preemptableContainers are containers of one node whose end would make room for one request.
type preemptableContainers struct {
	containers      []*schedulers.Container // those of one application together
	numAMContainers int
}

// identifyContainersForOneContainer returns the containers on the first of the request's nodes that cost the fewest AMs.
// To spare AMs it also looks beyond the request's host or rack. It returns none if that node has room already.
func (t *fsPreemptionThread) identifyContainersForOneContainer(request resourceRequest, centre string) []*schedulers.Container {
	s := t.scheduler
	best := preemptableContainers{numAMContainers: math.MaxInt}
	if request.name != model.Anywhere {
		best = t.bestOn(s.nodes.byResourceName[request.name], request.size, centre, best)
		if best.numAMContainers == math.MaxInt {
			return nil
		}
		return t.bestOn(s.cluster.Nodes, request.size, centre, best).containers
	}
	return s.skip.searchClusterOnce(request.size, centre, func() []*schedulers.Container {
		return t.bestOn(s.cluster.Nodes, request.size, centre, best).containers
	})
}

// bestOn returns the first choice on some nodes that costs the fewest AMs, if that is fewer than the best so far.
func (t *fsPreemptionThread) bestOn(nodes []*schedulers.Node, size model.Resource, centre string, best preemptableContainers) preemptableContainers {
	for _, node := range nodes {
		if best.numAMContainers == 0 {
			break
		}
		if centre != "" && node.DataCentre != centre {
			continue
		}
		choice, found := t.scheduler.skip.searchNodeOnce(t.scheduler.nodes.get(node), size)
		if found && choice.numAMContainers < best.numAMContainers {
			best = choice
		}
	}
	return best
}

// identifyContainersToPreemptOnNode takes a node's tasks, newest first, and then its AMs, until the size fits.
func (t *fsPreemptionThread) identifyContainersToPreemptOnNode(node fsSchedulerNode, size model.Resource) (choice preemptableContainers, found bool) {
	potential := node.unreservedRoom()
	for c := range node.containersWithAMsAtTheEnd() {
		// For an ended container this may be a later attempt. It is nil if the application has been removed.
		owner := t.scheduler.attemptOf(c.Attempt)
		if owner == nil || owner.isMarkedForPreemption(c) {
			continue
		}
		if !c.Ended && owner.canContainerBePreempted(c, choice.containers) {
			choice.addContainer(c)
			potential = potential.Plus(c.Size)
		}
		if size.FitsIn(potential) {
			return choice, true
		}
	}
	return choice, false
}

func (p *preemptableContainers) addContainer(c *schedulers.Container) {
	if c.IsAM() {
		p.numAMContainers++
	}
	at := len(p.containers)
	for i, other := range p.containers {
		if other.Attempt == c.Attempt {
			at = i + 1
		}
	}
	p.containers = slices.Insert(p.containers, at, c)
}

// preemptContainers has containers killed after waitTimeBeforeKill.
func (t *fsPreemptionThread) preemptContainers(containers []*schedulers.Container) {
	if len(containers) == 0 {
		return
	}
	s := t.scheduler
	task := &preemptContainersTask{cluster: s.cluster, containers: containers}
	for _, c := range containers {
		task.owners = append(task.owners, c.Attempt)
	}
	s.cluster.Clock.Post(s.now()+s.site.WaitBeforeKill, model.PreemptionKill, 0, task)
}

// A preemptContainersTask is the event that kills containers.
type preemptContainersTask struct {
	cluster    *schedulers.Cluster
	containers []*schedulers.Container
	owners     []*schedulers.Attempt // of each container, when it was marked
}

// Fire spares a container that has been recovered by another attempt since it was marked.
func (p *preemptContainersTask) Fire() {
	if p.cluster.Frozen() {
		p.cluster.Clock.Post(p.cluster.FrozenUntil, model.PreemptionKill, 0, p)
		return
	}
	for i, c := range p.containers {
		if c.Attempt == p.owners[i] {
			p.cluster.Kill(c)
		}
	}
}
