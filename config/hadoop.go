package config

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const (
	minimumMemoryKey = "yarn.scheduler.minimum-allocation-mb"
	maximumMemoryKey = "yarn.scheduler.maximum-allocation-mb"
	maximumVCoresKey = "yarn.scheduler.maximum-allocation-vcores"
	labelsEnabledKey = "yarn.node-labels.enabled"
	resourceTypesKey = "yarn.resource-types"
)

// properties reads the named files of a folder, under the overrides.
func (r *resolver) properties(f folder, names []string) (model.Properties, error) {
	definitions, err := f.definitions(names...)
	if err != nil {
		return nil, err
	}
	defaults, err := r.clientDefaults(f)
	if err != nil {
		return nil, err
	}
	lifetimes, err := r.tokenLifetimes(f, definitions)
	if err != nil {
		return nil, err
	}
	raw, lost := merge(slices.Concat(defaults, lifetimes, definitions))
	r.addWarnings(lost...)
	for key := range raw {
		r.written[key] = true
	}
	for _, override := range r.in.overrides() {
		if _, isElement := fairconf.ParseSetting(override.key); isElement {
			continue
		}
		if override.value == "" {
			delete(raw, override.key)
		} else {
			raw[override.key] = model.Property{Value: override.value, Source: override.source}
		}
	}
	for _, property := range raw {
		for _, name := range variablesOf(property.Value) {
			r.variables[name] = true
		}
	}
	hideSecrets(raw, r.redacted)
	return expand(raw)
}

// hadoopConfig reads what the chosen scheduler needs of a folder.
func (r *resolver) hadoopConfig(f folder) (config model.Config, err error) {
	config.ResourceTypes = r.types
	config.Release = r.release
	config.Site, err = r.properties(f, siteFiles)
	if err != nil {
		return config, err
	}
	if err := r.readPropertyFiles(f, config.Site); err != nil {
		return config, err
	}
	config.Capacity = config.Site
	switch r.settingsOf {
	case capacityScheduler:
		config.Capacity, err = r.properties(f, append(slices.Clone(siteFiles), hadoopconf.CapacityFile))
	case fairScheduler:
		config.Allocations, err = f.readAllocations(config.Site)
	}
	if err != nil {
		return config, err
	}
	if err := r.refuseUnread(f, config.Site); err != nil {
		return config, err
	}
	if err := r.readMappingRules(f, config.Capacity); err != nil {
		return config, err
	}
	r.reviewKeys(config.Capacity)
	r.keepToRelease(config.Site)
	r.keepToRelease(config.Capacity)
	r.assumeSite(config.Site)
	r.assumeSite(config.Capacity)
	if r.settingsOf == capacityScheduler && !isSet(config.Capacity, capacityconf.RootQueuesKey) && f.files[hadoopconf.CapacityFile] == "" {
		r.assumeCapacityQueues(config.Capacity)
	}
	r.assumeProductQueues(config.Capacity)
	if r.settingsOf == fairScheduler && config.Allocations == nil {
		// A site that uses another scheduler may name a file that it never had.
		if named, ok := config.Site[fairconf.AllocationFileKey]; ok && strings.Contains(config.Site[hadoopconf.ClassKey].Value, "FairScheduler") {
			return config, model.Finding{Source: named.Source, Setting: fairconf.AllocationFileKey,
				Message: fmt.Sprintf("neither that file nor %s is in --conf; copy it there, or run without its queues by -D %s=", hadoopconf.FairFile, fairconf.AllocationFileKey)}
		}
		config.Allocations = r.assumeFairQueues(config.Site)
	}
	r.noteQueues(config)
	r.overrideElements(config.Allocations)
	return config, nil
}

// readMappingRules puts the rules of the file that the Capacity scheduler's settings name among those settings.
func (r *resolver) readMappingRules(f folder, p model.Properties) error {
	settings := model.NewSettings(p)
	named := capacityconf.MappingFile(settings)
	if r.settingsOf != capacityScheduler || named == "" {
		return nil
	}
	file := f.files[path.Base(named)]
	if file == "" {
		settings.Refuse(capacityconf.MappingJSONFileKey, "that file is not in --conf; copy it there")
		return settings.Err()
	}
	text, err := readText(file)
	if err != nil {
		return err
	}
	if !json.Valid(text) || field(jsonTree(text).Content[0], "rules").Kind == 0 {
		return refusal(model.Source{File: file}, "does not hold mapping rules, which are JSON with a list named rules")
	}
	p[capacityconf.MappingJSONKey] = model.Property{Value: string(text), Source: model.Source{File: file}}
	return nil
}

