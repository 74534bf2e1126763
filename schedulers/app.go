package schedulers

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// An App is an application as the scheduler sees it: Hadoop's SchedulerApplication.
type App struct {
	// ID is its position in the workload.
	ID model.AppID
	// Scheduler.AddApp sets Queue, and may change Priority and Lifetime.
	Priority int32 // higher is more urgent
	Queue    *Queue
	Attempt  *Attempt // the latest
	// Sequence is its place in the order of submission, which is the order of Hadoop's application ids.
	Sequence int
	// DataCentre, unless it is empty, is the only one whose nodes it may use. It is set after AddApp.
	DataCentre string

	user  *User
	waits waiter
	// These are for an application that runs in several sub-clusters.
	numbers        model.ContainerNumbers
	waitsElsewhere bool

	Name, Type, Tags string
	User             string
	Reservation      *model.Reservation // as submitted; nil without one
	QueueName        string             // as submitted
	Submitted        sim.Time
	Lifetime         sim.Time       // it is killed this long after its submission; 0 for never
	AMSize           model.Resource // as asked
	AMLabel          string         // as asked
	HasPriority      bool           // whether the submission gave one
	Unmanaged        bool           // its ApplicationMaster runs outside the cluster, so no attempt has an AM
	Admitted         bool           // it is in QueueName already, so no placement rule, ACL, state or count of applications applies

	// Outline is what its user has said of it. None of Hadoop's schedulers reads that.
	model.Outline
	// Finished and FinalStatus are set just before AppRemoved, unless it was refused. Until then Finished is sim.Never.
	Finished    sim.Time
	FinalStatus model.FinalStatus

	// TaggedUser, if set, is the user for whom placement rules are to choose its queue, provided that User may submit there.
	TaggedUser string
	Label      string // for its requests that name none
}

// An Attempt is one try at running an application: Hadoop's SchedulerApplicationAttempt.
type Attempt struct {
	ID  model.AttemptID
	App *App
	// Requests holds those with a Count above 0, in the order of their keys. Allocate and Fulfil change it.
	Requests []*Request
	model.Usage
	// AM is its ApplicationMaster's container, from the end of the heartbeat that granted it. It stays set.
	AM            *Container
	Live          int  // how many Containers it has
	ReservedNodes int  // how many Reservations it has
	Stopped       bool // it is being removed, or has been
	Recovered     bool // it was added again after a restart
	// OpenSchedulingRequests counts those that its ApplicationMaster has not lowered to 0, even if grants have used them up.
	OpenSchedulingRequests int32

	reconsidered bool
	lastNumber   int32
	containers   containerList
	reservations containerList
	blacklist    map[model.ResourceName]bool
	unplaced     *unplacedDemand // nil until it asks the placement processor
	updates      int32           // of its requests, so far
	allRequests  []*Request      // one for each key ever asked for, in the order of requestOrder

	Started sim.Time
	// Beat is its ApplicationMaster's heartbeat; nil before registration.
	Beat *sim.Pulse
}

// WaitsForAM reports whether the attempt has yet to get a container for its ApplicationMaster.
func (a *Attempt) WaitsForAM() bool { return a.AM == nil && !a.App.Unmanaged }

// Containers yields the attempt's live containers, oldest first. The loop may kill the one that it holds.
func (a *Attempt) Containers() iter.Seq[*Container] { return a.containers.all() }

// Reservations yields the attempt's reservations, oldest first. The loop may end the one that it holds.
func (a *Attempt) Reservations() iter.Seq[*Container] { return a.reservations.all() }

// wakeReservedNodes is for when the attempt first names hosts, or refuses some: a reserved node's heartbeat then counts differently.
func (a *Attempt) wakeReservedNodes() {
	for reservation := range a.Reservations() {
		reservation.Node.Beat.Wake()
	}
}

