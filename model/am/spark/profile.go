package spark

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

// A profile is one shape of executor (a ResourceProfile), and what the driver counts of that shape.
type profile struct {
	number int // the priority of its requests
	shape
	peak     model.Peak
	computes bool // its tasks know their cores

	target    int // how many executors the driver wants
	freeSlots int // of the executors on offer
	taskSets  int // that are schedulable
	demand        // the allocation manager's
}

type shape struct {
	size  model.Resource
	label string
	slots int
}

// profiler sorts stages into profiles.
type profiler struct {
	*driver
	byShape map[shape]*profile
}

// profileFor returns the profile that fits all rows of a stage. Only dynamic allocation can have several.
func (d profiler) profileFor(rows []*traces.Tasks) *profile {
	wanted := shape{label: cmp.Or(d.label, rows[0].Label, d.framework.defaults.executorLabel), slots: int(rows[0].Slots)}
	var peak model.Peak
	for _, row := range rows {
		wanted.size = wanted.size.Max(d.framework.env.Size(row))
		peak = peak.Max(am.PeakOf(row))
	}
	p := d.byShape[wanted]
	if d.dynamic == nil && len(d.profiles) > 0 {
		p = d.profiles[0]
	}
	if p == nil {
		p = &profile{number: len(d.profiles), shape: wanted}
		d.profiles = append(d.profiles, p)
		d.byShape[wanted] = p
	}
	p.size = p.size.Max(wanted.size)
	p.peak = p.peak.Max(peak)
	p.computes = p.computes || d.framework.env.Computes(rows)
	if p.slots > 0 && (wanted.slots == 0 || wanted.slots > p.slots) {
		p.slots = wanted.slots // a stage with fewer keeps to those by itself
	}
	return p
}

// assignProfiles gives each stage its profile, except the driver's own.
func (d *driver) assignProfiles(stages []stage) {
	if len(stages) == 0 {
		return
	}
	profiles := profiler{d, map[shape]*profile{}}
	// The last stage has the default profile, which comes first. An imported trace ends with a row for that.
	profiles.profileFor(stages[len(stages)-1].Rows)
	for i := range stages {
		if s := &stages[i]; s.Name != sparkconf.DriverStage {
			s.profile = profiles.profileFor(s.Rows)
		}
	}
	d.profiles[0].size = d.resize(d.profiles[0].size) // the properties size only that one
	for _, p := range d.profiles {
		p.slots = d.slotsOf(p.shape)
	}
}

func (d *driver) slotsOf(executor shape) int {
	if executor.slots > 0 { // its rows say
		return min(executor.slots, int(executor.size.VCores))
	}
	var gpus int64
	if gpu := slices.Index(d.framework.env.Config.ResourceTypes, sparkconf.GPU); gpu >= 0 {
		gpus = executor.size.Amount(2 + gpu)
	}
	return max(1, d.slots(executor.size.VCores, gpus))
}
