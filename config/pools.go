package config

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// pools turns Cloudera Manager's dynamic resource pools into the allocation file that it would write.
// They are JSON inside a string, and their fields have the names of that file's elements.
func (e *export) pools(value *yaml.Node) *model.Element {
	var top *yaml.Node
	if json.Valid([]byte(value.Value)) {
		top = jsonTree([]byte(value.Value)).Content[0]
	}
	if top == nil || top.Kind != yaml.MappingNode {
		e.err = refusal(e.placeOf(value), "yarn_fs_scheduled_allocations does not hold the pools as JSON; export the cluster again")
		return nil
	}
	allocations := &model.Element{Name: "allocations", Source: e.placeOf(value)}
	e.fillPool(allocations, top)
	return allocations
}

// fillPool adds an object's fields to the element for the file, a queue or a user.
func (e *export) fillPool(element *model.Element, object *yaml.Node) {
	for i := 0; object.Kind == yaml.MappingNode && i < len(object.Content); i += 2 {
		name, value := object.Content[i].Value, object.Content[i+1]
		switch {
		case value.Tag == "!!null" || name == "scheduleName" || strings.HasPrefix(name, "impala"):
		case name == "name" || name == "type":
			element.Attributes = map[string]string{"name": field(object, "name").Value, "type": field(object, "type").Value}
		case name == "queues" || name == "users":
			for _, item := range value.Content {
				e.fillPool(appendElement(element, strings.TrimSuffix(name, "s")), item)
			}
		case name == "queuePlacementRules":
			if len(value.Content) > 0 {
				appendRules(appendElement(element, "queuePlacementPolicy"), value)
			}
		case name == "schedulablePropertiesList":
			e.fillDefaultSchedule(element, value)
		case value.Kind == yaml.MappingNode:
			appendElement(element, name).Text = poolResources(value)
		case value.Value != "":
			appendElement(element, name).Text = value.Value
		}
	}
}

// fillDefaultSchedule takes the limits that hold whenever no other configuration set is scheduled.
func (e *export) fillDefaultSchedule(element *model.Element, schedules *yaml.Node) {
	for _, schedule := range schedules.Content {
		name := field(schedule, "scheduleName").Value
		if name == "default" || len(schedules.Content) == 1 {
			e.fillPool(element, schedule)
			continue
		}
		e.warnings = append(e.warnings, model.Finding{Source: element.Source,
			Message: fmt.Sprintf("the pools have their default limits, not those of the set %q; a refresh-queues event changes limits during a run", name)})
	}
}

func poolResources(amounts *yaml.Node) string {
	memory, cpu := field(amounts, "memoryPercent").Value, field(amounts, "cpuPercent").Value
	if memory != "" || cpu != "" {
		return fmt.Sprintf("%s%% memory, %s%% cpu", memory, cpu)
	}
	return fmt.Sprintf("%s mb, %s vcores", field(amounts, "memory").Value, field(amounts, "vcores").Value)
}

func appendRules(parent *model.Element, rules *yaml.Node) {
	for _, rule := range rules.Content {
		element := appendElement(parent, "rule")
		element.Attributes = map[string]string{}
		for _, name := range []string{"name", "create", "queue"} {
			if value := field(rule, name).Value; value != "" {
				element.Attributes[name] = value
			}
		}
		appendRules(element, field(rule, "rules"))
	}
}

func appendElement(parent *model.Element, name string) *model.Element {
	return fairconf.Add(parent, fairconf.Step{Element: name}, parent.Source)
}
