package opportunistic

import (
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A Context is what one attempt has asked for and not been granted: Hadoop's OpportunisticContainerContext.
type Context struct {
	requests []*request // in the order in which they are served, which is the least urgent first
	largest  model.Resource
	nodes    []*schedulers.Node // under distributed scheduling, those that the last answer named
	refusal  model.Refusal
}

// A request is all that is wanted under one key.
type request struct {
	model.Ask                                 // for Anywhere
	hosts, racks map[model.ResourceName]int32 // the counts that are above 0
	prefers      bool                         // it has named a host or a rack
}

// Refusal says what keeps the attempt from getting the rest of its containers, if it wants more.
func (c *Context) Refusal() model.Refusal { return c.refusal }

// take keeps the opportunistic asks, and returns the others.
func (c *Context) take(asks []model.Ask, topology *model.Topology) []model.Ask {
	guaranteed := asks[:0]
	for _, ask := range asks {
		switch {
		case ask.ExecutionType != model.Opportunistic:
			guaranteed = append(guaranteed, ask)
		case ask.Name == model.Anywhere:
			c.request(ask.Key()).Ask = ask
		default:
			c.request(ask.Key()).prefer(ask.Name, ask.Count, topology)
		}
	}
	return guaranteed
}

func (r *request) prefer(name model.ResourceName, count int32, topology *model.Topology) {
	r.prefers = r.prefers || count > 0
	if topology.Rack(name) == model.Anywhere {
		setCount(&r.racks, name, count)
	} else {
		setCount(&r.hosts, name, count)
	}
}

func (c *Context) request(key model.RequestKey) *request {
	i, found := slices.BinarySearchFunc(c.requests, key, func(r *request, key model.RequestKey) int { return key.Compare(r.Key()) })
	if !found {
		c.requests = slices.Insert(c.requests, i, &request{Ask: key.Ask(model.Anywhere, 0)})
	}
	return c.requests[i]
}

func setCount(counts *map[model.ResourceName]int32, name model.ResourceName, count int32) {
	switch {
	case count <= 0:
		delete(*counts, name)
	case *counts == nil:
		*counts = map[model.ResourceName]int32{name: count}
	default:
		(*counts)[name] = count
	}
}

// inOrder lists hosts or racks as the cluster does. Hadoop leaves their order to a hash table.
func inOrder(counts map[model.ResourceName]int32) []model.ResourceName {
	return slices.Sorted(maps.Keys(counts))
}

// countDown follows a grant for a host, a rack or Anywhere. Unlike a scheduler's, one for a host leaves its rack's count alone.
func (r *request) countDown(name model.ResourceName) {
	r.Count--
	if r.Count == 0 {
		r.hosts, r.racks = nil, nil
	}
	setCount(&r.hosts, name, r.hosts[name]-1)
	setCount(&r.racks, name, r.racks[name]-1)
}

func (r *request) isEmpty() bool { return r.Count <= 0 && len(r.hosts)+len(r.racks) == 0 }

func (r *request) isWanted() bool { return r.Count > 0 }