func isSet(p model.Properties, key string) bool {
	_, set := p[key]
	return set
}

// setDefault sets a property that is not set yet.
func setDefault(p model.Properties, key, value string) {
	if !isSet(p, key) {
		p[key] = model.Property{Value: value, Source: assumedSource}
	}
}

// assumeSite keeps Hadoop's defaults from refusing a workload that comes without a configuration, or with a part of one.
func (r *resolver) assumeSite(p model.Properties) {
	if len(r.types) > 0 {
		setDefault(p, resourceTypesKey, strings.Join(r.types, ","))
	}
	r.assumeProduct(p)
	r.assumeGroupKeys(p)
	if labels := labelsOf(r.Nodes); len(labels) > 0 && !isSet(p, labelsEnabledKey) {
		setDefault(p, labelsEnabledKey, "true")
		r.assume("node labels are on, with %s besides the default one", human.Plural(len(labels), "partition"))
	}
	if len(r.sharedLabels) > 0 {
		setDefault(p, model.NonExclusiveLabelsKey, strings.Join(r.sharedLabels, ","))
	}
	r.assumePrimaryOnly(p)
	r.assumeEMRLabels(p)
	r.ignoreUnknownLabels(p)
	if r.in.Conf != "" && !r.folder.isOnlyForClients() && r.folder.product == "" && !model.LacksSite(p) { // a product sets these to suit its nodes
		return
	}
	largest := model.Resource{Memory: 8192, VCores: 4} // Hadoop's default
	for _, node := range r.Nodes {
		largest = largest.Max(node.Capacity)
	}
	for _, group := range r.groups { // an empty one may grow
		largest = largest.Max(model.Resource{Memory: int64(group.Memory), VCores: int64(group.VCores)})
	}
	lacksMemory, lacksVCores := !isSet(p, maximumMemoryKey), !isSet(p, maximumVCoresKey)
	setDefault(p, maximumMemoryKey, strconv.FormatInt(largest.Memory, 10))
	setDefault(p, maximumVCoresKey, strconv.FormatInt(largest.VCores, 10))
	if lacksMemory && (lacksVCores || r.folder.product != "") {
		r.assume("a container may be as large as a node")
	} else if lacksVCores && r.folder.product != "" {
		r.assume("a container may have all the vcores of a node")
	}
}

// chooseTypes lists the custom resource types: those declared, then any others that nodes have or tasks ask for.
func (r *resolver) chooseTypes(groups []NodeGroup) error {
	for _, name := range model.NewSettings(r.site).List(resourceTypesKey) {
		if name != "memory-mb" && name != "vcores" && !slices.Contains(r.types, name) {
			r.types = append(r.types, name)
		}
	}
	used := slices.Clone(r.demand.types)
	for _, group := range groups {
		for name := range group.Resources {
			used = append(used, name)
		}
	}
	slices.Sort(used)
	for _, name := range slices.Compact(used) {
		if len(r.types) > model.MaxCustomTypes {
			break
		}
		if i := slices.IndexFunc(r.types, func(other string) bool { return strings.EqualFold(name, other) }); i >= 0 && r.types[i] != name {
			return fmt.Errorf("the resource types %q and %q differ only in case; spell it one way in the configuration, the nodes and the trace", r.types[i], name)
		} else if i < 0 {
			r.types = append(r.types, name)
			r.assume("%s lists %s", resourceTypesKey, name)
		}
	}
	if len(r.types) > model.MaxCustomTypes {
		return refusal(r.site[resourceTypesKey].Source, "the configuration, the nodes and the trace have too many custom resource types (%.200s); yarnsim takes at most %d",
			strings.Join(r.types, ", "), model.MaxCustomTypes)
	}
	return nil
}
