package work

import (
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

// Requests are what one attempt wants, anywhere in the cluster, by priority. Like YARN's AMRMClient
// it sends a count whenever that has changed, also by a grant.
type Requests struct {
	master  *am.Master
	asks    map[int32]*request
	changed []*request
}

type request struct {
	model.Ask
	changed bool
}

// NewRequests returns requests for nothing.
func NewRequests(m *am.Master) *Requests { return &Requests{master: m, asks: map[int32]*request{}} }

// Add asks for more containers of a row. All those of a priority are of one row.
func (r *Requests) Add(priority int, row *traces.Tasks, count int) {
	if r.asks[int32(priority)] == nil {
		r.asks[int32(priority)] = &request{Ask: model.Ask{Priority: int32(priority), Name: model.Anywhere,
			Size: r.master.Env.Size(row), Label: row.Label, Stage: row.Stage, Scheduling: r.master.SchedulingRequest(row)}}
	}
	r.change(r.asks[int32(priority)], count)
}

// Remove asks for one container less, and reports whether any was wanted.
func (r *Requests) Remove(priority int) bool {
	ask := r.asks[int32(priority)]
	if ask == nil || ask.Count == 0 {
		return false
	}
	r.change(ask, -1)
	return true
}

func (r *Requests) change(ask *request, by int) {
	ask.Count += int32(by)
	if !ask.changed {
		ask.changed = true
		r.changed = append(r.changed, ask)
		r.master.Wake()
	}
}

// Ask appends the changed counts to a heartbeat.
func (r *Requests) Ask(heartbeat *model.AllocateRequest) {
	for _, ask := range r.changed {
		ask.changed = false
		heartbeat.Asks = append(heartbeat.Asks, ask.Ask)
	}
	r.changed = r.changed[:0]
}
