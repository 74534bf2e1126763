package federation

import (
	"errors"
	"slices"

	"yarnsim/model"
)

// An amrmPolicy is Hadoop's FederationAMRMProxyPolicy. Each attempt has its own.
type amrmPolicy interface {
	// split returns the asks for each sub-cluster. Those that are silent have not answered for a while.
	split(asks []model.Ask, active, silent []int) ([][]model.Ask, error)
	answered(subCluster int, answer capacityNews)
}

// newAMRMPolicy returns nil for HomeAMRMProxyPolicy, under which there is nothing to split.
func newAMRMPolicy(p *policy, subClusters int, selector loadSelector, resolver *resolver, dice dice) amrmPolicy {
	switch p.proxy {
	case broadcast:
		return broadcastPolicy{subClusters}
	case localityMulticast:
		return &multicastPolicy{loadSelector: selector, resolver: resolver, weights: slices.Clone(p.amrmWeights), alpha: p.headroomAlpha,
			dice: dice, news: make([]*capacityNews, subClusters)}
	case rejectRequests:
		return rejectPolicy{}
	default:
		return nil
	}
}

// capacityNews is what a policy reads of a ResourceManager's answer.
type capacityNews struct {
	headroomMB int64
	// These are Hadoop's EnhancedHeadroom, which is of the whole sub-cluster.
	pendingContainers, vcores int64
}

// broadcastPolicy asks every sub-cluster for all. The ApplicationMaster gives back what it gets too much.
type broadcastPolicy struct{ subClusters int }

func (broadcastPolicy) answered(int, capacityNews) {}

func (p broadcastPolicy) split(asks []model.Ask, active, _ []int) ([][]model.Ask, error) {
	if len(active) == 0 {
		return nil, errNoneActive
	}
	shares := make([][]model.Ask, p.subClusters)
	for _, subCluster := range active {
		shares[subCluster] = asks
	}
	return shares, nil
}

var errRejected = errors.New("the federation's policy for its queue rejects every request")

type rejectPolicy struct{}

func (rejectPolicy) answered(int, capacityNews) {}

func (rejectPolicy) split([]model.Ask, []int, []int) ([][]model.Ask, error) { return nil, errRejected }
