package results

import (
	"slices"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Recorder observes one run and makes its Result. It keeps the reports of applications, rentals and the
// ResourceManager's load itself. Those of nodes, queues and containers go to its tally, a batch at a time.
type Recorder struct {
	scenario    *config.Scenario
	workload    *traces.Workload
	resources   []string
	measureFrom sim.Time
	keepsFolder bool

	apps        []App
	rentals     []rental
	incidents   incidents
	nodeStates  nodeStates
	subClusters []subClusterRecord
	manager     *managerRecord // nil unless its work has a cost

	batch      *batch      // being filled
	tally      *tally      // belongs to background, while there is one
	background *background // nil unless containers stream to a folder
	err        error
}

var _ model.Observer = (*Recorder)(nil)

// NewRecorder returns a recorder for a run of the workload in the scenario.
func NewRecorder(scenario *config.Scenario, workload *traces.Workload) *Recorder {
	r := &Recorder{
		scenario:    scenario,
		workload:    workload,
		resources:   append([]string{memoryMB, vcores}, scenario.Hadoop.ResourceTypes...),
		measureFrom: max(0, sim.Time(workload.MeasureFromMs)),
		apps:        make([]App, len(workload.Apps)),
		subClusters: make([]subClusterRecord, len(scenario.SubClusters)),
		batch:       newBatch(),
	}
	for i := range workload.Apps {
		r.apps[i] = newApp(&workload.Apps[i])
		r.apps[i].Name = workload.NameOf(&workload.Apps[i])
		r.apps[i].WarmUp = !workload.Counts(&workload.Apps[i])
	}
	r.tally = newTally(r.apps, len(r.resources), len(scenario.Nodes), r.measureFrom)
	for i := range workload.Apps {
		if workload.Apps[i].PooledSession { // its containers do the work of applications that are counted
			r.tally.apps[i].warmUp = false
		}
	}
	return r
}

func newApp(a *traces.App) App {
	return App{
		ID: a.ID, Tags: a.Tags, Type: a.Type, User: a.User, SubmittedQueue: a.Queue, Conf: a.Conf, Priority: a.Priority, UnmanagedAM: a.UnmanagedAM,
		State: "NEW", Submitted: sim.Never, Shifted: sim.Time(a.ShiftedMs), AMAllocated: sim.Never, Finished: sim.Never, GangWait: sim.Never,
		Deadline: (*sim.Time)(a.DeadlineMs), CriticalPath: sim.Time(a.CriticalPathMs()), After: a.AfterApps, Parent: a.ParentApp,
	}
}

// Err returns the first failure to count a report or to write a container, so that a long run can stop
// soon after the disk fills.
func (r *Recorder) Err() error { return r.err }

// NodeChanged implements model.Observer.
func (r *Recorder) NodeChanged(now sim.Time, node *model.NodeReport) {
	if !node.Active {
		r.incidents.onNode[node.ID].notice(now)
	}
	if r.keepsFolder {
		r.nodeStates.noteScheduled(now, node)
	}
	r.batch.nodes = append(r.batch.nodes, timed[model.NodeReport]{now, *node})
	r.noteChange(nodeChanged)
}

// QueueDefined implements model.Observer.
func (r *Recorder) QueueDefined(now sim.Time, queue *model.QueueReport) {
	r.incidents.queueDefined(now, queue)
	r.batch.queues = append(r.batch.queues, timed[model.QueueReport]{now, *queue})
	r.noteChange(queueDefined)
}

// QueueUsed implements model.Observer.
func (r *Recorder) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	r.batch.usages = append(r.batch.usages, queueUsage{now, queue, *usage})
	r.noteChange(queueUsed)
}

// ContainerAllocated implements model.Observer.
func (r *Recorder) ContainerAllocated(c *model.ContainerReport) {
	r.batch.loads = append(r.batch.loads, nodeLoad{c.Allocated, c.Node, c.Room().Memory, c.Room().VCores})
	r.handOverIfFull()
}

// ContainerEnded implements model.Observer.
func (r *Recorder) ContainerEnded(c *model.ContainerReport) {
	if c.Released != sim.Never {
		r.batch.loads = append(r.batch.loads, nodeLoad{c.Released, c.Node, -c.Room().Memory, -c.Room().VCores})
	}
	a, struck := &r.apps[c.App], sim.Never
	if c.Fault != model.NoFault {
		a.Fault = c.Fault.String()
		struck = r.incidents.count(c, a.ID)
	}
	if c.Slowed {
		r.incidents.slowing[c.Node].addApp(c.App, a.ID)
	}
	a.noteEnd(c, struck)
	r.batch.ends = append(r.batch.ends, *c)
	r.handOverIfFull()
}

// AppEnded implements model.Observer.
func (r *Recorder) AppEnded(report *model.AppReport) {
	a := &r.apps[report.ID]
	a.Queue = report.Queue
	a.State = report.State
	a.Diagnostics = report.Diagnostics
	a.Attempts = int64(report.Attempts)
	a.Submitted = report.Submitted
	a.AMAllocated = report.AMAllocated
	a.Finished = report.Finished
	killedMs := r.workload.Apps[report.ID].KilledMs
	a.Cancelled = a.State == Killed && killedMs != nil && int64(a.Finished) >= *killedMs
	if len(report.Waits) > 0 {
		a.Waits = slices.Clone(report.Waits)
	}
	if !report.Left.Used.IsZero() || !report.Left.Pending.IsZero() {
		a.Left = &Left{Held: report.Left.Used, Pending: report.Left.Pending}
	}
}

func (r *Recorder) noteChange(kind changeKind) {
	r.batch.order = append(r.batch.order, kind)
	r.handOverIfFull()
}

func (r *Recorder) handOverIfFull() {
	if r.batch.isFull() {
		r.handOver()
	}
}

// handOver has the batch counted, and goes on with an empty one.
func (r *Recorder) handOver() {
	if r.background == nil {
		r.tally.count(r.batch)
		r.err = r.tally.err
	} else {
		r.batch, r.err = r.background.exchange(r.batch)
	}
}

// takeTallyBack waits until all that was handed over has been counted, and the goroutine has ended.
func (r *Recorder) takeTallyBack() {
	if r.background != nil {
		r.background.stop()
		r.background = nil
	}
}
