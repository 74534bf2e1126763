package am

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/traces"
)

// This file reads what each application's containers need of their nodes.

const (
	mostFiles = 100     // in one list
	largestMB = 1 << 30 // keeps sums of sizes far from overflow
)

// launchKeys are all the settings that a launch context is made from.
var launchKeys = slices.Concat(traces.LaunchKeys,
	[]string{mapReducePortsKey, mapReduceWebPortsKey, tezClientPortsKey, tezTaskPortsKey}, sparkconf.KeytabKeys)

// readLaunchContexts makes none if neither the site nor any application has such a setting, and the cluster is not secured.
func (e *Env) readLaunchContexts(workload *traces.Workload) error {
	site := e.siteLaunchProperties()
	issuer := newTokenIssuer(e.Settings)
	if err := e.Settings.Err(); err != nil {
		return err
	}
	for i := range workload.Apps {
		app := &workload.Apps[i]
		properties := launchPropertiesOf(app, site)
		if len(properties) == 0 && issuer == nil {
			continue
		}
		settings := model.NewSettings(properties)
		context := readLaunchContext(app, settings)
		context.Credentials = issuer.credentialsOf(app, settings)
		if finding, refused := errors.AsType[model.Finding](settings.Err()); refused {
			if properties[finding.Setting] == site[finding.Setting] {
				return finding
			}
			return fmt.Errorf("application %q: conf.%w", app.ID, finding)
		}
		if e.LaunchContexts == nil {
			e.LaunchContexts = make(model.LaunchContexts, len(workload.Apps))
		}
		e.LaunchContexts[i] = context
	}
	issuer.warnOfAssumptions(e.Settings)
	return nil
}

// siteLaunchProperties includes the defaults of Spark and Tez.
func (e *Env) siteLaunchProperties() model.Properties {
	site := model.Properties{}
	for _, key := range launchKeys {
		for _, name := range [...]string{model.DefaultPrefix + key, key} {
			if e.Settings.String(name, "") != "" {
				site[key] = e.Config.Site[name]
			}
		}
	}
	return site
}

// launchPropertiesOf lays an application's own over the site's.
func launchPropertiesOf(app *traces.App, site model.Properties) model.Properties {
	if len(app.Conf) == 0 {
		return site
	}
	properties := model.Properties{}
	for _, key := range launchKeys {
		if own, given := app.Conf[key]; given {
			properties[key] = model.Property{Value: own}
		} else if usual, given := site[key]; given {
			properties[key] = usual
		}
	}
	return properties
}

func readLaunchContext(app *traces.App, settings *model.Settings) *model.LaunchContext {
	return &model.LaunchContext{
		Files: slices.Concat(
			readFiles(settings, traces.PublicFilesKey, model.LocalResource{Public: true}),
			readFiles(settings, traces.PrivateFilesKey, model.LocalResource{User: app.User})),
		Disk: model.DiskUse{
			WorkMB:   readMB(settings, traces.WorkMBKey),
			OutputMB: readMB(settings, traces.OutputMBKey),
			LogMB:    readMB(settings, traces.LogMBKey),
		},
		MasterPorts: readMasterPorts(app.Type, settings),
	}
}

func readMB(settings *model.Settings, key string) int64 {
	mb := settings.Int(key, 0)
	if mb < 0 || mb > largestMB {
		settings.Refuse(key, "must be from 0 to %d, not %d", largestMB, mb)
	}
	return mb
}

// readFiles reads a list such as "spark=300MiB, conda=4GiB". A file that is named twice counts once.
func readFiles(settings *model.Settings, key string, like model.LocalResource) (files []model.LocalResource) {
	text := strings.ReplaceAll(settings.String(key, ""), ",", " ")
	for _, item := range strings.Fields(text) {
		name, size, _ := strings.Cut(item, "=")
		mb, err := human.ParseMemory(size)
		if name == "" || err != nil {
			settings.Refuse(key, "%.80q is not a file's name and size; write a list such as spark=300MiB conda=4GiB", item)
			return nil
		}
		like.Name, like.MB = name, mb
		if !slices.Contains(files, like) {
			files = append(files, like)
		}
		if len(files) > mostFiles {
			settings.Refuse(key, "names more than %d files; join those that are always used together", mostFiles)
			return nil
		}
	}
	return files
}
