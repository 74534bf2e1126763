package federation

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A ledger makes one cluster of what the ResourceManagers report. Queues with the same path are one queue, whose figures are their sums.
type ledger struct {
	f         *Federation
	observer  model.SubClusterObserver // nil if the run's observer is none
	reporters []*reporter
	queues    []sharedQueue // by the id that the observer knows
	ids       map[queueKey]model.QueueID
}

// A queueKey tells apart the queues that a scheduler has made under one path, one after another.
type queueKey struct {
	path    string
	earlier int
}

type sharedQueue struct {
	report model.QueueReport
	usage  model.Usage
}

// A reporter is the observer of one ResourceManager. It needs a method for each optional interface that one looks for.
type reporter struct {
	model.Observer
	ledger    *ledger
	state     model.SubClusterReport
	nodes     map[model.NodeID]model.Resource // what the active ones offer
	queues    []ownQueue                      // by the ResourceManager's id
	paths     map[string]int                  // how many queues have had each
	load      model.LoadReport
	container model.ContainerReport // reused
}

// An ownQueue is one sub-cluster's part of a sharedQueue.
type ownQueue struct {
	shared             model.QueueID
	guarantee, maximum model.Resource
	usage              model.Usage
}

func (l *ledger) init(f *Federation) {
	l.f = f
	l.observer, _ = f.Observer.(model.SubClusterObserver)
	l.ids = map[queueKey]model.QueueID{}
	for i := range f.names {
		l.reporters = append(l.reporters, &reporter{Observer: f.Observer, ledger: l, state: model.SubClusterReport{Index: i, Active: true},
			nodes: map[model.NodeID]model.Resource{}, paths: map[string]int{}})
	}
}

// ObserverOf returns the observer for a sub-cluster's ResourceManager.
func (f *Federation) ObserverOf(subCluster int) model.Observer { return f.ledger.reporters[subCluster] }

func (l *ledger) noteHome(app model.AppID, subCluster int) {
	if l.observer != nil {
		l.observer.AppRouted(app, subCluster)
	}
}

func (l *ledger) noteActive(active []membership) {
	for i, r := range l.reporters {
		isActive := slices.ContainsFunc(active, func(m membership) bool { return m.subCluster == i })
		if r.state.Active != isActive {
			r.state.Active = isActive
			r.tell()
		}
	}
}

func (r *reporter) tell() {
	if observer := r.ledger.observer; observer != nil {
		observer.SubClusterChanged(r.ledger.f.Clock.Now(), &r.state)
	}
}

// queue numbers the queues up to this one, if need be: a container may come before its queue is defined.
func (r *reporter) queue(id model.QueueID) *ownQueue {
	l := r.ledger
	for next := model.QueueID(len(r.queues)); next <= id; next++ {
		path, parent := l.f.members[r.state.Index].Clients.Queue(next)
		key := queueKey{path, r.paths[path]}
		r.paths[path]++
		shared, known := l.ids[key]
		if !known {
			shared = model.QueueID(len(l.queues))
			l.ids[key] = shared
			if parent >= 0 {
				parent = r.queues[parent].shared
			}
			l.queues = append(l.queues, sharedQueue{report: model.QueueReport{ID: shared, Parent: parent, Path: path}})
		}
		r.queues = append(r.queues, ownQueue{shared: shared})
	}
	return &r.queues[id]
}

func (r *reporter) NodeChanged(now sim.Time, node *model.NodeReport) {
	r.state.Capacity = r.state.Capacity.Minus(r.nodes[node.ID])
	delete(r.nodes, node.ID)
	if node.Active {
		r.nodes[node.ID] = node.Capacity
		r.state.Capacity = r.state.Capacity.Plus(node.Capacity)
	}
	r.state.Nodes = len(r.nodes)
	r.Observer.NodeChanged(now, node)
	r.tell()
}

func (r *reporter) QueueDefined(now sim.Time, queue *model.QueueReport) {
	own := r.queue(queue.ID)
	sum := &r.ledger.queues[own.shared].report
	sum.Guarantee = sum.Guarantee.Minus(own.guarantee).Plus(queue.Guarantee)
	sum.Maximum = sum.Maximum.Minus(own.maximum).Plus(queue.Maximum)
	own.guarantee, own.maximum = queue.Guarantee, queue.Maximum
	r.Observer.QueueDefined(now, sum)
}

func (r *reporter) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	own := r.queue(queue)
	sum := &r.ledger.queues[own.shared].usage
	replace(sum, &own.usage, usage)
	replace(&r.state.Usage, &own.usage, usage)
	own.usage = *usage
	r.Observer.QueueUsed(now, own.shared, sum)
	r.tell()
}

// replace changes one of the terms of a sum.
func replace(sum, old, latest *model.Usage) {
	sum.Used = sum.Used.Minus(old.Used).Plus(latest.Used)
	sum.Pending = sum.Pending.Minus(old.Pending).Plus(latest.Pending)
	sum.Reserved = sum.Reserved.Minus(old.Reserved).Plus(latest.Reserved)
}

func (r *reporter) ContainerAllocated(container *model.ContainerReport) {
	r.state.Containers++
	if r.ledger.f.Router.Home(container.App) != r.state.Index {
		r.state.GuestContainers++
	}
	r.container = r.shared(container)
	r.Observer.ContainerAllocated(&r.container)
}

func (r *reporter) ContainerEnded(container *model.ContainerReport) {
	r.container = r.shared(container)
	r.Observer.ContainerEnded(&r.container)
}

// ContainerChanged implements model.ChangeObserver.
func (r *reporter) ContainerChanged(now sim.Time, before, after *model.ContainerReport) {
	if observer, listens := r.Observer.(model.ChangeObserver); listens {
		observer.ContainerChanged(now, new(r.shared(before)), new(r.shared(after)))
	}
}

// NodeStateChanged implements model.NodeStateObserver.
func (r *reporter) NodeStateChanged(now sim.Time, id model.NodeID, spec *model.NodeSpec, state string) {
	if observer, listens := r.Observer.(model.NodeStateObserver); listens {
		observer.NodeStateChanged(now, id, spec, state)
	}
}

// NodeRelabelled implements model.NodeStateObserver.
func (r *reporter) NodeRelabelled(now sim.Time, id model.NodeID, spec *model.NodeSpec, label string) {
	if observer, listens := r.Observer.(model.NodeStateObserver); listens {
		observer.NodeRelabelled(now, id, spec, label)
	}
}

// shared returns a report with the id that the observer knows its queue by.
func (r *reporter) shared(container *model.ContainerReport) model.ContainerReport {
	report := *container
	report.Queue = r.queue(container.Queue).shared
	return report
}

// ManagerLoaded reports the ResourceManagers as one: the sums of their queues and counts, and the mean of their busy times.
func (r *reporter) ManagerLoaded(now sim.Time, load *model.LoadReport) {
	observer, listens := r.Observer.(model.LoadObserver)
	if !listens {
		return
	}
	r.load = *load
	var all model.LoadReport
	for _, other := range r.ledger.reporters {
		for part := range all.Queued {
			all.Queued[part] += other.load.Queued[part]
			all.BusyMicros[part] += other.load.BusyMicros[part] / int64(len(r.ledger.reporters))
		}
		all.Decisions += other.load.Decisions
		all.Overflows += other.load.Overflows
	}
	observer.ManagerLoaded(now, &all)
}
