package workbench

import (
	"os"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/web/page"
	"yarnsim/model"
)

// A patch takes a draft's scheduler and settings to the user's files.
type patch struct {
	confedit.HowTo
	Diff string `json:"diff,omitempty"`
	// Pastes has the XML for each file, where the workbench was started with none.
	Pastes map[string]string `json:"pastes,omitempty"`
}

const diffFile = "changes.diff"

func (j *job) writePatch(t *trial) (*patch, error) {
	settings, removed := settingsToWrite(t)
	conf := t.setup.Inputs.Conf
	if conf == "" {
		return pastesOf(settings), nil
	}
	files := confedit.Open(conf, t.withoutSettings().Hadoop)
	for _, key := range sortedKeys(settings) {
		if err := files.Set(key, settings[key]); err != nil {
			return nil, err
		}
	}
	overrides := map[string]string{}
	for key, value := range t.inputs.given.Properties {
		if _, isReplaced := settings[key]; !isReplaced {
			overrides[key] = value
		}
	}
	howTo, err := files.WriteScript(j.path(confedit.ScriptFile), j.dir, overrides)
	if err != nil {
		return nil, err
	}
	for _, key := range removed {
		howTo.ByHand = append(howTo.ByHand, key+" is to be taken out")
	}
	diff, isWhole := files.Diff()
	if !isWhole || diff == "" || len(removed) > 0 {
		return &patch{HowTo: howTo}, nil
	}
	return &patch{HowTo: howTo, Diff: diff}, os.WriteFile(j.path(diffFile), []byte(diff), 0o666)
}

// settingsToWrite returns them under the names that a cluster's files have.
func settingsToWrite(t *trial) (settings map[string]string, removed []string) {
	d := t.draft
	settings = map[string]string{}
	if class := hadoopconf.Classes[d.Scheduler]; class != "" && d.Scheduler != t.inputs.resolved.Scheduler {
		settings[hadoopconf.ClassKey] = class
	}
	for _, key := range sortedKeys(d.Settings) {
		if name := strings.TrimPrefix(key, model.DefaultPrefix); d.Settings[key] == "" {
			removed = append(removed, name)
		} else {
			settings[name] = d.Settings[key]
		}
	}
	return settings, removed
}

func pastesOf(settings map[string]string) *patch {
	p := &patch{Pastes: map[string]string{}}
	for _, key := range sortedKeys(settings) {
		if file, xml := knob.XML(key, settings[key]); file != "" {
			p.Pastes[file] += xml
		}
	}
	return p
}

func (p *patch) addTo(takeaway *page.Page) {
	if p.Diff != "" {
		takeaway.Heading("The patch")
		takeaway.Code(p.Diff)
	}
	p.AddTo(takeaway)
	for _, file := range sortedKeys(p.Pastes) {
		takeaway.Heading("To paste into " + file + ", in place of any value that it has")
		takeaway.Code(p.Pastes[file])
	}
}

// notInFiles lists the changes of a draft that no patch can make.
func notInFiles(d, first Draft) []string {
	if hadoopconf.Classes[d.Scheduler] != "" {
		d.Scheduler = ""
	}
	d.Settings = nil
	return d.changesFrom(first)
}
