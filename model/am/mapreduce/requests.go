package mapreduce

import "yarnsim/model"

// Lower priorities are served first.
const (
	retriedMapPriority       = 5
	reducePriority           = 10
	opportunisticMapPriority = 19
	mapPriority              = 20
)

const noLimit = -1

// requests counts the containers that are wanted at one priority. A count that was touched is sent
// in the next heartbeat, even if its value is the same again.
type requests struct {
	priority  int32
	execution model.ExecutionType
	phase     *phase
	anywhere  place
	places    map[model.ResourceName]*place
	touched   []*place // hosts and racks
	limit     int32    // of what the RM is told, or noLimit
	resend    bool     // the limited count is due again
	unmet     int32    // what the RM was last told, less what it has granted since if some maps are opportunistic
}

// A place is a host, a rack or anywhere.
type place struct {
	id      model.ResourceName
	count   int32
	touched bool
	zeroed  bool         // the RM is told 0 until the count changes
	maps    attemptQueue // that prefer it
}

func (r *requests) place(id model.ResourceName) *place {
	p := r.places[id]
	if p == nil {
		if r.places == nil {
			r.places = map[model.ResourceName]*place{}
		}
		p = &place{id: id}
		r.places[id] = p
	}
	return p
}

// preferred returns the hosts and racks that an attempt asks for.
func (r *requests) preferred(a *attempt) []*place {
	row := a.task.row
	if a.urgent || a.opportunistic || len(row.Hosts) == 0 {
		return nil
	}
	if row.places == nil {
		hosts, racks := r.phase.job.master.Env.Places(row.Tasks)
		row.places = make([]*place, 0, len(hosts)+len(racks))
		for _, ids := range [][]model.ResourceName{hosts, racks} {
			for _, id := range ids {
				row.places = append(row.places, r.place(id))
			}
		}
	}
	return row.places
}

func (r *requests) add(a *attempt, n int32) {
	r.anywhere.count += n
	r.anywhere.touched = true
	for _, p := range r.preferred(a) {
		p.count += n
		p.zeroed = false
		r.touch(p)
	}
}

// zero takes back what was asked of a host.
func (r *requests) zero(host model.ResourceName) {
	if p := r.places[host]; p != nil {
		p.zeroed = true
		r.touch(p)
	}
}

// touch takes nil for a place that was never asked for.
func (r *requests) touch(p *place) {
	if p != nil && !p.touched {
		p.touched = true
		r.touched = append(r.touched, p)
	}
}

// takeOldestMapAt returns the first waiting map that prefers a place, or nil, and strikes it off there.
func (r *requests) takeOldestMapAt(id model.ResourceName) *attempt {
	if p := r.places[id]; p != nil {
		return p.maps.takeOldestIn(&r.phase.scheduled)
	}
	return nil
}

func (r *requests) setLimit(limit int) {
	r.resend = r.resend || int32(limit) > r.limit
	r.limit = int32(limit)
}

func (r *requests) totalIsDue() bool {
	// Hadoop's limits are guaranteed requests, so it never finds an opportunistic one among those to send again.
	return r.anywhere.touched || r.resend && r.limit != noLimit && r.anywhere.count > 0 && r.execution == model.Guaranteed
}

func (r *requests) isDue() bool { return r.totalIsDue() || len(r.touched) > 0 }

func (r *requests) appendAsks(asks []model.Ask, shunned *blacklist) []model.Ask {
	if r.totalIsDue() {
		total := model.Ask{Priority: r.priority, ExecutionType: r.execution, Name: model.Anywhere, Count: r.anywhere.count, Size: r.phase.size, Label: r.phase.label, Stage: r.phase.name}
		if r.limit != noLimit && total.Count > r.limit {
			total.Count, total.Label, total.ExecutionType = r.limit, "", model.Guaranteed // Hadoop's limited request has neither
		}
		r.unmet = total.Count
		asks = append(asks, total)
	}
	for _, p := range r.touched {
		ask := model.Ask{Priority: r.priority, Name: p.id, Count: p.count, Size: r.phase.size}
		if p.zeroed || shunned.has(p.id) {
			ask.Count = 0
		}
		asks, p.touched = append(asks, ask), false
	}
	r.anywhere.touched, r.resend, r.touched = false, false, r.touched[:0]
	return asks
}
