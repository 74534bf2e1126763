package workbench

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/tune"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/reports"
)

// A patch takes a draft's scheduler and settings to the user's files.
type patch struct {
	confedit.HowTo
	Diff string `json:"diff,omitempty"`
	// XML stands in for a Diff, file by file. It is all of each file if those were written to a Folder.
	XML    map[string]string `json:"xml,omitempty"`
	Folder string            `json:"folder,omitempty"`
	// Others are the changes of the draft that no file of Hadoop's holds.
	Others []string `json:"others,omitempty"`
}

const diffFile = "changes.diff"

// addPatch gives a job the patch of its draft. What tune has found is laid over that, and its answer and report then name this
// patch, since its own would leave the draft out.
func (b *Bench) addPatch(j *job, l *loadedDraft, answer *commands.Answer) error {
	changed := map[string]string{}
	maps.Copy(changed, l.draft.Settings)
	tuned, isTuned := answer.Data.(*tune.Answer)
	if isTuned {
		maps.Copy(changed, reports.Remedy(tuned.Changes).Settings)
	}
	made, err := j.writePatch(l, changed)
	if err != nil {
		return err
	}
	made.Others = notInFiles(l.draft, draftOf(b.start))
	b.change(func() { j.Patch = made })
	if !isTuned {
		return nil
	}
	tuned.Apply, tuned.Diff = made.HowTo, made.Diff
	answer.Page = tuned.Page()
	report, err := tuned.Report(j.Command).HTML()
	if err != nil {
		return err
	}
	return os.WriteFile(j.fileOf(reportFile), report, 0o666)
}

func (j *job) writePatch(l *loadedDraft, changed map[string]string) (*patch, error) {
	conf := l.setup.Inputs.Conf
	if conf == "" {
		return j.writeWholeFiles(l, changed)
	}
	settings, removed := settingsToWrite(changed)
	if class := hadoopconf.Classes[l.resolved.Scheduler]; class != "" && l.resolved.Scheduler != l.schedulerOfFiles() {
		settings[hadoopconf.ClassKey] = class
	}
	files := confedit.Open(conf, l.withoutSettings().Hadoop)
	var byHand []string
	for _, key := range removed {
		byHand = append(byHand, key+" is to be taken out")
	}
	for _, key := range sortedKeys(settings) {
		if err := files.Set(key, settings[key]); err != nil { // which is no reason to lose the run
			byHand = append(byHand, fmt.Sprintf("%s = %s (%v)", key, settings[key], err))
		}
	}
	overrides := map[string]string{}
	for key, value := range l.inputs.given.Properties {
		if _, isReplaced := settings[key]; !isReplaced {
			overrides[key] = value
		}
	}
	howTo, err := files.WriteScript(j.path(confedit.ScriptFile), j.dir, overrides)
	if err != nil {
		return nil, err
	}
	howTo.ByHand = append(howTo.ByHand, byHand...)
	diff, isWhole := files.Diff()
	if !isWhole || diff == "" || len(byHand) > 0 {
		return &patch{HowTo: howTo, XML: pastesOf(settings)}, nil
	}
	return &patch{HowTo: howTo, Diff: diff}, os.WriteFile(j.path(diffFile), []byte(diff), 0o666)
}

// settingsToWrite returns them under the names that a cluster's files have.
func settingsToWrite(changed map[string]string) (settings map[string]string, removed []string) {
	settings = map[string]string{}
	for _, key := range sortedKeys(changed) {
		if name := strings.TrimPrefix(key, model.DefaultPrefix); changed[key] == "" {
			removed = append(removed, name)
		} else {
			settings[name] = changed[key]
		}
	}
	return settings, removed
}

// schedulerOfFiles returns the one that the files choose without any flag, or "" if they do not load by themselves.
func (l *loadedDraft) schedulerOfFiles() string {
	alone, err := config.Inputs{Conf: l.setup.Inputs.Conf}.Resolve(nil)
	if err != nil {
		return ""
	}
	return alone.Scheduler
}

// pastesOf returns the XML of some settings, by its file.
func pastesOf(settings map[string]string) map[string]string {
	pastes := map[string]string{}
	for _, key := range sortedKeys(settings) {
		if file, xml := knob.XML(key, settings[key]); file != "" {
			pastes[file] += xml
		}
	}
	return pastes
}

// writeWholeFiles is for a workbench that has none to patch. It writes all that a run needs, with what was assumed.
func (j *job) writeWholeFiles(l *loadedDraft, changed map[string]string) (*patch, error) {
	in := l.setup.Inputs
	for key, value := range changed {
		in = in.With(key, value)
	}
	resolved, err := in.Resolve(l.workload)
	if err != nil {
		return nil, err
	}
	p := &patch{Folder: j.path("files"), XML: map[string]string{}}
	if err := confedit.WriteNeeded(p.Folder, &resolved.Scenario); err != nil {
		return nil, err
	}
	names, err := fs.Glob(os.DirFS(p.Folder), "*.xml")
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(p.Folder, name))
		if err != nil {
			return nil, err
		}
		p.XML[name] = string(text)
	}
	return p, err
}

func (p *patch) addTo(takeaway *page.Page) {
	switch {
	case p.Diff != "":
		takeaway.Heading("The patch")
		takeaway.Code(p.Diff)
	case len(p.XML) > 0 && p.Folder != "":
		takeaway.Heading("The files")
		takeaway.Textf("The workbench was started with none to patch, so these are whole. --conf takes their folder, %s.", p.Folder)
	case len(p.XML) > 0:
		takeaway.Heading("The changes")
		takeaway.Textf("There is no patch, since that would show more of your files than a run needs, such as a comment on a changed line, or could not make every change.")
	}
	for _, file := range sortedKeys(p.XML) {
		takeaway.Textf("%s:", file)
		takeaway.Code(p.XML[file])
	}
	p.AddTo(takeaway)
	if len(p.Others) > 0 {
		takeaway.Heading("What no file of Hadoop's holds")
		takeaway.List(p.Others...)
	}
}

func notInFiles(d, first Draft) []string {
	if hadoopconf.Classes[d.Scheduler] != "" {
		d.Scheduler = ""
	}
	d.Settings = nil
	return d.changesFrom(first)
}
