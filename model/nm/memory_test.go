package nm_test

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// Containers of 1 GiB are launched one after another on a node of 4 GiB.
func TestWhichContainersAreKilledForTheirMemory(t *testing.T) {
	const (
		pmem, vmem, ratio = "yarn.nodemanager.pmem-check-enabled", "yarn.nodemanager.vmem-check-enabled", "yarn.nodemanager.vmem-pmem-ratio"
		elastic, enforced = "yarn.nodemanager.elastic-memory-control.enabled", "yarn.nodemanager.resource.memory.enforced"
		lives, physical   = model.NoFault, model.FaultMemory
		virtual           = model.FaultVirtualMemory
	)
	for name, test := range map[string]struct {
		settings []string
		peaks    []model.Peak
		want     []model.Fault
	}{
		"virtual memory may be 2.1 times the size": {nil, []model.Peak{{VirtualMB: 2150}, {VirtualMB: 2151}}, []model.Fault{lives, virtual}},
		"a higher ratio spares it":                 {[]string{ratio, "4"}, []model.Peak{{VirtualMB: 4000}}, []model.Fault{lives}},
		"so does no check":                         {[]string{vmem, "false"}, []model.Peak{{VirtualMB: 9000}, {MB: 1025}}, []model.Fault{lives, physical}},
		"virtual memory is checked first":          {nil, []model.Peak{{MB: 1100, VirtualMB: 3000}}, []model.Fault{virtual}},
		"it is no less than physical memory":       {[]string{pmem, "false"}, []model.Peak{{MB: 2000}, {MB: 2200}}, []model.Fault{lives, virtual}},
		"elastic control lets one burst":           {[]string{elastic, "true", enforced, "false"}, []model.Peak{{MB: 3072}, {}}, []model.Fault{lives, lives}},
		"until the node is full, and then kills the youngest that is over its size": {
			[]string{elastic, "true", enforced, "false"}, []model.Peak{{MB: 1500}, {MB: 1500}, {MB: 500}, {}}, []model.Fault{lives, physical, lives, lives}},
		"enforcement holds each to its size again": {[]string{elastic, "true", enforced, "true"}, []model.Peak{{MB: 1500}}, []model.Fault{physical}},
		"and is the default":                       {[]string{elastic, "true"}, []model.Peak{{MB: 1500}}, []model.Fault{physical}},
	} {
		t.Run(name, func(t *testing.T) {
			r := startOn([]model.NodeSpec{machine(8, model.Hardware{})}, test.settings...)
			var containers []*model.Container
			for i, peak := range test.peaks {
				c := &model.Container{ID: model.ContainerID{Number: int32(i)}, Size: model.Resource{Memory: 1024}, Peak: peak}
				r.StartContainer(c, process{model.Work{Length: sim.Minute}})
				r.runFor(sim.Second)
				containers = append(containers, c)
			}
			r.runFor(sim.Hour)
			var got []model.Fault
			for _, c := range containers {
				got = append(got, c.Fault)
			}
			killed := slices.DeleteFunc(r.exits, func(e exit) bool { return e.status != model.ExitExceededMemory })
			spared := slices.DeleteFunc(slices.Clone(got), func(f model.Fault) bool { return f != lives })
			if !slices.Equal(got, test.want) || len(killed)+len(spared) != len(got) {
				t.Errorf("got %q and %d kills, want %q", got, len(killed), test.want)
			}
		})
	}
}
