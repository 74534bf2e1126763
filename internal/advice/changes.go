package advice

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/results"
	"yarnsim/traces"
)

// This file has the conditions and changes of the remedies that depend on more than the value in force.

// set returns the change of the remedy's own setting, which the clue has by then.
func (c *Case) set(found *clue, value string) []results.Change {
	change := c.knobOf(found.setting, found.apps).Change(value)
	if value == "" {
		change = c.removal(change)
	}
	return []results.Change{change}
}

// afterFault keeps a remedy to the runs in which some kind of fault cost work.
func afterFault(faults ...string) func(*Case, string) bool {
	return func(c *Case, _ string) bool {
		return slices.ContainsFunc(c.Result.Summary.Losses, func(loss results.Loss) bool { return slices.Contains(faults, loss.Fault) })
	}
}

// isRounded reports whether a step of memory rounds some request up. Without the workload only an unusual step counts.
func isRounded(c *Case, setting string) bool {
	const usualStep = 1024
	step := int32(sizeOf(c.knobOf(setting, nil).Value))
	if step > usualStep || step <= 0 || c.Workload == nil {
		return step > usualStep
	}
	return slices.ContainsFunc(c.Workload.Apps, func(a traces.App) bool {
		return a.AMMemoryMB%step != 0 || slices.ContainsFunc(a.Tasks, func(row traces.Tasks) bool { return row.MemoryMB%step != 0 })
	})
}

// canHaveCgroups is true only under the executor that has them, since another takes work on every node.
func canHaveCgroups(c *Case, _ string) bool {
	site := model.Properties{}
	for key, value := range c.Result.Settings() {
		site[key] = model.Property{Value: value}
	}
	return nm.CanHaveCgroups(model.NewSettings(site))
}

func addToList(c *Case, found *clue, value string) []results.Change {
	return c.set(found, c.knobOf(found.setting, nil).Value+","+value)
}

// lendSessions gives HiveServer2 a pool in the queues that its queries use, if it has been set up for one at all.
func lendSessions(c *Case, found *clue, _ string) []results.Change {
	if c.knobOf(poolQueues, nil).Value == "" {
		return nil
	}
	var queues []string
	for _, a := range found.apps {
		queues = append(queues, a.SubmittedQueue)
	}
	slices.Sort(queues)
	return c.set(found, strings.Join(slices.Compact(queues), ","))
}

// growGroups multiplies the max of every group that the autoscaler resizes.
func growGroups(c *Case, _ *clue, factor string) (changes []results.Change) {
	for _, key := range slices.Sorted(maps.Keys(c.Result.Settings())) {
		if strings.HasPrefix(key, autoscaling) && strings.HasSuffix(key, ".max") {
			changes = append(changes, c.knobOf(key, nil).Scaled(sizeOf(factor)))
		}
	}
	return changes
}

// fitPeaks sizes an application's tasks at their peak memory times some headroom.
func fitPeaks(c *Case, found *clue, headroom string) []results.Change {
	const step = 256
	var size, peak int32
	if app := c.traced[found.apps[0].ID]; app != nil {
		for _, row := range app.Tasks {
			size, peak = max(size, row.MemoryMB), max(peak, row.PeakMemoryMB)
		}
	}
	to := int(math.Ceil(float64(peak)*sizeOf(headroom)/step)) * step
	if peak == 0 || (found.sign == memoryKill) != (to > int(size)) {
		return nil
	}
	return []results.Change{{Setting: Memory, From: strconv.Itoa(int(size)) + "MiB", To: strconv.Itoa(to) + "MiB"}}
}

// capContainers goes by how many containers a holder had at once, since it may have no limit or never reach that.
func capContainers(c *Case, found *clue, share string) []results.Change {
	var peakMB, sizeMB int64
	for _, holding := range found.apps[0].Holdings {
		peakMB = max(peakMB, holding.Held.Memory-holding.AMMB)
	}
	if app := c.traced[found.apps[0].ID]; app != nil && len(app.Tasks) > 0 {
		sizeMB = int64(app.Tasks[0].MemoryMB)
	}
	if sizeMB == 0 || peakMB < 2*sizeMB {
		return nil
	}
	return c.set(found, strconv.Itoa(int(math.Ceil(float64(peakMB/sizeMB)*sizeOf(share)))))
}
