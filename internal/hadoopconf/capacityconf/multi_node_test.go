package capacityconf

import (
	"strings"
	"testing"

	"yarnsim/model"
)

func TestSortingPoliciesAreCheckedAsHadoopDoes(t *testing.T) {
	const class = "multi-node-sorting.policy.default.class=" + usagePolicyClass
	for settings, want := range map[string]string{
		"multi-node-sorting.policy=default":                                                         "needs a class",
		"multi-node-sorting.policy.names=mine":                                                      "needs a class",
		"multi-node-sorting.policy.names=default":                                                   "no sorting policy",
		"multi-node-sorting.policy=default " + class:                                                "default is not in",
		"multi-node-sorting.policy.names=default root.a.multi-node-sorting.policy=default " + class: "",
	} {
		properties := model.Properties{}
		for _, setting := range strings.Fields("root.queues=a root.a.capacity=100 multi-node-placement-enabled=true " + settings) {
			key, value, _ := strings.Cut(setting, "=")
			properties[Prefix+key] = model.Property{Value: value}
		}
		size := resource{Memory: 1024, VCores: 1}
		var got string
		if c, err := Load(&model.Config{Capacity: properties}, size, size); err != nil {
			got = err.Error()
		} else if warnings := c.Warnings(); len(warnings) > 0 {
			got = warnings[0].Message
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}
