package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const labelsKey = "yarn.node-labels.enabled"

func (cs *scheduler) maxAllocation(submitted *schedulers.App) resource {
	return cs.queues.of(submitted.Queue).maximumAllocation()
}

func (cs *scheduler) sizeSetting(submitted *schedulers.App) schedulers.SizeSetting {
	return cs.queues.of(submitted.Queue).MaximumAllocationKey
}

func (cs *scheduler) lifetimeSettings(submitted *schedulers.App) []string {
	return cs.queues.of(submitted.Queue).KeysOfLifetime(int64(submitted.Lifetime / sim.Second))
}

func (cs *scheduler) vet(submitted *schedulers.App, ask *model.Ask) error {
	return cs.apps.Get(submitted.ID).normalizeAndValidateRequest(ask, submitted.Label)
}

// maximumAllocation is the queue's own, but no more than the largest node has.
func (q *queue) maximumAllocation() resource {
	return q.MaximumAllocation.Min(q.cs.cluster.MaxAllocation())
}

// normalizeAndValidateRequest checks an ask against the application's queue, rounds its size and settles its label.
// An application's first ask is for its AM.
func (a *app) normalizeAndValidateRequest(ask *model.Ask, ownLabel string) error {
	cs, maximum := a.leaf.cs, a.leaf.maximumAllocation()
	if err := cs.cluster.CheckSizeInQueue(ask.Size, maximum, a.leaf.MaximumAllocationKey); err != nil {
		return err
	}
	forAM := a.am.Partition == nil
	if forAM {
		ask.Label = cmp.Or(ask.Label, cs.config.AMLabel)
	}
	ask.Label = cmp.Or(ask.Label, ownLabel, a.leaf.DefaultLabel)
	if ask.Label != "" {
		if err := a.leaf.checkLabel(ask.Label); err != nil {
			return fmt.Errorf("it asks for the node label %q, %w", ask.Label, err)
		}
		cs.cluster.Partition(ask.Label) // which no node need have yet
		if cs.queues.addPartitions() {
			cs.queues.updateClusterResource(cs.queues.root)
		}
	}
	ask.Size = cs.cluster.Round(ask.Size, maximum)
	if forAM {
		a.am = schedulers.Demand{Count: 1, Size: ask.Size, Partition: cs.cluster.Partition(ask.Label)}
		a.amPartition = a.am.Partition
	}
	return nil
}

// checkLabel takes a label to exist if a node has had it, or if a queue has a share of it.
func (q *queue) checkLabel(label string) error {
	queues := &q.cs.queues
	isShared := func(share *capacityconf.Share) bool { return share.Label == label }
	switch {
	case !q.cs.cluster.Rules.Partitions:
		return errors.New("but " + labelsKey + " is false")
	case !q.MayUse(label):
		return fmt.Errorf("which is not in %s", q.Key("accessible-node-labels"))
	case queues.partition(label) == nil && !slices.ContainsFunc(queues.root.Shares, isShared):
		return errors.New("which no node has")
	}
	return nil
}
