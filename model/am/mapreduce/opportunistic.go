package mapreduce

import (
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

// This file is a job's share of opportunistic maps.

// opportunisticMaps is the allocator's state for that.
type opportunisticMaps struct {
	requests
	turn  int  // of the next map, within its hundred
	isAny bool // one has been asked for
}

// chooseType makes the first so many of every hundred maps opportunistic, and those that the trace marks.
func (al *allocator) chooseType(a *attempt) {
	o := &al.opportunistic
	a.opportunistic = o.turn < al.settings.opportunisticPercent || a.task.row.Execution == traces.Opportunistic
	o.isAny = o.isAny || a.opportunistic
	o.turn = (o.turn + 1) % 100
}

// mapPreferring returns the oldest map that prefers a container's host or rack. One that was asked for as opportunistic is not matched so.
func (al *allocator) mapPreferring(c *model.Container, place model.ResourceName) *attempt {
	if c.Priority == opportunisticMapPriority {
		return nil
	}
	return al.forMaps.takeOldestMapAt(place)
}

// countGrants follows what the RM still has of each request.
func (al *allocator) countGrants(containers []*model.Container) {
	for _, table := range al.tables() {
		for _, c := range containers {
			if c.Priority == table.priority {
				table.unmet--
			}
		}
	}
}

// Obstacle implements am.Explainer. A container of either type goes to the oldest map of either type, and only that map's count
// is sent again. So the RM can use up the other count while maps of that type are left.
func (j *job) Obstacle() string {
	al := &j.allocator
	if !al.opportunistic.isAny || j.maps.scheduled.len == 0 || j.maps.assigned.len > 0 {
		return ""
	}
	for _, table := range al.tables() {
		if table.phase == al.maps && (table.unmet > 0 || table.isDue()) {
			return ""
		}
	}
	return "it no longer asks for its last maps, as happens to Hadoop's when a job has both opportunistic and guaranteed requests: set " +
		am.OpportunisticMapsKey + " to 0, or to 100 without mapreduce.job.running.map.limit"
}
