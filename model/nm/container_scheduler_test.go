package nm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// startQueuing makes a node of 4 GiB on which some opportunistic containers may wait.
func startQueuing(keysAndValues ...string) *rig {
	node := model.NodeSpec{Name: "n1", Capacity: model.Resource{Memory: 4096, VCores: 8}, Hardware: model.Hardware{Cores: 1}}
	return startOn([]model.NodeSpec{node}, append([]string{model.NodeQueueLengthKey, "2"}, keysAndValues...)...)
}

func (r *rig) runAs(how model.ExecutionType, gib int64, work model.Work, peakMB int32) *model.Container {
	r.started++
	c := &model.Container{ID: model.ContainerID{Number: r.started}, Size: model.Resource{Memory: gib * 1024, VCores: 1},
		Opportunistic: how == model.Opportunistic, Peak: model.Peak{MB: peakMB}}
	r.StartContainer(c, process{work})
	return c
}

func (r *rig) queue(how model.ExecutionType, gib int64, length sim.Time) *model.Container {
	return r.runAs(how, gib, model.Work{Length: length}, 0)
}

func TestTheFirstInAQueueHoldsBackSmallerOnes(t *testing.T) {
	r := startQueuing()
	r.queue(model.Guaranteed, 2, 1000)
	r.queue(model.Opportunistic, 3, 500)
	r.queue(model.Opportunistic, 1, 100)
	r.wantExits(t, exit{1000, model.ExitSuccess}, exit{1100, model.ExitSuccess}, exit{1500, model.ExitSuccess})
}

func TestOnlyAsManyOfTheYoungestGiveWayAsMust(t *testing.T) {
	r := startQueuing()
	for _, length := range []sim.Time{5000, 6000, 7000, 8000} {
		r.queue(model.Opportunistic, 1, length)
	}
	r.queue(model.Guaranteed, 1, 1000)
	r.queue(model.Guaranteed, 1, 2000)
	r.wantExits(t, exit{250, model.ExitKilledByNode}, exit{250, model.ExitKilledByNode}, exit{1250, model.ExitSuccess}, exit{2250, model.ExitSuccess},
		exit{5000, model.ExitSuccess}, exit{6000, model.ExitSuccess})
}

func TestANodeThatQueuesByResourcesTurnsAwayWhatDoesNotFit(t *testing.T) {
	r := startQueuing(model.NodeQueuePolicyKey, "BY_RESOURCES")
	r.queue(model.Opportunistic, 3, 1000)
	r.queue(model.Opportunistic, 2, 1000)
	r.wantExits(t, exit{1, model.ExitKilledByNode}, exit{1000, model.ExitSuccess})
}

func TestAPromotedContainerNoLongerGivesWay(t *testing.T) {
	r := startQueuing()
	r.queue(model.Opportunistic, 2, 5000)
	youngest := r.queue(model.Opportunistic, 2, 6000)
	r.UpdateContainer(model.UpdatedContainer{Container: youngest, Type: model.PromoteExecutionType})
	r.queue(model.Guaranteed, 2, 1000)
	r.wantExits(t, exit{250, model.ExitKilledByNode}, exit{1250, model.ExitSuccess}, exit{6000, model.ExitSuccess})
}

func TestUnderCgroupsAnOpportunisticContainerGetsTheCoresThatAreLeft(t *testing.T) {
	r := startQueuing("yarn.nodemanager.resource.cpu.enabled", "true", "yarn.nodemanager.container-executor.class", "LinuxContainerExecutor")
	computing := model.Work{Length: 1024, KnowsCores: true, Cores: 1, Use: &r.use}
	r.runAs(model.Opportunistic, 1, computing, 0)
	r.runAs(model.Guaranteed, 1, computing, 0)
	r.wantExits(t, exit{1026, model.ExitSuccess}, exit{2048, model.ExitSuccess})
}

func TestANodeThatIsOutOfMemoryKillsAnOpportunisticContainerFirst(t *testing.T) {
	r := startQueuing("yarn.nodemanager.elastic-memory-control.enabled", "true", "yarn.nodemanager.resource.memory.enforced", "false")
	r.runAs(model.Opportunistic, 2, model.Work{Length: 5000}, 2048)
	r.runAs(model.Guaranteed, 2, model.Work{Length: 1000}, 3000)
	r.wantExits(t, exit{250, model.ExitExceededMemory}, exit{1000, model.ExitSuccess})
}
