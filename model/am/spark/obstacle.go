package spark

import (
	"fmt"
	"strings"

	"yarnsim/internal/text/human"
)

// namedExecutors is how many of them an obstacle names.
const namedExecutors = 4

// Obstacle says what holds a stage up for ever, though Spark has executors.
func (a *allocator) Obstacle() string {
	d := a.driver
	var starved *stage
	for set := range d.scheduler.sets.All() {
		switch {
		case !set.isSchedulable() || starved != nil:
		case set.stage.profile.executors == 0:
			starved = set.stage
		case set.waiting > 0 && d.scheduler.excludesAll(func(e *executor) bool { return e.profile != set.stage.profile || set.excludesNextTask(e) }):
			return fmt.Sprintf("a task of stage %s is excluded from every executor of its size (spark.excludeOnFailure.enabled), "+
				"which Spark does not notice while it has others", set.stage.Name)
		case set.waiting > 0 && d.scheduler.excludesAll(func(e *executor) bool { return e.killed || set.excludesNextTask(e) }):
			return fmt.Sprintf("a task of stage %s is excluded from every executor (spark.excludeOnFailure.enabled) but for some that Spark has "+
				"released, and that YARN has lost track of and never stops", set.stage.Name)
		}
	}
	if starved == nil {
		return ""
	}
	var forShuffles, forBlocks []*executor
	for e := range d.backend.executors.All() {
		switch {
		case e.runningTasks > 0:
		case e.shuffleOutputs > 0:
			forShuffles = append(forShuffles, e)
		case e.cachedBlocks > 0:
			forBlocks = append(forBlocks, e)
		}
	}
	var reasons []string
	if len(forShuffles) > 0 {
		reasons = append(reasons, d.describe(forShuffles)+" for their shuffle output; with spark.shuffle.service.enabled=true they could leave")
	}
	if len(forBlocks) > 0 {
		reasons = append(reasons, d.describe(forBlocks)+" for their cached blocks; with spark.dynamicAllocation.cachedExecutorIdleTimeout they could leave")
	}
	if reasons == nil {
		return ""
	}
	return fmt.Sprintf("stage %s needs executors of another size (%s), but Spark keeps %s",
		starved.Name, human.Memory(starved.profile.size.Memory), strings.Join(reasons, ", and "))
}

// describe reads as "20 idle executors (number 1 on node1, number 2 on node1 and 18 more)".
func (d *driver) describe(executors []*executor) string {
	var names []string
	for _, e := range executors[:min(len(executors), namedExecutors)] {
		names = append(names, fmt.Sprintf("number %d on %s", e.number, d.framework.env.Topology.Name(e.container.Host)))
	}
	if more := len(executors) - len(names); more > 0 {
		names = append(names, human.Count(more)+" more")
	}
	return fmt.Sprintf("%s (%s)", human.Plural(len(executors), "idle executor"), human.List(names))
}
