package model

import (
	"strings"

	"yarnsim/sim"
)

// A SubClusterObserver is an Observer that follows each sub-cluster of a federation. They count from 0, in the scenario's order.
type SubClusterObserver interface {
	// SubClusterChanged is called when the figures of a sub-cluster have moved.
	SubClusterChanged(now sim.Time, subCluster *SubClusterReport)
	// AppRouted is called when the router sends an application to a sub-cluster, which is then its home.
	AppRouted(app AppID, subCluster int)
}

// A SubClusterReport has the figures of now, and counts of containers since the start of the run.
type SubClusterReport struct {
	Index    int
	Active   bool // as far as the router knows
	Nodes    int
	Capacity Resource
	Usage
	// GuestContainers are those of the applications whose home is elsewhere.
	Containers, GuestContainers int64
}

// PartitionIn returns the name that a partition has in results. Each of several sub-clusters has its own partitions,
// such as "east/gpu" and "east/". No label has a slash.
func PartitionIn(subCluster, label string) string {
	if subCluster == "" {
		return label
	}
	return subCluster + "/" + label
}

// SplitPartition undoes PartitionIn.
func SplitPartition(partition string) (subCluster, label string) {
	if subCluster, label, found := strings.Cut(partition, "/"); found {
		return subCluster, label
	}
	return "", partition
}

// A Share is the part of an application in one sub-cluster, if it may have containers in several.
type Share struct {
	Numbers ContainerNumbers
	// IsGuest says that its home is elsewhere. Its waits then count only on request.
	IsGuest bool
	// AttemptGivenUp, if set, is called when an attempt in its home has failed or been killed. It may only call CountWaits.
	AttemptGivenUp func()
}

// ContainerNumbers has the last number that each attempt has used in any sub-cluster. Hadoop keeps them apart by an epoch for each.
type ContainerNumbers map[int32]int32

// Next uses up a number.
func (n ContainerNumbers) Next(attempt int32) int32 {
	n[attempt]++
	return n[attempt]
}
