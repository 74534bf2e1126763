package schedulers

import (
	"cmp"
	"iter"
	"slices"

	"yarnsim/model"
)

// A Request is what an attempt wants at one priority. It lasts as long as the attempt, also while
// its Count is 0, so a policy can keep counters in it.
type Request struct {
	Attempt  *Attempt
	Priority int32
	ForAM    bool
	Demand
	// Reservations is how many nodes are reserved for it.
	Reservations int
	// ReReservations is how often Reserve was repeated since a reservation was last made or ended.
	// A policy that sleeps through such heartbeats adds them itself.
	ReReservations int64
	Data           any

	counts map[model.Place]int32 // of hosts and racks
}

// A Demand is a number of containers of one rounded size, anywhere in one partition.
type Demand struct {
	Count     int
	Size      model.Resource
	Partition *Partition
}

// At returns how many containers are wanted on a host or rack.
func (r *Request) At(place model.Place) int {
	if len(r.counts) == 0 {
		return 0
	}
	return int(r.counts[place])
}

// Names reports whether a host or rack is in the table, if only with a count of 0.
func (r *Request) Names(place model.Place) bool {
	_, named := r.counts[place]
	return named
}

// Places returns how many hosts and racks are in the table. One that a grant counts down to 0
// leaves it, but one that the ApplicationMaster sets to 0 stays.
func (r *Request) Places() int { return len(r.counts) }

// Preferences yields the table's hosts and racks with their counts, in order of place. It sorts: keep it off hot paths.
func (r *Request) Preferences() iter.Seq2[model.Place, int] {
	return func(yield func(model.Place, int) bool) {
		places := make([]model.Place, 0, len(r.counts))
		for place := range r.counts {
			places = append(places, place)
		}
		slices.Sort(places)
		for _, place := range places {
			if !yield(place, int(r.counts[place])) {
				return
			}
		}
	}
}

// LocalityOn returns the nearest level at which the request wants a node.
func (r *Request) LocalityOn(node *Node) model.Locality {
	switch {
	case r.At(node.Rack) <= 0:
		return model.OffSwitch
	case r.At(node.Host) <= 0:
		return model.RackLocal
	default:
		return model.NodeLocal
	}
}

func (r *Request) set(place model.Place, count int32) {
	if r.counts == nil {
		r.counts = map[model.Place]int32{}
	}
	r.counts[place] = count
}

func (r *Request) countDown(place model.Place) {
	if count := r.counts[place]; count > 1 {
		r.counts[place] = count - 1
	} else {
		delete(r.counts, place)
	}
}

// request returns the attempt's request at a priority, which is made if need be.
func (a *Attempt) request(priority int32) *Request { return a.requestFor(priority, a.AM == nil) }

func (a *Attempt) requestFor(priority int32, forAM bool) *Request {
	for i := len(a.table) - 1; i >= 0; i-- {
		if r := a.table[i]; r.Priority == priority && r.ForAM == forAM {
			return r
		}
	}
	r := &Request{Attempt: a, Priority: priority, ForAM: forAM}
	a.table = append(a.table, r)
	return r
}

func (c *Cluster) setDemand(r *Request, demand Demand) {
	was := r.Demand
	r.Demand = demand
	c.followDemand(r, &was, demand.Size.Times(demand.Count).Minus(was.Size.Times(was.Count)))
}

func (c *Cluster) addToDemand(r *Request, containers int) {
	was := r.Demand
	r.Count += containers
	c.followDemand(r, &was, r.Size.Times(containers))
}

// followDemand comes after every change of a request's total.
func (c *Cluster) followDemand(r *Request, was *Demand, change model.Resource) {
	a := r.Attempt
	if (was.Count > 0) != (r.Count > 0) {
		i, _ := slices.BinarySearchFunc(a.Requests, r.Priority, func(o *Request, p int32) int { return cmp.Compare(o.Priority, p) })
		if r.Count > 0 {
			a.Requests = slices.Insert(a.Requests, i, r)
		} else {
			a.Requests = slices.Delete(a.Requests, i, i+1)
		}
	}
	a.Pending = a.Pending.Plus(change)
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Pending = q.Pending.Plus(change)
	}
	c.touch(a.App.Queue)
	c.Reconsider(a)
	if c.requestWatcher != nil {
		c.requestWatcher.RequestChanged(r, *was)
	}
}
