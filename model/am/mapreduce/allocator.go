package mapreduce

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
)

// An allocator asks the RM for the containers that attempts need, and hands out those that are granted.
type allocator struct {
	job           *job
	settings      *settings
	maps, reduces *phase

	maxAllocation model.Resource
	countsVCores  bool
	headroom      model.Resource

	heldBack       attemptList // reduces that are not asked for yet
	reducesStarted bool        // slow-start has been met

	forMaps, forReduces, forRetriedMaps requests
	opportunistic                       opportunisticMaps
	retriedMaps                         attemptQueue
	blacklist                           blacklist
	assigned                            am.ByContainer[attempt]

	*scratch
}

// scratch is what the jobs of a run share: room for handling one answer, which they leave empty, and blank runs.
type scratch struct {
	granted   []*model.Container // without an attempt so far
	notices   []notice
	spareRuns []*run
}

// A notice is an event for an attempt, held until the allocator has finished with an answer.
type notice struct {
	attempt *attempt
	event   attemptEvent
	gone    bool // the RM has reported the end of its container
}

func (al *allocator) init(j *job, rules *model.RegisterResponse) {
	*al = allocator{
		job: j, scratch: j.scratch, settings: j.settings, maps: &j.maps, reduces: &j.reduces,
		maxAllocation: rules.MaxAllocation, countsVCores: !rules.MemoryOnly,
		forMaps:        requests{priority: mapPriority, phase: &j.maps, limit: noLimit},
		forReduces:     requests{priority: reducePriority, phase: &j.reduces, limit: noLimit},
		forRetriedMaps: requests{priority: retriedMapPriority, phase: &j.maps, limit: noLimit},
	}
	al.opportunistic.requests = requests{priority: opportunisticMapPriority, execution: model.Opportunistic, phase: &j.maps, limit: noLimit}
}

// tables returns the requests in the order in which Hadoop sends them.
func (al *allocator) tables() [4]*requests {
	return [4]*requests{&al.forMaps, &al.opportunistic.requests, &al.forReduces, &al.forRetriedMaps}
}

func (al *allocator) tableOf(a *attempt) *requests {
	switch {
	case a.phase() == al.reduces:
		return &al.forReduces
	case a.urgent:
		return &al.forRetriedMaps
	case a.opportunistic:
		return &al.opportunistic.requests
	default:
		return &al.forMaps
	}
}

// request asks for a map at once, and holds a reduce back for ramp-up.
func (al *allocator) request(a *attempt) {
	a.since = al.job.clock.Now()
	switch p := a.phase(); {
	case p.tooLarge:
	case p == al.reduces && a.urgent:
		al.heldBack.pushFront(a)
	case p == al.reduces:
		al.heldBack.pushBack(a)
	case a.urgent:
		al.schedule(a)
		al.retriedMaps = append(al.retriedMaps, a)
	default:
		al.chooseType(a)
		al.schedule(a)
		for _, place := range al.forMaps.preferred(a) {
			place.maps = append(place.maps, a)
		}
	}
}

func (al *allocator) schedule(a *attempt) {
	a.phase().scheduled.pushBack(a)
	al.tableOf(a).add(a, 1)
}

func (al *allocator) unschedule(a *attempt) {
	a.list.remove(a)
	al.tableOf(a).add(a, -1)
}

// withdraw forgets an attempt that was killed before its launch, or could not be launched.
func (al *allocator) withdraw(a *attempt) {
	switch p := a.phase(); a.list {
	case &al.heldBack:
		a.list.remove(a)
	case &p.scheduled:
		al.unschedule(a)
	case &p.assigned:
		a.list.remove(a)
		al.assigned.Set(a.run.container, nil)
		al.job.master.Release(a.run.container)
	}
}

func (al *allocator) failedOn(host model.ResourceName) {
	if al.settings.blacklisting && !al.job.uber && al.blacklist.countFailure(host, al.settings.failuresPerNode) {
		al.forMaps.zero(host)
	}
}

// needsHeartbeat reports whether the next heartbeat could send or decide anything.
func (al *allocator) needsHeartbeat() bool {
	return al.forMaps.isDue() || al.forReduces.isDue() || al.forRetriedMaps.isDue() || al.opportunistic.isDue() ||
		al.blacklist.watchesClusterSize() || al.watchesHeadroom()
}

func (al *allocator) ask(request *model.AllocateRequest) {
	if room, limited := al.maps.room(); limited {
		retries := min(room, int(al.forRetriedMaps.anywhere.count))
		al.forRetriedMaps.setLimit(retries)
		others := min(room-retries, int(al.forMaps.anywhere.count+al.opportunistic.anywhere.count))
		al.forMaps.setLimit(others)
		al.opportunistic.setLimit(others)
	}
	if room, limited := al.reduces.room(); limited {
		al.forReduces.setLimit(min(room, al.reduces.scheduled.len))
	}
	for _, table := range al.tables() {
		request.Asks = table.appendAsks(request.Asks, &al.blacklist)
	}
	al.blacklist.tell(request)
}

// room returns how many more tasks may run, if tasks are asked for and the limit could bind.
func (p *phase) room() (room int, limited bool) {
	return max(0, p.runningLimit-p.assigned.len), p.runningLimit > 0 && p.scheduled.len > 0 && len(p.tasks) > p.runningLimit
}

// isAtLimit reports whether more tasks are due than may run.
func (p *phase) isAtLimit() bool {
	room, limited := p.room()
	return limited && p.scheduled.len > room
}

// canAssign reports whether an attempt waits and may run.
func (p *phase) canAssign() bool {
	return p.scheduled.len > 0 && (p.runningLimit <= 0 || p.assigned.len < p.runningLimit)
}

