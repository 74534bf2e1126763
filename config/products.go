package config

import (
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/traces"
)

// A product is a cluster manager. Its export lists only what differs from the product's own defaults.
type product string

const (
	emr      product = "EMR"
	dataproc product = "Dataproc"
	ambari   product = "Ambari"
	cloudera product = "Cloudera Manager"
)

const (
	amLabelKey    = "yarn.resourcemanager.node-labels.am.default-node-label-expression"
	emrAMLabelKey = "yarn.node-labels.am.default-node-label-expression"
	emrCoreLabel  = "CORE"
)

// emrLabels are those that EMR gives its nodes. None is exclusive.
var emrLabels = []string{emrCoreLabel, "TASK", "ON_DEMAND", "SPOT"}

// A productDefault is a documented default that differs from Apache's.
type productDefault struct {
	key, value string
	scheduler  string // if set, it matters only under this one
	framework  string // if set, it matters only to such applications
}

var dynamicAllocation = []productDefault{
	{key: model.DefaultPrefix + "spark.dynamicAllocation.enabled", value: "true", framework: traces.Spark},
	{key: model.DefaultPrefix + "spark.shuffle.service.enabled", value: "true", framework: traces.Spark},
}

var productDefaults = map[product][]productDefault{
	emr:      append([]productDefault{{key: minimumMemoryKey, value: "32"}}, dynamicAllocation...),
	dataproc: dynamicAllocation,
	cloudera: append([]productDefault{
		{key: fairconf.AssignMultipleKey, value: "true", scheduler: fairScheduler},
		{key: "yarn.scheduler.increment-allocation-mb", value: "512", scheduler: fairScheduler},
		{key: "mapreduce.job.reduce.slowstart.completedmaps", value: "0.8", framework: traces.MapReduce},
		{key: "mapreduce.map.speculative", value: "false", framework: traces.MapReduce},
		{key: "mapreduce.reduce.speculative", value: "false", framework: traces.MapReduce},
	}, dynamicAllocation...),
}

// assumeProduct sets what an export leaves to its product.
func (r *resolver) assumeProduct(p model.Properties) {
	var set []string
	for _, d := range productDefaults[r.folder.product] {
		matters := (d.scheduler == "" || d.scheduler == r.settingsOf) && (d.framework == "" || r.demand.frameworks[d.framework])
		if matters && !isSet(p, d.key) {
			setDefault(p, d.key, d.value)
			set = append(set, strings.TrimPrefix(d.key, model.DefaultPrefix)+"="+d.value)
		}
	}
	if len(set) > 0 {
		r.assume("the defaults of %s: %s", r.folder.product, strings.Join(set, ", "))
	}
	if _, marked := p[emrAMLabelKey]; marked || r.folder.product == emr {
		r.assumeEMRLabels(p)
	}
}

// assumeEMRLabels keeps ApplicationMasters on the core nodes, and lets tasks use those nodes too.
func (r *resolver) assumeEMRLabels(p model.Properties) {
	settings := model.NewSettings(p)
	if !settings.Bool(labelsEnabledKey, false) {
		return
	}
	labels := labelsOf(r.Nodes)
	shared := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !slices.Contains(emrLabels, label) })
	if len(shared) > 0 && !isSet(p, model.NonExclusiveLabelsKey) {
		setDefault(p, model.NonExclusiveLabelsKey, strings.Join(shared, ","))
		r.assume("as on EMR, tasks may also use the nodes with the label %s", strings.Join(shared, " or "))
	}
	_, overridden := r.in.Properties[emrAMLabelKey]
	if slices.Contains(labels, emrCoreLabel) && !overridden && !settings.Has(amLabelKey) && !isSet(p, emrAMLabelKey) {
		setDefault(p, emrAMLabelKey, emrCoreLabel)
		r.assume("as on EMR, ApplicationMasters run on the nodes with the label %s", emrCoreLabel)
	}
	switch label := settings.String(emrAMLabelKey, ""); {
	case label == "" || settings.Has(amLabelKey):
	case slices.Contains(labels, label):
		p[amLabelKey] = p[emrAMLabelKey]
	default:
		r.warn(p[emrAMLabelKey].Source, emrAMLabelKey, "no node has the label %s, so every node counts as one that has it; "+
			"if some do not, list the nodes with their labels in --cluster", label)
	}
}

// assumeEMRShares gives root.default the whole of EMR's partitions, as the image does, unless the export shares them out.
func (r *resolver) assumeEMRShares(p model.Properties) {
	if r.folder.product != emr || capacityconf.Declared(p)["root.default"] == placement.Missing {
		return
	}
	for _, label := range labelsOf(r.Nodes) {
		if !slices.Contains(emrLabels, label) {
			continue
		}
		setDefault(p, capacityconf.LabelKey("root", label, "capacity"), "100")
		isShare := func(name string) bool {
			key, _ := capacityconf.ParseKey(name)
			return key.Label == label && key.Setting == "capacity" && name != capacityconf.LabelKey("root", label, "capacity")
		}
		if !slices.ContainsFunc(model.NewSettings(p).Keys(capacityconf.Prefix), isShare) {
			setDefault(p, capacityconf.LabelKey("root.default", label, "capacity"), "100")
		}
	}
}
