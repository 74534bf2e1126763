package capacityconf

import (
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/model"
)

// CapacitySchedulerConfiguration.getMappingRules.
func TestWhichMappingRulesAreRead(t *testing.T) {
	const (
		toA    = "queue-mappings=u:ann:a | "
		byName = nameMappingsKey + "=report:b | "
		toB    = `mapping-rule-json={"rules": [{"type": "user", "matches": "*", "policy": "custom", "customPlacement": "b"}]} | `
		json   = "mapping-rule-format=json | "
	)
	for _, c := range []struct{ name, settings, asked, want string }{
		{"the legacy format is the default", toA + toB, "default", "root.a"},
		{"users and groups come before names", byName + toA, "default", "root.a"},
		{"names have a key of their own", byName, "default", "root.b"},
		{"the JSON format reads only its own key", json + toA + toB, "default", "root.b"},
		{"rules in the settings win over a file", json + toB + "mapping-rule-json-file=/etc/rules.json", "default", "root.b"},
		{"a queue that is asked for stands", toA, "b", ""},
		{"unless the rules override it", toA + "queue-mappings-override.enable=true", "b", "root.a"},
	} {
		config := sized(t, twoLeaves+c.settings)
		path, err := config.Rules.Place(placement.App{User: "ann", Name: "report", Queue: c.asked}, config)
		expect(t, c.name, []any{path, err}, "["+c.want+" <nil>]")
	}
	for _, c := range []struct{ settings, key, words string }{
		{"mapping-rule-format=yaml", "mapping-rule-format", "neither legacy nor json"},
		{"queue-mappings=u:ann:a, u:bob:c", "queue-mappings", `in "u:bob:c"`},
		{nameMappingsKey + "=report", nameMappingsKey, "NAME:QUEUE"},
		{json + "mapping-rule-json=[]", "mapping-rule-json", "not a JSON object"},
	} {
		_, err := load(twoLeaves+c.settings, model.Release{})
		expectRefusal(t, c.settings, err, c.key, c.words)
	}
}