// take handles an answer of the RM.
func (al *allocator) take(response *model.AllocateResponse) {
	al.headroom = response.Headroom
	al.blacklist.weigh(response.Nodes, al.settings.blacklistPercent)
	if len(response.Unusable) > 0 {
		al.killAttemptsOn(response.Unusable)
	}
	for _, status := range response.Completed {
		al.containerEnded(status)
	}
	if len(response.Completed) > 0 {
		for _, table := range al.tables() {
			table.resend = true
		}
	}
	if al.opportunistic.isAny {
		al.countGrants(response.Allocated)
	}
	if len(response.Allocated) > 0 {
		al.assign(response.Allocated)
	}
	al.balanceReduces()
}

func (al *allocator) killAttemptsOn(nodes []model.NodeID) {
	for _, p := range al.job.phases() {
		for a := p.assigned.first; a != nil; a = a.next {
			if a.isLive() && slices.Contains(nodes, a.node) {
				a.task.hurried = p.isMaps() && al.settings.loseOutput
				al.notify(a, taKill)
			}
		}
	}
}

func (al *allocator) containerEnded(status model.ContainerStatus) {
	a := al.assigned.Take(status.Container)
	if a == nil {
		return
	}
	a.list.remove(a)
	event := taContainerCompleted
	if status.Exit == model.ExitAborted || status.Exit == model.ExitPreempted || status.Exit == model.ExitKilledByNode {
		event = taKill // YARN took it away, which is no fault of the task
	}
	al.notices = append(al.notices, notice{a, event, true})
}

// assign serves retried maps and reduces first. Then it matches all that is left by host, then by
// rack, then in order, and releases the rest.
func (al *allocator) assign(containers []*model.Container) {
	al.granted = al.granted[:0]
	reducesWanted := al.reduces.scheduled.len
	for _, c := range containers {
		wanted := al.maps.scheduled.len > 0
		if c.Priority == reducePriority {
			wanted = reducesWanted > 0
			reducesWanted--
		}
		switch {
		case !wanted:
			al.job.master.Release(c)
		case al.blacklist.has(c.Host):
			al.replace(c)
		default:
			al.granted = append(al.granted, c)
		}
	}
	al.match(al.withoutLocality)
	if al.forMaps.places != nil {
		al.matchMaps(func(c *model.Container) *attempt { return al.mapPreferring(c, c.Host) })
		al.matchMaps(func(c *model.Container) *attempt { return al.mapPreferring(c, c.Rack) })
	}
	al.matchMaps(func(*model.Container) *attempt { return al.maps.scheduled.first })
	for _, c := range al.granted {
		al.job.master.Release(c)
	}
	clear(al.granted[:min(cap(al.granted), len(containers))])
}

// replace releases a container on a blacklisted host, and makes one request again.
func (al *allocator) replace(c *model.Container) {
	al.job.master.Release(c)
	if a := al.toReplace(c); a != nil {
		a.since = al.job.clock.Now()
		if c.Priority != retriedMapPriority { // which keeps its turn
			al.unschedule(a)
			al.schedule(a)
		}
	}
	// The RM lowered these counts when it granted the container. Hadoop restores them only through
	// the request that it makes again, and so may leave a map that is never asked for.
	for _, table := range al.tables() {
		if table.priority == c.Priority {
			table.anywhere.touched = true
			table.touch(table.places[c.Rack])
		}
	}
}

// toReplace returns the waiting attempt that a container is taken to have been for, or nil.
func (al *allocator) toReplace(c *model.Container) *attempt {
	switch host := al.forMaps.places[c.Host]; {
	case c.Priority == reducePriority:
		return al.reduces.scheduled.first
	case c.Priority == retriedMapPriority:
		return al.retriedMaps.oldestIn(&al.maps.scheduled)
	case host != nil && len(host.maps) > 0:
		return host.maps.takeNewestIfIn(&al.maps.scheduled)
	default:
		return al.maps.scheduled.first
	}
}

func (al *allocator) withoutLocality(c *model.Container) *attempt {
	switch {
	case c.Priority == reducePriority && al.reduces.canAssign():
		return al.reduces.scheduled.first
	case c.Priority == retriedMapPriority && al.maps.canAssign():
		return al.retriedMaps.oldestIn(&al.maps.scheduled)
	default:
		return nil
	}
}

func (al *allocator) matchMaps(choose func(*model.Container) *attempt) {
	al.match(func(c *model.Container) *attempt {
		if !al.maps.canAssign() {
			return nil
		}
		return choose(c)
	})
}

// match gives each granted container to the attempt that choose names, if any.
func (al *allocator) match(choose func(*model.Container) *attempt) {
	left := al.granted[:0]
	for _, c := range al.granted {
		a := choose(c)
		if a == nil {
			left = append(left, c)
			continue
		}
		al.unschedule(a)
		a.phase().assigned.pushBack(a)
		a.node, a.host = c.Node, c.Host
		a.run = al.newRun(a, c)
		al.assigned.Set(c, a)
		al.notify(a, taAssigned)
	}
	al.granted = left
}

func (al *allocator) notify(a *attempt, event attemptEvent) {
	al.notices = append(al.notices, notice{attempt: a, event: event})
}

// deliver hands out the notices. An earlier one may have ended the attempt that a later one is for.
func (al *allocator) deliver() {
	for _, n := range al.notices {
		switch a := n.attempt; {
		case n.gone:
			a.containerEnded(n.event == taKill)
			al.endRun(a)
		case n.event == taKill:
			a.kill()
		case a.state == attemptUnassigned:
			a.fire(taAssigned)
		}
	}
	clear(al.notices)
	al.notices = al.notices[:0]
}
