package schedulers

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"yarnsim/model"
)

// A Request is what an attempt wants under one key: Hadoop's AppPlacementAllocator. It lasts as long as
// the attempt, also while its Count is 0.
type Request struct {
	Attempt *Attempt
	Demand
	model.RequestKey
	ForAM bool
	// Stage is that of the tasks for which it is made. It is empty for an ApplicationMaster and for Spark's executors.
	Stage string
	// Updates is the container to which it adds room, on that one's node; or nil if it is for new containers.
	Updates *Container
	// Index numbers the attempt's requests from 0, in the order in which they were first made.
	Index int
	// Reservations is how many nodes are reserved for it.
	Reservations int

	scheduling *schedulingState             // nil unless it has allocation tags
	places     map[model.ResourceName]place // what it wants on each host and rack
	totalSince int32                        // as Since returns it
}

type place struct{ count, since int32 }

// A Demand is a number of containers of one rounded size, anywhere in one partition.
type Demand struct {
	Count     int
	Size      model.Resource
	Partition *Partition
}

// At returns how many containers are wanted on a host or rack.
func (r *Request) At(name model.ResourceName) int {
	if len(r.places) == 0 {
		return 0
	}
	return int(r.places[name].count)
}

// Names reports whether the request names a host or rack, if only with a count of 0.
func (r *Request) Names(name model.ResourceName) bool {
	_, named := r.places[name]
	return named
}

// Places returns how many hosts and racks the request names. One that a grant counts down to 0
// no longer counts, but one that the ApplicationMaster sets to 0 does.
func (r *Request) Places() int { return len(r.places) }

// Preferences yields the hosts and racks that the request names, in order, with their counts. It sorts: keep it off hot paths.
func (r *Request) Preferences() iter.Seq2[model.ResourceName, int] {
	return func(yield func(model.ResourceName, int) bool) {
		for _, name := range slices.Sorted(maps.Keys(r.places)) {
			if !yield(name, int(r.places[name].count)) {
				return
			}
		}
	}
}

