package policytest

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A journal writes down all that a result's tables are made of, in words that an error can quote.
type journal struct {
	workload *traces.Workload
	nodes    map[model.NodeID]string
	lines    []string
	apps     []model.AppReport
}

func (j *journal) add(now sim.Time, format string, args ...any) {
	j.lines = append(j.lines, fmt.Sprintf("at %d ms, ", now)+fmt.Sprintf(format, args...))
}

func (j *journal) NodeChanged(now sim.Time, node *model.NodeReport) {
	j.nodes[node.ID] = node.Name
	j.add(now, "node %s has %v (in service: %t)", node.Name, node.Capacity, node.Active)
}

func (j *journal) QueueDefined(now sim.Time, queue *model.QueueReport) {
	j.add(now, "queue %d is %s, from %v to %v", queue.ID, queue.Path, queue.Guarantee, queue.Maximum)
}

func (j *journal) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	j.add(now, "queue %d has %+v", queue, *usage)
}

func (j *journal) ContainerAllocated(c *model.ContainerReport) {
	j.add(c.Allocated, "%s gets container %d.%d (%v) on %s", j.workload.Apps[c.App].ID, c.Attempt, c.Number, c.Size, j.nodes[c.Node])
}

func (j *journal) ContainerEnded(c *model.ContainerReport) {
	j.add(c.Released, "container %d.%d of %s ends: %v", c.Attempt, c.Number, j.workload.Apps[c.App].ID, c.Exit)
}

func (j *journal) AppEnded(app *model.AppReport) {
	kept := *app
	kept.Waits = slices.Clone(app.Waits)
	j.apps = append(j.apps, kept)
	j.add(app.Finished, "%s is %s, and has waited %+v", j.workload.Apps[app.ID].ID, app.State, app.Waits)
}

func (j *journal) differsFrom(other *journal) error {
	const end = "the run ends"
	a, b := append(slices.Clip(j.lines), end), append(slices.Clip(other.lines), end)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Errorf("\n  first: %s\n  then:  %s", a[i], b[i])
		}
	}
	return nil
}
