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
	resourceFailed
)

type resourceEvent uint8

const (
	onRequest resourceEvent = iota
	onLocalized
	onLocalizationFailed
)

var resourceTable *sim.Table[resourceState, resourceEvent, resource]

func init() {
	resourceTable = sim.NewTable("LocalizedResource", "INIT DOWNLOADING LOCALIZED FAILED", "REQUEST LOCALIZED LOCALIZATION_FAILED",
		[]sim.Rule[resourceState, resourceEvent, resource]{
			{From: sim.Of(resourceInit), On: sim.Of(onRequest), To: resourceDownloading, Do: (*resource).download},
			{From: sim.Of(resourceDownloading, resourceLocalized), On: sim.Of(onRequest), Stay: true},
			{From: sim.Of(resourceDownloading), On: sim.Of(onLocalized), To: resourceLocalized, Do: (*resource).notify},
			{From: sim.Of(resourceDownloading), On: sim.Of(onLocalizationFailed), To: resourceFailed, Do: (*resource).failWaiting},
		})
}

// A resource is Hadoop's LocalizedResource: files that a node downloads once and then keeps.
type resource struct {
	node    *node
	owner   *application   // nil unless they are one application's
	entry   *cacheEntry    // nil unless they have a name and a size
	due     sim.Time       // the end of the download
	fault   model.Fault    // with which that will fail
	waiting []sim.RecordID // containers
	state   resourceState
}

// isMissing is true of a nil resource, and of one that failed, so that the next container tries again.
func (r *resource) isMissing() bool { return r == nil || r.state == resourceFailed }

// await makes the container wait for a resource, unless that is there.
func (c *container) await(r *resource) {
	r.fire(onRequest)
	if r.state != resourceLocalized {
		r.waiting = append(r.waiting, c.id)
		c.missing++
	}
}

func (r *resource) String() string {
	switch {
	case r.owner != nil:
		return "files of " + r.owner.String()
	case r.entry != nil:
		return r.entry.Name + " on " + r.node.spec.Name
	default:
		return "public files on " + r.node.spec.Name
	}
}

// AppID says whose transitions these are: nobody's, with -1, for files that applications share.
func (r *resource) AppID() model.AppID {
	if r.owner == nil {
		return -1
	}
	return r.owner.id
}

func (r *resource) fire(event resourceEvent) {
	resourceTable.Fire(r.node.all.clock, r, &r.state, event)
}

func (r *resource) download() { r.node.post(r.due, r) }

// Fire is the end of the download.
func (r *resource) Fire() {
	if r.fault != model.NoFault {
		r.fire(onLocalizationFailed)
	} else {
		r.fire(onLocalized)
	}
}

func (r *resource) notify() {
	if r.entry != nil {
		r.entry.arrive()
	}
	for _, id := range r.waiting {
		if c := r.node.all.live(id); c != nil {
			c.advance(onResourceLocalized)
		}
	}
	r.waiting = nil
}

func (r *resource) failWaiting() {
	for _, id := range r.waiting {
		if c := r.node.all.live(id); c != nil {
			c.token.Blame(r.fault)
			c.fire(onResourceFailed)
		}
	}
	r.waiting = nil
}
