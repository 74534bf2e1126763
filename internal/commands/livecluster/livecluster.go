// Package livecluster reads the applications, nodes and queue settings of a running cluster, or of its saved replies.
// It sends nothing but GET requests, and only to the addresses that it is given.
package livecluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"yarnsim/internal/files/outdir"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/model"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/importer"
)

// The paths of a ResourceManager's pages.
const (
	api = "/ws/v1/cluster/"

	AppsPage      = api + "apps"
	InfoPage      = api + "info"
	MetricsPage   = api + "metrics"
	NodesPage     = api + "nodes"
	SchedulerPage = api + "scheduler"
	ConfPage      = "/conf"

	statisticsPage   = api + "appstatistics"
	labelsPage       = api + "get-node-labels"
	storedQueuesPage = api + "scheduler-conf"
)

// ScenarioFile is the file of a saved snapshot that names the others.
const ScenarioFile = "scenario.yaml"

// A Snapshot is what a ResourceManager said of itself.
type Snapshot struct {
	// Replies are the list of applications, and the info page if there is one.
	Replies []importer.Reply
	// Warnings name what could not be read, or only in part.
	Warnings []string
	// MomentMs is when the applications were listed, on the ResourceManager's clock, if a collector has noted that. Else it is 0.
	MomentMs int64
	// Saved is when the file with the list was written, if there is one.
	Saved time.Time
	// Doubts are those of the Warnings which say that the list lacks applications.
	Doubts []string
	// Hidden is that of the AppList, and one of the Warnings if above 0.
	Hidden int
	// NodesFailure and QueuesFailure are why a server did not give those pages, if it did not.
	NodesFailure, QueuesFailure error
	files                       map[string][]byte
}

// Apps returns the reply that lists the applications, or nil.
func (s *Snapshot) Apps() *importer.Reply {
	if len(s.Replies) == 0 || rest.PageOf(s.Replies[0].Body) == path.Base(InfoPage) {
		return nil
	}
	return &s.Replies[0]
}

// pages are what a ResourceManager says: now, or in replies that were saved.
type pages interface {
	// get returns the page at a path such as /ws/v1/cluster/nodes.
	get(path string) ([]byte, error)
	// name is how messages speak of the page.
	name(path string) string
}

func getJSON(rm pages, path string, into any) error {
	body, err := rm.get(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s: %w", rm.name(path), err)
	}
	return nil
}

// readCluster reads all but the applications. Whatever cannot be read becomes a warning.
func readCluster(rm pages) *Snapshot {
	s := &Snapshot{files: map[string][]byte{}}
	scenario := "format_version: 1\n"
	version := s.readVersion(rm)
	if nodes, err := rm.get(NodesPage); err != nil {
		s.warnf("the nodes are not saved: %v", err)
		s.NodesFailure = ofAServer(err)
	} else {
		s.files["nodes.json"], scenario = nodes, scenario+"cluster: nodes.json\n"
	}
	if s.readSettings(rm) {
		scenario += "conf: conf\n"
	}
	switch {
	case version == "":
	case s.files["conf/yarn-site.xml"] != nil: // with the settings, so that --conf alone finds it
		s.files["conf/"+versionsign.File] = []byte(version + "\n")
	default:
		scenario += fmt.Sprintf("hadoop_version: %q\n", version)
	}
	s.files[ScenarioFile] = []byte(scenario)
	return s
}

// Files returns what Save writes, by paths such as nodes.json and conf/yarn-site.xml. The same settings give the same bytes.
func (s *Snapshot) Files() map[string][]byte { return maps.Clone(s.files) }

func (s *Snapshot) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// readVersion returns that of Hadoop, or "".
func (s *Snapshot) readVersion(rm pages) string {
	info, err := rm.get(InfoPage)
	if err != nil {
		s.warnf("Hadoop's release is not saved, so name it with --hadoop-version: %v", err)
		return ""
	}
	version, _ := versionsign.InInfo(info)
	if _, err := model.ParseRelease(version); err != nil || version == "" {
		s.warnf("Hadoop's release is not saved, so name it with --hadoop-version: %s names none that yarnsim knows", rm.name(InfoPage))
		return ""
	}
	s.Replies = append(s.Replies, importer.Reply{Name: rm.name(InfoPage), Body: info})
	return version
}

// readSettings reports whether it found any.
func (s *Snapshot) readSettings(rm pages) bool {
	var lacks []string // these travel with the files, so they name no address
	site, err := readSite(rm)
	if err != nil {
		lacks = append(lacks, model.MissingSite)
		s.warnf("yarn-site.xml is not saved, so its settings have their defaults: %v", err)
	}
	queues, err := readQueues(rm, site)
	if err != nil {
		lacks = append(lacks, "the queues")
		s.warnf("the queues are not saved: %v", err)
		s.QueuesFailure = ofAServer(err)
	} else {
		s.files["conf/"+queues.name] = queues.text
		site[hadoopconf.ClassKey] = queues.class
		if queues.missing != "" {
			lacks = append(lacks, "what the scheduler does not show of its queues: "+queues.missing)
			s.warnf("%s is rebuilt from what the scheduler shows, which leaves out %s; the cluster's own file is better", queues.name, queues.missing)
		}
	}
	if bytes.Contains(s.files["nodes.json"], []byte(`"nodeLabels"`)) {
		shared, err := readSharedLabels(rm)
		if err != nil {
			lacks = append(lacks, "the labels' exclusivity")
			s.warnf("the labels are saved as exclusive; list any that are not in %s: %v", model.NonExclusiveLabelsKey, err)
		} else if len(shared) > 0 {
			site[model.NonExclusiveLabelsKey] = strings.Join(shared, ",")
		}
	}
	if len(site) == 0 {
		return false
	}
	if len(lacks) > 0 {
		site[model.ConfLacksKey] = strings.Join(lacks, "; ")
	}
	s.files["conf/yarn-site.xml"] = site.xml()
	return true
}

// HasCluster reports whether there is anything to Save. A Timeline Server knows neither nodes nor settings.
func (s *Snapshot) HasCluster() bool { return s.files != nil }

// Content names what Save writes.
func (s *Snapshot) Content() string {
	switch hasNodes, hasSettings := s.files["nodes.json"] != nil, s.files["conf/yarn-site.xml"] != nil; {
	case hasNodes && hasSettings:
		return "the nodes and settings"
	case hasNodes:
		return "the nodes, but no settings,"
	case hasSettings:
		return "the settings, but no nodes,"
	default:
		return "a scenario without nodes or settings"
	}
}

// Save writes the nodes and settings, and a scenario file that names them, to a folder.
func (s *Snapshot) Save(path string) error {
	dir, err := outdir.Begin(path)
	if err != nil {
		return err
	}
	defer dir.Discard()
	for name, text := range s.files {
		if err := os.MkdirAll(filepath.Dir(dir.Path(name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(dir.Path(name), text, 0o666); err != nil {
			return err
		}
	}
	return dir.Commit()
}
