package config

import (
	"bytes"
	"io"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/model"
)

// scenarioVersion is the newest format of scenario file that this release reads.
const scenarioVersion = 1

type scenarioFile struct {
	FormatVersion Count `yaml:"format_version"`
	Inputs        `yaml:",inline"`
}

// ReadScenario reads a scenario file. Paths in it are relative to its folder.
func ReadScenario(path string) (Inputs, error) {
	text, err := readText(path)
	if err != nil {
		return Inputs{}, err
	}
	in, err := parseScenario(path, text)
	return in.WithPaths(func(named string) string { return beside(path, named) }), err
}

// beside returns the path that a file means when it names another.
func beside(file, named string) string {
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(filepath.Dir(file), named)
}

func parseScenario(path string, text []byte) (Inputs, error) {
	root, err := onlyDocument(path, text)
	if err != nil {
		return Inputs{}, err
	}
	at := func(node *yaml.Node) model.Source { return model.Source{File: path, Line: node.Line} }
	version := field(root, "format_version")
	if n, _ := strconv.Atoi(version.Value); n > scenarioVersion { // Decode refuses what is no number
		return Inputs{}, refusal(at(version), "format_version %d is newer than this yarnsim, which reads %d; upgrade yarnsim", n, scenarioVersion)
	}
	var file scenarioFile
	if err := checkShape(path, "a scenario", root, reflect.TypeOf(file)); err != nil {
		return Inputs{}, err
	}
	if err := root.Decode(&file); err != nil {
		return Inputs{}, yamlError(path, err)
	}
	in := file.Inputs
	if IsCommand(in.Scheduler) {
		return Inputs{}, refusal(at(field(root, "scheduler")), "%v", errCommand)
	}
	if _, err := releaseOf(in.HadoopVersion); err != nil {
		return Inputs{}, refusal(at(field(root, "hadoop_version")), "%v", err)
	}
	in.scenarioVersion = in.HadoopVersion
	in.Properties, in.sources = withoutSecrets(in.Properties), map[string]model.Source{}
	for i, key := range field(root, "properties").Content {
		if i%2 == 1 {
			continue
		}
		if name, _, joined := strings.Cut(key.Value, "="); joined { // what follows may be a secret
			return Inputs{}, refusal(at(key), `write this property as "%.100s: VALUE", not with =`, name)
		}
		in.sources[key.Value] = at(key)
	}
	for i, node := range field(root, "node_groups").Content {
		in.NodeGroups[i].source = at(node)
	}
	if in.Autoscaling != nil {
		in.Autoscaling.source = at(field(root, "autoscaling"))
	}
	for i, node := range field(root, "faults").Content {
		in.Faults[i].source = at(node)
	}
	for i, node := range field(root, "timeline").Content {
		in.Timeline[i].source = at(node)
		if field(node, "action").Kind != 0 && field(node, "at").Kind == 0 {
			return Inputs{}, refusal(at(node), "this event has no time; add one, such as at: 10m")
		}
	}
	return in, nil
}

func onlyDocument(path string, text []byte) (*yaml.Node, error) {
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err == io.EOF {
		return nil, refusal(model.Source{File: path}, "it is empty; a scenario holds keys such as scheduler and nodes")
	} else if err != nil {
		return nil, yamlError(path, err)
	}
	if err := decoder.Decode(&next); err != nil && err != io.EOF {
		return nil, yamlError(path, err)
	} else if err == nil && next.Content[0].Tag != "!!null" {
		return nil, refusal(model.Source{File: path, Line: next.Line}, "a second document starts here; keep one scenario in a file")
	}
	return document.Content[0], nil
}

// checkShape refuses unknown keys and values of the wrong kind, in the file's own words rather than Go's.
func checkShape(path, name string, node *yaml.Node, want reflect.Type) error {
	at := model.Source{File: path, Line: node.Line}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	kind, shape := yaml.ScalarNode, "a single value"
	switch want.Kind() {
	case reflect.Slice:
		kind, shape = yaml.SequenceNode, `a list, each item after "- "`
	case reflect.Map, reflect.Struct:
		kind, shape = yaml.MappingNode, `lines of "key: value"`
	}
	if node.Kind == yaml.MappingNode && kind == yaml.ScalarNode {
		shape += `; put quotes around one that has ": " in it`
	}
	if node.Kind != kind {
		return refusal(at, "%s must be %s", name, shape)
	}
	for i, child := range node.Content {
		var err error
		if kind == yaml.SequenceNode {
			err = checkShape(path, "an item of "+name, child, want.Elem())
		} else if i%2 == 1 {
			err = checkEntry(path, node.Content[i-1], child, want)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkEntry(path string, key, value *yaml.Node, owner reflect.Type) error {
	if key.Tag == "!!merge" && value.Kind == yaml.MappingNode {
		return checkShape(path, key.Value, value, owner)
	} else if key.Tag == "!!merge" {
		return nil // an alias was checked where it was written
	}
	want, err := typeOfKey(path, key, owner)
	if err != nil || value.Tag == "!!null" {
		return err
	}
	return checkShape(path, key.Value, value, want)
}

func typeOfKey(path string, key *yaml.Node, owner reflect.Type) (reflect.Type, error) {
	if owner.Kind() == reflect.Map {
		return owner.Elem(), nil
	}
	var known []string
	for _, member := range reflect.VisibleFields(owner) {
		name, _, _ := strings.Cut(member.Tag.Get("yaml"), ",")
		if name == "" || name == "-" {
			continue
		}
		if name == key.Value {
			return member.Type, nil
		}
		known = append(known, name)
	}
	fix := "the keys here are " + strings.Join(known, ", ")
	if nearest := catalog.Closest(key.Value, known); nearest != "" {
		fix = "did you mean " + nearest + "?"
	}
	return nil, refusal(model.Source{File: path, Line: key.Line}, "unknown key %.80q; %s", key.Value, fix)
}
