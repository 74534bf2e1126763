package results

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/files/table"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
)

// Settings returns the values that a run's files and flags gave to the settings that yarnsim models, by the names that
// -D takes. Advice goes by these, since the files may have changed. It is empty in a result of version 1.0.0.
func (r *Result) Settings() map[string]string {
	if r.settings == nil {
		return nil
	}
	return r.settings()
}

// Properties returns the same in the form that the readers of Hadoop's files take.
func (r *Result) Properties() model.Properties {
	properties := model.Properties{}
	for key, value := range r.Settings() {
		properties[key] = model.Property{Value: value}
	}
	return properties
}

// Hadoop returns those as a configuration of the run's release, without the Fair scheduler's file.
func (r *Result) Hadoop() model.Config {
	properties := r.Properties()
	return model.Config{Site: properties, Capacity: properties, ResourceTypes: r.Summary.Resources[2:], Release: r.Summary.Release().With(properties)}
}

func settingsOf(scenario *config.Scenario) map[string]string {
	settings := fairconf.Values(scenario.Hadoop.Allocations)
	maps.Copy(settings, scenario.Scaling.Settings())
	for _, properties := range []model.Properties{scenario.Hadoop.Site, scenario.Hadoop.Capacity} {
		for key, property := range properties {
			if isModelled(key) {
				settings[key] = strings.TrimSpace(property.Value)
			}
			if settings[key] != "" && slices.Contains(sparkconf.KeytabKeys, strings.TrimPrefix(key, model.DefaultPrefix)) {
				settings[key] = sparkconf.AnyKeytab
			}
		}
	}
	return settings
}

func isModelled(key string) bool {
	entry, _ := catalog.Lookup(strings.TrimPrefix(key, model.DefaultPrefix))
	return entry.IsModelled()
}

// A settingRow without an application is the whole cluster's.
type settingRow struct{ setting, value, app string }

var settingFields = []field[settingRow]{
	textField("setting", func(s *settingRow) *string { return &s.setting }),
	textField("value", func(s *settingRow) *string { return &s.value }),
	textField("app_id", func(s *settingRow) *string { return &s.app }),
}

func writeSettings(path string, r *Result) error {
	settings := r.Settings()
	return writeTable(path, settingFields, func(yield func(*settingRow)) {
		for _, setting := range slices.Sorted(maps.Keys(settings)) {
			yield(&settingRow{setting: setting, value: settings[setting]})
		}
		modelled := map[string]bool{}
		for i := range r.Apps {
			a := &r.Apps[i]
			for _, setting := range slices.Sorted(maps.Keys(a.Conf)) {
				if _, known := modelled[setting]; !known {
					modelled[setting] = isModelled(setting)
				}
				if modelled[setting] {
					yield(&settingRow{setting, a.Conf[setting], a.ID})
				}
			}
		}
	})
}

func readSettings(path string, r *Result) error {
	settings := map[string]string{}
	r.settings = func() map[string]string { return settings }
	apps := r.byID()
	return readTable(path, settingFields, 2, func(reader *table.Reader, row *settingRow) {
		if row.app == "" {
			settings[row.setting] = row.value
		} else if app := apps.find(reader, row.app); app != nil {
			if app.Conf == nil {
				app.Conf = map[string]string{}
			}
			app.Conf[row.setting] = row.value
		}
	})
}
