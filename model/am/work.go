package am

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// Work returns the work of one task of a row. It fetches all its input from other nodes, unless its framework knows better.
func (e *Env) Work(app model.AppID, row *traces.Tasks) model.Work {
	work := model.Work{Length: sim.Time(row.DurationMs), Fetch: model.Fetch{MB: row.ShuffleMB, RemoteMB: row.ShuffleMB}}
	work.Stage = e.Accounts.Of(app).Stage(row.Stage)
	work.Cores, work.KnowsCores = e.Cores(row)
	work.VCores = e.UncountedVCores(row, row.VCores)
	if work.KnowsCores || row.ShuffleMB > 0 {
		work.Use = e.UseOf(app)
	}
	return work
}

// Cores returns how many a task of a row keeps busy, and whether that is known or assumed.
func (e *Env) Cores(row *traces.Tasks) (float64, bool) {
	if row.CPUMs == nil && e.TaskCores != nil {
		return *e.TaskCores, true
	}
	return row.Cores()
}

// UncountedVCores returns those of a task's vcores that may be busy beyond its Cores.
func (e *Env) UncountedVCores(row *traces.Tasks, vcores int32) int32 {
	switch {
	case row.CPUMs != nil:
		return 0
	case e.TaskCores == nil:
		return vcores
	case e.TaskCoresAssumed:
		return vcores - 1
	default:
		return 0
	}
}

// UseOf returns what an application's tasks have used so far.
func (e *Env) UseOf(app model.AppID) *model.Use {
	if missing := int(app) + 1 - len(e.uses); missing > 0 {
		e.uses = append(e.uses, make([]*model.Use, missing)...)
	}
	if e.uses[app] == nil {
		e.uses[app] = &model.Use{}
	}
	return e.uses[app]
}

// Uses returns what was used, by application. It may be short, and has nil for one whose tasks shared nothing.
func (e *Env) Uses() []*model.Use { return e.uses }

// PeakOf returns the memory that a task of a row really uses.
func PeakOf(row *traces.Tasks) model.Peak {
	return model.Peak{MB: row.PeakMemoryMB, VirtualMB: row.PeakVirtualMemoryMB}
}

// Computes reports whether the cores of any of some rows' tasks are known or assumed.
func (e *Env) Computes(rows []*traces.Tasks) bool {
	return e.TaskCores != nil && *e.TaskCores > 0 || slices.ContainsFunc(rows, func(row *traces.Tasks) bool { return row.CPUMs != nil })
}

// StartJVM has a task's timer fire when a process that stays is up. If its tasks compute, so does that start, on one core.
func (e *Env) StartJVM(c *model.Container, takes sim.Time, computes bool, start *model.Task) {
	if computes {
		c.Shell.RunTask(model.Work{Length: takes, Cores: 1, KnowsCores: true, Use: e.UseOf(c.ID.App)}, start)
	} else {
		e.Clock.Set(&start.Done, e.Clock.Now()+takes)
	}
}
