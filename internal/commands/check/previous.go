package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/external"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// clusterKeys begin the settings that say what the cluster is, and that no refresh changes.
var clusterKeys = []string{"yarn.nodemanager.resource.", "yarn.node-labels.enabled", "yarnsim.hadoop."}

// readPrevious leaves out the overrides, which are part of the change, but for those that describe the cluster.
func readPrevious(in config.Inputs, conf string) (*config.Resolved, error) {
	in.Conf, in.Properties = conf, maps.Clone(in.Properties)
	maps.DeleteFunc(in.Properties, func(key, _ string) bool {
		return !slices.ContainsFunc(clusterKeys, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	return in.Resolve(nil)
}

// compare finds what each queue gains and loses. Both sides get the same nodes and the same size of AM.
func (r *Report) compare(resolved, previous *config.Resolved, amSize model.Resource) error {
	factory, err := external.Inspectable(previous.Scheduler)
	if err != nil {
		return err
	}
	before := &Report{types: previous.Hadoop.ResourceTypes}
	for _, name := range managerNames(resolved) {
		nodes := withTypes(partOf(resolved, name).Nodes, r.types, before.types)
		inspection, err := schedulers.Inspect(factory, &partOf(previous, name).Hadoop, nil, nodes, amSize)
		if err != nil {
			return inSubCluster(name, err)
		}
		before.describe(inspection, name)
	}
	r.Changes = changesBetween(before.Queues, r.Queues)
	r.countedBefore = before.counted()
	if !previous.MemoryAssumed && previous.MemoryMB() != resolved.MemoryMB() {
		r.previousMemoryMB = previous.MemoryMB()
	}
	return nil
}

// inPrevious says which side an error is about, since its file may be unknown or the same for both.
func inPrevious(err error) error {
	if finding, ok := errors.AsType[model.Finding](err); ok {
		finding.Message += " (in the previous configuration)"
		return finding
	}
	return fmt.Errorf("--previous: %w", err)
}

// withTypes returns the nodes with their custom resources in the order of another configuration's types.
func withTypes(nodes []model.NodeSpec, from, to []string) []model.NodeSpec {
	nodes = slices.Clone(nodes)
	for i := range nodes {
		own := nodes[i].Capacity
		nodes[i].Capacity = model.Resource{Memory: own.Memory, VCores: own.VCores}
		for at, name := range to {
			if was := slices.Index(from, name); was >= 0 {
				nodes[i].Capacity = nodes[i].Capacity.With(2+at, own.Amount(2+was))
			}
		}
	}
	return nodes
}

// refreshOver applies the rules of a refresh, which are stricter than those of a start.
func (r *Report) refreshOver(factory schedulers.Factory, resolved, previous *config.Resolved, amSize model.Resource, conf string) error {
	if previous.Scheduler != resolved.Scheduler {
		return model.Finding{Source: model.Source{File: conf},
			Message: fmt.Sprintf("is for the %s scheduler, and no refresh can change to the %s one; restart the ResourceManager", previous.Scheduler, secret.Scheduler(resolved.Scheduler))}
	}
	for _, name := range managerNames(resolved) {
		part := partOf(resolved, name)
		refreshed, err := schedulers.Inspect(factory, &part.Hadoop, &partOf(previous, name).Hadoop, part.Nodes, amSize)
		if err != nil {
			return inSubCluster(name, err)
		}
		r.warn(refreshed.Warnings...)
	}
	return nil
}