// Blacklisted reports whether the attempt refuses a node: by its own wish, because it is bound to another
// data centre or, while it waits for its ApplicationMaster, because an earlier one failed there.
func (a *Attempt) Blacklisted(node *Node) bool {
	if !node.within(a.App.DataCentre) {
		return true
	}
	return len(a.blacklist) > 0 && (a.blacklist[node.Host] || a.blacklist[node.Rack])
}

// Blacklist returns the hosts and racks that the attempt refuses, whatever their data centre.
func (a *Attempt) Blacklist() []model.ResourceName { return slices.Sorted(maps.Keys(a.blacklist)) }

// HasBlacklist reports whether the attempt refuses any node.
func (a *Attempt) HasBlacklist() bool { return len(a.blacklist) > 0 || a.App.DataCentre != "" }

// AddApp offers an application to the policy, and returns the ask for its ApplicationMaster or the refusal.
func (d *Driver) AddApp(app *App) (model.Ask, error) {
	app.Sequence = d.submitted
	d.submitted++
	ask := model.Ask{Count: 1, Size: app.AMSize, Label: app.AMLabel}
	if err := d.CheckSize(app.AMSize, d.MaxAllocation()); err != nil {
		return ask, fmt.Errorf("its ApplicationMaster is refused: %w", err)
	}
	if err := d.policy.AddApp(app); err != nil {
		if d.settingsOf != "" && app.Queue != nil {
			d.policy.AppRemoved(app) // a wrapper has refused what Hadoop's scheduler inside it had accepted
		}
		return ask, err
	}
	if app.Queue == nil {
		panic("the scheduler accepted an application and gave it no queue")
	}
	if err := d.applySiteRules(app); err != nil {
		d.policy.AppRemoved(app)
		return ask, err
	}
	if !app.Unmanaged {
		if err := d.vet(app, &ask); err != nil {
			d.policy.AppRemoved(app)
			return ask, fmt.Errorf("its ApplicationMaster is refused: %w", err)
		}
	}
	app.user = app.Queue.User(app.User)
	return ask, nil
}

// RemoveApp forgets an application that AddApp accepted.
func (d *Driver) RemoveApp(app *App) {
	delete(d.placements.processor.apps, app.ID)
	d.policy.AppRemoved(app)
}

// AddAttempt starts an attempt, which avoids some hosts until it has its ApplicationMaster.
func (d *Driver) AddAttempt(a *Attempt, avoid []model.ResourceName) {
	a.App.Attempt = a
	a.Started = d.Clock.Now()
	d.UpdateBlacklist(a, avoid, nil)
	d.Changes++
	d.policy.AttemptAdded(a)
}

// SetMaster notes which container is the attempt's ApplicationMaster.
func (d *Driver) SetMaster(a *Attempt, c *Container) {
	a.AM = c
	if len(a.blacklist) > 0 {
		d.hooks.placesChanged(a)
	}
	a.blacklist = nil
}

// RemoveAttempt ends an attempt, and kills what it holds.
func (d *Driver) RemoveAttempt(a *Attempt) {
	a.Stopped = true
	for c := range a.Containers() {
		d.Revoke(c, model.Killed)
	}
	for a.ReservedNodes > 0 {
		d.Revoke(a.reservations.oldest, model.Killed)
	}
	for len(a.Requests) > 0 {
		d.addToDemand(a.Requests[0], -a.Requests[0].Count)
	}
	d.withdrawUnplaced(a)
	d.usageChanged(a.App.Queue)
	d.policy.AttemptRemoved(a)
}

// UpdateBlacklist adds hosts and racks to an attempt's blacklist, and takes others off it.
func (d *Driver) UpdateBlacklist(a *Attempt, add, remove []model.ResourceName) {
	if len(add) > 0 {
		a.wakeReservedNodes()
	}
	for _, name := range add {
		if a.blacklist == nil {
			a.blacklist = map[model.ResourceName]bool{}
		}
		a.blacklist[name] = true
		d.Changes++
	}
	for _, name := range remove {
		delete(a.blacklist, name)
		d.Changes++
	}
	if len(add)+len(remove) > 0 {
		d.hooks.placesChanged(a)
	}
}
