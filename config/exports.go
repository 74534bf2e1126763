package config

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/model"
)

// An export is a configuration as a cluster manager writes it, in JSON or YAML.
type export struct {
	*folder
	path string
	err  error
}

// addExport reads the ResourceManager's scheduler-conf answer, an Ambari configuration or blueprint,
// a list of EMR classifications, a Dataproc cluster description, or a CDP cluster template.
func (f *folder) addExport(path string, text []byte) error {
	document, err := parseDocument(path, text)
	if err != nil {
		return err
	}
	before := f.countExported()
	e := export{folder: f, path: path}
	e.visit(document)
	if e.err == nil && f.countExported() == before && f.allocations == nil {
		return refusal(model.Source{File: path}, "holds no YARN settings in a form that yarnsim reads: Hadoop's XML, "+
			"the scheduler-conf REST answer, or an export of Ambari, EMR, Dataproc or CDP")
	}
	return e.err
}

func (f *folder) countExported() (count int) {
	for _, definitions := range f.exported {
		count += len(definitions)
	}
	return count
}

// visit finds each manager's shape at any depth, since their APIs and tools wrap it in different ways.
func (e *export) visit(node *yaml.Node) {
	for _, property := range field(node, "property").Content { // REST
		e.define(capacityFile, field(property, "name").Value, field(property, "value"))
	}
	e.defineAll(field(node, "type").Value, field(node, "properties"))           // Ambari
	e.defineAll(field(node, "classification").Value, field(node, "properties")) // EMR
	for _, file := range append([]string{capacityFile}, siteFiles...) {         // an Ambari blueprint
		kind := strings.TrimSuffix(file, ".xml")
		e.defineAll(kind, field(node, kind))
		e.defineAll(kind, field(node, kind, "properties"))
	}
	if software := field(node, "softwareConfig"); software.Kind == yaml.MappingNode {
		e.dataproc(node, field(software, "properties"))
	}
	if field(node, "serviceType").Value == "YARN" {
		e.cloudera(node)
	}
	for _, child := range node.Content {
		e.visit(child)
	}
}

func (e *export) define(file, key string, value *yaml.Node) {
	if value.Kind == yaml.ScalarNode && value.Tag != "!!null" && (file == capacityFile || slices.Contains(siteFiles, file)) {
		source := model.Source{File: e.path, Line: value.Line}
		e.exported[file] = append(e.exported[file], definition{key: currentName(strings.TrimSpace(key)), value: value.Value, source: source})
	}
}

// defineAll takes a mapping for the properties of a kind of file, such as "yarn-site".
func (e *export) defineAll(kind string, properties *yaml.Node) {
	for i := 0; properties.Kind == yaml.MappingNode && i < len(properties.Content); i += 2 {
		e.define(kind+".xml", properties.Content[i].Value, properties.Content[i+1])
	}
}

// dataproc reads keys such as "yarn:yarn.scheduler.minimum-allocation-mb", and the number of workers.
func (e *export) dataproc(cluster, properties *yaml.Node) {
	for i := 0; properties.Kind == yaml.MappingNode && i < len(properties.Content); i += 2 {
		prefix, key, _ := strings.Cut(properties.Content[i].Value, ":")
		if prefix != "capacity-scheduler" {
			prefix += "-site"
		}
		e.define(prefix+".xml", key, properties.Content[i+1])
	}
	for _, group := range []string{"workerConfig", "secondaryWorkerConfig"} {
		count, _ := strconv.Atoi(field(cluster, group, "numInstances").Value) // a group may be absent
		e.workers += min(max(count, 0), maxNodes+1)
	}
}

// cloudera reads the YARN service of a template, whose settings have Cloudera Manager's own names.
func (e *export) cloudera(node *yaml.Node) {
	name, value := field(node, "name").Value, field(node, "value")
	switch {
	case value.Value == "":
	case name == "resourcemanager_capacity_scheduler_configuration":
		e.defineEmbedded(capacityFile, value)
	case name == "fair_scheduler_configuration_safety_valve" || name == "resourcemanager_fair_scheduler_configuration":
		e.allocations = e.embedded(value, value.Value)
	case strings.HasSuffix(name, "_safety_valve") && strings.Contains(value.Value, "<property"):
		e.defineEmbedded(yarnSite, value)
	case strings.HasPrefix(name, "yarn_") || strings.HasPrefix(name, "mapred"):
		if key, known := settingSpelled(name); known {
			e.define(yarnSite, key, value)
		}
	}
	for _, child := range node.Content {
		e.cloudera(child)
	}
}

func (e *export) defineEmbedded(file string, value *yaml.Node) {
	if root := e.embedded(value, "<configuration>"+value.Value+"</configuration>"); root != nil {
		definitions, err := definitionsOf(root)
		e.exported[file], e.err = append(e.exported[file], definitions...), errors.Join(e.err, err)
	}
}

// embedded parses XML that a string holds. All of it is placed on the string's line.
func (e *export) embedded(value *yaml.Node, text string) *model.Element {
	at := model.Source{File: e.path, Line: value.Line}
	root, err := parseXML([]byte(text), e.path)
	if finding, ok := errors.AsType[model.Finding](err); ok {
		finding.Source = at
		e.err = finding
		return nil
	}
	var place func(*model.Element)
	place = func(element *model.Element) {
		element.Source = at
		for _, child := range element.Children {
			place(child)
		}
	}
	place(root)
	return root
}
