package livecluster

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
)

type properties map[string]string

type property struct {
	Name    string   `xml:"name"`
	Value   string   `xml:"value"`
	Sources []string `xml:"source"`
}

type configuration struct {
	XMLName    xml.Name   `xml:"configuration"`
	Properties []property `xml:"property" json:"property"`
}

func (p properties) xml() []byte {
	var file configuration
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file.Properties = append(file.Properties, property{Name: name, Value: p[name]})
	}
	return document(file)
}

func document(root any) []byte {
	text, _ := xml.MarshalIndent(root, "", "  ") // strings and numbers always can be
	return []byte(xml.Header + string(text) + "\n")
}

// readSite returns the site's own settings that bear on scheduling. The rest, which may hold secrets, is dropped.
func readSite(rm pages) (properties, error) {
	site := properties{}
	body, err := rm.get(ConfPage)
	if err != nil {
		return site, err
	}
	all, err := parseConf(body)
	if err != nil {
		return site, fmt.Errorf("%s: %w", rm.name(ConfPage), err)
	}
	for _, p := range all {
		isDefault := len(p.Sources) > 0 && strings.HasSuffix(p.Sources[0], "-default.xml")
		entry, known := catalog.Lookup(p.Name)
		if matters := known && entry.Status != catalog.NoEffect || strings.HasPrefix(p.Name, "yarn.scheduler."); matters && !isDefault && !catalog.IsSecret(p.Name, p.Value) {
			site[p.Name] = p.Value
		}
	}
	return site, nil
}

// parseConf reads the page in XML, or in the JSON that curl gets if it asks for that.
func parseConf(body []byte) (all []property, err error) {
	if hadoopconf.IsXML(body) {
		var page configuration
		err = xml.Unmarshal(body, &page)
		return page.Properties, err
	}
	var page struct {
		Properties []struct{ Key, Value, Resource string }
	}
	if json.Unmarshal(body, &page) != nil || len(page.Properties) == 0 {
		return nil, errors.New("the reply is not a list of settings")
	}
	for _, p := range page.Properties {
		all = append(all, property{p.Key, p.Value, []string{p.Resource}})
	}
	return all, nil
}

// A queueFile is a scheduler's own file.
type queueFile struct {
	name, class string
	text        []byte
	missing     string // what it lacks, if it had to be rebuilt
}

// readQueues adds to site what the queues show of it.
func readQueues(rm pages, site properties) (queueFile, error) {
	var reply struct {
		Scheduler struct {
			SchedulerInfo struct {
				capacityQueue
				Type      string
				RootQueue fairQueue
			}
		}
	}
	if err := getJSON(rm, SchedulerPage, &reply); err != nil {
		return queueFile{}, err
	}
	switch info := reply.Scheduler.SchedulerInfo; info.Type {
	case "capacityScheduler":
		file := queueFile{name: hadoopconf.CapacityFile, class: hadoopconf.Classes["capacity"]}
		settings := storedQueues(rm)
		if len(settings) == 0 {
			info.describe("root", capacityQueue{}, settings)
			info.leaveToDefaults(settings, site)
			file.missing = "the resource calculator, queue mappings, ACLs, user weights and templates"
		}
		file.text = settings.xml()
		return file, nil
	case "fairScheduler":
		if info.RootQueue.ClusterResources.Memory == 0 {
			return queueFile{}, errors.New("the Fair Scheduler shows no weights or maxima until nodes have registered")
		}
		return queueFile{hadoopconf.FairFile, hadoopconf.Classes["fair"], document(allocations{Root: info.RootQueue.element(1)}),
			"placement rules, ACLs, user limits, AM shares and preemption timeouts, and estimates weights from steady shares"}, nil
	default:
		return queueFile{}, fmt.Errorf("the scheduler is %.40q, which has no file of queues", info.Type)
	}
}

// storedQueues returns the Capacity Scheduler's settings as written. It answers only if they are kept in
// a store, and only to an administrator, so a refusal is no error.
func storedQueues(rm pages) properties {
	settings := properties{}
	var stored configuration
	if getJSON(rm, storedQueuesPage, &stored) == nil {
		for _, p := range stored.Properties {
			if strings.HasPrefix(p.Name, capacityconf.Prefix) && !catalog.IsSecret(p.Name, p.Value) {
				settings[p.Name] = p.Value
			}
		}
	}
	return settings
}