// Since returns with which of the attempt's updates a host, a rack or Anywhere has entered the request, since it last left it.
func (r *Request) Since(name model.ResourceName) int {
	if name == model.Anywhere {
		return int(r.totalSince)
	}
	return int(r.places[name].since)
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

func (r *Request) set(name model.ResourceName, count int32) {
	if r.places == nil {
		r.places = map[model.ResourceName]place{}
	}
	entry, named := r.places[name]
	if !named {
		entry.since = r.Attempt.updates
	}
	entry.count = count
	r.places[name] = entry
}

func (r *Request) countDown(name model.ResourceName) {
	if entry := r.places[name]; entry.count > 1 {
		r.places[name] = place{entry.count - 1, entry.since}
	} else {
		delete(r.places, name)
	}
}

// countDownPlaces follows a grant at some level, and returns the level to record for it.
func (r *Request) countDownPlaces(node *Node, level model.Locality) model.Locality {
	switch {
	case level == model.NodeLocal:
		r.countDown(node.Host)
		r.countDown(node.Rack)
		return level
	case level == model.RackLocal:
		r.countDown(node.Rack)
		return level
	case r.Places() == 0:
		return model.NoPreference
	default:
		return model.OffSwitch
	}
}

// countUpPlaces undoes countDownPlaces, before the total is counted up. Hadoop restores the host, the rack and the total in that order.
func (r *Request) countUpPlaces(node *Node, level model.Locality) {
	if level == model.NodeLocal {
		r.Attempt.updates++
		r.set(node.Host, r.places[node.Host].count+1)
	}
	if level == model.NodeLocal || level == model.RackLocal {
		r.Attempt.updates++
		r.set(node.Rack, r.places[node.Rack].count+1)
	}
	r.Attempt.updates++
	r.noteTotal()
}

// noteTotal is called before an update of the total.
func (r *Request) noteTotal() {
	if r.Count == 0 {
		r.totalSince = r.Attempt.updates
	}
}

// request returns the attempt's request with a key, which is made if need be. Until it has an
// ApplicationMaster, all that it asks for is one.
func (a *Attempt) request(key model.RequestKey) *Request { return a.requestFor(key, a.WaitsForAM()) }

func (a *Attempt) requestFor(key model.RequestKey, forAM bool) *Request {
	return a.findRequest(Request{RequestKey: key, ForAM: forAM})
}

func (a *Attempt) findRequest(wanted Request) *Request {
	i, found := slices.BinarySearchFunc(a.allRequests, wanted, requestOrder)
	if !found {
		a.allRequests = slices.Insert(a.allRequests, i, &Request{Attempt: a, RequestKey: wanted.RequestKey, ForAM: wanted.ForAM, Updates: wanted.Updates, Index: len(a.allRequests)})
	}
	return a.allRequests[i]
}

// requestOrder keeps the request for the ApplicationMaster apart from any that that makes with the same key.
func requestOrder(a *Request, b Request) int {
	switch {
	case a.ForAM == b.ForAM:
		return servingOrder(a, &b)
	case a.ForAM:
		return -1
	default:
		return 1
	}
}

func servingOrder(a, b *Request) int {
	if a.Updates != b.Updates {
		return compareUpdates(a, b)
	}
	return a.Compare(b.RequestKey)
}

// MaxAllocationFor returns the largest container that an application may ask for.
func (d *Driver) MaxAllocationFor(app *App) model.Resource {
	largest := d.MaxAllocation()
	for _, h := range d.hooks {
		if h.MaxAllocation != nil {
			largest = largest.Min(h.MaxAllocation(app))
		}
	}
	return largest
}

// Vet checks and rounds asks in place, for Update.
func (d *Driver) Vet(app *App, asks []model.Ask) error {
	for i := range asks {
		asks[i].ExecutionType = model.Guaranteed // whatever reaches a scheduler is granted so
		if asks[i].Name != model.Anywhere {
			continue
		}
		if err := d.vet(app, &asks[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) vet(app *App, ask *model.Ask) error {
	if slices.Contains(d.ignoredLabels, ask.Label) {
		ask.Label = ""
	}
	if ask.Scheduling != nil {
		return d.vetSchedulingRequest(app, ask)
	}
	if len(d.enforcedPartitions) > 0 && app.Attempt != nil { // which leaves out the ApplicationMaster's own
		d.enforcePartitionExclusivity(app, ask)
	}
	asked := ask.Size
	for _, h := range slices.Backward(d.hooks) {
		if h.Vet == nil {
			continue
		}
		if err := h.Vet(app, ask); err != nil {
			return err
		}
	}
	maximum := d.MaxAllocationFor(app)
	if !d.Rules.NormalizesAsks {
		if ask.Label != "" {
			return fmt.Errorf("it asks for the node label %q, and this scheduler knows no labels", ask.Label)
		}
		ask.Size = d.Round(ask.Size, maximum)
	}
	return d.CheckSize(asked, maximum)
}

// Update sets the counts of vetted asks. A total of 0 also clears the hosts and racks of its request.
func (d *Driver) Update(a *Attempt, asks []model.Ask) {
	a.updates++
	var request *Request
	for i := range asks {
		ask := &asks[i]
		if ask.Name == model.Anywhere {
			continue
		}
		if request == nil || request.RequestKey != ask.Key() {
			request = a.request(ask.Key())
			d.Changes++
			d.Reconsider(a)
			d.hooks.placesChanged(a)
			if request.Reservations > 0 && request.Places() == 0 {
				a.wakeReservedNodes()
			}
		}
		request.set(ask.Name, ask.Count)
	}
	for i := range asks {
		ask := &asks[i]
		if ask.Name != model.Anywhere || ask.Scheduling != nil {
			continue
		}
		request = a.request(ask.Key())
		if ask.Count <= 0 {
			request.places = nil
		}
		request.Stage = ask.Stage
		request.noteTotal()
		d.setDemand(request, Demand{max(int(ask.Count), 0), ask.Size, d.Partition(ask.Label)})
	}
	if d.placements.handler != model.PlacementDisabled {
		d.updateSchedulingRequests(a, asks)
	}
}

func (c *Cluster) setDemand(r *Request, demand Demand) {
	was := r.Demand
	r.Demand = demand
	c.demandChanged(r, &was, demand.Size.Times(demand.Count).Minus(was.Size.Times(was.Count)))
}

func (c *Cluster) addToDemand(r *Request, containers int) {
	was := r.Demand
	r.Count += containers
	c.demandChanged(r, &was, r.Size.Times(containers))
}

func (c *Cluster) demandChanged(r *Request, was *Demand, change model.Resource) {
	a := r.Attempt
	if (was.Count > 0) != (r.Count > 0) {
		a.listOrUnlist(r)
	}
	a.Pending = a.Pending.Plus(change)
	account := c.Accounts.Of(a.App.ID)
	account.Asked(change)
	if was.Size == r.Size && was.Partition == r.Partition {
		r.pend(account, r.Count-was.Count)
	} else {
		was.pend(account, -was.Count)
		r.pend(account, r.Count)
	}
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Pending = q.Pending.Plus(change)
	}
	c.usageChanged(a.App.Queue)
	c.Reconsider(a)
	c.hooks.requestChanged(r, *was)
}

// pend tells an account that more containers of this kind are wanted, or fewer.
func (d *Demand) pend(account *model.Account, containers int) {
	if containers != 0 {
		account.Pends(d.Partition.Name, d.Size, containers)
	}
}

// listOrUnlist keeps Requests right when a count has left 0 or reached it.
func (a *Attempt) listOrUnlist(r *Request) {
	i, _ := slices.BinarySearchFunc(a.Requests, r, servingOrder)
	switch {
	case r.Count > 0:
		a.Requests = slices.Insert(a.Requests, i, r)
	case i < len(a.Requests)/4: // the most urgent are met first, and a long list must not move each time
		copy(a.Requests[1:], a.Requests[:i])
		a.Requests = a.Requests[1:]
	default:
		a.Requests = slices.Delete(a.Requests, i, i+1)
	}
}
