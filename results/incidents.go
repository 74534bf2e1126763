package results

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// How many incidents summary.json has, and how many of the applications that each hit.
const (
	summaryIncidents = 50
	incidentApps     = 20
)

// An Incident is one fault, on all the nodes that it struck at once.
type Incident struct {
	Action string   `json:"action"`
	Target string   `json:"target,omitempty"`
	Nodes  int      `json:"nodes,omitempty"`
	Struck sim.Time `json:"struck_ms"`
	// Noticed is when the ResourceManager first gave up one of its nodes or containers.
	Noticed    sim.Time `json:"noticed_ms"`
	Containers int64    `json:"containers"`
	// AppsHit counts the applications that lost a container, and Apps has the ids of the first.
	AppsHit int      `json:"apps_hit"`
	Apps    []string `json:"apps"`

	hit map[model.AppID]bool
}

// incidents follows each fault until its losses are known.
type incidents struct {
	all []*Incident
	// These are the latest to have struck each node, each application's AM, and the ResourceManager.
	onNode    map[model.NodeID]*Incident
	onApp     map[model.AppID]*Incident
	onManager *Incident
}

var _ model.FaultObserver = (*Recorder)(nil)

// FaultStruck implements model.FaultObserver.
func (r *Recorder) FaultStruck(now sim.Time, strike *model.Strike) {
	all := &r.incidents
	if all.onNode == nil {
		all.onNode, all.onApp = map[model.NodeID]*Incident{}, map[model.AppID]*Incident{}
	}
	last := len(all.all) - 1
	if last < 0 || all.all[last].Struck != now || all.all[last].Action != strike.Action || all.all[last].Target != strike.Target {
		all.all = append(all.all, &Incident{Action: strike.Action, Target: strike.Target, Struck: now, Noticed: sim.Never, Apps: []string{}})
	}
	incident := all.all[len(all.all)-1]
	switch {
	case strike.Node >= 0:
		incident.Nodes++
		all.onNode[strike.Node] = incident
	case strike.App >= 0:
		all.onApp[strike.App] = incident
	default:
		all.onManager = incident
	}
}

func (i *Incident) notice(now sim.Time) {
	if i != nil && i.Noticed == sim.Never {
		i.Noticed = now
	}
}

// behind returns the incident that cost a container, or nil.
func (all *incidents) behind(c *model.ContainerReport) *Incident {
	onNode := all.onNode[c.Node]
	switch {
	case c.Fault == model.FaultMemory || c.Fault == model.FaultVirtualMemory:
		return nil
	case c.Fault == model.FaultRMRestart:
		return all.onManager
	case c.Fault != model.FaultAM && onNode != nil && (onNode.Noticed == sim.Never || c.Allocated <= onNode.Noticed):
		return onNode
	default:
		return all.onApp[c.App] // it went with its AM
	}
}

func (all *incidents) count(c *model.ContainerReport, id string) {
	incident := all.behind(c)
	if incident == nil {
		return
	}
	if c.IsAM {
		all.onApp[c.App] = incident
	}
	incident.notice(c.Released)
	incident.Containers++
	if incident.hit[c.App] {
		return
	}
	if incident.hit == nil {
		incident.hit = map[model.AppID]bool{}
	}
	incident.hit[c.App] = true
	incident.AppsHit++
	if len(incident.Apps) < incidentApps {
		incident.Apps = append(incident.Apps, id)
	}
}

// worst returns, in order of time, those that cost the most containers. One that was never noticed cost nothing.
func (all *incidents) worst() (worst []Incident) {
	for _, incident := range all.all {
		if incident.Noticed != sim.Never {
			incident.hit = nil
			worst = append(worst, *incident)
		}
	}
	slices.SortStableFunc(worst, func(a, b Incident) int { return cmp.Compare(b.Containers, a.Containers) })
	worst = worst[:min(len(worst), summaryIncidents)]
	slices.SortStableFunc(worst, func(a, b Incident) int { return cmp.Compare(a.Struck, b.Struck) })
	return worst
}
