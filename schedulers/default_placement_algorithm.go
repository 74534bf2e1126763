package schedulers

import (
	"cmp"
	"slices"

	"yarnsim/model"
)

// A placementRound is one run of Hadoop's DefaultPlacementAlgorithm, over one batch. What it has placed
// counts among the tags only until it ends.
type placementRound struct {
	*placementProcessor
	app    *App
	placed []*placedRequest
	// gained is added to a node's free room. Hadoop adds what it places there where it means to subtract it,
	// so the scheduler may later find the node full.
	gained map[*Node]model.Resource
}

// place goes through a batch twice, since a request may need the tags of one that comes after it.
func (p *placementProcessor) place(app *App, batch *batchedRequests) (placed []*placedRequest, unplaceable []unplaceableRequest) {
	round := placementRound{placementProcessor: p, app: app, gained: map[*Node]model.Resource{}}
	left := round.doPlacement(batch)
	left = append(left, round.validatePlacement()...)
	if len(left) > 0 {
		left = round.doPlacement(&batchedRequests{asks: left, attempt: batch.attempt})
		left = append(left, round.validatePlacement()...)
	}
	for _, request := range round.placed {
		for _, node := range request.nodes {
			round.tag(request, node, -1)
		}
	}
	for _, ask := range left {
		unplaceable = append(unplaceable, unplaceableRequest{ask, batch.attempt})
	}
	return round.placed, unplaceable
}

// doPlacement takes each request once around the nodes, and returns what is left of them.
func (r *placementRound) doPlacement(batch *batchedRequests) (left []model.Ask) {
	ring := nodeRing{nodes: r.cluster.Nodes}
	asks := slices.Clone(batch.asks)
	for _, ask := range r.inOrder(asks) {
		request := &placedRequest{Ask: *ask, attempt: batch.attempt}
		r.placed = append(r.placed, request)
		ring.visit(int(ask.Count), func(node *Node) bool {
			if batch.blacklist[placedTag{node.Host, ask.Scheduling.Tags[0]}] || !r.canTake(node, ask) {
				return false
			}
			ask.Count--
			request.nodes = append(request.nodes, node)
			r.gained[node] = r.gained[node].Plus(ask.Size)
			r.tag(request, node, 1)
			return true
		})
	}
	return slices.DeleteFunc(asks, func(ask model.Ask) bool { return ask.Count == 0 })
}

// inOrder is Hadoop's SerialIterator or its PopularTagsIterator, which begins with the tag that most requests have.
func (r *placementRound) inOrder(asks []model.Ask) []*model.Ask {
	ordered := make([]*model.Ask, len(asks))
	for i := range asks {
		ordered[i] = &asks[i]
	}
	if !r.popularFirst {
		return ordered
	}
	requests := map[string]int{}
	for _, ask := range ordered {
		for _, tag := range ask.Scheduling.Tags {
			requests[tag]++
		}
	}
	popularity := func(ask *model.Ask) (most int) {
		for _, tag := range ask.Scheduling.Tags {
			most = max(most, requests[tag])
		}
		return most
	}
	slices.SortStableFunc(ordered, func(a, b *model.Ask) int { return cmp.Compare(popularity(b), popularity(a)) })
	return ordered
}

func (r *placementRound) canTake(node *Node, ask *model.Ask) bool {
	return r.cluster.Fits(ask.Size, node.Free.Plus(r.gained[node])) && r.canSatisfy(r.app, ask, node)
}

// canSatisfy takes a label as a part of the constraint. A request without one may go to any partition.
func (p *placementProcessor) canSatisfy(app *App, ask *model.Ask, node *Node) bool {
	inPartition := ask.Label == "" || ask.Label == node.Partition.Name
	return inPartition && node.within(app.DataCentre) && p.cluster.placements.tags.canSatisfy(app.ID, ask.Scheduling, node)
}

// validatePlacement takes back the containers whose constraint a later one has broken, and returns them.
func (r *placementRound) validatePlacement() (undone []model.Ask) {
	for _, request := range r.placed {
		before := len(request.nodes)
		request.nodes = slices.DeleteFunc(request.nodes, func(node *Node) bool {
			r.tag(request, node, -1)
			if r.canSatisfy(r.app, &request.Ask, node) {
				r.tag(request, node, 1)
				return false
			}
			r.gained[node] = r.gained[node].Minus(request.Size)
			return true
		})
		if broken := before - len(request.nodes); broken > 0 {
			ask := request.Ask
			ask.Count = int32(broken)
			undone = append(undone, ask)
		}
	}
	r.placed = slices.DeleteFunc(r.placed, func(request *placedRequest) bool { return len(request.nodes) == 0 })
	return undone
}

func (r *placementRound) tag(request *placedRequest, node *Node, by int) {
	r.cluster.placements.tags.change(r.app, node, request.Scheduling.Tags, by)
}

// A nodeRing is the order in which the requests of a batch try the nodes: Hadoop's CircularIterator.
type nodeRing struct {
	nodes []*Node
	// next is where the next request begins. Once it has reached the end, all begin with the first node.
	next   int
	latest *Node // that took a container. The next request tries it before the others.
}

// visit offers nodes until so many have been taken, or all have been offered.
func (ring *nodeRing) visit(wanted int, take func(*Node) bool) {
	offer := func(node *Node) {
		if take(node) {
			wanted--
			ring.latest = node
		}
	}
	if ring.latest != nil && wanted > 0 {
		offer(ring.latest)
	}
	offered := 0
	for ; offered < len(ring.nodes) && wanted > 0; offered++ {
		offer(ring.nodes[(ring.next+offered)%len(ring.nodes)])
	}
	ring.next = min(ring.next+offered+1, len(ring.nodes)) // Hadoop's iterator has read one node ahead
}
