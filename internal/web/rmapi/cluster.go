package rmapi

import (
	"net/http"

	"yarnsim/internal/version"
	"yarnsim/results"
	"yarnsim/sim"
)

func (s *snapshot) infoPage(*http.Request) (*document, *remoteException) {
	release := s.summary.Release().Version
	build := release + " simulated by yarnsim " + version.Number
	return &document{name: "clusterInfo", body: object{
		{"id", s.originMs}, {"startedOn", s.originMs}, {"state", "STARTED"}, {"haState", "ACTIVE"},
		{"rmStateStoreName", ""},
		{"resourceManagerVersion", release}, {"resourceManagerBuildVersion", build}, {"resourceManagerVersionBuiltOn", ""},
		{"hadoopVersion", release}, {"hadoopBuildVersion", build}, {"hadoopVersionBuiltOn", ""},
		{"haZooKeeperConnectionState", ""},
	}}, nil
}

// metricsPage has the root's metrics, which like Hadoop's count the default partition alone.
func (s *snapshot) metricsPage(*http.Request) (*document, *remoteException) {
	root, nodes := s.root(), s.countNodes()
	u, size, available := &root.usage[defaultPartition], s.sizes[defaultPartition], s.available(root, defaultPartition)
	metrics := object{
		{"appsSubmitted", root.submitted()}, {"appsCompleted", root.states[results.Finished]},
		{"appsPending", root.states[accepted]}, {"appsRunning", root.states[running]},
		{"appsFailed", root.states[results.Failed]}, {"appsKilled", root.states[results.Killed]},
		{"reservedMB", u.Reserved.Memory}, {"availableMB", available.Memory},
		{"allocatedMB", u.allocated.Memory}, {"pendingMB", u.Pending.Memory},
		{"reservedVirtualCores", u.Reserved.VCores}, {"availableVirtualCores", available.VCores},
		{"allocatedVirtualCores", u.allocated.VCores}, {"pendingVirtualCores", u.Pending.VCores},
		{"containersAllocated", u.containers}, {"containersReserved", u.ReservedContainers}, {"containersPending", u.PendingContainers},
		{"totalMB", size.Memory}, {"utilizedMB", 0}, {"totalVirtualCores", size.VCores}, {"utilizedVirtualCores", 0},
		{"utilizedMBPercent", 0}, {"utilizedVirtualCoresPercent", 0}, {"rmSchedulerBusyPercent", -1},
		{"totalNodes", len(s.listedNodes())}, {"lostNodes", nodes[results.NodeLost]}, {"unhealthyNodes", nodes[nodeUnhealthy]},
		{"decommissioningNodes", nodes[results.NodeDecommissioning]}, {"decommissionedNodes", nodes[nodeDecommissioned]},
		{"rebootedNodes", nodes[nodeRebooted]}, {"activeNodes", nodes[results.NodeRunning]}, {"shutdownNodes", nodes[nodeShutDown]},
		{"containerAssignedPerSecond", s.assignedInLastSecond()},
	}
	containers := int64(0)
	if s.showsCapacities() {
		all := root.usage.sum()
		containers = all.containers
		metrics = append(metrics, object{
			{"totalUsedResourcesAcrossPartition", s.resourceInfo(all.used())},
			{"totalClusterResourcesAcrossPartition", s.resourceInfo(s.total)},
			{"totalReservedResourcesAcrossPartition", s.resourceInfo(all.Reserved)},
		}...)
	}
	return &document{name: "clusterMetrics", body: append(metrics, object{
		{"totalAllocatedContainersAcrossPartition", containers}, {"crossPartitionMetricsAvailable", s.showsCapacities()},
		{"rmEventQueueSize", 0}, {"schedulerEventQueueSize", 0},
	}...)}, nil
}

func (s *snapshot) assignedInLastSecond() (containers int) {
	for i := range s.apps {
		if a := &s.apps[i]; a.quietFrom > s.now-sim.Second {
			containers += len(upTo(a.containers, s.now, (*container).allocation))
			containers -= len(upTo(a.containers, s.now-sim.Second, (*container).allocation))
		}
	}
	return containers
}
