package mapreduce

import (
	"slices"

	"yarnsim/model"
)

// A blacklist holds the hosts on which too many of a job's attempts have failed.
type blacklist struct {
	failures map[model.ResourceName]int
	hosts    []model.ResourceName
	ignored  bool // it has grown to too large a share of the cluster
	told     int  // how many of hosts the RM is keeping from the job
}

func (b *blacklist) inForce() []model.ResourceName {
	if b.ignored {
		return nil
	}
	return b.hosts
}

func (b *blacklist) has(host model.ResourceName) bool { return slices.Contains(b.inForce(), host) }

// countFailure reports whether this failure puts the host on the list.
func (b *blacklist) countFailure(host model.ResourceName, limit int) bool {
	if b.failures == nil {
		b.failures = map[model.ResourceName]int{}
	}
	b.failures[host]++
	if b.failures[host] != max(1, limit) {
		return false
	}
	b.hosts = append(b.hosts, host)
	return true
}

// weigh compares the list with the size of the cluster.
func (b *blacklist) weigh(nodes, percent int) {
	if percent >= 0 && nodes > 0 {
		b.ignored = int(float32(len(b.hosts))/float32(nodes)*100) >= percent
	}
}

// watchesClusterSize reports whether a change in the number of nodes, of which no message tells, could matter.
func (b *blacklist) watchesClusterSize() bool { return len(b.hosts) > 0 }

func (b *blacklist) tell(request *model.AllocateRequest) {
	if b.ignored {
		request.Unblacklist = append(request.Unblacklist, b.hosts[:b.told]...)
	} else {
		request.Blacklist = append(request.Blacklist, b.hosts[b.told:]...)
	}
	b.told = len(b.inForce())
}
