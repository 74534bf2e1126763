package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/model"
)

// A propertyFile is a file that the site names, and whose content yarnsim keeps as properties of its own.
type propertyFile struct {
	enabledKey, fileKey, usualName string
	prefix                         string
	parse                          func(text []byte, path string) (model.Properties, error)
}

var propertyFiles = []propertyFile{
	{model.ProfilesKey, model.ProfilesFileKey, "resource-profiles.json", model.ProfilePrefix, parseProfiles},
	{model.PreprocessorKey, model.PreprocessorFileKey, "", model.PreprocessorPrefix, parsePreprocessorHosts},
}

// readPropertyFiles adds the resource profiles and the preprocessor's commands to the site. A property that is set already stays.
func (r *resolver) readPropertyFiles(f folder, site model.Properties) error {
	settings := model.NewSettings(site)
	for _, kind := range propertyFiles {
		if !settings.Bool(kind.enabledKey, false) {
			continue
		}
		name := path.Base(cmp.Or(settings.String(kind.fileKey, ""), kind.usualName))
		file := f.files[name]
		switch {
		case file != "":
		case len(settings.Keys(kind.prefix)) > 0, name == ".": // the properties stand in for it, or the site names none
			continue
		default:
			// An export has the switch and not the file, and most workloads do without it.
			r.warn(site[kind.enabledKey].Source, kind.enabledKey, "is taken as false, since the file %.80s is not in --conf; copy it there", name)
			delete(site, kind.enabledKey)
			continue
		}
		text, err := readText(file)
		if err != nil {
			return err
		}
		properties, err := kind.parse(text, file)
		if err != nil {
			return err
		}
		maps.Copy(properties, site)
		maps.Copy(site, properties)
	}
	return nil
}

// parseProfiles reads {"small": {"memory-mb": 1024, "vcores": 1}}. Hadoop passes over a member that is no object, such as a comment.
func parseProfiles(text []byte, path string) (model.Properties, error) {
	if !json.Valid(text) || jsonTree(text).Content[0].Kind != yaml.MappingNode {
		return nil, refusal(model.Source{File: path}, `does not hold resource profiles, which are JSON such as {"default": {"memory-mb": 1024, "vcores": 1}}`)
	}
	properties, members := model.Properties{}, jsonTree(text).Content[0].Content
	for i := 0; i < len(members); i += 2 {
		name, profile := members[i].Value, members[i+1]
		if profile.Kind != yaml.MappingNode {
			continue
		}
		for j := 0; j < len(profile.Content); j += 2 {
			resourceType, amount := profile.Content[j], profile.Content[j+1]
			properties[model.ProfilePrefix+name+model.ProfileInfix+resourceType.Value] = model.Property{
				Value: amount.Value, Source: model.Source{File: path, Line: amount.Line}}
		}
	}
	return properties, nil
}

// preprocessorCommands gives the last word of the property for each of Hadoop's commands.
var preprocessorCommands = map[string]string{"Q": "queue", "NL": "label-expression", "TA": "tag"}

// parsePreprocessorHosts reads lines such as "gateway1 Q=etl NL=big TA=nightly". Hadoop passes over a word without exactly one =.
func parsePreprocessorHosts(text []byte, path string) (model.Properties, error) {
	properties := model.Properties{}
	for i, line := range strings.Split(string(text), "\n") {
		words, source := strings.Fields(line), model.Source{File: path, Line: i + 1}
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		for _, word := range words[1:] {
			command, value, _ := strings.Cut(word, "=")
			switch {
			case value == "" || strings.Contains(value, "="):
			case preprocessorCommands[command] == "":
				return nil, refusal(source, "%q is no command of the submission preprocessor; write Q=QUEUE, NL=LABEL or TA=TAG", word)
			default:
				properties[model.PreprocessorPrefix+words[0]+"."+preprocessorCommands[command]] = model.Property{Value: value, Source: source}
			}
		}
	}
	return properties, nil
}
