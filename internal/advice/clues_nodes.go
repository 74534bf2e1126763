package advice

import (
	"slices"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// IsSlowLaunch reports whether a part is launching that took too long to pass for the few seconds that every container needs.
func IsSlowLaunch(part *results.PartTotal) bool {
	const leastShare = 0.1
	return part.Kind == model.Launching && part.Share >= leastShare && part.Length >= sim.Minute*sim.Time(len(part.Apps))
}

// HasFullDisks reports whether a part is a wait for any node at all, in a run in which full disks took nodes out of service.
func HasFullDisks(r *results.Result, part *results.PartTotal) bool {
	return part.Cause == model.NoNodes && lostTo(r, model.FaultDiskFull.String())
}

func lostTo(r *results.Result, faults ...string) bool {
	return slices.ContainsFunc(r.Summary.Losses, func(loss results.Loss) bool { return slices.Contains(faults, loss.Fault) })
}
