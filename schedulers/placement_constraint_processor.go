package schedulers

import (
	"slices"

	"yarnsim/model"
)

const (
	retryAttemptsKey = "yarn.resourcemanager.placement-constraints.retry-attempts"
	iteratorKey      = "yarn.resourcemanager.placement-constraints.algorithm.iterator"
)

// A placementProcessor chooses nodes for scheduling requests outside the scheduler, which never sees them as pending.
// Its work moves on only with the heartbeats of an ApplicationMaster: after one a request is placed, and after the
// next the scheduler is asked to grant it there. It is Hadoop's PlacementConstraintProcessor.
type placementProcessor struct {
	cluster       *Cluster
	retryAttempts int
	popularFirst  bool
	apps          map[model.AppID]*processedApp // those with work under way, which passes to their next attempt
}

type processedApp struct {
	dispatched, toRetry []*batchedRequests
	placed              []*placedRequest
	unplaceable         []unplaceableRequest // the algorithm has found no node for these
	toReject            []model.Ask          // the scheduler has refused these for the last time
}

// batchedRequests are placed together.
type batchedRequests struct {
	asks    []model.Ask
	attempt int // at placing them, from 1
	// blacklist holds the hosts on which the scheduler has just refused a request, by its first tag.
	blacklist map[placedTag]bool
}

type placedRequest struct {
	model.Ask
	attempt int
	nodes   []*Node // one for each container
}

type unplaceableRequest struct {
	model.Ask
	attempt int
}

// unplacedDemand is what an attempt waits for from the processor. It counts as pending in the results, and for no policy.
type unplacedDemand struct {
	requests []*Request // in the order of their keys
	size     model.Resource
}

func (p *placementProcessor) init(cluster *Cluster) {
	settings := cluster.Settings
	p.cluster = cluster
	p.apps = map[model.AppID]*processedApp{}
	p.retryAttempts = int(settings.Int(retryAttemptsKey, 3))
	switch iterator := settings.String(iteratorKey, "SERIAL"); iterator {
	case "SERIAL":
	case "POPULAR_TAGS":
		p.popularFirst = true
	default:
		settings.Refuse(iteratorKey, "must be SERIAL or POPULAR_TAGS, not %q", iterator)
	}
}

func (p *placementProcessor) dispatch(a *Attempt, asks []model.Ask) {
	app := p.apps[a.App.ID]
	if app == nil {
		app = &processedApp{}
		p.apps[a.App.ID] = app
	}
	app.dispatched = append(app.dispatched, &batchedRequests{asks: asks, attempt: 1})
	if a.Beat != nil {
		a.Beat.Wake()
	}
}

// ProcessPlacements is the placement processor's part in a heartbeat whose answer is otherwise complete.
// It returns the requests that it has given up.
func (d *Driver) ProcessPlacements(a *Attempt) (rejected []model.Ask) {
	p := &d.placements.processor
	if a.unplaced != nil {
		d.dropRejected(a)
	}
	if len(p.apps) == 0 || p.apps[a.App.ID] == nil {
		return nil
	}
	due, app := *p.apps[a.App.ID], p.apps[a.App.ID]
	*app = processedApp{}
	for _, request := range due.unplaceable {
		if request.attempt < p.retryAttempts {
			app.retry(request.Ask, request.attempt, nil)
		} else {
			rejected = append(rejected, request.Ask)
		}
	}
	rejected = append(rejected, due.toReject...)
	for i := range rejected {
		s := p.requestOf(a, &rejected[i]).scheduling
		s.rejected = min(s.rejected+int(rejected[i].Count), s.unplaced)
		a.Beat.Wake()
	}
	for _, batch := range slices.Concat(due.dispatched, due.toRetry) {
		placed, unplaceable := p.place(a.App, batch)
		app.placed = append(app.placed, placed...)
		app.unplaceable = append(app.unplaceable, unplaceable...)
	}
	for _, placed := range due.placed {
		for _, node := range placed.nodes {
			p.schedule(a, placed, node)
		}
	}
	if len(app.toRetry)+len(app.placed)+len(app.unplaceable)+len(app.toReject) == 0 {
		delete(p.apps, a.App.ID)
	} else {
		a.Beat.Wake()
	}
	return rejected
}

// dropRejected stops counting what the last heartbeat was handed back. Until this one, in which the
// ApplicationMaster may have asked again, the application was still waiting for it.
func (c *Cluster) dropRejected(a *Attempt) {
	for _, r := range slices.Clone(a.unplaced.requests) {
		if rejected := r.scheduling.rejected; rejected > 0 {
			r.scheduling.rejected = 0
			c.addUnplaced(r, -rejected)
		}
	}
}

// requestOf may have to make the request, for what an earlier attempt has asked for.
func (p *placementProcessor) requestOf(a *Attempt, ask *model.Ask) *Request {
	r := p.cluster.schedulingRequestFor(a, ask.Key(), ask.Scheduling)
	if r.Partition == nil {
		r.Size, r.Partition = ask.Size, p.cluster.Partition(ask.Label)
	}
	return r
}

