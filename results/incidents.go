package results

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// How many faults summary.json has, and how many of the applications and queues that each incident hit are named.
const (
	summaryIncidents = 50
	incidentNames    = 20
)

// The kinds of event.
const (
	faultEvent   = "fault"
	scalingEvent = "scaling"
	changeEvent  = "change"
)

var eventKinds = [...]string{
	model.Changes: changeEvent, model.Breaks: faultEvent, model.Slows: faultEvent, model.Grows: scalingEvent, model.Shrinks: scalingEvent,
}

// An Incident is what summary.json says of one event, on all the nodes that it struck at once.
type Incident struct {
	Action string   `json:"action"`
	Target string   `json:"target,omitempty"`
	Nodes  int      `json:"nodes,omitempty"`
	Struck sim.Time `json:"struck_ms"`
	// Noticed is when the ResourceManager first gave up one of its nodes or containers.
	Noticed    sim.Time `json:"noticed_ms"`
	Containers int64    `json:"containers"`
	// AppsHit counts the applications that lost a container, were slowed or were its target. Apps has the ids of the first.
	AppsHit int      `json:"apps_hit"`
	Apps    []string `json:"apps"`
}

// An Event is a row of the events table.
type Event struct {
	Incident
	Kind   string   `json:"kind"`
	Lasts  sim.Time `json:"lasts_ms"` // until it was to be undone, or 0
	Queues []string `json:"queues"`   // the first whose guarantee or maximum a refresh has moved

	hit map[model.AppID]bool
}

// incidents follows each event until its losses are known.
type incidents struct {
	all []*Event
	// These are the latest to have struck each node, each application's AM, and the ResourceManager.
	onNode    map[model.NodeID]*Event
	onApp     map[model.AppID]*Event
	onManager *Event
	slowing   map[model.NodeID]*Event
	queues    []model.QueueReport // the latest, by id
}

var _ model.FaultObserver = (*Recorder)(nil)

// FaultStruck implements model.FaultObserver.
func (r *Recorder) FaultStruck(now sim.Time, strike *model.Strike) {
	all := &r.incidents
	incident := all.of(now, strike)
	incident.Nodes += strike.Nodes
	if strike.Node >= 0 {
		incident.Nodes++
	}
	if strike.App >= 0 {
		incident.addApp(strike.App, r.apps[strike.App].ID)
	}
	switch {
	case strike.Effect == model.Slows:
		all.slowing[strike.Node] = incident
	case strike.Effect == model.Changes || strike.Effect == model.Grows:
	case strike.Effect == model.Shrinks && all.onNode[strike.Node].isUnnoticed(): // what is lost there is that one's doing
	case strike.Node >= 0:
		all.onNode[strike.Node] = incident
	case strike.App >= 0:
		all.onApp[strike.App] = incident
	default:
		all.onManager = incident
	}
}

// of returns the incident that a strike belongs to, which is new unless the strike repeats the one before.
func (all *incidents) of(now sim.Time, strike *model.Strike) *Event {
	if len(all.all) == 0 {
		all.onNode, all.onApp, all.slowing = map[model.NodeID]*Event{}, map[model.AppID]*Event{}, map[model.NodeID]*Event{}
	} else if last := all.all[len(all.all)-1]; last.Struck == now && last.Action == strike.Action && last.Target == strike.Target {
		return last
	}
	incident := &Event{Kind: eventKinds[strike.Effect], Lasts: strike.Lasts, Queues: []string{},
		Incident: Incident{Action: strike.Action, Target: strike.Target, Struck: now, Noticed: sim.Never, Apps: []string{}}}
	all.all = append(all.all, incident)
	return incident
}

func (i *Event) isUnnoticed() bool { return i != nil && i.Noticed == sim.Never }

func (i *Event) notice(now sim.Time) {
	if i.isUnnoticed() {
		i.Noticed = now
	}
}

func (i *Event) addApp(app model.AppID, id string) {
	if i.hit[app] {
		return
	}
	if i.hit == nil {
		i.hit = map[model.AppID]bool{}
	}
	i.hit[app] = true
	i.AppsHit++
	if len(i.Apps) < incidentNames {
		i.Apps = append(i.Apps, id)
	}
}

// behind returns the incident that cost a container, or nil.
func (all *incidents) behind(c *model.ContainerReport) *Event {
	onNode := all.onNode[c.Node]
	switch {
	case c.Fault.ComesByItself():
		return nil
	case c.Fault == model.FaultRMRestart || c.Fault == model.FaultRMPause:
		return all.onManager
	case c.Fault != model.FaultAM && onNode != nil && (onNode.Noticed == sim.Never || c.Allocated <= onNode.Noticed):
		return onNode
	default:
		return all.onApp[c.App] // it went with its AM
	}
}

// count takes a container that a fault has cost. It returns when the event behind that struck, or Never if there is none.
func (all *incidents) count(c *model.ContainerReport, id string) sim.Time {
	incident := all.behind(c)
	if incident == nil {
		return sim.Never
	}
	if c.IsAM {
		all.onApp[c.App] = incident
	}
	incident.notice(c.Released)
	incident.Containers++
	incident.addApp(c.App, id)
	return incident.Struck
}

// queueDefined blames a refresh of this millisecond for a queue's new guarantee or maximum.
func (all *incidents) queueDefined(now sim.Time, queue *model.QueueReport) {
	for int(queue.ID) >= len(all.queues) {
		all.queues = append(all.queues, model.QueueReport{})
	}
	hasMoved := all.queues[queue.ID] != *queue
	all.queues[queue.ID] = *queue
	if !hasMoved || len(all.all) == 0 {
		return
	}
	last := all.all[len(all.all)-1]
	if last.Struck == now && last.Kind == changeEvent && last.Nodes+last.AppsHit == 0 && len(last.Queues) < incidentNames {
		last.Queues = append(last.Queues, queue.Path)
	}
}

func (all *incidents) close() (events []Event) {
	for _, incident := range all.all {
		incident.hit = nil
		events = append(events, *incident)
	}
	return events
}

// worstFaults returns, in order of time, those that cost the most containers. One that was never noticed cost nothing.
func worstFaults(events []Event) (worst []Incident) {
	for _, event := range events {
		if event.Noticed != sim.Never && (event.Kind == faultEvent || event.Containers > 0) {
			worst = append(worst, event.Incident)
		}
	}
	slices.SortStableFunc(worst, func(a, b Incident) int { return cmp.Compare(b.Containers, a.Containers) })
	worst = worst[:min(len(worst), summaryIncidents)]
	slices.SortStableFunc(worst, func(a, b Incident) int { return cmp.Compare(a.Struck, b.Struck) })
	return worst
}
