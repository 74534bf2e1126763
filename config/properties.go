package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/files/input"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const (
	// maxSubstitutions is Hadoop's own limit on the variables of one value.
	maxSubstitutions = 20
	maxIncludes      = 1000
	maxProperties    = 200_000
)

// deprecatedKeys gives today's name for the old keys that bear on a simulation.
var deprecatedKeys = map[string]string{
	"mapred.job.map.memory.mb":                       "mapreduce.map.memory.mb",
	"mapred.job.priority":                            "mapreduce.job.priority",
	"mapred.job.queue.name":                          "mapreduce.job.queuename",
	"mapred.job.reduce.memory.mb":                    "mapreduce.reduce.memory.mb",
	"mapred.map.max.attempts":                        "mapreduce.map.maxattempts",
	"mapred.map.tasks":                               "mapreduce.job.maps",
	"mapred.map.tasks.speculative.execution":         "mapreduce.map.speculative",
	"mapred.max.map.failures.percent":                "mapreduce.map.failures.maxpercent",
	"mapred.max.reduce.failures.percent":             "mapreduce.reduce.failures.maxpercent",
	"mapred.max.tracker.failures":                    "mapreduce.job.maxtaskfailures.per.tracker",
	"mapred.reduce.max.attempts":                     "mapreduce.reduce.maxattempts",
	"mapred.reduce.slowstart.completed.maps":         "mapreduce.job.reduce.slowstart.completedmaps",
	"mapred.reduce.tasks":                            "mapreduce.job.reduces",
	"mapred.reduce.tasks.speculative.execution":      "mapreduce.reduce.speculative",
	"mapred.speculative.execution.slowTaskThreshold": "mapreduce.job.speculative.slowtaskthreshold",
	"mapred.speculative.execution.speculativeCap":    "mapreduce.job.speculative.speculative-cap-running-tasks",
	"mapred.task.timeout":                            "mapreduce.task.timeout",
	// Early releases of EMR.
	"yarn.resourcemanager.decommissioning.timeout": "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs",
}

func currentName(key string) string {
	if name, ok := deprecatedKeys[key]; ok {
		return name
	}
	return key
}

// A definition is one <property>. As in Hadoop, an empty value sets nothing.
type definition struct {
	key, value string
	final      bool
	source     model.Source
	flaw       string // why Hadoop passes over what was meant as a property, or ""
}

// A definitionReader collects the definitions of a file and of those that it includes.
type definitionReader struct {
	definitions []definition
	including   []string // the files being read, outermost first
	includes    int
}

func definitionsOf(root *model.Element) ([]definition, error) {
	reader := definitionReader{including: []string{root.Source.File}}
	err := reader.visit(root)
	return reader.definitions, err
}

// configurationOf is definitionsOf for a whole file, which may turn out to be of another kind.
func configurationOf(root *model.Element) ([]definition, error) {
	switch root.Name {
	case "scheduler":
		return nil, errSchedulerReply(root.Source.File)
	case "allocations":
		return nil, refusal(root.Source, "is the Fair scheduler's file; name it %s", hadoopconf.FairFile)
	}
	definitions, err := definitionsOf(root)
	if err == nil && root.Name != "configuration" && len(definitions) == 0 {
		return nil, refusal(root.Source, "is not a Hadoop configuration, which has <property> elements inside <configuration>")
	}
	return definitions, err
}

func (r *definitionReader) visit(element *model.Element) error {
	switch element.Name {
	case "property":
		if len(r.definitions) == maxProperties {
			return refusal(element.Source, "a file and those that it includes may have at most %s properties", human.Count(maxProperties))
		}
		r.definitions = append(r.definitions, definitionOf(element))
	case "include":
		return r.include(element)
	case "configuration", "name", "value", "description":
	default:
		if d := definitionOf(element); hasEffect(d.key) {
			r.definitions = append(r.definitions, definition{key: d.key, source: d.source, flaw: "is ignored, because its element is not spelt <property>"})
		}
	}
	for _, child := range element.Children {
		if err := r.visit(child); err != nil {
			return err
		}
	}
	return nil
}

func definitionOf(property *model.Element) definition {
	fields := maps.Clone(property.Attributes)
	for _, child := range property.Children {
		if child.Text != "" {
			fields[child.Name] = child.Text
		}
	}
	d := definition{key: currentName(strings.TrimSpace(fields["name"])), value: fields["value"], final: fields["final"] == "true", source: property.Source}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch {
		case d.value == "" && catalog.Closest(name, []string{"value"}) != "" && name != "value":
			d.flaw = "is ignored, because the element of its value is not spelt <value>"
		case d.key == "" && hasEffect(strings.TrimSpace(fields[name])):
			return definition{key: strings.TrimSpace(fields[name]), source: d.source, flaw: "is ignored, because the element of its name is not spelt <name>"}
		}
	}
	return d
}

