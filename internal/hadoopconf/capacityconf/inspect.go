package capacityconf

import (
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/model"
)

// This file serves the commands that look at a configuration without running it.

// Read is Load without a cluster, so it does not hold the queues to the cluster's maximum allocation.
func Read(hadoop model.Config) (*Config, error) {
	return Load(&hadoop, resource{Memory: 1, VCores: 1}, model.Unbounded())
}

// Declared returns the kind of each queue that the settings list, by its path. Unlike Load it refuses nothing.
func Declared(p model.Properties) map[string]placement.Kind {
	s, kinds := model.NewSettings(p), map[string]placement.Kind{}
	var add func(path string)
	add = func(path string) {
		kind, children := declaration(s, path)
		kinds[path] = kind
		for _, name := range children {
			if _, seen := kinds[path+"."+name]; !seen && name != "" {
				add(path + "." + name)
			}
		}
	}
	add("root")
	return kinds
}

// AreAssumed reports whether the settings came without queues, so that there are none or yarnsim made them up.
func AreAssumed(p model.Properties) bool {
	queues, set := p[RootQueuesKey]
	return !set || queues.Source.File == model.Assumed
}

// FindOrDraft returns the queue at a path, or the leaf that would be created there on demand, or nil.
func (c *Config) FindOrDraft(path string) *Queue {
	if q := c.byPath[path]; q != nil {
		return q
	}
	q, err := c.Draft(path)
	if err != nil {
		return nil
	}
	return q
}

// An Origin says where a queue's setting gets its value, if its own key is not set. The zero value is the setting's default.
type Origin struct {
	Key string // a template's key, or the key for all queues
	// Binding says that Key wins even over the queue's own key, as a managed parent's template does.
	Binding bool
	// Value is what Hadoop gives a queue that it creates, where no key applies.
	Value string
}

// schedulerWide are the settings of a queue that may also be set once for all queues.
var schedulerWide = []string{"maximum-am-resource-percent", "user-limit-factor", "minimum-user-limit-percent", "max-parallel-apps"}

// flexibleValues are what a queue has when it is created by weight. They win over the keys for all queues.
var flexibleValues = map[string]string{"capacity": "1w", "maximum-am-resource-percent": "1", "user-limit-factor": "-1"}

// OriginOf follows a queue's setting to where its value comes from.
func (c *Config) OriginOf(k Key) Origin {
	isFlexible := k.Template != "" && k.Template != managedTemplate
	if q := c.FindOrDraft(k.Queue); q != nil && q.Dynamic && k.Template == "" {
		isFlexible = q.isFlexibleChild()
		if key := q.LabelKey(k.Label, k.Setting); key != k.String() && c.settings.Has(key) {
			return Origin{Key: key, Binding: !isFlexible}
		}
	}
	switch {
	case isFlexible && flexibleValues[k.Setting] != "":
		return Origin{Value: flexibleValues[k.Setting]}
	case slices.Contains(schedulerWide, k.Setting):
		return Origin{Key: Prefix + k.Setting}
	}
	return Origin{}
}
