package config

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// Flags returns the words that give these inputs on a command line. What no flag can say is the text of a file
// for --scenario, or nil if there is no such thing.
func (in Inputs) Flags() (words []string, scenario []byte, err error) {
	rest := Inputs{NodeGroups: in.NodeGroups, Timeline: in.Timeline, Faults: in.Faults, Autoscaling: in.Autoscaling, WhatIf: in.WhatIf, Nudge: in.Nudge}
	add := func(flag, value string) {
		if value != "" && value != "0" {
			words = append(words, flag, value)
		}
	}
	add("--scheduler", in.Scheduler)
	add("--conf", in.Conf)
	if in.HadoopVersion == in.scenarioVersion { // which the files overrule, as they do not a flag
		rest.HadoopVersion = in.HadoopVersion
	} else {
		add("--hadoop-version", in.HadoopVersion)
	}
	if in.NodeGroups != nil || in.Racks != 0 { // which the flag would take the place of
		rest.Cluster = in.Cluster
	} else {
		add("--cluster", in.Cluster)
	}
	add("--nodes", in.Nodes.String())
	add("--node-memory", in.NodeMemory.String())
	add("--node-vcores", in.NodeVCores.String())
	add("--racks", in.Racks.String())
	add("--events", in.Events)
	add("--seed", in.Seed.String())
	add("--until", in.Until.String())
	if in.EveryHeartbeat {
		words = append(words, "--every-heartbeat")
	}
	if in.CheckInvariants {
		words = append(words, "--check-invariants")
	}
	for _, key := range slices.Sorted(maps.Keys(in.Properties)) {
		if in.sources[key] == overrideSource {
			words = append(words, "-D", key+"="+in.Properties[key])
		} else { // -D would refuse a key that is meant for another program
			rest = rest.With(key, in.Properties[key])
		}
	}
	for _, target := range in.Targets {
		words = append(words, "--target", target)
	}
	if reflect.ValueOf(rest).IsZero() {
		return words, nil, nil
	}
	scenario, err = yaml.Marshal(scenarioFile{FormatVersion: scenarioVersion, Inputs: rest.WithPaths(Absolute)})
	return words, scenario, err
}

// Absolute returns a path that holds from any folder.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path // without a working directory, reading it fails too
}

// NamesFile reports whether a run opens the file that a setting names.
func NamesFile(key string) bool {
	return slices.Contains([]string{fairconf.AllocationFileKey, capacityconf.MappingJSONFileKey, hadoopconf.IncludeKey, hadoopconf.ExcludeKey,
		model.ProfilesFileKey, model.PreprocessorFileKey, MachineListKey, sparkPoolsFileKey}, key)
}
