package generic

import "yarnsim/model"

// A group is the tasks that share a stage, size and label, and so one request priority. It counts
// its waiting tasks in each place, and each heartbeat sends every count that was touched since the last.
type group struct {
	ask     model.Ask // for Anywhere
	waiting line
	touched bool
	places  map[model.ResourceName]*place
	changed []*place
}

// A place is a host or rack that some task prefers.
type place struct {
	id      model.ResourceName
	count   int32
	changed bool
	waiting line
}

// A line holds waiting tasks in order. A batch stands in the line of its group and in that of each
// place that it prefers, and is dropped from one when it is found empty at the front.
type line []*batch

// A batch is tasks of one row that joined together.
type batch struct {
	row   *row
	tasks int32
}

func (l *line) take() *row {
	for len(*l) > 0 {
		if b := (*l)[0]; b.tasks > 0 {
			b.tasks--
			return b.row
		}
		(*l)[0], *l = nil, (*l)[1:]
	}
	return nil
}

func (g *group) add(r *row, tasks int32) {
	b := &batch{r, tasks}
	g.waiting = append(g.waiting, b)
	for _, places := range [...][]model.ResourceName{r.hosts, r.racks} {
		for _, id := range places {
			if g.places[id] == nil {
				if g.places == nil {
					g.places = map[model.ResourceName]*place{}
				}
				g.places[id] = &place{id: id}
			}
			p := g.places[id]
			p.waiting = append(p.waiting, b)
		}
	}
}

// take removes the first waiting task that prefers a host, else its rack, else the first of all.
func (g *group) take(host, rack model.ResourceName) *row {
	if g.places != nil {
		for _, id := range [...]model.ResourceName{host, rack} {
			if p := g.places[id]; p != nil && p.count > 0 {
				return p.waiting.take()
			}
		}
	}
	return g.waiting.take()
}

func (g *group) count(r *row, tasks int32) {
	g.ask.Count, g.touched = g.ask.Count+tasks, true
	for _, places := range [...][]model.ResourceName{r.hosts, r.racks} {
		for _, id := range places {
			p := g.places[id]
			p.count += tasks
			if !p.changed {
				p.changed, g.changed = true, append(g.changed, p)
			}
		}
	}
}

func (g *group) appendAsks(asks []model.Ask) []model.Ask {
	asks = append(asks, g.ask)
	for _, p := range g.changed {
		asks = append(asks, g.ask.Key().Ask(p.id, int(p.count)))
		p.changed = false
	}
	g.touched, g.changed = false, g.changed[:0]
	return asks
}
