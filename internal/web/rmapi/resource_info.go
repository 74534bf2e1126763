package rmapi

import (
	"math"

	"yarnsim/model"
)

// resourceName returns Hadoop's name of a resource type.
func (r *Run) resourceName(resourceType int) string {
	if resourceType == 0 {
		return "memory-mb"
	}
	return r.summary.Resources[resourceType]
}

func (r *Run) resourceInfo(amounts model.Resource) object {
	types := list{len(r.summary.Resources), func(i int) any {
		units := ""
		if i == 0 {
			units = "Mi"
		}
		return object{
			{"attributes", object{}}, {"maximumAllocation", int64(math.MaxInt64)}, {"minimumAllocation", 0},
			{"name", r.resourceName(i)}, {"resourceType", "COUNTABLE"}, {"units", units}, {"value", amounts.Amount(i)},
		}
	}}
	return object{{"memory", amounts.Memory}, {"vCores", amounts.VCores}, {"resourceInformations", object{{"resourceInformation", types}}}}
}

// unknownResource is Hadoop's value for amounts that nobody has set.
func (r *Run) unknownResource() object { return r.resourceInfo(model.Resource{}) }

// resourcesInfo is what an application, a user or a queue has in each partition. Only a parent queue has no AMs.
func (r *Run) resourcesInfo(all usages, used func(*usage) model.Resource, hasAMs bool) object {
	byPartition := list{len(all), func(p int) any {
		u := &all[p]
		info := object{
			{"partitionName", r.partitions[p].Name},
			{"used", r.resourceInfo(used(u))}, {"reserved", r.resourceInfo(u.Reserved)}, {"pending", r.resourceInfo(u.Pending)},
		}
		if hasAMs {
			info = append(info, object{{"amUsed", r.resourceInfo(u.ofAMs)}, {"amLimit", r.unknownResource()}, {"userAmLimit", r.unknownResource()}}...)
		}
		return info
	}}
	return object{{"resourceUsagesByPartition", byPartition}}
}
