package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/schedulers"
)

func init() {
	maps.Copy(actions, map[string]action{
		"node-label":      {on: onNodes, administered: true, undone: true, takesValue: true, prepare: prepareLabel},
		"node-attributes": {on: onNodes, administered: true, takesValue: true, prepare: prepareAttributes},
	})
}

func prepareLabel(s *script, event *config.Event) (effect, error) {
	label := strings.TrimSpace(event.Value)
	if !s.knowsLabel(label) {
		return nil, fmt.Errorf("no node has the label %.80q, and no queue has a capacity in it; for the default partition leave the value empty", label)
	}
	return func(id int) func() {
		node := model.NodeID(id)
		spec := s.nodeManagers.Spec(node)
		replace := func(label string) {
			if err := s.managerOfNode(node).Admin.ReplaceLabelOnNode(node, spec, label); err != nil {
				s.warn(event, "node-label does nothing: %v", err)
			}
		}
		return s.holds.impose(condition{relabelled, node}, func() { replace(label) }, func() { replace(spec.Label) })
	}, nil
}

// knowsLabel stands for the cluster's list of labels, to which YARN holds a change.
func (s *script) knowsLabel(label string) bool {
	if label == "" || slices.ContainsFunc(s.planned, func(spec model.NodeSpec) bool { return spec.Label == label }) {
		return true
	}
	if !s.settings.Bool("yarn.node-labels.enabled", true) {
		return true // the nodes have lost their labels, and the event will say that it does nothing
	}
	configs, subClusters := []*model.Config{&s.scenario.Hadoop}, s.scenario.SubClusters
	for _, event := range s.scenario.Events {
		configs, subClusters = append(configs, event.Hadoop), slices.Concat(subClusters, event.SubClusters)
	}
	for _, subCluster := range subClusters {
		configs = append(configs, subCluster.Own)
	}
	for _, hadoop := range slices.DeleteFunc(configs, func(hadoop *model.Config) bool { return hadoop == nil }) {
		for name := range hadoop.Capacity {
			if key, _ := capacityconf.ParseKey(name); key.Label == label {
				return true
			}
		}
	}
	return false
}

// warnOfUnknownAttribute finds a slip in a constraint: an attribute that no node has, and that no event gives to one.
func (s *script) warnOfUnknownAttribute() {
	known := map[string]bool{}
	learn := func(attributes placementspec.Attributes) {
		for name := range attributes.All() {
			known[name] = true
		}
	}
	for _, spec := range s.planned {
		learn(spec.Attributes)
	}
	for _, event := range slices.Concat(s.scenario.Events, s.scenario.Faults) {
		if event.Action == "node-attributes" {
			_, attributes, _ := parseAttributeChange(event.Value) // it has been checked
			learn(attributes)
		}
	}
	for app, leaf := range s.workload.ConstraintLeaves() {
		if leaf.Attribute != "" && !known[leaf.Attribute] {
			s.settings.Warn("", "a constraint of %.80q names the attribute %.80q, which no node has", app.ID, leaf.Attribute)
			return
		}
	}
}

var attributeOperations = map[string]schedulers.AttributeOperation{
	"add": schedulers.AddAttributes, "remove": schedulers.RemoveAttributes, "replace": schedulers.ReplaceAttributes,
}

func prepareAttributes(s *script, event *config.Event) (effect, error) {
	operation, attributes, err := parseAttributeChange(event.Value)
	return func(id int) func() {
		node := model.NodeID(id)
		if err := s.managerOfNode(node).Admin.MapAttributesToNode(node, s.nodeManagers.Spec(node), operation, attributes); err != nil {
			s.warn(event, "node-attributes: %v", err)
		}
		return nil
	}, err
}

// parseAttributeChange reads a value such as "add java=17 os=linux" or "remove java".
func parseAttributeChange(value string) (schedulers.AttributeOperation, placementspec.Attributes, error) {
	errShape := errors.New("write add, remove or replace and then the attributes as the value, such as: replace java=17 os=linux")
	words := strings.Fields(strings.ReplaceAll(value, ",", " "))
	if len(words) < 2 {
		return 0, "", errShape
	}
	operation, known := attributeOperations[strings.ToLower(strings.TrimPrefix(words[0], "-"))]
	if !known {
		return 0, "", errShape
	}
	values := map[string]string{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		if _, twice := values[name]; twice {
			return 0, "", fmt.Errorf("the attribute %.80s is given twice", name)
		}
		values[name] = value
	}
	attributes, err := placementspec.NewAttributes(values)
	for name := range attributes.All() {
		if !placementspec.IsCentral(name) {
			return 0, "", fmt.Errorf("%s is a node's own attribute; an operator can change only those without a prefix, or with rm.yarn.io/", name)
		}
	}
	return operation, attributes, err
}
