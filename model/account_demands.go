package model

import (
	"cmp"
	"slices"

	"yarnsim/sim"
)

// A Demand is what an application has asked for and not been granted, and what is reserved for it meanwhile.
type Demand struct {
	Pending, Reserved                     Resource
	PendingContainers, ReservedContainers int64
}

// A DemandReport is an application's demand in one partition from a moment on.
type DemandReport struct {
	App       AppID
	Partition string
	Since     sim.Time
	Demand
}

// A DemandObserver is an Observer that is told of each demand that is in force at some whole second.
// It hears of an application's when its account is closed, by partition and then in order of time.
type DemandObserver interface {
	// FollowsDemands is asked once, since a run that keeps no demands need not count them.
	FollowsDemands() bool
	DemandChanged(demand *DemandReport)
}

// A demandLevel is the present demand in one partition, since its last change, with those before it.
type demandLevel struct {
	DemandReport
	kept []DemandReport
}

// Pends notes that so many more containers of a size are wanted in a partition, or fewer.
func (a *Account) Pends(partition string, size Resource, containers int) {
	if a == nil || a.all.Demands == nil || containers == 0 {
		return
	}
	d := a.changeDemand(partition)
	d.Pending = d.Pending.Plus(size.Times(containers))
	d.PendingContainers += int64(containers)
}

// Reserves notes a reservation on a node of a partition, or with a sign of -1 its end.
func (a *Account) Reserves(partition string, size Resource, sign int) {
	if a == nil || a.all.Demands == nil {
		return
	}
	d := a.changeDemand(partition)
	if sign < 0 && d.ReservedContainers == 0 { // the node has got another label since
		if i := slices.IndexFunc(a.demands, func(d demandLevel) bool { return d.ReservedContainers > 0 }); i >= 0 {
			d = a.changeDemand(a.demands[i].Partition)
		}
	}
	d.Reserved = d.Reserved.Plus(size.Times(sign))
	d.ReservedContainers += int64(sign)
}

// changeDemand comes before every change.
func (a *Account) changeDemand(partition string) *demandLevel {
	i := 0
	for i < len(a.demands) && a.demands[i].Partition != partition {
		i++
	}
	if i == len(a.demands) {
		a.demands = append(a.demands, demandLevel{DemandReport: DemandReport{App: a.app, Partition: partition}})
	}
	d, now := &a.demands[i], a.now()
	if d.Since < now {
		d.keep()
		d.Since = now
	}
	return d
}

// keep takes in what a millisecond has left, so changes that cancel each other within one leave no trace.
func (d *demandLevel) keep() {
	if d.Demand == d.lastKept() {
		return
	}
	nextSecond := func(t sim.Time) sim.Time { return (t + sim.Second - 1) / sim.Second }
	if last := len(d.kept) - 1; last >= 0 && nextSecond(d.kept[last].Since) == nextSecond(d.Since) {
		d.kept = d.kept[:last]
	}
	if d.Demand != d.lastKept() {
		d.kept = append(d.kept, d.DemandReport)
	}
}

func (d *demandLevel) lastKept() Demand {
	if len(d.kept) == 0 {
		return Demand{}
	}
	return d.kept[len(d.kept)-1].Demand
}

func (a *Account) closeDemands() {
	slices.SortFunc(a.demands, func(x, y demandLevel) int { return cmp.Compare(x.Partition, y.Partition) })
	for i := range a.demands {
		d := &a.demands[i]
		d.keep()
		for k := range d.kept {
			a.all.Demands.DemandChanged(&d.kept[k])
		}
	}
}
