package livecluster

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/importer"
)

// readCollected returns the present of a folder of 'yarnsim collect': its last poll.
func readCollected(dir string) (*Snapshot, error) {
	segments, err := collected.Segments(dir)
	if err != nil {
		return nil, err
	}
	if len(segments) == 0 {
		return nil, fmt.Errorf("%s: nothing has been collected yet", dir)
	}
	last := segments[len(segments)-1]
	poll, err := last.Latest()
	if err != nil && !errors.Is(err, collected.ErrTorn) {
		return nil, fmt.Errorf("%w; so the last poll cannot be read: forecast from the address, with this folder as --history", err)
	}
	if poll == nil {
		return nil, fmt.Errorf("%s: it has no whole poll; copy it again", last.Path)
	}
	s := Collected(poll.Nodes, poll.Settings, poll.HadoopVersion)
	s.MomentMs = poll.AtMs
	s.Replies = []importer.Reply{{Name: last.Path, Body: poll.AppsReply()}}
	if poll.Hidden > 0 {
		s.warnf("%s: the collector's user may not view %d of the applications; collect as a YARN administrator (yarn.admin.acl)", dir, poll.Hidden)
		s.Doubts = s.Warnings[len(s.Warnings)-1:]
	}
	return s, nil
}

// Collected returns the snapshot, without applications, of what a collector has stored. Any of that may be missing.
func Collected(nodes *collected.Nodes, settings *collected.Settings, hadoopVersion string) *Snapshot {
	s := &Snapshot{files: map[string][]byte{}}
	scenario := "format_version: 1\n"
	if nodes == nil {
		s.warnf("the collector could not read the nodes")
	} else {
		s.files["nodes.json"], scenario = nodes.Reply(), scenario+"cluster: nodes.json\n"
	}
	if settings == nil {
		s.warnf("the collector could not read the settings")
	} else {
		for name, text := range settings.Files {
			s.files["conf/"+path.Base(name)] = []byte(text)
		}
		scenario += "conf: conf\n"
	}
	if hadoopVersion != "" && s.files["conf/"+versionsign.File] == nil {
		scenario += fmt.Sprintf("hadoop_version: %q\n", hadoopVersion)
	}
	s.files[ScenarioFile] = []byte(scenario)
	return s
}

// AddEvents gives the scenario a table of events, and the files that those name.
func (s *Snapshot) AddEvents(table []byte, files map[string][]byte) {
	maps.Copy(s.files, files)
	s.files["events.csv"] = table
	s.files[ScenarioFile] = append(s.files[ScenarioFile], "events: events.csv\n"...)
}

// Addresses returns those of all the client's ResourceManagers. They hold no secret.
func (c *Client) Addresses() (addresses []string) {
	for _, s := range c.servers {
		addresses = append(addresses, s.name(""))
	}
	return addresses
}

// ChoosesApps reports whether an address has a query of its own, which replaces that of Apps.
func (c *Client) ChoosesApps() bool {
	return slices.ContainsFunc(c.servers, func(s *server) bool { return len(s.filters) > 0 })
}
