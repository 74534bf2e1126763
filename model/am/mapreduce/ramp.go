package mapreduce

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file decides how many reduces are asked for while maps are left. Like Hadoop's
// RMContainerAllocator it reckons with sizes as they were asked for, not as the RM rounds them.

// balanceReduces runs at the end of a heartbeat.
func (al *allocator) balanceReduces() {
	if !al.preemptReduces() && al.wantsReduces() {
		al.reducesStarted = true
		al.rampReduces()
	}
}

// watchesHeadroom reports whether balanceReduces may act though no message has come: it reads the
// headroom, which moves with any allocation in the cluster, and the age of the requests for maps.
func (al *allocator) watchesHeadroom() bool { return al.wantsReduces() || al.reducesMayBlockMaps() }

func (al *allocator) wantsReduces() bool {
	if al.heldBack.len == 0 || al.settings.afterMapsGranted && al.maps.scheduled.len > 0 {
		return false
	}
	threshold := math.Ceil(float64(al.settings.slowStart * float32(len(al.maps.tasks))))
	return al.reducesStarted || float64(al.maps.completed) >= threshold
}

func (al *allocator) mapsStarve() bool { return al.maps.scheduled.len > 0 && al.maps.assigned.len == 0 }

func (al *allocator) reducesMayBlockMaps() bool {
	return al.mapsStarve() && al.reduces.scheduled.len+al.reduces.assigned.len > 0
}

// rampReduces lets the reduces' share of the job's resources grow with the share of maps that are done.
func (al *allocator) rampReduces() {
	maps, reduces := al.maps, al.reduces
	if maps.scheduled.len == 0 {
		al.rampUp(al.heldBack.len)
		return
	}
	total := al.resourceLimit()
	share := scale(total, min(float32(maps.completed)/float32(len(maps.tasks)), al.settings.rampUpLimit))
	if wanted := maps.scheduled.len + maps.assigned.len; al.fitting(total.Minus(share), maps.size) >= wanted {
		share = total.Minus(maps.size.Times(wanted))
	}
	spare := al.fitting(share.Minus(reduces.size.Times(reduces.scheduled.len+reduces.assigned.len)), reduces.size)
	al.rampUp(spare)
	al.rampDown(-spare)
}

func (al *allocator) rampUp(n int) {
	for range min(n, al.heldBack.len) {
		a := al.heldBack.first
		al.heldBack.remove(a)
		al.schedule(a)
	}
}

func (al *allocator) rampDown(n int) {
	for range min(n, al.reduces.scheduled.len) {
		a := al.reduces.scheduled.first
		al.unschedule(a)
		al.heldBack.pushBack(a)
	}
}

// preemptReduces gives up reduces when no map runs and none can start. It reports whether the maps hang so.
func (al *allocator) preemptReduces() bool {
	if !al.mapsStarve() || !al.reducesMayBlockMaps() && !al.wantsReduces() {
		return false
	}
	maps, reduces := al.maps, al.reduces
	hanging := 0
	if al.settings.forcedPreemption >= 0 {
		hanging = al.mapsOlderThan(al.settings.forcedPreemption)
	}
	if hanging == 0 && al.fitting(al.headroom.Minus(reduces.size.Times(reduces.scheduled.len)), maps.size) <= 0 {
		hanging = al.mapsOlderThan(al.settings.preemptDelay)
	}
	if hanging == 0 {
		return false
	}
	al.rampDown(reduces.scheduled.len)
	forOneMap := al.covering(maps.size, reduces.size)
	upToLimit := al.covering(scale(al.resourceLimit(), al.settings.preemptionLimit), reduces.size)
	forAllMaps := al.covering(maps.size.Times(hanging), reduces.size)
	al.killSlowestReduces(min(max(forOneMap, upToLimit), forAllMaps))
	return true
}

// mapsOlderThan counts the requests for maps that have waited longer than age, or all of them for no age.
// With no reduce to kill, it matters only whether there is one.
func (al *allocator) mapsOlderThan(age sim.Time) int {
	if age <= 0 {
		return al.maps.scheduled.len
	}
	n := 0
	for a := al.maps.scheduled.first; a != nil; a = a.next {
		if al.job.clock.Now()-a.since <= age {
			if a.urgent {
				continue // its request may have been made again, ahead of older ones
			}
			break
		}
		n++
		if al.reduces.assigned.len == 0 {
			break
		}
	}
	return n
}

// killSlowestReduces also counts those that were killed before and whose containers have yet to come back.
func (al *allocator) killSlowestReduces(n int) {
	var victims []*attempt
	for a := al.reduces.assigned.first; a != nil; a = a.next {
		victims = append(victims, a)
	}
	now := al.job.clock.Now()
	slices.SortStableFunc(victims, func(a, b *attempt) int { return cmp.Compare(a.run.progress(now), b.run.progress(now)) })
	for _, a := range victims[:max(0, min(n, len(victims)))] {
		al.notify(a, taKill)
	}
}

// resourceLimit is what the job's tasks hold and could have.
func (al *allocator) resourceLimit() model.Resource {
	return al.headroom.Plus(al.maps.size.Times(al.maps.assigned.len)).Plus(al.reduces.size.Times(al.reduces.assigned.len))
}

// fitting returns how many containers of a size fit in room, which is negative for a debt.
func (al *allocator) fitting(room, size model.Resource) int {
	n := int64(math.MaxInt32)
	if size.Memory > 0 {
		n = room.Memory / size.Memory
	}
	if al.countsVCores && size.VCores > 0 {
		n = min(n, room.VCores/size.VCores)
	}
	return int(n)
}

// covering returns how many containers of a size it takes to make up an amount.
func (al *allocator) covering(amount, size model.Resource) int {
	var n int64
	if size.Memory > 0 {
		n = (amount.Memory + size.Memory - 1) / size.Memory
	}
	if al.countsVCores && size.VCores > 0 {
		n = max(n, (amount.VCores+size.VCores-1)/size.VCores)
	}
	return int(n)
}

// scale leaves out custom resources, which the allocator never looks at.
func scale(r model.Resource, by float32) model.Resource {
	return model.Resource{Memory: int64(float64(r.Memory) * float64(by)), VCores: int64(float64(r.VCores) * float64(by))}
}
