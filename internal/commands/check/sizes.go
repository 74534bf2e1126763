package check

import (
	"cmp"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/schedulers"
)

const amMemoryKey = "yarn.app.mapreduce.am.resource.mb"

// A dimension is memory or vcores.
type dimension struct {
	index        int // in a Resource
	name, suffix string
	text         func(int64) string
}

var (
	memory = dimension{0, "memory-mb", "mb", func(mb int64) string { return human.Count(mb) + " MB" }}
	vcores = dimension{1, "vcores", "vcores", func(n int64) string { return human.Plural(n, "vcore") }}
)

// key returns the setting that gives the minimum, maximum or increment: its newer name if that is set.
func (d dimension) key(site *model.Settings, bound string) string {
	if newer := "yarn.resource-types." + d.name + "." + bound + "-allocation"; site.Has(newer) {
		return newer
	}
	return "yarn.scheduler." + bound + "-allocation-" + d.suffix
}

// reviewSizes warns where the sizes of containers and of nodes do not suit each other.
// It says nothing of a size that is only assumed.
func reviewSizes(resolved *config.Resolved, rules schedulers.Rules) []model.Finding {
	site := model.NewSettings(resolved.Hadoop.Site)
	if !resolved.MemoryAssumed {
		memory.reviewNodes(site, resolved.Nodes, rules)
		memory.reviewRounding(site, resolved.Nodes, rules)
	}
	if !resolved.VCoresAssumed {
		vcores.reviewNodes(site, resolved.Nodes, rules)
		if !rules.MemoryOnly {
			vcores.reviewRounding(site, resolved.Nodes, rules)
		}
	}
	for _, key := range []string{amMemoryKey, "mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb"} {
		if asked := site.Int(key, 0); asked > rules.Maximum.Memory {
			site.Warn(key, "%s is above the maximum allocation of %s, so a job that does not override it cannot run", memory.text(asked), memory.text(rules.Maximum.Memory))
		}
	}
	return slices.DeleteFunc(site.Warnings(), func(w model.Finding) bool { return w.File == model.Assumed })
}

func (d dimension) reviewNodes(site *model.Settings, nodes []model.NodeSpec, rules schedulers.Rules) {
	minimum, maximum := rules.Minimum.Amount(d.index), rules.Maximum.Amount(d.index)
	largest, tooSmall := int64(0), 0
	for _, node := range nodes {
		amount := node.Capacity.Amount(d.index)
		largest = max(largest, amount)
		if amount < minimum {
			tooSmall++
		}
	}
	if tooSmall > 0 {
		site.Warn(d.key(site, "minimum"), "the ResourceManager turns away %s with less than %s", human.Plural(tooSmall, "node"), d.text(minimum))
	}
	if key := d.key(site, "maximum"); site.Has(key) && maximum > largest {
		site.Warn(key, "no node can hold %s; the largest has %s, and larger requests are refused", d.text(maximum), d.text(largest))
	}
}

func (d dimension) reviewRounding(site *model.Settings, nodes []model.NodeSpec, rules schedulers.Rules) {
	step := rules.Increment.Amount(d.index)
	var stranded, total, example int64
	affected := 0
	for _, node := range nodes {
		amount := node.Capacity.Amount(d.index)
		total += amount
		if step > 0 && amount > step && amount%step > 0 {
			stranded, affected, example = stranded+amount%step, affected+1, cmp.Or(example, amount)
		}
	}
	if affected == 0 {
		return
	}
	key := d.key(site, "increment")
	if step == rules.Minimum.Amount(d.index) && site.Int(key, 0) != step {
		key = d.key(site, "minimum")
	}
	site.Warn(key, "containers come in steps of %s, which leaves %s stranded on a node of %s (%s of the cluster, on %s)",
		d.text(step), d.text(example%step), d.text(example), human.Percent(float64(stranded)/float64(total)), human.Plural(affected, "node"))
}
