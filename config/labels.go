package config

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/model"
)

func labelsOf(nodes []model.NodeSpec) []string {
	var labels []string
	for _, node := range nodes {
		if node.Label != "" {
			labels = append(labels, node.Label)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// reviewLabels takes the labels off the nodes if the configuration turns labels off.
func (r *resolver) reviewLabels() {
	if len(labelsOf(r.Nodes)) == 0 || model.NewSettings(r.site).Bool(labelsEnabledKey, true) {
		return
	}
	r.warn(r.site[labelsEnabledKey].Source, labelsEnabledKey, "is false, so the labels of the nodes are ignored")
	for i := range r.Nodes {
		r.Nodes[i].Label = ""
	}
}

// ignoreUnknownLabels keeps a trace from failing wholesale on a cluster that is described without its labels.
// Where the user has described labels, a task that asks for another fails its application, as in Hadoop.
// An AM's label never does: history records it also where only the cluster's default chose it.
func (r *resolver) ignoreUnknownLabels(p model.Properties) {
	if _, chosen := r.in.Properties[model.IgnoredLabelsKey]; chosen {
		return
	}
	if written, listed := p[model.IgnoredLabelsKey]; listed && written.Source != assumedSource {
		r.warn(written.Source, model.IgnoredLabelsKey, "containers that ask for %.200s run as if they had no label", written.Value)
		return
	}
	known, cause := labelsOf(r.Nodes), "no node has"
	if model.NewSettings(p).Bool(labelsEnabledKey, true) {
		for _, group := range r.groups { // one without nodes may get some
			known = append(known, group.Label)
		}
	}
	_, configured := r.site[labelsEnabledKey]
	described := configured || slices.ContainsFunc(known, func(label string) bool { return label != "" })
	if r.settingsOf == fairScheduler || r.settingsOf == fifoScheduler {
		known, described, cause = nil, false, "the "+r.Scheduler+" scheduler does not know"
	}
	asked := slices.Concat(slices.Collect(maps.Keys(r.demand.partitions)), slices.Collect(maps.Keys(r.demand.masterLabels)))
	slices.Sort(asked)
	ignored := slices.DeleteFunc(slices.Compact(asked), func(label string) bool {
		return label == "" || slices.Contains(known, label) || described && r.demand.partitions[label] != nil
	})
	if len(ignored) > 0 && !isSet(p, model.IgnoredLabelsKey) {
		setDefault(p, model.IgnoredLabelsKey, strings.Join(ignored, ","))
		r.warn(model.Source{}, "", "%s the trace's label %.200s, so its containers run as if they had none", cause, strings.Join(ignored, " or "))
	}
}
