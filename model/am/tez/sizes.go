package tez

import (
	"cmp"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

const (
	taskMemoryKey     = "tez.task.resource.memory.mb"
	hiveTaskMemoryKey = "hive.tez.container.size"
)

// unstated is the size of a container for which the trace gives none.
var unstated = model.Resource{Memory: 1024, VCores: 1}

// sizes are what some properties say of an application's containers. They are 0 where the properties say nothing.
type sizes struct{ task, master model.Resource }

// readSizes prefers Hive's properties, since Hive sizes its vertices itself. It sets them to -1 to say nothing.
func readSizes(properties *model.Settings) sizes {
	r := reader{properties}
	hive := func(key string) int64 { return max(0, r.within(key, 0, -1, maxInt)) }
	tez := func(key string) int64 { return r.within(key, 0, 0, maxInt) }
	return sizes{
		task: model.Resource{
			Memory: cmp.Or(hive(hiveTaskMemoryKey), tez(taskMemoryKey)),
			VCores: cmp.Or(hive("hive.tez.cpu.vcores"), tez("tez.task.resource.cpu.vcores")),
		},
		master: model.Resource{Memory: tez("tez.am.resource.memory.mb"), VCores: tez("tez.am.resource.cpu.vcores")},
	}
}

// resize returns the size of a container. An override comes first, then what the trace states, and then the fallbacks in order.
func resize(size, stated, override, own, site model.Resource) model.Resource {
	size.Memory = cmp.Or(override.Memory, stated.Memory, own.Memory, site.Memory, size.Memory)
	size.VCores = cmp.Or(override.VCores, stated.VCores, own.VCores, site.VCores, size.VCores)
	return size
}

// statedIn returns a size without the amounts that are the trace's defaults.
func statedIn(size model.Resource) (stated model.Resource) {
	if size.Memory != unstated.Memory {
		stated.Memory = size.Memory
	}
	if size.VCores != unstated.VCores {
		stated.VCores = size.VCores
	}
	return stated
}

// sizeVertices gives each vertex its size. An amount that the trace gives for one row counts as stated for all.
func (f *framework) sizeVertices(app *traces.App, own sizes, plans []*dagPlan) {
	var anyRow model.Resource
	for i := range app.Tasks {
		anyRow = anyRow.Max(statedIn(f.env.Size(&app.Tasks[i])))
	}
	for _, plan := range plans {
		for _, v := range plan.vertices {
			for _, row := range v.Rows {
				v.size = v.size.Max(f.env.Size(row))
				v.peak = v.peak.Max(am.PeakOf(row))
			}
			v.computes = f.env.Computes(v.Rows)
			var stated model.Resource
			if anyRow.Memory > 0 {
				stated.Memory = v.size.Memory
			}
			if anyRow.VCores > 0 {
				stated.VCores = v.size.VCores
			}
			v.size = resize(v.size, stated, f.overrideSizes.task, own.task, f.siteSizes.task)
		}
	}
}
