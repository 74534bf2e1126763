package results

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/internal/version"
	"yarnsim/model"
	"yarnsim/sim"
)

// The names of the resource types that every run has.
const (
	memoryMB = "memory_mb"
	vcores   = "vcores"
)

// Finish returns the result of a run that has ended. Its inputs, assumptions and targets are the caller's to add.
func (r *Recorder) Finish(outcome model.Outcome) *Result {
	r.catchUp()
	end := outcome.End
	result := &Result{
		Summary: Summary{
			FormatVersion: FormatVersion, Version: version.Number, Scheduler: secret.Scheduler(r.scenario.Scheduler), Seed: r.scenario.Seed,
			OriginMs: r.workload.OriginMs, MeasureFrom: r.measureFrom, MeasureTo: sim.Time(r.workload.MeasureToMs),
			End: end, Interval: intervalFor(end), Resources: r.resources, Stuck: outcome.Stuck,
			Queues: []QueueSummary{}, Targets: []Verdict{}, Assumptions: []string{},
			Basis: BasisOf(r.workload, outcome.Warnings), SchedulerCounts: CountsAll,
		},
		Apps:     r.apps,
		Timeline: Timeline{Intervals: intervalsUpTo(end)},
	}
	if outcome.MemoryOnly {
		result.Summary.SchedulerCounts = CountsMemory
	}
	for i := range r.held {
		c := &r.held[i]
		r.countContainer(c, end)
		if left := r.apps[c.App].Left; left != nil && !c.IsAM {
			left.Tasks++
		}
	}
	r.advanceIdle(end)
	capacity := r.closeNodes(result)
	r.closeQueues(result, capacity)
	result.Summary.Totals.AppStats = result.Describe(result.Select(nil))
	result.Summary.Uncounted = len(r.apps) - result.Summary.Totals.Apps
	result.Summary.Workflows = result.Workflows().describe()
	result.Summary.Losses = r.losses.largestFirst()
	if outcome.Stuck {
		result.Summary.StuckReason = stuckReason(result)
	}
	return result
}

// closeNodes fills in the cluster and the nodes' series, and returns what was paid of each resource type.
func (r *Recorder) closeNodes(result *Result) []curve {
	end := result.Summary.End
	atEnd := Cluster{Nodes: r.activeNodes.value, MemoryMB: r.capacity[0].value, VCores: r.capacity[1].value}
	for i := range r.nodes {
		node := &r.nodes[i]
		r.countNode(end, node, -1)
		group := r.groupOf(model.NodeID(i))
		if group.Nodes++; group.Nodes == 1 {
			group.First = node.Name
		}
		group.Last = node.Name
	}
	for i := range r.groups {
		group := &r.groups[i]
		used, capacity := group.used.close(end).means, group.capacity.closeBound(end).means
		group.Utilisation = make([]float64, result.Timeline.Intervals)
		for t := range group.Utilisation {
			if capacity == nil || capacity[t] == 0 {
				group.Utilisation[t] = math.NaN()
			} else if used != nil {
				group.Utilisation[t] = ratio(used[t], capacity[t])
			}
		}
		result.Timeline.Nodes = append(result.Timeline.Nodes, group.NodeSeries)
	}
	if r.manager != nil {
		r.manager.close(result, r.activeNodes.close(end))
	}
	nodes, capacity := r.closeRentals(end)
	result.Summary.Cluster = Cluster{
		Nodes: nodes.peak, MemoryMB: capacity[0].peak, VCores: capacity[1].peak,
		NodeHours: ratio(nodes.area, float64(sim.Hour)),
	}
	if end <= r.measureFrom { // no time is counted, so there are no peaks
		result.Summary.Cluster = atEnd
	}
	r.closeCosts(&result.Summary.Cluster)
	return capacity
}

func (r *Recorder) closeQueues(result *Result, capacity []curve) {
	members := r.appsByQueue(result)
	// Children have higher ids than their parents, so going down the ids sums whole subtrees.
	for _, q := range slices.Backward(r.queues) {
		if q.parent != nil {
			q.parent.absorb(q)
		}
	}
	queues := slices.Clone(r.queues)
	slices.SortStableFunc(queues, func(a, b *queueRecord) int {
		return slices.Compare(strings.Split(a.path, "."), strings.Split(b.path, "."))
	})
	for _, q := range queues {
		if q.waiting() {
			q.idleWhileWaiting += r.idle - q.idleWhenWaitBegan
		}
		summary, series := r.closeQueue(q, result.Summary.End, capacity)
		summary.AppStats = result.Describe(members[q])
		if q.parent == nil {
			result.Summary.Totals = summary.Stats
		}
		result.Summary.Queues = append(result.Summary.Queues, summary)
		result.Timeline.Queues = append(result.Timeline.Queues, series)
	}
}

func (r *Recorder) appsByQueue(result *Result) map[*queueRecord][]*App {
	byPath := map[string]*queueRecord{}
	for _, q := range r.queues {
		byPath[q.path] = q
	}
	members := map[*queueRecord][]*App{}
	for _, a := range result.Select(nil) {
		for q := byPath[a.Queue]; q != nil; q = q.parent {
			members[q] = append(members[q], a)
		}
	}
	return members
}

