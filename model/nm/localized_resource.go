package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

type resourceState uint8

const (
	resourceInit resourceState = iota
	resourceDownloading
	resourceLocalized
)

type resourceEvent uint8

const (
	onRequest resourceEvent = iota
	onLocalized
)

var resourceTable *sim.Table[resourceState, resourceEvent, resource]

func init() {
	resourceTable = sim.NewTable("LocalizedResource", "INIT DOWNLOADING LOCALIZED", "REQUEST LOCALIZED",
		[]sim.Rule[resourceState, resourceEvent, resource]{
			{From: sim.Of(resourceInit), On: sim.Of(onRequest), To: resourceDownloading, Do: (*resource).download},
			{From: sim.Of(resourceDownloading, resourceLocalized), On: sim.Of(onRequest), Stay: true},
			{From: sim.Of(resourceDownloading), On: sim.Of(onLocalized), To: resourceLocalized, Do: (*resource).notify},
		})
}

// A resource is Hadoop's LocalizedResource: files that a node downloads once and then has in its cache.
type resource struct {
	node    *node
	owner   *application // nil for the shared files
	takes   sim.Time
	waiting []sim.RecordID // containers
	state   resourceState
}

// need makes the container wait for the resource in a cache slot, unless it is there or takes no time.
func (c *container) need(slot **resource, takes sim.Time, owner *application) {
	if takes == 0 {
		return
	}
	if *slot == nil {
		*slot = &resource{node: c.node, owner: owner, takes: takes}
	}
	r := *slot
	r.fire(onRequest)
	if r.state != resourceLocalized {
		r.waiting = append(r.waiting, c.id)
		c.missing++
	}
}

func (r *resource) String() string {
	if r.owner != nil {
		return "files of " + r.owner.String()
	}
	return "public files on " + r.node.spec.Name
}

// AppID says whose transitions these are: nobody's, with -1, for the shared files.
func (r *resource) AppID() model.AppID {
	if r.owner == nil {
		return -1
	}
	return r.owner.id
}

func (r *resource) fire(event resourceEvent) {
	resourceTable.Fire(r.node.all.clock, r, &r.state, event)
}

func (r *resource) download() {
	r.node.post(r.node.all.clock.Now()+r.takes, r)
}

// Fire is the end of the download.
func (r *resource) Fire() { r.fire(onLocalized) }

func (r *resource) notify() {
	for _, id := range r.waiting {
		if c := r.node.all.live(id); c != nil {
			c.advance(onResourceLocalized)
		}
	}
	r.waiting = nil
}
