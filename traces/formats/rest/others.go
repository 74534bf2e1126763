package rest

import (
	"bytes"
	"flag"
	"io"
	"regexp"

	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/traces/importer"
)

// pageSigns tell by the start of a reply which of the ResourceManager's pages it is.
var pageSigns = map[string]*regexp.Regexp{
	"apps":            reply(`apps`),
	"info":            reply(`clusterInfo`),
	"metrics":         reply(`clusterMetrics`),
	"nodes":           reply(`nodes`),
	"scheduler":       reply(`scheduler`),
	"appattempts":     reply(`appAttempts`),
	"appstatistics":   reply(`appStatInfo`),
	"scheduler-conf":  regexp.MustCompile(`^\s*\{\s*"property"\s*:\s*\[`),
	"get-node-labels": regexp.MustCompile(`^\s*\{\s*"nodeLabels?Info"\s*:`),
	// Unlike a file of the site, this says where each value came from.
	"conf": regexp.MustCompile(`^\s*(\{\s*"properties"\s*:\s*\[\s*\{\s*"key"|(<\?.*?\?>\s*)?<configuration>\s*<property>(?s:.*?)<source>)`),
}

// PageOf returns the last word of the path from which a reply was saved, such as "nodes" or "conf", or "".
func PageOf(head []byte) string {
	if historyReply.Match(head) || bytes.Contains(head, []byte("<source>job.xml<")) { // these look like "apps" and "conf"
		return ""
	}
	for page, sign := range pageSigns {
		if sign.Match(head) {
			return page
		}
	}
	return ""
}

// noEntities matches what Timeline Service v2 gives for a flow without applications, and the page of a cluster without labels.
var noEntities = regexp.MustCompile(`^\s*(\[\s*\]|\{\s*\})\s*$`)

// Others returns the format of the replies that are saved along with the applications and hold none,
// so that a folder of replies imports without complaint.
func Others(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name: "other REST replies, with no workload",
		Recognize: func(_ *importer.File, head []byte) bool {
			return PageOf(head) != "" || noEntities.Match(head) || entitiesReply.Match(head) && bytes.Contains(head, []byte(`"YARN_FLOW_`))
		},
		Read: readOther,
	}
}

// readOther takes Hadoop's version from the info page.
func readOther(file *importer.File, out *importer.Output) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	start, _ := io.ReadAll(io.LimitReader(content, headBytes)) // no application is lost with a damaged one
	version, startedMs := versionsign.InInfo(start)
	out.SawHadoop(version, startedMs, importer.Basis{Trust: importer.Measured, Note: "the ResourceManager's info page"})
	return nil
}

var jmxReply = regexp.MustCompile(`^\s*\{\s*"beans"\s*:\s*\[`)

// Metrics returns the format of /jmx, which only says what such a dump is good for: once, however many there are.
func Metrics(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "metrics, with no workload",
		Recognize: func(_ *importer.File, head []byte) bool { return jmxReply.Match(head) },
		Group:     func(*importer.File) string { return "all" },
		Read: func(_ *importer.File, out *importer.Output) error {
			out.Warnf("it is a dump of a daemon's metrics (/jmx), which lists no applications; /ws/v1/cluster/apps has those. " +
				"'yarnsim calibrate --metrics' sets a run beside the queues' use in it")
			return nil
		},
	}
}
