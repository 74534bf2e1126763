// Package collected is the format of the folder that 'yarnsim collect' writes, and imports its applications.
//
// The folder has a marker, and a segment for each hour. A segment is a row of gzip members, each of which holds
// one poll as a line of JSON. Bytes that were written whole never change, so a reader needs no lock. The first
// poll of a segment repeats the nodes and settings, so the segments before it may be moved away.
package collected

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"time"

	"yarnsim/traces/formats/rest"
	"yarnsim/traces/rmreport"
)

const (
	// FormatVersion is the newest that this release reads, and the one that it writes.
	FormatVersion = 1
	// MarkerFile tells a collected folder from any other.
	MarkerFile = "collection.json"
)

// Marker is the content of MarkerFile. It reads as a poll without a time.
var Marker = fmt.Sprintf(`{"collected":{"format_version":%d}}`+"\n", FormatVersion)

// A Poll is what the ResourceManager said at one moment. Times are epoch milliseconds on its clock.
type Poll struct {
	Header `json:"collected"`
	// Apps is as in a REST reply. It has all live applications, and those that have ended since the poll before.
	Apps json.RawMessage `json:"apps"`
	// Nodes and Settings are nil unless they have changed, or the poll begins a segment.
	Nodes    *Nodes    `json:"nodes,omitempty"`
	Settings *Settings `json:"settings,omitempty"`
}

// A Header places a poll among the others, and has what a collector needs to go on from it.
type Header struct {
	FormatVersion int   `json:"format_version"`
	AtMs          int64 `json:"at_ms"`
	// PreviousMs is the AtMs of the poll before, or 0 for the first. It shows whether polls have been lost.
	PreviousMs int64 `json:"previous_ms"`
	// AheadMs is how far the ResourceManager's clock was ahead of the collector's.
	AheadMs int64 `json:"clock_ahead_ms"`
	// Managers are the addresses that collectors have been given, without any secret.
	Managers      []string `json:"resourcemanagers"`
	HadoopVersion string   `json:"hadoop_version,omitempty"`
	// NodesReadMs and SettingsReadMs are when those were last asked for.
	NodesReadMs    int64 `json:"nodes_read_ms"`
	SettingsReadMs int64 `json:"settings_read_ms"`
	// WorseSinceMs, if not 0, is since when less of the settings can be read than before. Until that lasts, they stay as they were.
	WorseSinceMs int64 `json:"settings_worse_since_ms,omitempty"`
	// LastEnded is the application that ended last, of those that the ResourceManager listed.
	LastEnded Ended `json:"last_ended,omitzero"`
	// Hidden counts the applications that the collector's user was not allowed to view.
	Hidden int  `json:"hidden_apps,omitempty"`
	Gap    *Gap `json:"gap,omitempty"`
}

// Ended names an application and its finishedTime.
type Ended struct {
	ID   string `json:"id"`
	AtMs int64  `json:"at_ms"`
}

// A Gap is a time in which applications may have ended that the ResourceManager forgot before it was asked.
type Gap struct {
	FromMs int64 `json:"from_ms"`
	ToMs   int64 `json:"to_ms"`
	// Vanished counts those that were live before it, and whose end is unknown.
	Vanished int `json:"vanished_apps,omitempty"`
}

// Settings are the files of a folder of Hadoop's configuration, by name.
type Settings struct {
	Files map[string]string `json:"files"`
	// Lacks counts what could not be read, or only in part.
	Lacks int `json:"lacks"`
}

// AppList returns the Apps of a poll.
func AppList(reports []*rmreport.Report) (json.RawMessage, error) {
	return json.Marshal(map[string]any{"app": reports})
}

// AppsReply returns the applications as a whole reply of the REST API.
func (p *Poll) AppsReply() []byte { return fmt.Appendf(nil, `{"apps":%s}`, p.Apps) }

// Reports returns the applications.
func (p *Poll) Reports() (reports []*rmreport.Report, err error) {
	err = rest.Decode(bytes.NewReader(p.AppsReply()), func(report *rmreport.Report) error {
		reports = append(reports, report)
		return nil
	})
	return reports, err
}

// Pack returns the bytes to append to a segment.
func (p *Poll) Pack() ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(p); err != nil {
		return nil, err
	}
	err := zipper.Close()
	return packed.Bytes(), err
}

// Moment writes an epoch time for a message.
func Moment(ms int64) string { return time.UnixMilli(ms).UTC().Format("2006-01-02 15:04:05 UTC") }