func (r *definitionReader) include(element *model.Element) error {
	href := element.Attributes["href"]
	if href == "" {
		return nil
	}
	path, found := findIncluded(href, filepath.Dir(element.Source.File))
	if !found {
		for _, child := range element.Children {
			if child.Name == "fallback" {
				return r.visit(child)
			}
		}
		return refusal(element.Source, "the included file %q is not here; copy it into this folder", secret.Show("", href))
	}
	if slices.Contains(r.including, path) {
		return refusal(element.Source, "%q includes itself; remove this xi:include", secret.Show("", href))
	}
	r.includes++
	if r.includes > maxIncludes {
		return refusal(element.Source, "more than %d files are included", maxIncludes)
	}
	root, err := readXML(path)
	if err != nil {
		return err
	}
	r.including = append(r.including, path)
	defer func() { r.including = r.including[:len(r.including)-1] }()
	return r.visit(root)
}

// findIncluded looks for a local file. An absolute path is one on the real cluster, so a copy
// beside the including file comes first.
func findIncluded(href, dir string) (string, bool) {
	path := filepath.FromSlash(strings.TrimPrefix(href, "file:"))
	beside := filepath.Join(dir, filepath.Base(path))
	switch {
	case strings.Contains(path, "://"):
		return beside, input.IsFile(beside)
	case filepath.IsAbs(path) && input.IsFile(beside):
		return beside, true
	case !filepath.IsAbs(path):
		path = filepath.Join(dir, path)
	}
	return filepath.Clean(path), input.IsFile(path)
}

func hasEffect(key string) bool {
	entry, known := catalog.Lookup(key)
	return known && entry.Status != catalog.NoEffect
}

// merge lays definitions over one another in order, and reports those of known settings that are lost.
func merge(definitions []definition) (model.Properties, []model.Finding) {
	properties, final := model.Properties{}, map[string]model.Source{}
	var warnings []model.Finding
	lose := func(key string, at model.Source, format string, args ...any) {
		if hasEffect(key) {
			warnings = append(warnings, model.Finding{Source: at, Setting: key, Message: fmt.Sprintf(format, args...)})
		}
	}
	for _, d := range definitions {
		if d.flaw != "" {
			lose(d.key, d.source, "%s", d.flaw)
			continue
		}
		old, set := properties[d.key]
		differs := strings.TrimSpace(old.Value) != strings.TrimSpace(d.value)
		if at, fixed := final[d.key]; fixed {
			if differs {
				lose(d.key, d.source, "%q is ignored, because the setting is final at %s", shown(d.key, d.value), at)
			}
			continue
		}
		if d.key != "" && d.value != "" {
			if set && differs && old.Source.Line > 0 {
				lose(d.key, old.Source, "%q is ignored, because it is set again to %q at %s", shown(d.key, old.Value), shown(d.key, d.value), d.source)
			}
			properties[d.key] = model.Property{Value: d.value, Source: d.source}
		}
		if d.final {
			final[d.key] = d.source
		}
	}
	return properties, warnings
}

var (
	variable    = regexp.MustCompile(`\$\{([^}$ ]+)\}`)
	envFallback = regexp.MustCompile(`^env\.[^-]*-(.*)$`)
)

// variablesOf returns the keys that a value refers to.
func variablesOf(value string) []string {
	var names []string
	for _, match := range variable.FindAllStringSubmatch(value, -1) {
		names = append(names, currentName(match[1]))
	}
	return names
}

// expand returns raw with its ${variables} replaced.
func expand(raw model.Properties) (model.Properties, error) {
	expanded, room := make(model.Properties, len(raw)), maxFileBytes
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		property := raw[key]
		value, ends := substitute(property.Value, raw, &room)
		if room < 0 {
			return nil, refusal(property.Source, "replacing variables makes more than %d MiB of text; write the values out", maxFileBytes>>20)
		}
		// Hadoop fails on an endless value only when it reads it.
		if !ends && hasEffect(key) {
			return nil, model.Finding{Source: property.Source, Setting: key,
				Message: fmt.Sprintf("its variables refer to themselves, or take more than %d steps to replace; write the value out", maxSubstitutions)}
		}
		expanded[key] = model.Property{Value: value, Source: property.Source}
	}
	return expanded, nil
}

// substitute follows Hadoop's Configuration: it stops at the first unbound variable, and leaves a loop as written.
// The text that it makes is taken out of room.
func substitute(written string, raw model.Properties, room *int) (text string, ends bool) {
	text = written
	for range maxSubstitutions {
		at := variable.FindStringSubmatchIndex(text)
		if at == nil {
			return text, true
		}
		value, bound := valueOf(text[at[2]:at[3]], raw)
		if !bound {
			return text, true
		}
		*room -= len(text) + len(value)
		if *room < 0 || strings.Contains(value, text[at[0]:at[1]]) {
			break
		}
		text = text[:at[0]] + value + text[at[1]:]
	}
	return written, false
}

// valueOf never reads the environment: this machine's is not the cluster's.
func valueOf(name string, raw model.Properties) (string, bool) {
	if property, ok := raw[currentName(name)]; ok {
		return property.Value, true
	}
	if match := envFallback.FindStringSubmatch(name); match != nil {
		return match[1], true
	}
	entry, known := catalog.Lookup(name)
	return entry.Default, known && entry.Default != ""
}