func (q *queueRecord) absorb(child *queueRecord) {
	q.cost += child.cost
	for level, n := range child.locality {
		q.locality[level] += n
	}
	for exit := range child.containers {
		q.containers[exit] += child.containers[exit]
		q.memory[exit] += child.memory[exit]
	}
}

func (r *Recorder) closeQueue(q *queueRecord, end sim.Time, capacity []curve) (QueueSummary, QueueSeries) {
	summary := QueueSummary{Queue: q.path, Leaf: !q.hasChildren, Stats: Stats{
		Utilisation: map[string]float64{}, IdleWhileWaiting: ratio(q.idleWhileWaiting, capacity[0].area),
		Locality: q.localityCounts(), Exits: q.workByExit(), Cost: tidy(q.cost),
	}}
	series := QueueSeries{Queue: q.path, Columns: map[string][]float64{}}
	for i, resource := range r.resources {
		g := &q.types[i]
		used, pending, reserved := g.used.close(end), g.pending.close(end), g.reserved.close(end)
		guarantee, maximum := g.guarantee.closeBound(end), g.maximum.closeBound(end)
		values := [][]float64{used.means, used.peaks, pending.means, pending.peaks, reserved.means, reserved.peaks, guarantee.means, maximum.means}
		for at, column := range queueColumns(resource) {
			if values[at] != nil {
				series.Columns[column] = values[at]
			}
		}
		summary.Utilisation[resource] = ratio(used.area, capacity[i].area)
		if resource == memoryMB {
			summary.GuaranteeMB, summary.MaximumMB, summary.PeakUsedMB = guarantee.peak, maximum.peak, used.peak
		}
	}
	return summary, series
}

// queueColumns names the columns of the queues table for one resource type.
func queueColumns(resource string) []string {
	var names []string
	for _, kind := range []string{"used_", "pending_", "reserved_"} {
		names = append(names, kind+resource+"_mean", kind+resource+"_peak")
	}
	return append(names, "guarantee_"+resource, "maximum_"+resource)
}

func (q *queueRecord) localityCounts() map[string]int64 {
	levels := q.locality[model.NodeLocal:]
	if slices.Max(levels) == 0 {
		return nil
	}
	counts := map[string]int64{}
	for i, n := range levels {
		counts[(model.NodeLocal + model.Locality(i)).String()] = n
	}
	return counts
}

func (q *queueRecord) workByExit() map[string]Work {
	var all float64
	for _, memory := range q.memory {
		all += memory
	}
	exits := map[string]Work{}
	for exit := model.Succeeded; exit <= model.Killed; exit++ {
		if q.containers[exit] > 0 {
			exits[exit.String()] = Work{int64(q.containers[exit]), ratio(q.memory[exit], float64(1024*sim.Hour)), ratio(q.memory[exit], all)}
		}
	}
	return exits
}

// FilledByAMs returns the queue in which the most ApplicationMasters wait for ever for room for a first
// task, if a stuck run has several. They hold that room themselves, so fewer of them would get on.
func (r *Result) FilledByAMs() (queue string) {
	idle, all := map[string]int{}, 0
	for i := range r.Apps {
		a := &r.Apps[i]
		wait := a.OpenWait()
		if wait != nil && a.Parent != "" {
			return "" // a launcher holds its room for this one, whatever the number of AMs
		}
		if wait == nil || wait.Cause < model.QueueMaximum || wait.Cause > model.NoNodeFits || a.Left == nil || a.Left.Held.IsZero() || a.Left.Tasks > 0 {
			continue
		}
		if idle[a.Queue], all = idle[a.Queue]+1, all+1; idle[a.Queue] > idle[queue] {
			queue = a.Queue
		}
	}
	if !r.Summary.Stuck || all < 2 {
		return ""
	}
	return queue
}

// stuckReason says in brief who holds what, and what the most applications wait for.
func stuckReason(r *Result) string {
	var holders, tasks, heldMB int64
	for i := range r.Apps {
		if left := r.Apps[i].Left; left != nil && !left.Held.IsZero() {
			holders, tasks, heldMB = holders+1, tasks+left.Tasks, heldMB+left.Held.Memory
		}
	}
	reason := human.Plural(r.Summary.Totals.Unfinished, "application") + " can never finish."
	if holders > 0 {
		what := human.Plural(holders, "AM") + " and no task"
		if tasks > 0 {
			what = human.Plural(holders, "AM") + " and " + human.Plural(tasks, "task container")
		}
		reason += fmt.Sprintf(" %s of the cluster's %s is held, by %s.", human.Memory(heldMB), human.Memory(r.Summary.Cluster.MemoryMB), what)
	}
	reason += stuckLaunchers(r)
	var causes []string
	for _, wait := range r.Summary.Totals.Waits {
		if wait.Forever > 0 && len(causes) < 3 {
			cause := fmt.Sprintf("%s for %s", human.Count(wait.Forever), wait.Cause)
			if wait.Queue != "" {
				cause += " in " + wait.Queue
			}
			causes = append(causes, cause)
		}
	}
	if len(causes) > 0 {
		reason += " Waiting: " + strings.Join(causes, ", ") + "."
	}
	return reason
}
