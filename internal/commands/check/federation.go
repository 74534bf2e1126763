package check

import (
	"errors"
	"slices"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/federation"
)

func (r *Report) reviewFederation(resolved *config.Resolved) error {
	if len(resolved.SubClusters) == 0 {
		return nil
	}
	settings := model.NewSettings(resolved.Hadoop.Site)
	federation.Check(settings, resolved.SubClusterNames())
	r.warn(settings.Warnings()...)
	for _, subCluster := range resolved.SubClusters {
		own := model.NewSettings(subCluster.Hadoop(&resolved.Hadoop).Site)
		federation.CheckManager(own, resolved.Hadoop.Release)
		if err := own.Err(); err != nil {
			return err
		}
	}
	return settings.Err()
}

// managerNames returns the sub-clusters if there are several, and otherwise "" for the one ResourceManager.
func managerNames(resolved *config.Resolved) []string {
	if len(resolved.SubClusters) < 2 {
		return []string{""}
	}
	return resolved.SubClusterNames()
}

// partOf returns the configuration and the nodes of one of managerNames.
func partOf(resolved *config.Resolved, name string) *config.Resolved {
	if len(resolved.SubClusters) == 0 {
		return resolved
	}
	part := *resolved
	if at := slices.Index(resolved.SubClusterNames(), name); at >= 0 || name == "" {
		part.Hadoop = *resolved.SubClusters[max(0, at)].Hadoop(&resolved.Hadoop)
	}
	if name != "" {
		part.Nodes = slices.DeleteFunc(slices.Clone(part.Nodes), func(node model.NodeSpec) bool { return node.SubCluster != name })
	}
	return &part
}

func inSubCluster(name string, err error) error {
	if finding, ok := errors.AsType[model.Finding](err); ok && name != "" {
		finding.Message += " (in the sub-cluster " + name + ")"
		return finding
	}
	return err
}

// heading ends the heading of the queue's table.
func (q Place) heading() (text string) {
	if q.Partition != "" {
		text = " in the partition " + q.Partition
	}
	if q.SubCluster != "" {
		text += " of the sub-cluster " + q.SubCluster
	}
	return text
}
