package anonymize

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/traces"
)

// placement names allocation tags like stages, since a row without any has the name of its stage.
func (r *renamer) placement(row *traces.Tasks) *traces.Placement {
	if row.Placement == nil {
		return nil
	}
	renamed := &traces.Placement{Tags: each(row.Placement.Tags, r.stages.of)}
	constraint, _ := row.Constraint() // the workload has checked it
	for leaf := range constraint.Leaves() {
		leaf.Attribute, leaf.Value = r.attributeName(leaf.Attribute), r.name(leaf.Value)
		leaf.Targets = each(leaf.Targets, r.target)
	}
	if constraint != nil {
		renamed.Constraint = constraint.String()
	}
	return renamed
}

func (r *renamer) target(t placementspec.Target) placementspec.Target {
	t.Tag = r.stages.of(t.Tag)
	if t.Namespace == placementspec.AppID {
		t.Of = r.apps.of(t.Of)
	} else {
		t.Of = r.tag(t.Of)
	}
	return t
}

func (r *renamer) attributeName(name string) string {
	return eachPart(strings.TrimPrefix(name, placementspec.CentralPrefix), "/", r.name)
}

func (r *renamer) attributes(attributes placementspec.Attributes) placementspec.Attributes {
	renamed := map[string]string{}
	for name, value := range attributes.All() {
		renamed[r.attributeName(name)] = r.name(value)
	}
	return placementspec.AttributesOf(renamed)
}

// attributeChange is for the value of node-attributes, whose first word is the operation.
func (r *renamer) attributeChange(value string) string {
	words := strings.Fields(strings.ReplaceAll(value, ",", " "))
	for i := 1; i < len(words); i++ {
		name, value, _ := strings.Cut(words[i], "=")
		words[i] = r.attributeName(name) + "=" + r.name(value)
	}
	return strings.Join(words, " ")
}

func attributeNames(nodes []model.NodeSpec) []string {
	names := map[string]bool{}
	for _, node := range nodes {
		for name := range node.Attributes.All() {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