// committer returns the policy's hook AcceptPlaced, or nil.
func (p *placementProcessor) committer() *Hooks {
	for _, h := range p.cluster.hooks {
		if h.AcceptPlaced != nil {
			return h
		}
	}
	return nil
}

// schedule asks the policy for one container on the node that was chosen a heartbeat ago.
func (p *placementProcessor) schedule(a *Attempt, placed *placedRequest, node *Node) {
	c, app, policy := p.cluster, p.apps[a.App.ID], p.committer()
	r := p.requestOf(a, &placed.Ask)
	if policy != nil {
		suitable := p.canSatisfy(a.App, &placed.Ask, node)
		current := p.successorOf(node)
		if suitable && current != nil && c.isOpenFor(current, r.Size) && policy.AcceptPlaced(r, current) {
			c.addUnplaced(r, -1)
			policy.AllocatedPlaced(c.allocatePlaced(current, r))
			return
		}
		a.lastNumber++ // Hadoop makes the container first
		if suitable && current == nil {
			c.Warn(model.Finding{Setting: model.PlacementHandlerKey,
				Message: "a node left after the placement processor had chosen it; Hadoop then drops the request without a word, and its application waits for ever"})
			return
		}
	}
	one := placed.Ask
	one.Count = 1
	if placed.attempt < p.retryAttempts {
		app.retry(one, placed.attempt, node)
	} else {
		app.toReject = append(app.toReject, one)
	}
}

// successorOf returns the node itself, or the one that has registered in its place, or nil.
func (p *placementProcessor) successorOf(node *Node) *Node {
	if !node.Removed {
		return node
	}
	return p.cluster.nodeWith(node.ID)
}

func (c *Cluster) isOpenFor(node *Node, size model.Resource) bool {
	return !node.Decommissioning && node.Reservation == nil && c.Fits(size, node.Free)
}

// allocatePlaced is Allocate for a request that is not pending.
func (c *Cluster) allocatePlaced(node *Node, r *Request) *Container {
	container := c.newContainer(node, r)
	c.joinNode(container)
	c.joinAttempt(container)
	c.host.Granted(container)
	return container
}

// retry adds a request to the batch of its next attempt, which avoids the node that has failed it, if one has.
func (app *processedApp) retry(ask model.Ask, attempt int, failedOn *Node) {
	i := slices.IndexFunc(app.toRetry, func(b *batchedRequests) bool { return b.attempt == attempt+1 })
	if i < 0 {
		i = len(app.toRetry)
		app.toRetry = append(app.toRetry, &batchedRequests{attempt: attempt + 1, blacklist: map[placedTag]bool{}})
	}
	batch := app.toRetry[i]
	batch.asks = append(batch.asks, ask)
	if failedOn != nil {
		batch.blacklist[placedTag{failedOn.Host, ask.Scheduling.Tags[0]}] = true
	}
}

// addUnplaced changes for how many containers of a request the processor has yet to answer.
func (c *Cluster) addUnplaced(r *Request, containers int) {
	a, s := r.Attempt, r.scheduling
	if a.unplaced == nil {
		a.unplaced = &unplacedDemand{}
	}
	demand := a.unplaced
	containers = max(containers, s.rejected-s.unplaced) // the rest were an earlier attempt's
	s.unplaced += containers
	switch i, listed := slices.BinarySearchFunc(demand.requests, r.RequestKey, (*Request).Compare); {
	case s.unplaced > 0 && !listed:
		demand.requests = slices.Insert(demand.requests, i, r)
	case s.unplaced == 0 && listed:
		demand.requests = slices.Delete(demand.requests, i, i+1)
	}
	change := r.Size.Times(containers)
	c.Accounts.Of(a.App.ID).Asked(change)
	r.pend(c.Accounts.Of(a.App.ID), containers)
	demand.size = demand.size.Plus(change)
	a.App.Queue.unplaced = a.App.Queue.unplaced.Plus(change)
	c.changed.noteUsed(a.App.Queue)
	c.Reconsider(a)
}

// withdrawUnplaced ends the wait of an attempt that is removed.
func (c *Cluster) withdrawUnplaced(a *Attempt) {
	for a.unplaced != nil && len(a.unplaced.requests) > 0 {
		r := a.unplaced.requests[0]
		r.scheduling.rejected = 0
		c.addUnplaced(r, -r.scheduling.unplaced)
	}
}

// unplacedAsks returns the asks that would restore what the processor has yet to answer.
func (a *Attempt) unplacedAsks() (asks []model.Ask) {
	if a.unplaced == nil {
		return nil
	}
	for _, r := range a.unplaced.requests {
		ask := r.Ask(model.Anywhere, r.scheduling.unplaced-r.scheduling.rejected)
		ask.Size, ask.Label, ask.Scheduling = r.Size, r.Partition.Name, r.SchedulingRequest()
		if ask.Count > 0 {
			asks = append(asks, ask)
		}
	}
	return asks
}
