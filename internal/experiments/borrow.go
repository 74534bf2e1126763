package experiments

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments/convert"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// BorrowQueues gives a variant the nearest equivalent of the other scheduler's queues, if its configuration
// has a file for only that one of Capacity and Fair. It returns the other's name, or "" if it changed nothing.
func (r Runner) BorrowQueues(ctx context.Context, v *Variant) (string, error) {
	to := v.Inputs.Scheduler
	from := map[string]string{convert.Capacity: convert.Fair, convert.Fair: convert.Capacity}[to]
	if from == "" || v.Inputs.Conf == "" {
		return "", nil
	}
	workload := cmp.Or(v.Workload, r.Workload)
	under := func(scheduler string) (*config.Resolved, error) {
		in := v.Inputs
		in.Scheduler = scheduler
		return in.Resolve(workload)
	}
	if own, err := under(to); err != nil || convert.HasFile(to, own.Hadoop) {
		return "", err
	}
	lender, err := under(from)
	if err != nil || !convert.HasFile(from, lender.Hadoop) {
		return "", err
	}
	if slices.ContainsFunc(lender.Events, func(event config.Event) bool { return event.Hadoop != nil }) {
		return "", fmt.Errorf("a refresh-queues event changes the %s scheduler's queues, which %s could not follow; leave the event out, or give %[2]s queue files of its own", from, to)
	}
	if lender.HasOwnFiles() {
		return "", fmt.Errorf("some sub-clusters have their own files, which %s could not follow; give it queue files of its own, or name only --scheduler %s", to, from)
	}
	seen, err := observePlacement(ctx, lender.Scenario, workload)
	if err != nil {
		return "", err
	}
	queues, err := convert.Read(from, lender.Hadoop, seen.queues)
	if err != nil {
		return "", err
	}
	scenario, err := under("fifo") // for which no queues are assumed
	if err != nil {
		return "", err
	}
	scenario.Scheduler, scenario.Hadoop = to, queues.Config(to, scenario.Hadoop, partitions(scenario.Nodes))
	scenario.Assumptions = append(scenario.Assumptions, "the nearest equivalent of the "+from+" scheduler's queues")
	if to == convert.Capacity {
		if !scenario.Hadoop.Release.Has(model.CapacityKnowsPaths) { // nobody has chosen these queues for this release
			config.AssumeBehaviour(&scenario.Hadoop, model.CapacityKnowsPaths)
			scenario.Assumptions = append(scenario.Assumptions, "queues are found by their full paths, although this release's Capacity scheduler knows only their last names")
		}
		if catalog.Lacks(scenario.Hadoop.Release, capacityconf.Prefix+"max-parallel-apps") {
			scenario.Assumptions = append(scenario.Assumptions, "no limits on running applications, which this release's Capacity scheduler does not have")
		}
	}
	v.Workload, v.Options.Inputs.QueuesFrom = seen.placed, from
	v.Adjust = func(resolved *config.Resolved) error {
		*resolved = *scenario
		return nil
	}
	return from, nil
}

func partitions(nodes []model.NodeSpec) []string {
	var labels []string
	for _, node := range nodes {
		if node.Label != "" && !slices.Contains(labels, node.Label) {
			labels = append(labels, node.Label)
		}
	}
	return labels
}

// A placement observes which queues a scheduler makes, and where it puts each application.
type placement struct {
	queues []model.QueueReport
	placed *traces.Workload
}

// observePlacement submits the applications without their tasks. That takes no time to speak of, and
// asks the scheduler itself, whose rules for placement the other scheduler cannot express.
func observePlacement(ctx context.Context, scenario config.Scenario, workload *traces.Workload) (*placement, error) {
	bare, placed := *workload, *workload
	bare.Apps, placed.Apps = make([]traces.App, len(workload.Apps)), slices.Clone(workload.Apps)
	for i, a := range workload.Apps {
		bare.Apps[i] = traces.App{ID: a.ID, Name: a.Name, Tags: a.Tags, Type: traces.Generic, Queue: a.Queue, User: a.User,
			SubmitMs: a.SubmitMs, AMMemoryMB: a.AMMemoryMB, AMVCores: a.AMVCores, Admitted: a.Admitted}
	}
	plain := config.Scenario{Scheduler: scenario.Scheduler, Hadoop: scenario.Hadoop, Nodes: scenario.Nodes}
	seen := &placement{placed: &placed}
	_, err := yarnsim.Simulate(ctx, &plain, &bare, seen, yarnsim.Hooks{})
	return seen, err
}

func (p *placement) QueueDefined(_ sim.Time, queue *model.QueueReport) {
	for int(queue.ID) >= len(p.queues) {
		p.queues = append(p.queues, model.QueueReport{})
	}
	p.queues[queue.ID] = *queue
}

func (p *placement) AppEnded(app *model.AppReport) {
	if app.Queue != "" {
		p.placed.Apps[app.ID].Queue = app.Queue
	}
}

func (*placement) NodeChanged(sim.Time, *model.NodeReport)         {}
func (*placement) QueueUsed(sim.Time, model.QueueID, *model.Usage) {}
func (*placement) ContainerAllocated(*model.ContainerReport)       {}
func (*placement) ContainerEnded(*model.ContainerReport)           {}
